"""One column of a file, from its text cells to the type that they show."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import as_coded, as_column
from ..inference import MOST_WORDS, Evidence
from ..levels import find_levels
from ..lookalikes import MOST_TWINNED, find_twins
from ..values.keys import MISSING
from ..values.numbers import parse_numbers

_MISSING = sorted(MISSING)
_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff\x1a\0"
_CODE = r"^(0[0-9]+|0[xX].*|[0-9]{16,})$"  # As a number, it would lose zeros or digits.
_CAPITALS = re.compile(r"(?!YES|NO$|TRUE|FALSE)[A-Z]{2,5}")
_MOST_EXACT = 1e15
_PROBED_CELLS = 200


def tidy_text(cells: pa.ChunkedArray, missing: Sequence[str] = _MISSING) -> pa.ChunkedArray:
    """Trim cells, and make those that say "missing" null."""
    cells = pc.utf8_trim(cells, _PADDING)
    is_absent = pc.is_in(cells, pa.array(missing))
    return pc.if_else(is_absent, None, cells) if pc.any(is_absent).as_py() else cells


class TextColumn:
    """Call `add` with every batch, and then `convert` with any.

    It stays text where numbers would lose something, such as the zeros of 007.
    """

    def __init__(self) -> None:
        self.evidence = Evidence()
        self._is_untidy = False
        self._has_na = False
        self._last_type: pa.DataType | None = None

    def add(self, cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
        """Returns the cells as numbers if Arrow could read them, so that they need not be read again."""
        evidence = self.evidence
        if evidence.is_text:
            return None
        if evidence.n_numbers or not evidence.n_words:
            numerals, numbers = self._cast(cells)
            if numbers is not None:
                self._add_numbers(numerals, numbers)
                return numbers
        coded = as_coded(as_column(cells))
        distinct = pa.array(coded.values, pa.string())
        tidied = tidy_text(distinct)
        self._is_untidy = self._is_untidy or not tidied.equals(distinct)
        self._has_na = self._has_na or "NA" in coded.values
        evidence.add(coded._replace(values=tidied.to_pylist()))
        evidence.is_text = evidence.is_text or _has_codes(tidied)
        return None

    def _cast(self, cells: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray | None]:
        """The quick and usual case: the cells, tidied if need be, and Arrow's reading of them."""
        if not self._is_untidy and (numbers := self._numbers(cells)) is not None:
            return cells, numbers
        if self._numbers(tidy_text(cells[:_PROBED_CELLS])) is None:
            return cells, None
        self._is_untidy = True
        cells = tidy_text(cells)
        return cells, self._numbers(cells)

    def _numbers(self, cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
        for kind in (pa.int64(), pa.float64()) if self.evidence.are_whole else (pa.float64(),):
            with suppress(pa.ArrowInvalid):
                if kind != self._last_type:
                    cells[:_PROBED_CELLS].cast(kind)  # Arrow is slow to fail on many cells.
                numbers = cells.cast(kind)
                self._last_type = kind
                return numbers
        self._last_type = None
        return None

    def _add_numbers(self, numerals: pa.ChunkedArray, numbers: pa.ChunkedArray) -> None:
        evidence = self.evidence
        values = numbers.to_numpy()
        is_missing = np.isnan(values)
        present = values[~is_missing] if is_missing.any() else values
        evidence.add_numbers(present, len(present))
        evidence.n_missing += len(values) - len(present)
        if numbers.type == pa.int64():
            evidence.is_text = _may_have_codes(numerals, present) and _has_codes(numerals)
            return
        is_whole = values == np.floor(values)
        evidence.is_text = bool(is_whole.any()) and _has_codes(numerals.filter(is_whole))
        if not evidence.twins and len(set(present[:_PROBED_CELLS].tolist())) <= MOST_TWINNED:
            evidence.twins = _twins_among(numerals, is_whole)
        if not evidence.point_lead:
            evidence.add_marks(numerals.filter(pc.match_substring(numerals, "."))[:_PROBED_CELLS].to_pylist())

    @property
    def is_numeric(self) -> bool:
        return self.evidence.are_numbers or self.evidence.is_empty

    @property
    def is_logical(self) -> bool:
        evidence = self.evidence
        are_words = not (evidence.is_text or evidence.n_numbers)
        return are_words and {word.lower() for word in evidence.words} <= {"true", "false"}

    @property
    def may_mean_na(self) -> bool:
        """Whether NA stands among codes such as EU and APAC."""
        words = self.evidence.words
        return self._has_na and len(words) > 1 and all(map(_CAPITALS.fullmatch, words))

    def respellings(self) -> dict[str, str]:
        """For each word that is another's slip, that word."""
        words = self.evidence.words
        if self.is_numeric or self.is_logical or self.evidence.is_text or len(words) > MOST_WORDS:
            return {}
        levels = [level for level in find_levels(words, words.values()) if len(level.spellings) > 1]
        return {str(x): str(level.usual) for level in levels for x in level.spellings if x != level.usual}

    def to_text(self, cells: pa.ChunkedArray, respellings: dict[str, str]) -> pa.ChunkedArray:
        if self._is_untidy or self.evidence.is_text:
            cells = tidy_text(cells)
        if self.is_logical:
            return pc.equal(pc.utf8_lower(cells), "true")
        if respellings:
            distinct = pc.unique(cells)
            usual = pa.array([respellings.get(word, word) for word in distinct.to_pylist()], cells.type)
            return pa.chunked_array([usual]).take(pc.index_in(cells, distinct))
        return cells

    def to_numbers(
        self, cells: pa.ChunkedArray, numbers: pa.ChunkedArray | None, decimal: str
    ) -> pa.ChunkedArray:
        """`numbers` are those that `add` returned for these cells, if they were kept."""
        evidence = self.evidence
        if decimal == "," and (evidence.ambiguous or not evidence.are_whole):
            numbers = None
        elif numbers is None:
            numbers = self._cast(cells)[1]
        if numbers is None:
            coded = as_coded(as_column(cells))
            numbers = pa.chunked_array([coded.by_row(parse_numbers(coded.values, decimal), np.nan)])
        is_complete = not (evidence.n_missing or evidence.n_words)
        are_whole = evidence.are_whole and not (decimal == "," and evidence.has_commas)
        kind = pa.int64() if are_whole and is_complete else pa.float64()
        return numbers if numbers.type == kind else numbers.cast(kind)


def _may_have_codes(numerals: pa.ChunkedArray, numbers: np.ndarray) -> bool:
    """Whether some whole numbers are very long, or are written longer than they need."""
    sizes = np.abs(numbers)
    largest = sizes.max(initial=0)
    if largest >= _MOST_EXACT:
        return True
    n_needed = len(numbers) + np.count_nonzero(numbers < 0)
    n_needed += sum(np.count_nonzero(sizes >= 10**power) for power in range(1, len(str(int(largest)))))
    return bool((pc.sum(pc.binary_length(numerals)).as_py() or 0) > n_needed)


def _twins_among(numerals: pa.ChunkedArray, is_whole: np.ndarray) -> list[str]:
    if not (pc.ends_with(numerals, "0").fill_null(False).to_numpy() & ~is_whole).any():
        return []
    coded = as_coded(as_column(numerals))
    return find_twins(coded.values, coded.counts())


def _has_codes(cells: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, _CODE)).as_py())
