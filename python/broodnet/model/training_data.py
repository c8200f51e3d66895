"""Parting the user's table into the inputs, and the vectors that say how to learn from them."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from ..aliases import Vector
from ..columns.clock import read_times
from ..data.cells import Cells
from ..data.dataset import Dataset
from ..data.labels import label_cells
from ..data.names import column_named
from ..data.table import Table
from ..errors import InputError, warn
from ..training.examples import checked_weights
from ..validation.groups import codes_by_row
from .label_column import label_column, name_of

# A value for each row, or the name of the column that has them.
ByRow: TypeAlias = "Vector | str | None"

# The schema of a table that does not fit in memory is learned from a random sample of this many cells.
_SAMPLE_CELLS, _FEWEST_SAMPLED = 4_000_000, 10_000


class Vectors(NamedTuple):
    """False for `groups` or `time` says that new rows are neither new subjects nor later."""

    y: ByRow
    sample_weight: ByRow = None
    groups: "ByRow | bool" = None
    time: "ByRow | bool" = None
    folds: "str | None" = None


class VectorNames(NamedTuple):
    """The columns that they came from, where that is known."""

    target: str | None = None
    weights: str | None = None
    groups: str | None = None
    time: str | None = None


class TrainingData:
    """`sample` holds the inputs of the rows `sample_rows`: all of them, if they fit in memory.

    A column that equals the labels is no input, unless it has one of the `roles`.
    """

    def __init__(self, dataset: Dataset, given: Vectors, roles: object, seed: int) -> None:
        if given.y is None:
            raise InputError("Give the labels: broodnet requires y to be passed, but the target y is None.")
        self.dataset = dataset
        self.sample_rows = _sample_rows(dataset, seed)
        self.wants_known_subjects = given.groups is False
        self.may_follow_time = given.time is not False
        vectors = {name: None if values is False else values for name, values in given._asdict().items()}
        places = _named_columns(dataset, vectors)
        table, columns = dataset.take_with_columns(self.sample_rows, list(places.values()))
        vectors |= {argument: columns.cells(index) for index, argument in enumerate(places)}

        self.y = vectors["y"]
        check_length(len(label_cells(self.y, "y")), dataset.n_rows)
        if "y" not in places:
            place = label_column(table, self.y, self.sample_rows, roles if isinstance(roles, Mapping) else ())
            if place is not None:
                name = table.names[place]
                warn(f"Column {name!r} holds the labels themselves, so it is not used to predict them.")
                places["y"] = place
        names = {name: table.names[place] for name, place in places.items()}
        self.names = VectorNames(*(names.get(name) or name_of(vectors[name]) for name in given._fields[:4]))
        n_rows = dataset.n_rows
        self.weights = checked_row_weights(vectors["sample_weight"], n_rows)
        self.groups = group_codes(vectors["groups"], n_rows)
        self.times = None if vectors["time"] is None else read_times(vectors["time"], n_rows)
        self.folds = vectors["folds"]
        places.pop("time", None)  # It stays an input.
        self.sample = _without(table, set(places.values()))

    def whole_column(self, name: str) -> Cells:
        """Of a streamed file, this takes another pass."""
        if self.dataset.fits_in_memory:
            return self.sample.cells(self.sample.names.index(name))
        position = list(self.dataset.names).index(name)
        return self.dataset.take_with_columns(np.zeros(0, np.intp), [position])[1].cells(0)


def checked_row_weights(weights: "Vector | None", n_rows: int) -> np.ndarray | None:
    return None if weights is None else checked_weights(weights, n_rows)


def check_length(n_labels: int, n_rows: int, argument: str = "y") -> None:
    if n_labels != n_rows:
        raise InputError(f"The table has {n_rows:,} rows, but `{argument}` has {n_labels:,} labels.")


def _sample_rows(dataset: Dataset, seed: int) -> np.ndarray:
    if dataset.fits_in_memory:
        return np.arange(dataset.n_rows)
    size = min(dataset.n_rows, max(_FEWEST_SAMPLED, _SAMPLE_CELLS // dataset.row_size))
    return np.sort(np.random.default_rng(seed).choice(dataset.n_rows, size, replace=False))


def _named_columns(dataset: Dataset, vectors: dict[str, ByRow]) -> dict[str, int]:
    places = {}
    for argument, values in vectors.items():
        if values is True:
            raise InputError(f"`{argument}` must be a value for each row, or the name of that column.")
        if isinstance(values, list | tuple) and len(values) < dataset.n_rows and _are_names(values, dataset):
            raise InputError(
                f"`{argument}` takes one column. Name it without a list, or join several into one."
            )
        if isinstance(values, str):
            places[argument] = column_named(dataset.names, values, argument)
        else:
            dataset.check_same_order(values, argument)
    return places


def _are_names(values: list[object] | tuple[object, ...], dataset: Dataset) -> bool:
    return bool(values) and all(isinstance(value, str) and value in dataset.names for value in values)


def _without(table: Table, places: set[int]) -> Table:
    if len(places) == len(table.names):
        raise InputError("The table has no column to learn from, besides the label.")
    return (
        table.select([place for place in range(len(table.names)) if place not in places]) if places else table
    )


def group_codes(groups: "Vector | None", n_rows: int) -> np.ndarray | None:
    if groups is None:
        return None
    codes = codes_by_row(groups, n_rows, "groups")
    if (codes < 0).any():
        raise InputError(f"`groups` is missing in row {codes.argmin() + 1}. Give every row a group.")
    return codes
