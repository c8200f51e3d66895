"""Labels of any type as classes and integer codes. Models, confusion matrices and plots all use these."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..aliases import Label, Vector
from ..errors import InputError, InputTypeError
from ..messages import listed
from .cells import Cells, Coded, Column, as_coded, as_column, as_objects_coded, cells_of, is_pandas
from .factorize import factorize_objects
from .levels import Level, Levels, entries_of, find_levels
from .tags import tag_of
from .values.keys import is_missing, key_of, python_value, spelling_of
from .values.zones import find_zone

# A mark such as ? on at most this share of the rows is a gap. NA never is: it is a region and a country.
_GAP_SHARE = 0.02


class Labels(NamedTuple):
    """A column of labels. `declared` holds a categorical's levels in their order, unused ones too."""

    coded: Coded
    declared: list[Label] | None
    dtype: np.dtype | None  # Of a NumPy array of numbers or text.


def read_labels(values: Vector, name: str) -> Labels:
    values = single_column(values)
    if isinstance(values, list | tuple) and values and isinstance(values[0], str):
        try:
            return Labels(Coded(*factorize_objects(values)), None, None)  # Quicker than by way of an array.
        except TypeError:
            pass
    cells = label_cells(values, name)
    coded = as_objects_coded(cells)
    for label in coded.values:
        if isinstance(label, list | tuple | set | dict | np.ndarray):
            raise InputTypeError(
                f"Unknown label type: `{name}` must hold one label for each row, not {listed([label])}."
            )
    declared = values.dtype.categories.to_list() if is_categorical(values) else None  # type: ignore[union-attr]
    return Labels(coded, declared and list(map(as_label, declared)), _dtype_of(cells))


def _dtype_of(cells: Cells) -> np.dtype | None:
    """Nullable and Arrow numbers have NumPy's too."""
    if isinstance(cells, np.ndarray):
        return cells.dtype if cells.dtype.kind in "fiubU" else None
    empty = as_column(cells[:0])
    is_numeric = isinstance(empty, np.ndarray) and empty.dtype.kind in "fiub" and not empty.dtype.metadata
    return empty.dtype if is_numeric else None  # type: ignore[union-attr]


def label_cells(values: Vector, name: str) -> Cells:
    values = single_column(values)
    cells = np.asarray(values) if hasattr(values, "columns") else cells_of(values)
    shape = cells.shape if hasattr(cells, "shape") else (len(cells),)
    if shape[1:] == (1,):
        return cells[:, 0]
    if len(shape) != 1:
        raise InputError(
            f"`{name}` must hold one label for each row: {name} should be a 1d array, but its shape is "
            f"{shape}. For one-hot rows or probabilities, take the largest column of each row first."
        )
    return cells


def find_classes(labels: Labels) -> list[Level]:
    """The classes that occur, in the order of `class_order`."""
    coded = labels.coded
    cells = list(map(as_label, coded.values))
    levels = find_levels(cells, [1] * len(cells), coded.is_declared)
    # Rows are counted only where that decides between spellings.
    if len({level.key for level in levels} - {""}) < len(cells):
        levels = find_levels(cells, coded.counts().tolist(), coded.is_declared)
    levels = [level for level in levels if level.key or _is_word_a_class(level, coded)]
    return sorted(levels, key=lambda level: class_order(as_label(level.usual)))


def _is_word_a_class(level: Level, coded: Coded) -> bool:
    """For text that would be missing in a file."""
    word = spelling_of(level.usual)
    return bool(word) and (coded.is_declared or word == "NA" or level.n_rows > _GAP_SHARE * len(coded.codes))


def levels_of(classes: Iterable[Label]) -> Levels:
    """For finding labels among these classes."""
    levels = [Level(key_of(label), Counter([label])) for label in classes]
    return Levels(entries_of(levels), "the labels")


def class_order(label: Label) -> tuple[bool, Label]:
    """The sort key for classes: numbers by value, then text by code point, so that no locale has a say."""
    return isinstance(label, str), label


def sorted_levels(levels: Iterable[Label]) -> list[Label]:
    return sorted(levels, key=class_order)


def encode_labels(values: Vector, name: str) -> tuple[np.ndarray, list[Label]]:
    """Each label's place among the classes, or -1 if it is missing; and the classes."""
    labels = read_labels(values, name)
    classes = classes_of(labels)
    return codes_among(labels, classes), classes


def classes_of(*columns: Labels, first: Sequence[Label] = ()) -> list[Label]:
    """Those given `first`, the levels that the columns declare, and then the other classes."""
    given = [*first, *(label for column in columns for label in column.declared or ())]
    declared = _with_new([], given)
    classes = declared
    for column in columns:
        classes = _with_new(classes, [as_label(level.usual) for level in find_classes(column)])
    return declared + sorted_levels(classes[len(declared) :])


def _with_new(classes: list[Label], labels: list[Label]) -> list[Label]:
    """A label that is alone with its key may be a class in another spelling, as 1 is "TRUE"."""
    spelled = {spelling_of(label): label for label in reversed(labels)}
    sharing = Counter(map(key_of, spelled.values()))
    known_keys = Counter(map(key_of, classes))
    known = set(map(spelling_of, classes))
    new = [
        spelled[text]
        for text in dict.fromkeys(map(spelling_of, labels))
        if text not in known and not sharing[key_of(text)] == known_keys[key_of(text)] == 1
    ]
    return classes + new


def codes_among(labels: Labels, classes: Sequence[Label]) -> np.ndarray:
    """Each label's place among `classes`, or -1."""
    exact = {spelling_of(label): code for code, label in enumerate(classes)}
    by_key = {key: code for code, label in enumerate(classes) if (key := key_of(label))}
    places = [exact.get(spelling_of(value), by_key.get(key_of(value), -1)) for value in labels.coded.values]
    if places == list(range(len(places))):
        return labels.coded.codes
    return labels.coded.by_row(np.array(places, np.intp), -1)


def as_label(cell: object) -> Label:
    """A cell as a value that a model file can hold."""
    cell = python_value(cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, str | int | float):
        return cell
    if is_missing(cell):
        return ""
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.datetime) else str(cell)


def label_text(label: object) -> str:
    """A label as people write it: 1.0 is 1."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def is_categorical(values: object) -> bool:
    """Whether the type of `values` declares its levels, as pandas' categories and polars' enums do."""
    return type(getattr(values, "dtype", None)).__name__ in ("CategoricalDtype", "Enum")


class Declared(NamedTuple):
    labels: list[Label]
    are_ordered: bool


def declared_order(values: Vector) -> Declared:
    """The levels of a factor, a categorical or an enum, unused ones too. Other labels declare none."""
    values = single_column(values)
    if not (is_categorical(values) or getattr(values, "is_declared", False)):
        return Declared([], False)
    holder = getattr(values, "dtype", values)  # R's factor holds its levels itself.
    return Declared(
        list(map(as_label, getattr(holder, "categories", ()))), bool(getattr(holder, "ordered", False))
    )


def cell_texts(column: Column) -> list[str]:
    """Each cell as people write it, and "" for a missing one."""
    if isinstance(column, np.ndarray) and column.dtype.kind == "M":
        zone = find_zone(tag_of(column).zone or "UTC") or datetime.UTC
        moments = column.astype("datetime64[s]").tolist()
        local = [x and x.replace(tzinfo=datetime.UTC).astimezone(zone).replace(tzinfo=None) for x in moments]
        return [str(as_label(moment)) for moment in local]
    unit = " s" if isinstance(column, np.ndarray) and tag_of(column).seconds_per_unit else ""
    coded = as_coded(column)
    texts = ["" if is_missing(value) else label_text(as_label(value)) + unit for value in coded.values]
    return [texts[code] if code >= 0 else "" for code in coded.codes]


def single_column(values: Vector) -> Vector:
    """The column of a one-column data frame; anything else as it is."""
    names = list(getattr(values, "column_names", getattr(values, "columns", [])))
    return values[names[0]] if len(names) == 1 else values  # type: ignore[index]


def check_same_order(table: object, values: object, name: str) -> None:
    """Rows pair up by position. Refuse pandas objects whose indexes say that they pair up otherwise."""
    if not (is_pandas(table) and is_pandas(values)):
        return
    ours = table.index
    theirs = values.index
    if len(ours) == len(theirs) and not ours.equals(theirs) and ours.is_unique and ours.isin(theirs).all():
        raise InputError(
            f"The table and `{name}` have the same index in different orders. To pair the rows by index, "
            f"give {name}.loc[table.index]; to pair them as they stand, give {name}.to_numpy()."
        )
