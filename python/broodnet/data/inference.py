"""Whether text cells are numbers, and what marks their decimals. Files and data frames both ask here."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from .cells import Coded
from .sampling import sample
from .values.keys import LOGICALS, is_blank, key_of, tidy
from .values.numbers import decimal_lead, parse_numbers

MOST_WORDS = 200  # Different words that are remembered.
_PROBED_CELLS = 200
_AMBIGUOUS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")

# Words among numbers are slips up to this share of the cells, and so are one or two in a short column.
_SLIP_SHARE = 0.02
_FEW_SLIPS, _FEW_SLIPS_SHARE = 2, 0.25
# Among more than this many different numbers there may be more, above all of a few words such as "<5".
_MANY_NUMBERS, _MANY_NUMBERS_SHARE = 10, 0.1
_FEW_WORDS, _FEW_WORDS_SHARE = 3, 0.5
# Many different words, and fewer numbers than this share, settle that a column is text.
_HOPELESS_SHARE = 0.1


def are_slips(n_strays: int, n_values: int, distinct_strays: int, distinct_values: int) -> bool:
    """Whether the cells that are not numbers (or dates) are few enough to count as missing."""
    share = n_strays / max(1, n_strays + n_values)
    if share <= _SLIP_SHARE or (n_strays <= _FEW_SLIPS and share <= _FEW_SLIPS_SHARE):
        return True
    allowed = _FEW_WORDS_SHARE if distinct_strays <= _FEW_WORDS else _MANY_NUMBERS_SHARE
    return distinct_values > _MANY_NUMBERS and share <= allowed


@dataclass
class Evidence:
    """What a column's cells show about its type. The batches of a file add up."""

    n_numbers: int = 0
    n_missing: int = 0
    n_words: int = 0
    words: Counter[str] = field(default_factory=Counter)  # The first different ones.
    some_numbers: set[float] = field(default_factory=set)
    are_whole: bool = True
    has_commas: bool = False
    point_lead: int = 0  # Cells that show a decimal point, less those that show a decimal comma.
    ambiguous: str = ""  # A cell such as 1,234.
    is_text: bool = False  # Settled, so that the other cells need no look.

    @classmethod
    def of(cls, coded: Coded) -> "Evidence":
        evidence = cls()
        evidence.add(coded)
        return evidence

    def add(self, coded: Coded) -> None:
        if len(coded.values) > MOST_WORDS and not self.n_numbers and _has_hardly_a_number(coded):
            self.is_text = True
        if self.is_text:
            return
        counts = coded.counts()
        parsed = parse_numbers(coded.values)
        is_number = ~np.isnan(parsed)
        self.add_numbers(parsed[is_number], int(counts[is_number].sum()))
        self.add_marks(coded.values[index] for index in np.flatnonzero(is_number).tolist())
        self.n_missing += len(coded.codes) - int(counts.sum())
        for index in np.flatnonzero(~is_number).tolist():
            self._add_word(coded.values[index], int(counts[index]))

    def add_numbers(self, numbers: np.ndarray, n_rows: int) -> None:
        self.n_numbers += n_rows
        if self.are_whole and numbers.dtype.kind == "f":
            self.are_whole = bool(((numbers == np.floor(numbers)) & (np.abs(numbers) < 2**53)).all())
        if len(self.some_numbers) <= _MANY_NUMBERS:
            self.some_numbers.update(numbers[:_PROBED_CELLS].tolist())

    def add_marks(self, numerals: Iterable[object]) -> None:
        marked = [cell for cell in numerals if isinstance(cell, str) and ("." in cell or "," in cell)]
        self.has_commas = self.has_commas or any("," in cell for cell in marked)
        self.ambiguous = self.ambiguous or next(filter(_AMBIGUOUS.fullmatch, marked), "")
        decisive = [cell for cell in marked if not _AMBIGUOUS.fullmatch(cell)]
        self.point_lead += decimal_lead(decisive[: 10 * _PROBED_CELLS])

    def _add_word(self, cell: object, n_rows: int) -> None:
        if not key_of(cell):
            self.n_missing += n_rows
            return
        self.n_words += n_rows
        if len(self.words) <= MOST_WORDS or cell in self.words:
            self.words[str(cell)] += n_rows

    @property
    def strays(self) -> list[str]:
        """The words that do not just say "no value"."""
        return [word for word in self.words if not is_blank(word)]

    @property
    def n_strays(self) -> int:
        return self.n_words - sum(count for word, count in self.words.items() if is_blank(word))

    @property
    def is_empty(self) -> bool:
        return not (self.n_numbers or self.n_words or self.is_text)

    @property
    def are_numbers(self) -> bool:
        if self.is_text or not self.n_numbers:
            return False
        return are_slips(self.n_strays, self.n_numbers, len(self.strays), len(self.some_numbers))

    @property
    def are_logicals(self) -> bool:
        strays = self.strays
        return bool(strays) and not self.n_numbers and all(tidy(x).lower() in LOGICALS for x in strays)

    def decimal_mark(self, table_lead: int, separator: str | None = ",") -> str | None:
        """As the column's cells show, or else its table. None if a comma could mean either.

        A data frame is taken as the comma-separated file that it would be saved as.
        """
        if self.point_lead:
            return "." if self.point_lead > 0 else ","
        if not self.ambiguous:
            return "."
        if "." in self.ambiguous:
            return "," if table_lead < 0 and separator != "," else "."
        if table_lead == 0 and separator != ",":
            return None
        return "," if table_lead < 0 else "."


def table_lead(columns: Iterable[Evidence]) -> int:
    """How many more columns of numbers show a decimal point than a decimal comma."""
    return sum(int(np.sign(column.point_lead)) for column in columns if column.are_numbers)


def _has_hardly_a_number(coded: Coded) -> bool:
    cells = [coded.values[code] for code in sample(coded.codes, _PROBED_CELLS).tolist() if code >= 0]
    filled = [cell for cell in cells if not is_blank(cell)]
    n_numbers = int(np.count_nonzero(~np.isnan(parse_numbers(filled))))
    return len(filled) >= _PROBED_CELLS / 10 and n_numbers < _HOPELESS_SHARE * len(filled)
