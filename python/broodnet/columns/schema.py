"""From a table to the matrix that a network reads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..aliases import State, TableLike
from ..data.names import find_columns, name_order
from ..data.table import Table, as_table
from ..errors import InputError
from ..storage.checks import texts, typed
from .category import Category
from .code import Code, Subject
from .date import Date
from .findings import Findings
from .ignored import Ignored
from .kind import ColumnKind, Input
from .measure import Measure
from .number import Number
from .oddities import Gaps, OddRows
from .scaling import FEWEST_FOR_SHIFT, HUGE, squash
from .text import Text

# By role. A column without one is offered to each in turn, and a category takes whatever is left.
KINDS: dict[str, type[ColumnKind]] = {
    kind.role: kind for kind in (Date, Number, Text, Category, Code, Subject, Ignored)
}

# A block of float64 and its temporaries stay in the processor's cache.
_BLOCK_CELLS, _FEWEST_BLOCK_ROWS = 2**16, 2048


class Schema:
    """The matrix holds the scaled numbers, the other numbers and flags, the codes, and the texts' evidence.

    Within each part the columns go by name, so that their order in a table plays no part.
    """

    def __init__(self, columns: Sequence[ColumnKind], has_names: bool, gaps: Gaps | None = None) -> None:
        self.columns = {column.name: column for column in columns}
        self.has_names = has_names
        self.gaps = gaps
        self.names = tuple(self.columns)
        self.required = tuple(column.name for column in columns if not isinstance(column, Ignored))
        self._used = [self.columns[name] for name in sorted(self.required, key=name_order)]
        inputs = [each for column in self._used for each in column.inputs()]
        self._order = sorted(range(len(inputs)), key=lambda place: _part_of(inputs[place]))
        self.inputs = tuple(inputs[place] for place in self._order)
        scales = [each.scale for each in self.inputs if each.scale]
        self._centres = np.array([scale.centre for scale in scales])[:, None]
        self._spreads = np.array([scale.spread for scale in scales])[:, None]
        self._odd_rows = OddRows(self.inputs, self.columns, gaps)

    def transform(self, table: "TableLike | Table", findings: Findings | None = None) -> np.ndarray:
        """A finite float32 matrix with one column for each of `inputs`.

        What is noticed goes into `findings`. Without those, it is said at once.
        """
        table = as_table(table)
        noticed = findings or Findings(names_rows=False)
        positions = self.positions(table)
        matrix = np.empty((table.n_rows, len(self.inputs)), dtype=np.float32)
        start = 0
        for part in table.parts():
            parsed = [column.parse(part.column(positions[column.name]), noticed) for column in self._used]
            if start == 0 and part.n_rows >= FEWEST_FOR_SHIFT and noticed.are_wanted:
                for column, values in zip(self._used, parsed, strict=True):
                    column.check(values, noticed)
            self._fill(matrix[start : start + part.n_rows], parsed, noticed)
            start += part.n_rows
            noticed.n_rows += part.n_rows
        if findings is None:
            noticed.warn()
        return matrix

    def _fill(self, matrix: np.ndarray, parsed: list[np.ndarray], findings: Findings) -> None:
        step = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // max(1, len(self.inputs)))
        for start in range(0, len(matrix) if self.inputs else 0, step):
            rows = slice(start, start + step)
            arrays = []
            for column, values in zip(self._used, parsed, strict=True):
                arrays += column.encode(values[rows])
            block = np.array([arrays[place] for place in self._order], dtype=np.float64)
            if findings.are_wanted:
                self._odd_rows.check(block, start, findings)
            squash(block[: len(self._centres)], self._centres, self._spreads)
            matrix[rows] = block.T

    def positions(self, table: Table) -> dict[str, int]:
        """Where the required columns are."""
        if self.has_names and table.has_names:
            found = find_columns(self.required, table.names, self.names)
        elif len(table.names) == len(self.names):
            are_numbered_alike = not self.has_names and set(table.names) == set(self.names)
            found = find_columns(self.required, table.names if are_numbered_alike else self.names)
        else:
            raise InputError(
                f"X has {len(table.names)} features, but broodnet is expecting {len(self.names)} features "
                "as input. Columns without names are matched by position, so give those of training."
            )
        return dict(zip(self.required, found, strict=True))

    def places(self) -> dict[str, list[int]]:
        """Where each required column's inputs are in the matrix."""
        places: dict[str, list[int]] = {name: [] for name in self.required}
        for place, each in enumerate(self.inputs):
            places[each.column].append(place)
        return places

    @property
    def text_columns(self) -> list[str]:
        """Those that a file must hand over as they were written."""
        return [column.name for column in self._used if column.keeps_text and self.has_names]

    @property
    def marks(self) -> dict[str, str]:
        """For each column of numbers, how training wrote decimals and thousands."""
        numbers = (column.number if isinstance(column, Code) else column for column in self._used)
        return {column.name: column.marks for column in numbers if isinstance(column, Number)}

    @property
    def categories(self) -> dict[str, Category]:
        """Also those of codes and subjects."""
        columns = (column.category if isinstance(column, Code) else column for column in self._used)
        return {column.name: column for column in columns if isinstance(column, Category)}

    @property
    def texts(self) -> list[Text]:
        return [column for column in self._used if isinstance(column, Text)]

    @property
    def has_sentences(self) -> bool:
        return any(text.has_sentences for text in self.texts)

    @property
    def n_fixed_inputs(self) -> int:
        """Those that come first and are the same whichever rows were learned from: all but the evidence."""
        return sum(each.kind != "evidence" for each in self.inputs)

    def set_aside(self, *reasons: str) -> list[str]:
        ignored = (column for column in self.columns.values() if isinstance(column, Ignored))
        return [column.name for column in ignored if column.reason in reasons]

    def with_columns(self, changed: Sequence[ColumnKind]) -> "Schema":
        columns = self.columns | {column.name: column for column in changed}
        return Schema(list(columns.values()), self.has_names, self.gaps)

    def on_one_scale(self) -> "Schema":
        """For images: the range of all numbers together goes to about 0 to 1, so pixels stay comparable."""
        scales = [each.scale for each in self.inputs if each.scale]
        least = min((scale.least for scale in scales), default=0.0)
        spread = max((scale.most - least for scale in scales), default=0.0) or 1.0

        def rescaled(column: ColumnKind) -> ColumnKind:
            if not (isinstance(column, Measure) and column.scale):
                return column
            return replace(
                column, scale=column.scale._replace(centre=least, spread=spread, low=-HUGE, high=HUGE)
            )

        return Schema(list(map(rescaled, self.columns.values())), self.has_names, self.gaps)

    def describe(self, with_values: bool = True) -> list[tuple[str, str, str]]:
        """Each training column with its role and a sentence on what is done to it."""
        return [(name, column.role, column.describe(with_values)) for name, column in self.columns.items()]

    def to_dict(self) -> State:
        columns = [{"role": column.role, **column.to_dict()} for column in self.columns.values()]
        return {"has_names": self.has_names, "columns": columns, "gaps": self.gaps and self.gaps._asdict()}

    @classmethod
    def from_dict(cls, stored: State) -> "Schema":
        columns = [KINDS[column["role"]].from_dict(column) for column in typed(stored["columns"], list)]
        if not texts([column.name for column in columns]):
            raise ValueError("the schema has no columns")
        gaps = None if stored["gaps"] is None else Gaps.from_dict(stored["gaps"])
        return cls(columns, typed(stored["has_names"], bool), gaps)


def _part_of(each: Input) -> int:
    if each.scale:
        return 0
    return {"code": 2, "evidence": 3}.get(each.kind, 1)
