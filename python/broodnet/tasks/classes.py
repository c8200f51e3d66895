"""The classes that a model knows, and their codes."""

import math
import re
from collections import Counter
from contextlib import suppress
from typing import Self

import numpy as np

from ..aliases import Label, State
from ..arguments import suggestion
from ..data.label_types import restored_label, stored_label
from ..data.labels import Labels, as_label, find_classes, levels_of
from ..data.levels import Level
from ..data.values.keys import key_of, python_value, tidy
from ..data.values.numbers import parse_number
from ..errors import InputError, warn
from ..messages import listed, note, plural
from ..storage.checks import typed

MOST_CLASSES = 10_000
# More classes than this, and than half the rows, are rather measurements or identifiers.
_MANY_CLASSES = 100
_MOST_FRACTIONS = 30  # As text, a few fractions may well be classes.


class Classes:
    """`labels` are in the order of `class_order`, which is scikit-learn's too.

    A network's output units take numerals by value, even as text. So R's factor of "2" and "10" and
    Python's 2 and 10 train the same model. `units` has each class's unit.

    Labels of other types, such as intervals, are text in `labels`, and keep their type in `originals`.
    """

    def __init__(self, labels: np.ndarray, originals: np.ndarray | None = None) -> None:
        self.labels = labels
        self.originals = labels if originals is None else originals
        keys = [key_of(label) for label in labels]
        self._levels = levels_of(labels)
        values = list(map(_value, keys))
        self.are_numerals = not np.isnan(values).any()
        sort_keys = zip(values, keys, strict=True) if self.are_numerals else [tidy(str(x)) for x in labels]
        ranked = sorted(zip(sort_keys, range(len(keys)), strict=True))
        self.by_unit = np.array([code for _, code in ranked])
        self.units = self.by_unit.argsort()
        self.are_in_unit_order = bool((np.diff(self.units) > 0).all())

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def learn(cls, y: Labels) -> Self:
        levels = find_classes(y)
        labels = [as_label(level.usual) for level in levels]
        _check_classes(labels, len(y.coded.codes), y.coded.is_declared)
        _tell_of_spellings(levels, y.coded.is_declared)
        if y.dtype is not None:
            return cls(np.array(labels, dtype=str if y.dtype.kind == "U" else y.dtype))
        original_of = {as_label(value): python_value(value) for value in y.coded.values}
        if any(type(original_of[label]) is not type(label) for label in labels):
            with suppress(TypeError):  # Not every type has an order.
                labels = sorted(labels, key=original_of.__getitem__)  # type: ignore[arg-type]
            return cls(np.array(labels, object), np.fromiter(map(original_of.get, labels), object))
        has_text = any(isinstance(label, str) for label in labels)
        return cls(np.array(labels, dtype=object if has_text else None))

    def encode(self, y: Labels, unknown: int | None = None) -> np.ndarray:
        """The code of each label, with -1 where it is missing.

        A label that is no class is an error; or it gets the code `unknown`, if some other label is one.
        """
        values = y.coded.values
        codes = np.array(self._levels.find(values), np.int32)
        strange = [index for index in np.flatnonzero(codes < 0) if key_of(values[index])]
        if unknown is not None and (codes >= 0).any():
            codes[strange] = unknown
        elif strange:
            named = {key_of(values[index]): values[index] for index in strange}
            raise InputError(
                f"The model does not know the {plural('label', len(named))} {listed(named.values())}. "
                f"Its classes are {listed(self.labels, 10)}. Recode the labels, or leave those rows out."
            )
        return y.coded.by_row(codes, -1)

    def find(self, labels: list[Label]) -> list[int]:
        """The code of each, or -1."""
        return self._levels.find(labels)

    def code_of(self, label: object, argument: str) -> int:
        (code,) = self._levels.find([label])
        if code < 0:
            raise InputError(
                f"`{argument}` must name one of the classes {listed(self.labels, 10)}, "
                f"not {listed([label])}.{suggestion(label, self.labels.tolist())}"
            )
        return code

    def to_dict(self) -> State:
        dtype = self.labels.dtype
        stored = {"labels": self.labels.tolist(), "dtype": "str" if dtype.kind == "U" else dtype.name}
        if self.originals is not self.labels:
            stored["originals"] = list(map(stored_label, self.originals))
        return stored

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        labels = typed(stored["labels"], list)
        dtype = stored["dtype"]
        if not re.fullmatch(r"str|object|bool|u?int(8|16|32|64)|float(16|32|64)", dtype):
            raise ValueError(f"{dtype!r} is not a type of label")
        if not 0 < len(labels) <= MOST_CLASSES or not all(isinstance(x, str | int | float) for x in labels):
            raise ValueError("the classes are not a list of labels")
        try:
            originals = np.fromiter(map(restored_label, stored.get("originals", ())), object)
            classes = cls(np.array(labels, dtype=dtype), originals if len(originals) == len(labels) else None)
        except OverflowError as error:
            raise ValueError("a class does not fit its type") from error
        keys = set(classes._levels.entries)
        if classes.labels.tolist() != labels or len(keys) < len(labels) or "" in keys:
            raise ValueError("the classes are repeated, empty or of another type")
        return classes


def _value(key: str) -> float:
    try:
        return float(key)
    except ValueError:
        return math.nan


def _tell_of_spellings(levels: list[Level], are_declared: bool) -> None:
    spellings = [sorted(x for x in level.spellings if isinstance(x, str)) for level in levels]
    if merged := [listed(texts) for texts in spellings if len(texts) > 1]:
        remedy = " To keep rare spellings apart, give the labels as a factor, or name their column in `text`."
        warn(
            "Labels that differ only in spaces, letter case or a detail of spelling are taken as one class: "
            f"{'; '.join(merged[:5])}.{remedy if any(level.slips for level in levels) else ''}"
        )
    if are_declared:
        return
    sharing = Counter(level.key for level in levels)
    if alike := [level.usual for level in levels if level.key and sharing[level.key] > 1]:
        note(f"The labels {listed(alike)} are spelled alike, but none is a rare slip, so each is a class.")
    if words := [level.usual for level in levels if not level.key]:
        note(f"The text {listed(words)} is a class. If it stands for no label, make those cells empty.")


def _check_classes(labels: list[Label], n_rows: int, are_declared: bool) -> None:
    if not labels:
        raise InputError("`y` has no labels: it is empty, or every value is missing.")
    fractions = [label for label in labels if parse_number(label) % 1 > 0]
    floats = [label for label in labels if isinstance(label, float) and not label.is_integer()]
    if any(map(math.isinf, floats)):
        raise InputError("`y` contains infinity, which is not a class. Mend or drop those rows.")
    if (floats and not are_declared) or len(fractions) > _MOST_FRACTIONS:
        raise InputError(
            f"Unknown label type: continuous. The labels are measurements, such as {listed(fractions, 3)}, "
            "and this model predicts classes. Predict a number with `Regressor`, or give them as a factor if "
            "each value really is a class."
        )
    if len(labels) > min(MOST_CLASSES, max(_MANY_CLASSES, n_rows / 2)):
        raise InputError(
            f"Unknown label type: {len(labels):,} different labels in {n_rows:,} rows look like a continuous "
            "measurement or an identifier. Predict a number with `Regressor`, choose another column, "
            f"or group the labels into fewer classes (at most {MOST_CLASSES:,})."
        )
