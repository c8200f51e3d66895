"""Columns that become codes."""

from collections import Counter
from typing import Any

import numpy as np

from ..data.cells import Coded, Column, as_coded
from ..data.values.keys import key_of
from ..messages import listed
from .findings import Findings
from .levels import Levels
from .stored import finite, texts, typed

MOST_LEVELS = 20_000


def count_keys(coded: Coded) -> Counter[str]:
    """The number of rows for each category, with "" for missing."""
    counts: Counter[str] = Counter()
    for cell, count in zip(coded.values, coded.counts().tolist(), strict=True):
        counts[key_of(cell)] += count
    if absent := len(coded.codes) - counts.total():
        counts[""] += absent
    return counts


class Category:
    role = "category"

    def __init__(self, name: str, keys: list[str], novelty: float, complete: bool) -> None:
        self.name, self.levels = name, Levels(keys, f"column {name!r}")
        self._novelty = novelty  # The share of new rows that can be expected to have no level.
        self._complete = complete  # Whether every training value has a level.
        # pandas reads "None" as missing and R does not, so each stands in for the other.
        self._missing = self.levels.codes.get("", self.levels.codes.get("none", -1))

    @classmethod
    def learn(cls, name: str, counts: Counter[str]) -> "Category":
        ranked = sorted(counts, key=lambda key: (-counts[key], "" if key == "none" else key, key))
        keys = ranked[:MOST_LEVELS]
        covered = sum(counts[key] for key in keys if counts[key] > 1)
        return cls(name, keys, 1 - covered / counts.total(), len(ranked) <= MOST_LEVELS)

    def read(self, column: Column, findings: Findings) -> np.ndarray:
        """One code a row."""
        coded = as_coded(column)
        codes, unseen = self.levels.find(coded.values), []
        for index in [index for index, code in enumerate(codes) if code < 0]:
            key = key_of(coded.values[index])
            if not key or (key == "none" and self._missing >= 0):
                codes[index] = self._missing
            else:
                unseen.append(index)
        if unseen:
            self._note(coded, unseen, findings)
        return np.array([*codes, self._missing], dtype=np.int16)[coded.codes]

    def _note(self, coded: Coded, unseen: list[int], findings: Findings) -> None:
        n_rows = len(coded.codes)
        values = listed(dict.fromkeys(str(coded.values[index]) for index in unseen[:100]))
        share = coded.counts()[unseen].sum() / n_rows
        if n_rows >= 20 and share > max(0.5, self._novelty + 0.15 + 1.5 / n_rows**0.5):
            findings.add("shift", self.name, f"{share:.0%} of rows have unseen categories: {values}")
        elif self._complete:
            findings.add("unseen", self.name, values)

    def kinds(self) -> list[str]:
        return ["code"]

    def describe(self) -> str:
        gaps = "" in self.levels.codes
        count = len(self.levels.keys) - gaps
        which = (
            f"{count:,} value{'s' * (count != 1)}" if self._complete else f"its {count:,} commonest values"
        )
        return f"A category with {which}{', and one more for missing' * gaps}."

    def to_dict(self) -> dict[str, Any]:
        keys = list(self.levels.keys)
        return {"name": self.name, "levels": keys, "novelty": self._novelty, "complete": self._complete}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Category":
        keys = texts(stored["levels"])
        if not 0 < len(keys) <= MOST_LEVELS:
            raise ValueError("a column has no levels, or too many")
        return cls(
            typed(stored["name"], str), keys, finite(stored["novelty"]), typed(stored["complete"], bool)
        )
