"""The training loop. It owns row order, blocks, the schedule, callbacks, history and divergence."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..engines.protocol import Block, Totals, Trainer
from ..errors import DivergenceError
from .callbacks import Callback
from .history import History, Logs

# A block is about a tenth of a second's work, so that Ctrl-C gets through, and at most 32 MB.
_BLOCK_WEIGHT_USES = 1_500_000_000
_BLOCK_CELLS = 8_000_000
# A loss this many times the first one has exploded, even if float32 still holds it.
_EXPLOSION = 1e4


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
    loss = correct = 0.0
    for block in blocks(examples, examples.rows, block_rows(size, examples.x.shape[1], 64)):
        totals = trainer.score(block)
        loss, correct = loss + totals.loss, correct + totals.correct
    return Totals(loss / len(examples.rows), correct / len(examples.rows))


class Run:
    """Trains one network. Callbacks see it as their `model`, unless `fit` is given another."""

    def __init__(self, trainer: Trainer, batch_size: int, learning_rate: float, size: int) -> None:
        self.trainer, self.batch_size, self.learning_rate, self.size = (
            trainer,
            batch_size,
            learning_rate,
            size,
        )
        self.get_weights, self.set_weights = trainer.get_weights, trainer.set_weights
        self.stop_training = False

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
        history = History(params={"epochs": epochs, "initial_epoch": initial_epoch, "steps": steps})
        watched, seed, logs = model or self, int(rng.integers(2**31 - 1)), Logs()
        sample = examples._replace(rows=examples.rows[:: max(1, count // batch)][:batch])
        ceiling = _EXPLOSION * max(1, score(self.trainer, sample, self.size).loss)
        watched.stop_training = False
        with ExitStack() as closing:
            for callback in callbacks:
                callback.model, callback.params = watched, history.params
                closing.callback(callback.close)
                callback.on_train_begin(logs)
            for epoch in range(initial_epoch, epochs):
                for callback in callbacks:
                    callback.on_epoch_begin(epoch, Logs())
                rate = model.optimizer.learning_rate if model else self.learning_rate
                loss, correct, step = 0.0, 0.0, epoch * steps
                for block in blocks(
                    examples, rng.permutation(examples.rows) if shuffle else examples.rows, length
                ):
                    rates = np.full(math.ceil(len(block.rows) / batch), rate, np.float32)
                    if schedule:
                        rates *= schedule((step + np.arange(1, len(rates) + 1)) / (epochs * steps))
                    totals = self.trainer.train(block, rates, seed)
                    loss, correct, step = loss + totals.loss, correct + totals.correct, step + len(rates)
                    if not loss / count < ceiling:
                        raise _diverged(epoch, loss / count, rate)
                    for callback in callbacks:
                        callback.on_block_end()
                logs = Logs(dict.fromkeys(accuracy_names, correct / count), loss=loss / count)
                if validation is not None:
                    held = score(self.trainer, validation, self.size)
                    logs.update({f"val_{name}": held.correct for name in accuracy_names}, val_loss=held.loss)
                for callback in callbacks:
                    callback.on_epoch_end(epoch, logs)
                history.record(epoch, logs)
                if watched.stop_training:
                    break
            # No loss has seen the last step yet.
            if history.epoch and not (last := score(self.trainer, sample, self.size).loss) < ceiling:
                raise _diverged(history.epoch[-1], last, rate)
            for callback in callbacks:
                callback.on_train_end(logs)
        return history


def _diverged(epoch: int, loss: float, rate: float) -> DivergenceError:
    return DivergenceError(
        f"Training diverged in epoch {epoch + 1}: the loss reached {loss:.3g}. "
        f"Scale the inputs, for example with `RangeScaler`, or lower `learning_rate` from {rate:g}."
    )
