"""Whether text cells are numbers, and what marks their decimals. Files and data frames both ask here."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from .cells import Coded
from .lookalikes import Ticks, find_twins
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
_SETTLING_LEAD = 3  # So many cells show that a table has another decimal mark than training had.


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
    has_points: bool = False
    point_lead: int = 0  # Cells that show a decimal point, less those that show a decimal comma.
    ambiguous: str = ""  # A cell such as 1,234.
    twins: list[str] = field(default_factory=list)
    ticks: Ticks = field(default_factory=Ticks)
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
        self.ticks.add(coded.values, counts.tolist())
        self.twins = self.twins or find_twins(coded.values, counts)

    def add_numbers(self, numbers: np.ndarray, n_rows: int) -> None:
        self.n_numbers += n_rows
        if self.are_whole and numbers.dtype.kind == "f":
            self.are_whole = bool(((numbers == np.floor(numbers)) & (np.abs(numbers) < 2**53)).all())
        if len(self.some_numbers) <= _MANY_NUMBERS:
            self.some_numbers.update(numbers[:_PROBED_CELLS].tolist())

    def add_marks(self, numerals: Iterable[object]) -> None:
        marked = [cell for cell in numerals if isinstance(cell, str) and ("." in cell or "," in cell)]
        self.has_commas = self.has_commas or any("," in cell for cell in marked)
        self.has_points = self.has_points or any("." in cell for cell in marked)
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
        if self.is_text or self.twins or not self.n_numbers:
            return False
        return are_slips(self.n_strays, self.n_numbers, len(self.strays), len(self.some_numbers))

    @property
    def are_logicals(self) -> bool:
        strays = self.strays
        return bool(strays) and not self.n_numbers and all(tidy(x).lower() in LOGICALS for x in strays)

    @property
    def has_open_point(self) -> bool:
        """Whether nothing in the column says what the point of a cell such as 85.000 is."""
        return "." in self.ambiguous and not self.point_lead

    def are_ticks(self, table_lead: int) -> bool:
        return not self.has_points and self.ticks.are_likely(self.n_numbers, table_lead)

    def contradicts(self, trained: str) -> bool:
        """Whether the cells settle that the decimal mark is not that of these `marks`."""
        lead = self.point_lead if trained[:1] == "," else -self.point_lead
        return bool(trained) and lead >= _SETTLING_LEAD

    def decimal_mark(self, table_lead: int, separator: str | None = ",", trained: str = "") -> str | None:
        """As training's `marks` show, else the column's cells, else its table. None if either could be meant.

        A data frame is taken as the comma-separated file that it would be saved as.
        """
        shown = ("." if self.point_lead > 0 else ",") if self.point_lead else None
        if not self.ambiguous:
            return shown or "."
        mark = "." if "." in self.ambiguous else ","
        is_familiar = mark in trained or (trained == "," and separator != ",")
        if is_familiar and not self.contradicts(trained):
            return trained[0] if shown in (None, trained[0]) else None
        if shown:
            return shown
        if mark == ".":
            return "," if table_lead < 0 and separator != "," else "."
        if table_lead == 0 and separator != ",":
            return None
        return "," if table_lead < 0 else "."

    def marks(self, decimal: str) -> str:
        """What a model keeps: the decimal mark, and then the mark for thousands if the cells had it."""
        if decimal == ".":
            return ".," if self.has_commas else "." * self.has_points
        return ",." if self.has_points else ","


def table_lead(columns: Iterable[Evidence]) -> int:
    """How many more columns of numbers show a decimal point than a decimal comma."""
    voters = (column for column in columns if column.are_numbers and not column.are_ticks(table_lead=1))
    return sum(int(np.sign(column.point_lead)) for column in voters)


def mark_among(cells: list[object], trained: str) -> str:
    """The decimal mark of new cells, given training's `marks`."""
    evidence = Evidence()
    if any(isinstance(cell, str) and _AMBIGUOUS.fullmatch(cell) for cell in cells):
        evidence.add_marks(cells)
    return evidence.decimal_mark(0, trained=trained) or trained[0]


def _has_hardly_a_number(coded: Coded) -> bool:
    cells = [coded.values[code] for code in sample(coded.codes, _PROBED_CELLS).tolist() if code >= 0]
    filled = [cell for cell in cells if not is_blank(cell)]
    n_numbers = int(np.count_nonzero(~np.isnan(parse_numbers(filled))))
    return len(filled) >= _PROBED_CELLS / 10 and n_numbers < _HOPELESS_SHARE * len(filled)
