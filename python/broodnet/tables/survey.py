"""The type of a column of text cells, decided from all of its batches."""

import math
import re
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..data.values.keys import MISSING, are_few, is_blank, key_of
from ..data.values.numbers import decimal_lead, parse_number

_MISSING = pa.array(sorted(MISSING))
_MOST_KEPT = 200  # Different words remembered for each column.
_PROBE = 200
_TWO_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_CODE = r"^(0[0-9]+|0[xX].*|[0-9]{16,})$"  # As a number, it would lose zeros or digits.


def tidy_text(cells: Any) -> Any:
    """Trim cells, and make those that say "missing" null."""
    cells = pc.utf8_trim(cells, " \t\r\n\xa0\u3000\u200b\ufeff\x1a\0")
    absent = pc.is_in(cells, _MISSING)
    return pc.if_else(absent, None, cells) if pc.any(absent).as_py() else cells


def frame_of(columns: list[Any], names: list[str]) -> pd.DataFrame:
    return pa.table(columns, names=names).to_pandas(date_as_object=False)


def _replaced(cells: pa.ChunkedArray, old: str, new: str | None) -> pa.ChunkedArray:
    if not pc.any(found := pc.equal(cells, old)).as_py():
        return cells
    # A copy, since Arrow 18's `if_else` garbles a slice of text.
    return pc.if_else(
        found.combine_chunks(), pa.scalar(new, cells.type), pa.chunked_array([pa.concat_arrays(cells.chunks)])
    )


def _plain_numbers(cells: Any) -> Any:
    """The cells as floats if Arrow can read them all, which is the fast and usual case."""
    with suppress(pa.ArrowInvalid):
        cells[:20].cast(pa.float64())  # Failing is slow on many cells.
        return cells.cast(pa.float64())
    return None


def _is_typed(cells: Any) -> bool:
    return cells.type in (pa.int64(), pa.float64())


def _are_whole(numbers: Any) -> bool:
    values = np.asarray(numbers)
    return bool(((values == np.floor(values)) & (np.abs(values) < 2**53)).all())


class Survey:
    """Call `add` with every batch, then `settle`, then `convert` with any batch."""

    def __init__(self, as_text: bool) -> None:
        self.kind = "text" if as_text else "open"  # Settles as "whole", "number", "logical" or "text".
        self._verbatim = as_text  # NA may be Namibia.
        self.n_numbers = self.n_words = self.n_missing = 0
        self.words: Counter[str] = Counter()
        self.lead = 0  # Cells that show a decimal point, less those that show a decimal comma.
        self.two_way = ""  # A cell such as 1,234.
        self._distinct_numbers: set[float] = set()
        self._whole = self._whole_by_comma = True
        self._decimal, self._untidy = ".", False
        self.respelled: dict[str, str] = {}

    def add(self, cells: Any) -> Any:
        """Returns the cells as floats if they were plain numbers, so that they need not be read again."""
        if _is_typed(cells):
            self.n_numbers += len(cells) - cells.null_count
            self.n_missing += cells.null_count
            self._whole = self._whole and (cells.type == pa.int64() or _are_whole(cells))
            return cells
        if self.is_empty and len(cells) > 10 * _PROBE:
            start = Survey(as_text=False)
            start.add(cells[: 10 * _PROBE])
            if len(start.words) > _MOST_KEPT and start.n_words > 9 * start.n_numbers:
                self.kind = "text"  # Names or dates: counting them all would be slow.
        if self.kind == "text":
            if self.is_empty:  # Nothing else is left to find out.
                self.n_words = len(cells) - tidy_text(cells).null_count
        elif self.n_words and not self.n_numbers:
            self._add_mixed(cells)
        elif (numbers := _plain_numbers(cells)) is not None:
            self._add_plain(cells, numbers)
            return numbers
        elif _plain_numbers(tidy_text(cells[:20]).drop_null()) is not None and (
            (numbers := _plain_numbers(tidied := tidy_text(cells))) is not None
        ):
            self._untidy = True
            self._add_plain(tidied, numbers)
            return numbers
        else:
            self._add_mixed(cells)
        return None

    def _add_plain(self, cells: Any, numbers: Any) -> None:
        self.n_missing += cells.null_count
        self.n_numbers += len(cells) - cells.null_count
        values = numbers.to_numpy(zero_copy_only=False)
        whole = values == np.floor(values)
        self._whole = self._whole and _are_whole(values)
        self._note_numbers(values[:_PROBE])
        if whole.any():
            lengths = pc.binary_length(cells).fill_null(0).to_numpy()
            padded = pc.starts_with(cells, "0").fill_null(False).to_numpy(zero_copy_only=False) & (
                lengths > 1
            )
            odd = whole & (padded | (lengths > 15))
            if odd.any() and pc.any(pc.match_substring_regex(cells.filter(odd), _CODE)).as_py():
                self.kind = "text"
        if self.lead == 0:
            self._note_marks(cells.filter(pc.match_substring(cells, "."))[:_PROBE].to_pylist())

    def _add_mixed(self, cells: Any) -> None:
        counted = pc.value_counts(cells)
        if len(counted) <= _MOST_KEPT and self._add_known(counted):
            return
        values = tidy_text(counted.field(0))
        self._untidy |= not values.equals(counted.field(0))
        counts, values = counted.field(1).filter(values.is_valid()).to_numpy(), values.drop_null()
        self.n_missing += len(cells) - int(counts.sum())
        if pc.any(pc.match_substring_regex(values, _CODE)).as_py():
            self.kind = "text"
        # A number has few letters, which spares most text the loop below.
        likely = pc.match_substring_regex(values, r"^[^A-Za-z]*\p{Nd}[^A-Za-z]*([eE][+-]?\d+)?$|^[+-]?[iI]nf")
        likely = likely.to_numpy(zero_copy_only=False)
        texts = values.filter(likely).to_pylist()
        if len(texts) > _PROBE and all(math.isnan(parse_number(x)) for x in texts[:: len(texts) // _PROBE]):
            likely, texts = np.zeros(len(values), dtype=bool), []  # Dates, most likely.
        parsed = np.full(len(values), np.nan)
        parsed[likely] = [parse_number(text) for text in texts]
        understood = ~np.isnan(parsed)
        self.n_numbers += int(counts[understood].sum())
        self.n_words += int(counts[~understood].sum())
        self._note_numbers(parsed[understood][:_PROBE])
        self._note_marks(texts[: 10 * _PROBE])
        self._whole &= _are_whole(parsed[understood])
        self._whole_by_comma = self._whole_by_comma and not any("," in text for text in texts)
        if len(self.words) <= _MOST_KEPT:
            words = values.filter(~understood)[: _MOST_KEPT + 1].to_pylist()
            for word, count in zip(words, counts[~understood].tolist(), strict=False):
                self.words[word] += count

    def _add_known(self, counted: Any) -> bool:
        """The usual batch of a category: only words that were seen before, and gaps."""
        pairs = list(zip(counted.field(0).to_pylist(), counted.field(1).to_pylist(), strict=True))
        if not all(word in self.words or word in MISSING for word, _ in pairs):
            return False
        for word, count in pairs:
            if word in MISSING:
                self.n_missing, self._untidy = self.n_missing + count, True
            else:
                self.n_words += count
                self.words[word] += count
        return True

    def _note_numbers(self, values: np.ndarray) -> None:
        if len(self._distinct_numbers) < _MOST_KEPT:
            self._distinct_numbers.update(values[~np.isnan(values)].tolist())

    def _note_marks(self, texts: list[str]) -> None:
        self.lead += decimal_lead(texts)
        self.two_way = self.two_way or next(filter(_TWO_WAY.fullmatch, texts), "")

    @property
    def strays(self) -> list[str]:
        return [word for word in self.words if not is_blank(word)]

    @property
    def is_empty(self) -> bool:
        return self.n_numbers + self.n_words == 0

    @property
    def is_numeric(self) -> bool:
        n_stray = self.n_words - sum(count for word, count in self.words.items() if is_blank(word))
        few = are_few(n_stray, self.n_numbers, len(self.strays), len(self._distinct_numbers))
        return self.kind != "text" and few and (self.n_numbers > 0 or self.is_empty)

    def settle(self, decimal: str) -> None:
        self._decimal = decimal
        self._untidy |= self.kind == "text"
        complete = len(self.words) <= _MOST_KEPT and self.kind != "text"
        if self.is_numeric:
            whole = self._whole and (decimal == "." or self._whole_by_comma)
            self.kind = "whole" if whole and not (self.n_missing or self.n_words) else "number"
        elif complete and not self.n_numbers and {word.lower() for word in self.words} <= {"true", "false"}:
            self.kind = "text" if self.n_missing else "logical"
        else:
            self.kind = "text"
            spellings = defaultdict(list)
            for word in sorted(self.words, key=lambda word: (-self.words[word], word)) if complete else ():
                spellings[key_of(word)].append(word)
            self.respelled = {word: group[0] for group in spellings.values() for word in group[1:]}

    def convert(self, cells: Any, numbers: Any = None) -> Any:
        if self._verbatim:
            return _replaced(cells, "", None)
        if self.kind in ("text", "logical"):
            cells = tidy_text(cells) if self._untidy else cells
            for word, usual in self.respelled.items():
                cells = _replaced(cells, word, usual)
            return cells if self.kind == "text" else pc.equal(pc.utf8_lower(cells), "true")
        if _is_typed(cells):
            numbers = cells
        elif self._decimal == "," and self.two_way:
            numbers = None
        elif numbers is None and (numbers := _plain_numbers(cells)) is None:
            numbers = _plain_numbers(tidy_text(cells))
        if numbers is None:
            distinct = pc.unique(cells)
            parsed = [parse_number(text, self._decimal) for text in distinct.to_pylist()]
            numbers = pa.chunked_array([parsed], pa.float64()).take(pc.index_in(cells, distinct))
        wanted = pa.int64() if self.kind == "whole" else pa.float64()
        return numbers if numbers.type == wanted else numbers.cast(wanted)
