"""From a table to a fitted model: columns, splits, members, blend."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arguments import one_of
from ..columns.code import Subject
from ..columns.findings import Findings
from ..columns.learning import learn_schema, text_columns
from ..columns.schema import Schema
from ..columns.subjects import Sample
from ..data.dataset import Reading, Source, as_dataset, rows_among
from ..data.matrix import Matrix
from ..engines import ENGINES
from ..ensemble.fitting import Fitter
from ..ensemble.input_layer import InputProfile
from ..ensemble.kinds import default_recipes
from ..ensemble.options import TrainingOptions
from ..ensemble.recipe import Problem, Recipe
from ..ensemble.training import Workers
from ..errors import InputError
from ..messages import listed, note
from ..progress import progress_bar
from ..seeds import resolve_seed
from ..tasks.task import Outcomes, Task
from ..validation.copies import find_copies
from ..validation.own_folds import own_splits
from .checksums import row_checksums
from .design import Design, Grouping, find_clocks, group_rows
from .fitted import Model
from .held_out import HeldOut, spread
from .own_network import Expanded, OneHot, own_recipe
from .prediction import labelled_rows
from .settings import Settings
from .spill import SpilledMatrix
from .training_data import TrainingData, VectorNames, Vectors
from .validating import Validator


@dataclass(frozen=True)
class _Prepared:
    """All that training needs. Row i of `matrix` is the user's row `rows[i]`."""

    schema: Schema
    task: Task
    names: VectorNames
    own_recipe: Recipe | None
    everything: Outcomes  # Of all the user's rows.
    rows: np.ndarray
    matrix: Matrix
    checksums: np.ndarray
    design: Design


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
        if runtime.shows_progress:
            workers = workers._replace(progress=_training_bar(stack))
        x = Expanded(data.matrix, one_hot) if one_hot else data.matrix
        fitter = Fitter(x, data.everything.take(data.rows), data.task, seed, rng, workers)
        recipes = _recipes(data, options, rng)
        ensemble, validations = Validator(
            fitter, data.schema, data.design, options, recipes, not one_hot
        ).run()
    rows = data.rows
    targets, weights, _ = data.everything
    held_out = HeldOut(
        [validation.among(rows, len(targets)) for validation in validations],
        targets,
        None if weights is None else weights.astype(np.float64),
        spread(data.checksums, rows, len(targets), 0),
        ties_are_checksums=True,
        ties_are_copies=data.design.copies is not None,
    )
    ensemble = ensemble.among(rows, len(targets))
    return Model(settings, data.schema, data.task, ensemble, held_out, one_hot, data.names, seed, runtime)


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
    if isinstance(settings.folds, str):
        vectors = vectors._replace(folds=settings.folds)
    data = TrainingData(dataset.with_text(text_columns(settings.roles)), vectors, settings.roles, seed)
    task, targets = task_type.learn(data.y, data.weights, settings.for_task)
    rows = labelled_rows(task, targets)
    if data.weights is not None:
        rows = rows[data.weights[rows] > 0]

    is_used = np.isin(data.sample_rows, rows, assume_unique=True, kind="table")
    table = data.sample if is_used.all() else data.sample.take(is_used)
    sample_rows = data.sample_rows[is_used]
    strata = task.strata(targets[sample_rows])
    first_schema = learn_schema(table, strata, settings.roles)
    sample = Sample(table, first_schema.transform(table, Findings(are_wanted=False)), strata, len(rows))
    grouping = group_rows(data, first_schema, sample, sample_rows, can_branch=settings.network is None)
    schema = grouping.schema
    if identifiers := schema.set_aside("identifier"):
        note(f"Set aside as identifiers: {listed(identifiers, 10)}. To use one, give it a role in `roles`.")
    recipe = None
    if settings.network is not None and schema.inputs:
        recipe = own_recipe(settings.network, OneHot.of(schema).width, task, settings.for_training())
    if table.is_image or (recipe and len(recipe.network.input_shape) > 1):
        schema = schema.on_one_scale()

    matrix: Matrix
    if not data.dataset.fits_in_memory:
        matrix = spilled = _spill(data, schema, rows, seed, stack)
        rows = rows[spilled.order]
    elif schema is first_schema:
        matrix = sample.matrix
    else:
        matrix = schema.transform(table, Findings(are_wanted=False))
    checksums = row_checksums(matrix)
    everything = Outcomes(targets, data.weights)
    all_strata = np.full(len(targets), -1)
    all_strata[rows] = task.strata(targets[rows])
    design = _design(data, settings, replace(grouping, schema=schema), matrix, checksums, rows, all_strata)
    return _Prepared(schema, task, data.names, recipe, everything, rows, matrix, checksums, design)


def _design(
    data: TrainingData,
    settings: Settings,
    grouping: Grouping,
    matrix: Matrix,
    checksums: np.ndarray,
    rows: np.ndarray,
    all_strata: np.ndarray,
) -> Design:
    schema = grouping.schema
    strata = all_strata[rows]
    subjects = [name for name, column in schema.columns.items() if isinstance(column, Subject)]
    has_branch = subjects and settings.network is None
    is_grouped = grouping.groups is not None and (has_branch or not data.wants_known_subjects)
    design = Design(
        find_copies(matrix, checksums, strata),
        grouping.groups[rows] if is_grouped and grouping.groups is not None else None,
        grouping.name,
        schema.places()[subjects[0]][-1] if has_branch else None,
        data.wants_known_subjects,
    )
    if not settings.has_own_folds:
        clock, possible_clocks = find_clocks(data, schema, matrix, rows, strata)
        return replace(design, clock=clock, possible_clocks=possible_clocks)
    if data.times is not None:
        raise InputError("Both `folds` and `time` say which rows to hold out. Give one of them.")
    given = settings.folds if data.folds is None else data.folds
    return replace(design, own_splits=own_splits(given, all_strata, data.groups, rows))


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


def _recipes(
    data: _Prepared, options: TrainingOptions, rng: np.random.Generator
) -> Callable[[Collection[int]], list[Recipe]]:
    """A maker of the recipes that do without some inputs."""
    if data.own_recipe or not data.schema.inputs:
        return lambda hidden: [data.own_recipe] if data.own_recipe else []
    profile = InputProfile(data.matrix, data.schema.inputs)
    head = data.task.head(data.everything.take(data.rows))

    def without(hidden: Collection[int]) -> list[Recipe]:
        problem = Problem(len(data.rows), profile.without(hidden), head, options)
        return [] if problem.profile.is_empty else default_recipes(problem, rng)

    return without


def _training_bar(stack: ExitStack) -> Callable[[float], object]:
    layout = "training: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    bar = stack.enter_context(progress_bar(total=1, bar_format=layout))
    return lambda done: bar.update(min(done, 1) - bar.n)
