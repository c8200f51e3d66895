"""From the user's table to all that training needs."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from ..columns.findings import Findings
from ..columns.learning import chosen_roles, learn_schema, text_columns
from ..columns.repeating import Sample
from ..columns.schema import Schema
from ..columns.trend import with_trend
from ..data.dataset import Dataset, rows_among
from ..data.matrix import Matrix, widened
from ..ensemble.recipe import Recipe
from ..messages import listed, note
from ..tasks import Regression, choose_task
from ..tasks.task import Outcomes, Task
from .checksums import row_checksums
from .design import Design, find_design
from .grouping import group_rows
from .own_network import OneHot, own_recipe
from .prediction import labelled_rows
from .reading import Teacher
from .settings import Settings
from .spill import SpilledMatrix, spill_folder
from .training_data import TrainingData, VectorNames, Vectors


@dataclass(frozen=True)
class Prepared:
    """Row i of `matrix` is the user's row `rows[i]`."""

    schema: Schema
    task: Task
    names: VectorNames
    own_recipe: Recipe | None
    everything: Outcomes  # Of all the user's rows.
    rows: np.ndarray
    matrix: Matrix
    checksums: np.ndarray
    design: Design
    evidence: np.ndarray | None = None  # The matrix's last columns, if there are texts.

    @property
    def outcomes(self) -> Outcomes:
        return self.everything.take(self.rows)


def prepare(
    mode: str | None,
    dataset: Dataset,
    vectors: Vectors,
    settings: Settings,
    seed: int,
    rng: np.random.Generator,
    stack: ExitStack,
) -> Prepared:
    """A matrix on disk lasts as long as the `stack`."""
    if isinstance(settings.folds, str):
        vectors = vectors._replace(folds=settings.folds)
    dataset = dataset.with_text(text_columns(settings.roles))
    data = TrainingData(dataset, vectors, settings.roles, seed)
    task, targets = choose_task(mode, data.y).learn(data.y, data.weights, settings.for_task)
    everything = Outcomes(targets, data.weights)
    rows = labelled_rows(task, targets)
    if data.weights is not None:
        rows = rows[data.weights[rows] > 0]
    strata = np.full(len(targets), -1)
    strata[rows] = task.strata(targets[rows])

    is_used = strata[data.sample_rows] >= 0
    table = data.sample if is_used.all() else data.sample.take(is_used)
    sample_rows = data.sample_rows[is_used]
    first_schema = learn_schema(table, strata[sample_rows], settings.roles)
    sample = Sample(table, first_schema.transform(table, Findings(False)), strata[sample_rows], len(rows))
    fixed = chosen_roles(settings.roles, table)
    grouping = group_rows(data, first_schema, sample, sample_rows, fixed, can_branch=settings.network is None)
    schema = grouping.schema
    if isinstance(task, Regression) and settings.network is None:
        schema = with_trend(schema, first_schema, sample.matrix, task.standardised(targets[sample_rows]))
    if identifiers := schema.set_aside("identifier"):
        note(f"Set aside as identifiers: {listed(identifiers, 10)}. To use one, give it a role in `roles`.")
    recipe = _own_recipe(settings, schema, task, everything.take(rows))
    if table.is_image or (recipe and len(recipe.network.input_shape) > 1):
        schema = schema.on_one_scale()

    matrix: Matrix
    if dataset.fits_in_memory:
        matrix = sample.matrix if schema is first_schema else schema.transform(table, Findings(False))
    else:
        matrix = spilled = _spill(dataset, schema, rows, seed, stack)
        rows = rows[spilled.order]
    checksums = row_checksums(matrix)
    design = find_design(
        data, settings, replace(grouping, schema=schema), matrix, checksums, rows, strata, rng
    )
    prepared = Prepared(schema, task, data.names, recipe, everything, rows, matrix, checksums, design)
    if not schema.texts:
        return prepared
    teacher = Teacher(dataset, rows, prepared.outcomes, task, seed, settings.runtime.threads)
    schema, evidence = teacher.teach(schema, table, sample_rows, design.splits, design.apart, design.copies)
    return replace(prepared, schema=schema, matrix=widened(matrix, evidence), evidence=evidence)


def _own_recipe(settings: Settings, schema: Schema, task: Task, outcomes: Outcomes) -> Recipe | None:
    if settings.network is None or not schema.inputs:
        return None
    n_evidence = len(schema.texts) * task.heads(outcomes)[0].units
    return own_recipe(settings.network, OneHot.of(schema).width + n_evidence, task, settings.for_training())


def _spill(dataset: Dataset, schema: Schema, rows: np.ndarray, seed: int, stack: ExitStack) -> SpilledMatrix:
    def blocks() -> Iterator[np.ndarray]:
        start = 0
        for batch in dataset.batches("preparing"):
            used = rows_among(rows, start, len(batch))
            start += len(batch)
            yield schema.transform(batch if len(used) == len(batch) else batch.take(used), Findings(False))

    folder = stack.enter_context(spill_folder())
    shape = len(rows), len(schema.inputs)
    return SpilledMatrix(blocks(), shape, np.random.default_rng(seed), folder / "rows")
