"""Columns that become codes."""

import math
from collections import Counter
from typing import Self

import numpy as np

from ..aliases import State
from ..data.cells import Coded, Column, as_coded
from ..data.levels import Levels, find_levels
from ..data.values.keys import key_of
from ..messages import listed, plural
from ..storage.checks import finite, texts, typed
from .findings import Findings
from .identifiers import is_text_identifier
from .ignored import set_aside
from .kind import Candidate, ColumnKind, Input, Learned

MOST_LEVELS = 20_000
# New rows are unlike training if their share of unseen values exceeds the usual by this, and by chance.
_SHIFT_MARGIN, _SHIFT_DEVIATIONS = 0.15, 1.5
_FEWEST_FOR_SHIFT = 20
_MOST_NAMED = 100


class Category(ColumnKind):
    role = "category"
    keeps_text = True

    def __init__(self, name: str, keys: list[str], novelty: float, is_complete: bool) -> None:
        self.name = name
        self.levels = Levels(keys, f"column {name!r}")
        self._novelty = novelty  # The share of new rows that can be expected to have no level.
        self._is_complete = is_complete  # Whether every training value has a level.
        # pandas reads "None" as missing and R does not, so each stands in for the other.
        self._missing = self.levels.codes.get("", self.levels.codes.get("none", -1))

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned:
        coded = candidate.coded
        if candidate.role is None and is_text_identifier(candidate.name, coded):
            return set_aside(candidate, "identifier")
        counts = Counter({x.key: x.n_rows for x in find_levels(coded.values, coded.counts().tolist())})
        if n_absent := len(coded.codes) - counts.total():
            counts[""] += n_absent
        if len(counts) == 1:
            return set_aside(candidate, "empty" if "" in counts else "constant")
        ranked = sorted(counts, key=lambda key: (-counts[key], "" if key == "none" else key, key))
        keys = ranked[:MOST_LEVELS]
        novelty = 1 - sum(counts[key] for key in keys if counts[key] > 1) / counts.total()
        return Learned(cls(candidate.name, keys, novelty, len(ranked) <= MOST_LEVELS), coded.codes)

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        coded = as_coded(column)
        codes = self.levels.find(coded.values)
        unseen = []
        for index in [index for index, code in enumerate(codes) if code < 0]:
            key = key_of(coded.values[index])
            if not key or (key == "none" and self._missing >= 0):
                codes[index] = self._missing
            else:
                unseen.append(index)
        if unseen:
            self._note_unseen(coded, unseen, findings)
        return np.array([*codes, self._missing], dtype=np.int16)[coded.codes]

    def _note_unseen(self, coded: Coded, unseen: list[int], findings: Findings) -> None:
        n_rows = len(coded.codes)
        values = listed(dict.fromkeys(str(coded.values[index]) for index in unseen[:_MOST_NAMED]))
        share = coded.counts()[unseen].sum() / n_rows
        usual = self._novelty + _SHIFT_MARGIN + _SHIFT_DEVIATIONS / math.sqrt(n_rows)
        if n_rows >= _FEWEST_FOR_SHIFT and share > max(0.5, usual):
            findings.add("shift", self.name, f"{share:.0%} of rows have unseen categories: {values}")
        elif self._is_complete:
            findings.add("unseen", self.name, values)

    def inputs(self) -> list[Input]:
        return [Input(self.name, "code", len(self.levels.keys))]

    def grid(self, column: Column, points: int) -> np.ndarray:
        coded = as_coded(column)
        levels = [level for level in find_levels(coded.values, coded.counts().tolist()) if level.key]
        commonest = sorted(levels, key=lambda level: -level.n_rows)[:points]
        # As text, so that codes such as 1, 2 and 3 are not drawn as a line.
        return np.array([x.key if isinstance(x.usual, float) else str(x.usual) for x in commonest], object)

    def describe(self, with_values: bool = True) -> str:
        has_gaps = "" in self.levels.codes
        count = len(self.levels.keys) - has_gaps
        which = (
            f"{count:,} {plural('value', count)}" if self._is_complete else f"its {count:,} commonest values"
        )
        return (
            f"A category with {which}, and one more for missing." if has_gaps else f"A category with {which}."
        )

    def to_dict(self) -> State:
        keys = list(self.levels.keys)
        return {"name": self.name, "levels": keys, "novelty": self._novelty, "complete": self._is_complete}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        keys = texts(stored["levels"])
        if not 0 < len(keys) <= MOST_LEVELS:
            raise ValueError("a column has no levels, or too many")
        return cls(
            typed(stored["name"], str), keys, finite(stored["novelty"]), typed(stored["complete"], bool)
        )
