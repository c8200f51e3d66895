"""Parting the user's table into the inputs, and the vectors that say how to learn from them."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from ..aliases import Vector
from ..data.cells import as_coded, as_column, cells_of
from ..data.dataset import Dataset
from ..data.labels import label_cells
from ..data.names import column_named
from ..data.table import Table
from ..data.values.keys import key_of
from ..errors import InputError, warn
from ..training.examples import checked_weights
from .label_column import label_column, name_of

# A value for each row, or the name of the column that has them.
ByRow: TypeAlias = "Vector | str | None"

# The schema of a table that does not fit in memory is learned from a random sample of this many cells.
_SAMPLE_CELLS, _FEWEST_SAMPLED = 4_000_000, 10_000


class Vectors(NamedTuple):
    y: ByRow
    sample_weight: ByRow = None
    groups: ByRow = None


class TrainingData:
    """`sample` holds the inputs of the rows `sample_rows`: all of them, if they fit in memory.

    A column that equals the labels is no input, unless it has one of the `roles`.
    """

    def __init__(self, dataset: Dataset, given: Vectors, roles: object, seed: int) -> None:
        if given.y is None:
            raise InputError("Give the labels: broodnet requires y to be passed, but the target y is None.")
        self.dataset = dataset
        self.sample_rows = _sample_rows(dataset, seed)
        vectors = given._asdict()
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
        self.target_name = table.names[places["y"]] if "y" in places else name_of(self.y)
        has_weights = vectors["sample_weight"] is not None
        self.weights = checked_weights(vectors["sample_weight"], dataset.n_rows) if has_weights else None
        self.groups = None if vectors["groups"] is None else _group_codes(vectors["groups"], dataset.n_rows)
        self.sample = _without(table, set(places.values()))


def check_length(n_labels: int, n_rows: int, argument: str = "y") -> None:
    if n_labels != n_rows:
        raise InputError(f"The table has {n_rows:,} rows, but `{argument}` has {n_labels:,} labels.")


def _sample_rows(dataset: Dataset, seed: int) -> np.ndarray:
    if dataset.fits_in_memory:
        return np.arange(dataset.n_rows)
    size = min(dataset.n_rows, max(_FEWEST_SAMPLED, _SAMPLE_CELLS // len(dataset.names)))
    return np.sort(np.random.default_rng(seed).choice(dataset.n_rows, size, replace=False))


def _named_columns(dataset: Dataset, vectors: dict[str, ByRow]) -> dict[str, int]:
    places = {}
    for argument, values in vectors.items():
        if isinstance(values, str):
            places[argument] = column_named(dataset.names, values, argument)
        else:
            dataset.check_same_order(values, argument)
    return places


def _without(table: Table, places: set[int]) -> Table:
    if len(places) == len(table.names):
        raise InputError("The table has no column to learn from, besides the label.")
    return (
        table.select([place for place in range(len(table.names)) if place not in places]) if places else table
    )


def _group_codes(groups: Vector, n_rows: int) -> np.ndarray:
    """Numbers that depend on neither the groups' type nor the order of their levels."""
    cells = cells_of(groups)
    if getattr(cells, "ndim", 1) != 1 or len(cells) != n_rows:
        raise InputError(f"`groups` needs one value for each of the {n_rows:,} rows.")
    coded = as_coded(as_column(cells))
    keys = np.array([*map(key_of, coded.values), ""])
    is_blank = (keys == "")[coded.codes]
    if is_blank.any():
        raise InputError(f"`groups` is missing in row {is_blank.argmax() + 1}. Give every row a group.")
    return np.unique(keys[:-1], return_inverse=True)[1][coded.codes]
