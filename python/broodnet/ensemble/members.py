"""Training members side by side through joblib: on threads, or wherever its backend sends them."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..engines import make_predictor, make_trainer
from ..engines.protocol import Block
from ..training.hooks import Callback
from ..training.loop import Run, block_rows
from .recipe import Design, schedule

# Up to this many rows, all epochs go to the loop as one, since each return to Python holds up other threads.
_MOST_JOINED_ROWS = 250_000


class Job(NamedTuple):
    design: Design
    fold_of_row: np.ndarray
    fold: int
    seed: tuple[int, ...]

    def held(self) -> np.ndarray:
        """Marks the rows that this member predicts instead of learning."""
        return self.fold_of_row == self.fold


class Trained(NamedTuple):
    weights: list[np.ndarray]
    held_logits: np.ndarray  # In ascending order of row.


@dataclass
class _Cancel(Callback):
    """Only the main thread hears Ctrl-C, so it tells the others through this."""

    asked: bool = False

    def on_block_end(self) -> None:
        if self.asked:
            raise CancelledError


def train_members(
    jobs: Sequence[Job],
    examples: Block,
    engine: str,
    threads: int,
    progress: Callable[[float], object] | None,
) -> list[Trained]:
    from joblib import Parallel, delayed

    cancel, trained = _Cancel(), []
    parallel = Parallel(threads, prefer="threads", return_as="generator", batch_size=1)
    try:
        # Inside a tuple the rows travel with each job, so that a worker that dies takes no only copy along.
        for member in parallel(delayed(_train)(job, examples, engine, cancel) for job in jobs):
            trained.append(member)
            if progress:
                progress(len(trained) / len(jobs))
    finally:
        cancel.asked = True
    return trained


def _train(job: Job, examples: Block, engine: str, cancel: _Cancel) -> Trained:
    cancel.on_block_end()
    design, rng, held = job.design, np.random.default_rng(job.seed), job.held()
    network, objective, rows = design.network, design.objective, np.flatnonzero(~held)
    batch = min(design.batch_size, len(rows))
    trainer = make_trainer(engine, network, design.initial_weights(rng), objective, batch, 1)
    run = Run(trainer, batch, objective.optimizer.learning_rate, size=network.size)
    if len(rows) * design.epochs <= _MOST_JOINED_ROWS and not getattr(examples.x, "on_disk", False):
        order = rng.permuted(np.tile(rows, (design.epochs, 1)), axis=1).ravel()
        run.fit(examples._replace(rows=order), None, 1, rng, [cancel], schedule, shuffle=False)
    else:
        run.fit(examples._replace(rows=rows), None, design.epochs, rng, [cancel], schedule)
    weights = run.get_weights()
    predictor, rows = make_predictor(engine, network, weights), np.flatnonzero(held)
    logits = np.empty((len(rows), network.units), np.float32)
    length = block_rows(network.size, 4 * examples.x.shape[1], 64)
    for start in range(0, len(rows), length):
        cancel.on_block_end()
        logits[start : start + length] = predictor(examples.x[rows[start : start + length]], False)
    return Trained(weights, logits)
