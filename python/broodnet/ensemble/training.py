"""Training members side by side through joblib: on threads, or wherever its backend sends them."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..engines import compiles_each_network, make_trainer
from ..engines.protocol import Block, Moments, Trainer
from ..threads import job_pool
from ..training.hooks import Callback
from ..training.loop import Run, block_rows
from ..validation.split import Split
from .member import Shape, predictor_of
from .recipe import AnyRecipe, Recipe, TreeRecipe, schedule
from .reliance import SAMPLE_ROWS, reliance

# Up to this many rows, all epochs go to the loop as one, since each return to Python holds up other threads.
_MOST_JOINED_ROWS = 250_000


class Job(NamedTuple):
    recipe: AnyRecipe
    split: Split
    seed: tuple[int, ...]
    examples: Block
    is_scout: bool = False  # Whether its reliance is wanted.


class Trained(NamedTuple):
    network: Shape
    weights: list[np.ndarray]
    outputs: np.ndarray  # For the held-out rows, in their order.
    reliance: np.ndarray | None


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


def train_members(jobs: Sequence[Job], workers: Workers) -> Iterator[Trained]:
    """In the order of the jobs."""
    from joblib import delayed

    cancel = _Cancel()
    parallel = job_pool(workers.threads)
    runs = _runs(jobs, workers.engine)
    try:
        # Inside a tuple the rows travel with each job, so that a worker that dies takes no only copy along.
        for members in parallel(delayed(_run)(run, workers.engine, cancel) for run in runs):
            yield from members
    finally:
        cancel.is_asked = True


def _runs(jobs: Sequence[Job], engine: str) -> list[list[Job]]:
    """The jobs of a run share a trainer, where making one takes long."""

    def shared(job: Job) -> int:
        if isinstance(job.recipe, Recipe) and compiles_each_network(engine, job.recipe.network):
            return id(job.recipe.network)
        return id(job)

    return [list(run) for _, run in groupby(jobs, shared)]


def _run(jobs: list[Job], engine: str, cancel: _Cancel) -> list[Trained]:
    bench = _Bench(engine, cancel)
    return [bench.finish(job) for job in jobs]


@dataclass
class _Bench:
    """Where members of one kind are trained, one after the other."""

    engine: str
    cancel: _Cancel
    trainers: dict[int, Trainer] = field(default_factory=dict)  # By batch size.

    def finish(self, job: Job) -> Trained:
        self.cancel.on_block_end()
        rng = np.random.default_rng(job.seed)
        examples = job.examples._replace(rows=np.flatnonzero(job.split.training))
        network: Shape
        if isinstance(job.recipe, TreeRecipe):
            network, weights = job.recipe.grow(examples, rng)
        else:
            network, weights = job.recipe.network, self._train(job.recipe, examples, rng)
        outputs = self._outputs(network, weights, examples._replace(rows=np.flatnonzero(job.split.held_out)))
        if not job.is_scout:
            return Trained(network, weights, outputs, None)
        sample = examples.x[examples.rows[:: len(examples.rows) // SAMPLE_ROWS + 1]]
        return Trained(network, weights, outputs, reliance(network, weights, sample, self.engine))

    def _train(self, recipe: Recipe, examples: Block, rng: np.random.Generator) -> list[np.ndarray]:
        rows = examples.rows
        batch = min(recipe.batch_size, len(rows))
        trainer = self._trainer(recipe, recipe.initial_weights(rng), batch)
        run = Run(trainer, batch, recipe.objective.optimizer.learning_rate, size=recipe.network.work)
        if len(rows) * recipe.epochs <= _MOST_JOINED_ROWS and not getattr(examples.x, "on_disk", False):
            order = rng.permuted(np.tile(rows, (recipe.epochs, 1)), axis=1).ravel()
            # A last short batch would be another shape to compile. Its rate is next to zero.
            order = order[: len(order) // batch * batch]
            run.fit(examples._replace(rows=order), None, 1, rng, [self.cancel], schedule, shuffle=False)
        else:
            run.fit(examples, None, recipe.epochs, rng, [self.cancel], schedule)
        return run.get_weights()

    def _trainer(self, recipe: Recipe, weights: list[np.ndarray], batch: int) -> Trainer:
        if trainer := self.trainers.get(batch):
            zeros = [np.zeros_like(array) for array in weights]
            trainer.set_weights(weights)
            trainer.set_moments(Moments(0, zeros, zeros))
        else:
            self.trainers[batch] = make_trainer(
                self.engine, recipe.network, weights, recipe.objective, batch, 1
            )
        return self.trainers[batch]

    def _outputs(self, network: Shape, weights: list[np.ndarray], examples: Block) -> np.ndarray:
        predictor = predictor_of(network, weights, self.engine)
        rows = examples.rows
        outputs = np.empty((len(rows), network.units), np.float32)
        length = block_rows(network.work, 4 * examples.x.shape[1], 64)
        for start in range(0, len(rows), length):
            self.cancel.on_block_end()
            outputs[start : start + length] = predictor(examples.x[rows[start : start + length]], False)
        return outputs
