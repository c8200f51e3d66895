"""Columns that become codes."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from ..aliases import State
from ..arguments import whole_number
from ..data.cells import Coded, Column, as_coded
from ..data.levels import LONGEST_CODE, Hashed, Level, Levels, entries_of, find_levels
from ..data.values.keys import MISSING, key_of, spelling_of
from ..messages import listed, plural
from ..storage.checks import finite, texts, typed
from .findings import Findings
from .identifiers import is_text_identifier
from .ignored import set_aside
from .kind import Candidate, ColumnKind, Input, Learned
from .scaling import FEWEST_SHARING

MOST_LEVELS = 20_000
# New rows are unlike training if their share of unseen values exceeds the usual by this, and by chance.
_SHIFT_MARGIN, _SHIFT_DEVIATIONS = 0.15, 1.5
_FEWEST_FOR_SHIFT = 20
_MOST_NAMED = 100


class Category(ColumnKind):
    role = "category"
    keeps_text = True

    def __init__(self, name: str, levels: Levels, novelty: float, is_complete: bool) -> None:
        self.name = name
        self.levels = levels
        self._novelty = novelty  # The share of new rows that can be expected to have no level.
        self._is_complete = is_complete  # Whether every training value has a level.
        self._missing = levels.stand_in_for_missing()

    @classmethod
    def learn(cls, candidate: Candidate) -> Learned:
        coded = candidate.coded
        if candidate.role is None and is_text_identifier(candidate.name, coded):
            return set_aside(candidate, "identifier")
        ranked = _ranked_levels(coded, coded.is_declared or candidate.role is not None)
        if len(ranked) == 1:
            return set_aside(candidate, "constant" if ranked[0].key else "empty")
        if slips := [
            cell for level in ranked if level.key and len(level.spellings) > 1 for cell in level.slips
        ]:
            candidate.findings.add("slips", candidate.name, listed(slips, 3))
        counts = np.array([level.n_rows for level in ranked[:MOST_LEVELS]])
        levels = Levels(entries_of(ranked)[:MOST_LEVELS], f"column {candidate.name!r}")
        levels = levels.hashed_from(int((counts >= FEWEST_SHARING).sum()))
        novelty = 1 - int(counts[counts > 1].sum()) / len(coded.codes)
        return Learned(cls(candidate.name, levels, novelty, len(ranked) <= MOST_LEVELS), coded.codes)

    def concealed(self) -> Self:
        """The same category with every level hashed, for values that name a person."""
        levels = self.levels.hashed_from(0).recalling(None)
        return type(self)(self.name, levels, self._novelty, self._is_complete)

    def recalling(self, entries: Sequence[str]) -> Self:
        return type(self)(self.name, self.levels.recalling(entries), self._novelty, self._is_complete)

    def parse(self, column: Column, findings: Findings) -> np.ndarray:
        coded = as_coded(column)
        codes = self.levels.find(coded.values)
        unseen = []
        empty = []
        for index in [index for index, code in enumerate(codes) if code < 0]:
            key = key_of(coded.values[index])
            if not key or (key == "none" and self._missing >= 0):
                codes[index] = self._missing
                empty.append(index)
            else:
                unseen.append(index)
        if self._missing < 0 and findings.are_wanted and (empty or len(codes) < len(coded.codes)):
            findings.add("empty", self.name, rows=coded.rows_with([*empty, -1]))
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
            findings.add("unseen", self.name, values, coded.rows_with(unseen))

    def inputs(self) -> list[Input]:
        empty = self.levels.code_of("")
        return [Input(self.name, "code", len(self.levels), empty=empty if empty >= 0 else None)]

    def empty_rows(self, candidate: Candidate, values: np.ndarray) -> np.ndarray:
        if self.levels.code_of("") < 0:
            return super().empty_rows(candidate, values)
        cells = candidate.coded.values
        empty = [
            at
            for at, cell in enumerate(cells)
            if (cell in MISSING if type(cell) is str else not key_of(cell))
        ]
        return candidate.coded.rows_with([*empty, -1])

    def grid(self, column: Column, points: int) -> np.ndarray:
        """A value that the model does not name is not named here either."""
        coded = as_coded(column)
        levels = [level for level in _ranked_levels(coded, coded.is_declared) if spelling_of(level.usual)]
        codes = self.levels.find([level.usual for level in levels])
        n_named = len(self.levels.entries)
        commonest = [level for level, code in zip(levels, codes, strict=True) if 0 <= code < n_named][:points]
        # As text, so that codes such as 1, 2 and 3 are not drawn as a line.
        return np.array([x.key if isinstance(x.usual, float) else str(x.usual) for x in commonest], object)

    def describe(self, with_values: bool = True) -> str:
        has_gaps = self.levels.code_of("") >= 0
        count = len(self.levels) - has_gaps
        which = (
            f"{count:,} {plural('value', count)}" if self._is_complete else f"its {count:,} commonest values"
        )
        return (
            f"A category with {which}, and one more for missing." if has_gaps else f"A category with {which}."
        )

    def to_dict(self) -> State:
        digests, salt, widths = self.levels.hashed
        return {
            "name": self.name,
            "levels": list(self.levels.entries),
            "hashed": {"digests": list(digests), "salt": salt, "widths": list(widths)},
            "novelty": self._novelty,
            "complete": self._is_complete,
        }

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        name = typed(stored["name"], str)
        hidden = typed(stored["hashed"], dict)
        widths = [whole_number(width, "widths", 1, LONGEST_CODE) for width in typed(hidden["widths"], list)]
        hashed = Hashed(texts(hidden["digests"]), typed(hidden["salt"], str), widths)
        levels = Levels(texts(stored["levels"]), f"column {name!r}", hashed)
        if not 0 < len(levels) <= MOST_LEVELS:
            raise ValueError("a column has no levels, or too many")
        return cls(name, levels, finite(stored["novelty"]), typed(stored["complete"], bool))


def _ranked_levels(coded: Coded, are_declared: bool) -> list[Level]:
    """The commonest first. Ties go by key, so that neither the rows' order nor a reader has a say."""
    cells = coded.values
    counts = coded.counts().tolist()
    if n_absent := len(coded.codes) - sum(counts):
        cells = [*cells, None]
        counts.append(n_absent)

    def rank(level: Level) -> tuple[int, str, str, str]:
        # pandas reads "None" as missing and R does not.
        return -level.n_rows, "" if level.key == "none" else level.key, level.key, str(level.usual)

    return sorted(find_levels(cells, counts, are_declared), key=rank)
