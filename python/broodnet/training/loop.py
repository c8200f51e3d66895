"""The training loop. It owns row order, blocks, the schedule, callbacks, history and divergence."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..arguments import number
from ..engines.protocol import Block, Totals, Trainer
from ..errors import DivergenceError, InputError
from .history import History, Logs
from .hooks import Callback

# A block is about a tenth of a second's work, so that Ctrl-C gets through, and at most 32 MB.
_BLOCK_WEIGHT_USES = 1_500_000_000
_BLOCK_CELLS = 8_000_000
# A loss this many times the first one has exploded, even if float32 still holds it.
_EXPLOSION = 1e4
# That first loss, and the last, are taken on this many rows.
_SAMPLE_ROWS = 64


def block_rows(size: int, width: int, batch_size: int = 1) -> int:
    """How many rows make a block for a network of `size` weights: a whole number of batches."""
    # A step costs about as much as 32 rows besides its own.
    by_time = _BLOCK_WEIGHT_USES * batch_size // ((size + 1000) * (batch_size + 32))
    return max(1, min(by_time, _BLOCK_CELLS // max(width, 1)) // batch_size) * batch_size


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


def score(trainer: Trainer, examples: Block, size: int) -> Totals:
    """The mean loss and the accuracy."""
    return _mean(trainer, _scored(examples, size), examples)


def _scored(examples: Block, size: int) -> Iterator[Block]:
    return blocks(examples, examples.rows, block_rows(size, examples.x.shape[1], 64))


def _mean(trainer: Trainer, parts: Iterable[Block], examples: Block) -> Totals:
    loss = correct = 0.0
    for block in parts:
        totals = trainer.score(block)
        loss, correct = loss + totals.loss, correct + totals.correct
    return Totals(loss / len(examples.rows), correct / len(examples.rows))


class Run:
    """Trains one network. Callbacks see it as their `model`, unless `fit` is given another."""

    def __init__(self, trainer: Trainer, batch_size: int, learning_rate: float, size: int) -> None:
        self.trainer, self.batch_size = trainer, batch_size
        self.learning_rate, self.size = learning_rate, size
        self.get_weights, self.set_weights = trainer.get_weights, trainer.set_weights
        self.stop_training = False
        self.history = History()

    def fit(
        self,
        examples: Block,
        validation: Block | None,
        epochs: int,
        rng: np.random.Generator,
        callbacks: Sequence[Callback] = (),
        schedule: Callable[[np.ndarray], np.ndarray] | None = None,
        *,
        shuffle: bool = True,
        initial_epoch: int = 0,
        accuracy_names: Sequence[str] = ("accuracy",),
        model: Any = None,
    ) -> History:
        """`schedule` maps the share of all steps done, in (0, 1], to a factor on the learning rate."""
        count, batch = len(examples.rows), self.batch_size
        steps, length = math.ceil(count / batch), block_rows(self.size, examples.x.shape[1], batch)
        history = self.history = History() if self.history.params else self.history
        history.params = {"epochs": epochs, "initial_epoch": initial_epoch, "steps": steps}
        watched, seed, logs = model or self, int(rng.integers(2**31 - 1)), Logs()
        sample = examples._replace(rows=examples.rows[:: count // _SAMPLE_ROWS + 1])
        heaviness = float(examples.weights.mean()) if len(examples.weights) else 1
        ceiling = _EXPLOSION * max(1, heaviness, score(self.trainer, sample, self.size).loss)
        validation_names = [f"val_{name}" for name in accuracy_names]
        # Small networks take microseconds an epoch, so whatever can be is prepared once.
        held_blocks = None
        if validation is not None and isinstance(validation.x, np.ndarray):
            held_blocks = list(_scored(validation, self.size))
        orders, rate = _row_orders(examples, length, rng, epochs - initial_epoch, shuffle), None
        watched.stop_training = False
        with ExitStack() as closing:
            for callback in callbacks:
                callback.model, callback.params = watched, history.params
                closing.callback(callback.close)
                callback.on_train_begin(logs)
            for epoch, order in enumerate(orders, initial_epoch):
                for callback in callbacks:
                    callback.on_epoch_begin(epoch, Logs())
                if (wanted := model.optimizer.learning_rate if model else self.learning_rate) is not rate:
                    rate = wanted
                    level = np.full(min(steps, length // batch), number(rate, "learning_rate"), np.float32)
                loss, correct, step = 0.0, 0.0, epoch * steps
                for block in blocks(examples, order, length):
                    rates = level[: -(-len(block.rows) // batch)]
                    if schedule:
                        done = (step + np.arange(1, len(rates) + 1)) / (epochs * steps)
                        rates = (rates * schedule(done)).astype(np.float32)
                    totals = self.trainer.train(block, rates, seed)
                    loss, correct, step = loss + totals.loss, correct + totals.correct, step + len(rates)
                    if not loss / count < ceiling:
                        raise _diverged(epoch, loss / count, rate)
                    for callback in callbacks:
                        callback.on_block_end()
                logs = Logs()
                for name in accuracy_names:
                    logs[name] = correct / count
                logs["loss"] = loss / count
                if validation is not None:
                    held = _mean(self.trainer, held_blocks or _scored(validation, self.size), validation)
                    if not math.isfinite(held.loss):
                        self._check_last_step(sample, ceiling, epoch, rate)
                        raise InputError(
                            "The validation rows overflow the network. Scale them like the rest."
                        )
                    for name in validation_names:
                        logs[name] = held.correct
                    logs["val_loss"] = held.loss
                for callback in callbacks:
                    callback.on_epoch_end(epoch, logs)
                history.record(epoch, logs)
                if watched.stop_training:
                    break
            if history.epoch:
                self._check_last_step(sample, ceiling, history.epoch[-1], rate)
            for callback in callbacks:
                callback.on_train_end(logs)
        return history

    def _check_last_step(self, sample: Block, ceiling: float, epoch: int, rate: Any) -> None:
        """No training loss has seen the weights after an epoch's last step."""
        if not (loss := score(self.trainer, sample, self.size).loss) < ceiling:
            raise _diverged(epoch, loss, rate)


def _row_orders(
    examples: Block, block_length: int, rng: np.random.Generator, epochs: int, shuffle: bool
) -> Iterator[np.ndarray]:
    rows, on_disk, run = examples.rows, getattr(examples.x, "on_disk", False), block_length // 4 + 1
    for _ in range(epochs):
        order = rows.copy()
        if shuffle and on_disk:
            # Rows on disk already lie in random order, so neighbours, which read fast, stay together.
            runs = np.split(rows, range(run, len(rows), run))
            order = np.concatenate([rng.permutation(runs[place]) for place in rng.permutation(len(runs))])
        elif shuffle:
            rng.shuffle(order)
        yield order


def _diverged(epoch: int, loss: float, rate: Any) -> DivergenceError:
    return DivergenceError(
        f"Training diverged in epoch {epoch + 1}: the loss reached {loss:.3g}. "
        f"Scale the inputs, for example with `RangeScaler`, or lower `learning_rate` from {rate:g}."
    )
