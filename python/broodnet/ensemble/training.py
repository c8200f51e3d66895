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
from ..validation.split import Split
from .recipe import Recipe, schedule

# Up to this many rows, all epochs go to the loop as one, since each return to Python holds up other threads.
_MOST_JOINED_ROWS = 250_000


class Job(NamedTuple):
    recipe: Recipe
    split: Split
    seed: tuple[int, ...]
    examples: Block


class Trained(NamedTuple):
    weights: list[np.ndarray]
    outputs: np.ndarray  # For the held-out rows, in their order.


class Workers(NamedTuple):
    engine: str = "auto"
    threads: int = 1
    progress: Callable[[float], object] | None = None  # Hears the share that is done.


@dataclass
class _Cancel(Callback):
    """Only the main thread hears Ctrl-C, so it tells the others through this."""

    is_asked: bool = False

    def on_block_end(self) -> None:
        if self.is_asked:
            raise CancelledError


def train_members(jobs: Sequence[Job], workers: Workers) -> list[Trained]:
    from joblib import Parallel, delayed

    cancel = _Cancel()
    trained = []
    parallel = Parallel(workers.threads, prefer="threads", return_as="generator", batch_size=1)
    try:
        # Inside a tuple the rows travel with each job, so that a worker that dies takes no only copy along.
        for member in parallel(delayed(_run)(job, workers.engine, cancel) for job in jobs):
            trained.append(member)
            if workers.progress:
                workers.progress(len(trained) / len(jobs))
    finally:
        cancel.is_asked = True
    return trained


def _run(job: Job, engine: str, cancel: _Cancel) -> Trained:
    examples = job.examples
    cancel.on_block_end()
    weights = _train(job, engine, cancel)
    network = job.recipe.network
    predictor = make_predictor(engine, network, weights)
    rows = np.flatnonzero(job.split.held_out)
    outputs = np.empty((len(rows), network.units), np.float32)
    length = block_rows(network.size, 4 * examples.x.shape[1], 64)
    for start in range(0, len(rows), length):
        cancel.on_block_end()
        outputs[start : start + length] = predictor(examples.x[rows[start : start + length]], False)
    return Trained(weights, outputs)


def _train(job: Job, engine: str, cancel: _Cancel) -> list[np.ndarray]:
    recipe = job.recipe
    examples = job.examples
    rng = np.random.default_rng(job.seed)
    rows = np.flatnonzero(job.split.training)
    batch = min(recipe.batch_size, len(rows))
    trainer = make_trainer(engine, recipe.network, recipe.initial_weights(rng), recipe.objective, batch, 1)
    run = Run(trainer, batch, recipe.objective.optimizer.learning_rate, size=recipe.network.size)
    if len(rows) * recipe.epochs <= _MOST_JOINED_ROWS and not getattr(examples.x, "on_disk", False):
        order = rng.permuted(np.tile(rows, (recipe.epochs, 1)), axis=1).ravel()
        run.fit(examples._replace(rows=order), None, 1, rng, [cancel], schedule, shuffle=False)
    else:
        run.fit(examples._replace(rows=rows), None, recipe.epochs, rng, [cancel], schedule)
    return run.get_weights()
