"""From a table to a fitted model: columns, splits, members, blend."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arguments import one_of
from ..columns.findings import Findings
from ..columns.learning import learn_schema, text_columns
from ..columns.schema import Schema
from ..data.dataset import Reading, Source, as_dataset, rows_among
from ..engines import ENGINES
from ..ensemble.ensemble import Ensemble
from ..ensemble.fitting import fit_ensemble
from ..ensemble.input_layer import InputProfile
from ..ensemble.kinds import default_recipes
from ..ensemble.matrix import Matrix
from ..ensemble.options import TrainingOptions
from ..ensemble.recipe import Problem, Recipe
from ..ensemble.training import Workers
from ..progress import progress_bar
from ..seeds import resolve_seed
from ..tasks.task import Outcomes, Task
from ..validation.split import Split, random_splits
from .checksums import row_checksums
from .fitted import Model
from .held_out import HeldOut
from .own_network import Expanded, OneHot, own_recipe
from .prediction import labelled_rows
from .settings import Settings
from .spill import SpilledMatrix
from .training_data import TrainingData, Vectors


@dataclass(frozen=True)
class _Prepared:
    """All that training needs. Row i of `matrix` is the user's row `rows[i]`."""

    schema: Schema
    task: Task
    target_name: str | None
    own_recipe: Recipe | None
    targets: np.ndarray  # Of all the user's rows.
    rows: np.ndarray
    matrix: Matrix
    outcomes: Outcomes
    groups: np.ndarray | None


def fit_model(
    task: type[Task], source: Source, vectors: Vectors, settings: Settings, reading: Reading = None
) -> Model:
    """The threshold of `settings` is checked, but left for `Model.with_threshold` to choose."""
    options = settings.for_training()
    runtime = settings.runtime
    workers = Workers(one_of(runtime.engine, "engine", ENGINES), runtime.threads)
    seed = resolve_seed(settings.random_state)
    rng = np.random.default_rng(seed)
    with ExitStack() as stack:
        data = _prepare(task, source, vectors, settings, reading, seed, stack)
        one_hot = OneHot.of(data.schema) if data.own_recipe else None
        recipes = [data.own_recipe] if data.own_recipe else _default_recipes(data, options, rng)
        strata = data.task.strata(data.outcomes.targets)
        splits = random_splits(strata, data.groups, options.folds, options.repeats, rng)
        if runtime.shows_progress:
            workers = workers._replace(progress=_training_bar(stack))
        x = Expanded(data.matrix, one_hot) if one_hot else data.matrix
        ensemble, predictions = fit_ensemble(x, data.outcomes, data.task, recipes, splits, seed, rng, workers)
        ensemble, held_out = _by_users_row(data, ensemble, splits, predictions)
    return Model(
        settings, data.schema, data.task, ensemble, held_out, one_hot, data.target_name, seed, runtime
    )


def _prepare(
    task_type: type[Task],
    source: Source,
    vectors: Vectors,
    settings: Settings,
    reading: Reading,
    seed: int,
    stack: ExitStack,
) -> _Prepared:
    """The cells of files are let go when this returns."""
    dataset = as_dataset(source, reading, settings.runtime.shows_progress)
    data = TrainingData(dataset.with_text(text_columns(settings.roles)), vectors, settings.roles, seed)
    task, targets = task_type.learn(data.y, data.weights, settings.for_task)
    rows = labelled_rows(task, targets)
    if data.weights is not None:
        rows = rows[data.weights[rows] > 0]

    is_used = np.isin(data.sample_rows, rows, assume_unique=True, kind="table")
    sample = data.sample if is_used.all() else data.sample.take(is_used)
    schema = learn_schema(sample, task.strata(targets[data.sample_rows[is_used]]), settings.roles)
    recipe = None
    if settings.network is not None and schema.inputs:
        recipe = own_recipe(settings.network, OneHot.of(schema).width, task, settings.for_training())
    if sample.is_image or (recipe and len(recipe.network.input_shape) > 1):
        schema = schema.on_one_scale()

    matrix: Matrix
    if data.dataset.fits_in_memory:
        matrix = schema.transform(sample, Findings(are_wanted=False))
    else:
        matrix = spilled = _spill(data, schema, rows, seed, stack)
        rows = rows[spilled.order]
    outcomes = Outcomes(targets, data.weights).take(rows)
    groups = None if data.groups is None else data.groups[rows]
    return _Prepared(schema, task, data.target_name, recipe, targets, rows, matrix, outcomes, groups)


def _spill(
    data: TrainingData, schema: Schema, rows: np.ndarray, seed: int, stack: ExitStack
) -> SpilledMatrix:
    def blocks() -> Iterator[np.ndarray]:
        start = 0
        for batch in data.dataset.batches("preparing"):
            used = rows_among(rows, start, len(batch))
            start += len(batch)
            yield schema.transform(batch if len(used) == len(batch) else batch.take(used), Findings(False))

    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="broodnet-"))
    shape = len(rows), len(schema.inputs)
    return SpilledMatrix(blocks(), shape, np.random.default_rng(seed), Path(folder, "rows"))


def _default_recipes(data: _Prepared, options: TrainingOptions, rng: np.random.Generator) -> list[Recipe]:
    if not data.schema.inputs:
        return []
    profile = InputProfile(data.matrix, data.schema.inputs)
    problem = Problem(len(data.rows), profile, data.task.head(data.outcomes), options)
    return default_recipes(problem, rng)


def _training_bar(stack: ExitStack) -> Callable[[float], object]:
    layout = "training: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    bar = stack.enter_context(progress_bar(total=1, bar_format=layout))
    return lambda done: bar.update(min(done, 1) - bar.n)


def _by_users_row(
    data: _Prepared, ensemble: Ensemble, splits: list[Split], predictions: np.ndarray
) -> tuple[Ensemble, HeldOut]:
    """From the matrix's rows back to those that the fit was given."""
    n_rows = len(data.targets)

    def spread(values: np.ndarray, dtype: type, absent: float) -> np.ndarray:
        whole: np.ndarray = np.full((n_rows, *values.shape[1:]), absent, dtype)
        whole[data.rows] = values
        return whole

    moved = {split: split.among(data.rows, n_rows) for split in splits}
    members = [replace(member, split=moved[member.split]) for member in ensemble.members]
    checksums = spread(row_checksums(data.matrix), np.int32, 0)
    held_out = HeldOut(
        list(moved.values()), data.targets, spread(predictions, np.float32, np.nan), checksums, True
    )
    return Ensemble(members, ensemble.offsets), held_out
