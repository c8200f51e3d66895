"""The classes of a label column, and their codes."""

import math
import re
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from ..arguments import suggestion
from ..data.cells import as_coded, as_column, cells_of
from ..data.table import as_table
from ..data.values.keys import key_of, tidy
from ..data.values.numbers import parse_number
from ..errors import InputError, warn
from ..messages import listed
from .levels import Levels
from .stored import typed

MOST_CLASSES = 10_000
_CONTINUOUS = (
    "Unknown label type: continuous. The labels are measurements, such as {}, and broodnet predicts classes. "
    "Cut them into a few ranges first, or give them as text if each value really is a class."
)


class Target:
    """`classes` holds one label a class: by value if all are numbers or logicals, else by code point."""

    def __init__(self, classes: np.ndarray) -> None:
        self.classes = classes
        self._levels = Levels([key_of(label) for label in classes], "the labels")

    @classmethod
    def learn(cls, y: Any) -> "Target":
        cells = label_cells(y)
        coded = as_coded(as_column(cells))
        spellings: dict[str, Counter[Any]] = defaultdict(Counter)
        for label, count in zip(coded.values, coded.counts().tolist(), strict=True):
            if key := key_of(label):
                spellings[key][_plain(label)] += count
        labels = {key: _usual_spelling(counts) for key, counts in spellings.items()}
        _check_classes(labels, len(coded.codes), hasattr(cells, "categories"))
        texts = [sorted(each for each in counts if isinstance(each, str)) for counts in spellings.values()]
        if merged := [listed(group) for group in texts if len(group) > 1]:
            warn(
                "Labels that differ only in spaces, letter case or a detail of spelling "
                f"are taken as one class: {'; '.join(merged[:5])}."
            )
        if any(math.isnan(_value(key)) for key in labels):
            order = sorted(labels, key=lambda key: tidy(str(labels[key])))
        else:
            order = sorted(labels, key=lambda key: (_value(key), key))
        return cls(_class_array([labels[key] for key in order], cells))

    def encode(self, y: Any, unknown: int | None = None) -> np.ndarray:
        """The code of each label, with -1 where it is missing.

        A label that is no class is an error; or it gets the code `unknown`, if some other label is one.
        """
        coded = as_coded(as_column(label_cells(y)))
        codes = self._levels.find(coded.values)
        pairs = zip(coded.values, codes, strict=True)
        strange = {key_of(label): label for label, code in pairs if code < 0 and key_of(label)}
        if unknown is not None and max(codes, default=-1) >= 0:
            codes = [
                unknown if key_of(x) in strange else code for x, code in zip(coded.values, codes, strict=True)
            ]
        elif strange:
            raise InputError(
                f"The model does not know the label{'s' * (len(strange) > 1)} {listed(strange.values())}. "
                f"Its classes are {listed(self.classes, 10)}. Recode the labels, or leave those rows out."
            )
        return np.array([*codes, -1], dtype=np.int32)[coded.codes]

    def code_of(self, label: Any, argument_name: str) -> int:
        (code,) = self._levels.find([label])
        if code < 0:
            raise InputError(
                f"`{argument_name}` must name one of the classes {listed(self.classes, 10)}, "
                f"not {listed([label])}.{suggestion(label, self.classes.tolist())}"
            )
        return code

    def to_dict(self) -> dict[str, Any]:
        dtype = self.classes.dtype
        return {"classes": self.classes.tolist(), "dtype": "str" if dtype.kind == "U" else dtype.name}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Target":
        labels, dtype = typed(stored["classes"], list), stored["dtype"]
        if not re.fullmatch(r"str|object|bool|u?int(8|16|32|64)|float(16|32|64)", dtype):
            raise ValueError(f"{dtype!r} is not a type of label")
        if not 0 < len(labels) <= MOST_CLASSES or not all(isinstance(x, str | int | float) for x in labels):
            raise ValueError("the classes are not a list of labels")
        try:
            target = cls(np.array(labels, dtype=dtype))
        except OverflowError as error:
            raise ValueError("a class does not fit its type") from error
        keys = target._levels.codes
        if target.classes.tolist() != labels or len(keys) < len(labels) or "" in keys:
            raise ValueError("the classes are repeated, empty or of another type")
        return target


def label_cells(y: Any) -> Any:
    if y is None:
        raise InputError("Give the labels: broodnet requires y to be passed, but the target y is None.")
    if hasattr(y, "columns") and len(y.columns) == 1:
        return as_table(y).cells[0]
    cells = np.asarray(y) if hasattr(y, "columns") else cells_of(y)
    shape: tuple[int, ...] = getattr(cells, "shape", (len(cells),) if hasattr(cells, "null_count") else ())
    if len(shape) == 2 and shape[1] == 1:
        return cells[:, 0]
    if len(shape) != 1:
        raise InputError(
            f"`y` must hold one label a row: y should be a 1d array, but its shape is {shape}. "
            "Give the labels themselves, not a column's name or one-hot columns."
        )
    return cells


def _plain(label: Any) -> str | int | float:
    """A label as a value that a model file can hold."""
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, list | tuple | set | dict | np.ndarray):
        raise InputError(f"Unknown label type: each row of `y` must hold one label, not {listed([label])}.")
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return label if isinstance(label, str | int | float) else str(label)


def _usual_spelling(counts: Counter[Any]) -> Any:
    return min(counts, key=lambda label: (str(label) != tidy(str(label)), -counts[label], str(label)))


def _value(key: str) -> float:
    try:
        return float(key)
    except ValueError:
        return math.nan


def _check_classes(labels: dict[str, Any], n_rows: int, declared: bool) -> None:
    if not labels:
        raise InputError("`y` has no labels: it is empty, or every value is missing.")
    fractions = [label for label in labels.values() if parse_number(label) % 1 > 0]
    floats = [label for label in labels.values() if isinstance(label, float) and not label.is_integer()]
    if any(map(math.isinf, floats)):
        raise InputError("`y` contains infinity, which is not a class. Mend or drop those rows.")
    if (floats and not declared) or len(fractions) > 30:
        raise InputError(_CONTINUOUS.format(listed(fractions, 3)))
    if len(labels) > min(MOST_CLASSES, max(100, n_rows / 2)):
        raise InputError(
            f"Unknown label type: {len(labels):,} different labels in {n_rows:,} rows look like a continuous "
            f"measurement or an identifier. Choose another column, or group the labels into fewer classes "
            f"(at most {MOST_CLASSES:,})."
        )


def _class_array(labels: list[Any], cells: Any) -> np.ndarray:
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiub":
        return np.array(labels, dtype=cells.dtype)
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "U":
        return np.array(labels, dtype=str)
    kinds = set(map(type, labels))
    return np.array(labels, dtype=object if str in kinds else None)
