"""The training loop. It owns row order, blocks, the schedule, callbacks, history and divergence."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Protocol, cast

import numpy as np

from ..arguments import number
from ..engines.protocol import Block, Totals, Trainer
from ..errors import InputError
from ..network.metrics import Metric
from ..network.optimizers import Optimizer
from ..seeds import DRAWN_SEEDS
from .divergence import diverged, loss_ceiling
from .history import History, Logs
from .hooks import Callback
from .measures import Measures

if TYPE_CHECKING:
    from ..keras_api.sequential import Sequential

# A block is about a tenth of a second's work, so that Ctrl-C gets through, and at most 32 MB.
_BLOCK_WEIGHT_USES = 1_500_000_000
_BLOCK_CELLS = 8_000_000
# The check for divergence takes the first and the last loss on this many rows.
_SAMPLE_ROWS = 64
# Besides its own work, a step costs about as much as this many rows, and a row as this many weights.
_STEP_OVERHEAD_ROWS = 32
_ROW_OVERHEAD_WEIGHTS = 1000
# Rows on disk are shuffled in runs of neighbours, about this many to a block.
_RUNS_PER_BLOCK = 4
# Rows that are only scored or predicted go in multiples of this.
SCORING_BATCH = 64

Schedule = Callable[[np.ndarray], np.ndarray]


def block_rows(size: int, width: int, batch_size: int = 1) -> int:
    """How many rows make a block for a network of `size` weights: a whole number of batches."""
    step_cost = (size + _ROW_OVERHEAD_WEIGHTS) * (batch_size + _STEP_OVERHEAD_ROWS)
    by_time = _BLOCK_WEIGHT_USES * batch_size // step_cost
    by_memory = _BLOCK_CELLS // max(width, 1)
    return max(1, min(by_time, by_memory) // batch_size) * batch_size


def blocks(examples: Block, rows: np.ndarray, length: int) -> Iterator[Block]:
    """Cut `rows` into blocks. An `x` that is no array lies on disk, and is read a block at a time."""
    x, labels, weights, _ = examples
    for start in range(0, len(rows), length):
        part = np.ascontiguousarray(rows[start : start + length])
        if isinstance(x, np.ndarray):
            yield Block(x, labels, weights, part)
        else:
            yield Block(
                x[part], labels[part], weights[part] if len(weights) else weights, np.arange(len(part))
            )


def score(trainer: Trainer, examples: Block, size: int, measures: Measures | None = None) -> Totals:
    """The means over the rows, which `measures` counts on the way."""
    totals = _totals(trainer, _scored(examples, size), measures)
    return Totals(*(total / len(examples.rows) for total in totals))


def _scored(examples: Block, size: int) -> Iterator[Block]:
    return blocks(examples, examples.rows, block_rows(size, examples.x.shape[1], SCORING_BATCH))


def _totals(trainer: Trainer, parts: Iterable[Block], measures: Measures | None) -> Sequence[float]:
    totals: Sequence[float] = ()
    for block in parts:
        totals = _added(totals, trainer.score(block))
        if measures and measures.counts:
            measures.count(block, trainer)
    return totals


def _added(totals: Sequence[float], more: Totals) -> Sequence[float]:
    """A small epoch has one block, and any work here would add a measurable share to it."""
    return list(map(operator.add, totals, more)) if totals else more


class Steerable(Protocol):
    """What callbacks may change on a model, and the loop reads back between epochs."""

    optimizer: Optimizer | None
    stop_training: bool


class Run:
    """Trains one network. Callbacks see it as their `model`, unless `fit` is given another."""

    def __init__(self, trainer: Trainer, batch_size: int, learning_rate: float, size: int) -> None:
        self.trainer = trainer
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.size = size
        self.get_weights = trainer.get_weights
        self.set_weights = trainer.set_weights
        self.stop_training = False
        self.history = History()

    def fit(
        self,
        examples: Block,
        validation: Block | None,
        epochs: int,
        rng: np.random.Generator,
        callbacks: Sequence[Callback] = (),
        schedule: Schedule | None = None,
        *,
        shuffle: bool = True,
        initial_epoch: int = 0,
        metrics: Sequence[Metric] = (),
        model: Steerable | None = None,
    ) -> History:
        """`schedule` maps the share of all steps done, in (0, 1], to a factor on the learning rate."""
        seed = int(rng.integers(DRAWN_SEEDS))
        training = _Training(self, examples, epochs, seed, schedule, callbacks, metrics)
        validating = None if validation is None else _Validation(self, validation, metrics)
        orders = _row_orders(examples, training.block_length, rng, epochs - initial_epoch, shuffle)
        if self.history.params:
            self.history = History()
        history = self.history
        history.params = {"epochs": epochs, "initial_epoch": initial_epoch, "steps": training.steps}
        watched = model or self
        watched.stop_training = False
        logs: Logs[float] = Logs()
        with ExitStack() as closing:
            for callback in callbacks:
                # Users' callbacks only ever see a Sequential.
                callback.model = cast("Sequential", watched)
                callback.params = history.params
                closing.callback(callback.close)
                callback.on_train_begin(logs)
            for epoch, order in enumerate(orders, initial_epoch):
                for callback in callbacks:
                    callback.on_epoch_begin(epoch, Logs())
                logs = training.run_epoch(epoch, order, model.optimizer if model else None)
                if validating and not math.isfinite(validating.add_scores(logs)):
                    training.check_last_step(epoch)
                    raise InputError("The validation rows overflow the network. Scale them like the rest.")
                for callback in callbacks:
                    callback.on_epoch_end(epoch, logs)
                history.record(epoch, logs)
                if watched.stop_training:
                    break
            if history.epoch:
                training.check_last_step(history.epoch[-1])
            for callback in callbacks:
                callback.on_train_end(logs)
        return history


class _Training:
    """The training rows of one fit. An epoch can take microseconds, so whatever can be is prepared once."""

    def __init__(
        self,
        run: Run,
        examples: Block,
        epochs: int,
        seed: int,
        schedule: Schedule | None,
        callbacks: Sequence[Callback],
        metrics: Sequence[Metric],
    ) -> None:
        self.trainer = run.trainer
        self.size = run.size
        self.batch_size = run.batch_size
        self.fixed_rate = run.learning_rate
        self.examples = examples
        self.seed = seed
        self.schedule = schedule
        self.callbacks = callbacks
        self.measures = Measures(metrics)
        self.count = len(examples.rows)
        self.steps = math.ceil(self.count / run.batch_size)
        self.all_steps = epochs * self.steps
        self.block_length = block_rows(run.size, examples.x.shape[1], run.batch_size)
        # The learning rate, and a copy of it for each step of a block. The first epoch sets both.
        self.rate = float("nan")
        self.block_rates = np.empty(min(self.steps, self.block_length // run.batch_size), np.float32)
        self.sample = examples._replace(rows=examples.rows[:: self.count // _SAMPLE_ROWS + 1])
        self.loss_ceiling = loss_ceiling(self.trainer.loss, examples, self._sample_loss())

    def run_epoch(self, epoch: int, order: np.ndarray, optimizer: Optimizer | None) -> Logs[float]:
        """Train on the rows in this order, and return their mean loss and metrics.

        `optimizer` is that of a model which callbacks can steer.
        """
        rate = optimizer.learning_rate if optimizer else self.fixed_rate
        by_step = optimizer.schedule if optimizer else None
        if rate is not self.rate:
            self.rate = rate
            self.block_rates.fill(number(rate, "learning_rate"))
        totals: Sequence[float] = ()
        step = epoch * self.steps
        for block in blocks(self.examples, order, self.block_length):
            block_steps = -(-len(block.rows) // self.batch_size)  # rounded up
            rates = self.block_rates[:block_steps]
            if by_step:
                rates = by_step(self.trainer.steps + np.arange(block_steps)).astype(np.float32)
            if self.schedule:
                done = (step + np.arange(1, block_steps + 1)) / self.all_steps
                rates = (rates * self.schedule(done)).astype(np.float32)
            totals = _added(totals, self.trainer.train(block, rates, self.seed))
            step += block_steps
            loss = totals[0] / self.count
            if not loss < self.loss_ceiling:
                raise diverged(self.trainer.loss, epoch, loss, rate)
            if self.measures.counts:
                self.measures.count(block, self.trainer)
            for callback in self.callbacks:
                callback.on_block_end()
        if optimizer and by_step:
            optimizer.follow_schedule(self.trainer.steps)
        logs: Logs[float] = Logs()
        self.measures.write(logs, totals, self.count)
        return logs

    def check_last_step(self, epoch: int) -> None:
        """No training loss has seen the weights after an epoch's last step."""
        loss = self._sample_loss()
        if not loss < self.loss_ceiling:
            raise diverged(self.trainer.loss, epoch, loss, self.rate)

    def _sample_loss(self) -> float:
        return score(self.trainer, self.sample, self.size).loss


class _Validation:
    """The validation rows of one fit. Those in memory are cut into blocks only once."""

    def __init__(self, run: Run, examples: Block, metrics: Sequence[Metric]) -> None:
        self.trainer = run.trainer
        self.size = run.size
        self.examples = examples
        self.count = len(examples.rows)
        self.measures = Measures(metrics, "val_")
        self.blocks = list(_scored(examples, run.size)) if isinstance(examples.x, np.ndarray) else None

    def add_scores(self, logs: Logs[float]) -> float:
        """Put the loss and the metrics into `logs`, and return the loss."""
        totals = _totals(self.trainer, self.blocks or _scored(self.examples, self.size), self.measures)
        self.measures.write(logs, totals, self.count)
        return totals[0] / self.count


def _row_orders(
    examples: Block, block_length: int, rng: np.random.Generator, epochs: int, shuffle: bool
) -> Iterator[np.ndarray]:
    rows = examples.rows
    on_disk = getattr(examples.x, "on_disk", False)
    run_length = block_length // _RUNS_PER_BLOCK + 1
    for _ in range(epochs):
        order = rows.copy()
        if shuffle and on_disk:
            # Rows on disk already lie in random order, so neighbours, which read fast, stay together.
            runs = np.split(rows, range(run_length, len(rows), run_length))
            order = np.concatenate([rng.permutation(runs[place]) for place in rng.permutation(len(runs))])
        elif shuffle:
            rng.shuffle(order)
        yield order
