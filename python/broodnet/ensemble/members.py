"""Training members side by side through joblib: on threads, or wherever its backend sends them."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..engines import make_predictor, make_trainer
from ..engines.protocol import Block
from ..training.callbacks import Callback
from ..training.loop import Run, block_rows
from .recipe import Design, schedule


class Job(NamedTuple):
    design: Design
    fold_of_row: np.ndarray
    fold: int
    seed: tuple[int, ...]


class Trained(NamedTuple):
    weights: list[np.ndarray]
    held_outputs: np.ndarray  # The logits of the fold's own rows, in ascending order of row.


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
    parallel = Parallel(threads, prefer="threads", return_as="generator", batch_size=1, pre_dispatch="all")
    try:
        for member in parallel(delayed(_train)(job, examples, engine, cancel) for job in jobs):
            trained.append(member)
            if progress:
                progress(len(trained) / len(jobs))
    finally:
        cancel.asked = True
    return trained


def _train(job: Job, examples: Block, engine: str, cancel: _Cancel) -> Trained:
    design, rng, held = job.design, np.random.default_rng(job.seed), job.fold_of_row == job.fold
    network, objective = design.network, design.objective
    rows = examples.rows[~held[examples.rows]]
    batch = min(design.batch_size, len(rows))
    trainer = make_trainer(engine, network, design.initial_weights(rng), objective, batch, 1)
    run = Run(trainer, batch, objective.optimizer.learning_rate, size=network.size)
    run.fit(examples._replace(rows=rows), None, design.epochs, rng, [cancel], schedule)
    weights = run.get_weights()
    predictor, rows = make_predictor(engine, network, weights), np.flatnonzero(held)
    outputs = np.empty((len(rows), network.units), np.float32)
    length = block_rows(network.size, examples.x.shape[1], 64)
    for start in range(0, len(rows), length):
        cancel.on_block_end()
        outputs[start : start + length] = predictor(examples.x[rows[start : start + length]], False)
    return Trained(weights, outputs)
