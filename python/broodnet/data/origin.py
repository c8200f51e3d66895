"""What is known about a table besides its cells: what the user stated, and what its file showed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from .cells import Coded, Context
from .values.dates import read_dates

if TYPE_CHECKING:
    from .table import Table


@dataclass(frozen=True)
class Origin:
    whole: Callable[[], Iterable["Table"]]  # All the rows, of which a table may hold only some.
    decimal: str | None = None
    day_first: bool | None = None
    marks: Mapping[str, str] = field(default_factory=dict)  # By column, as `Evidence.marks` gives them.
    _day_leads: dict[str, int] = field(default_factory=dict)

    def context(self, name: str) -> Context:
        return Context(self.decimal, self.day_first, partial(self._day_lead, name))

    def _day_lead(self, name: str) -> int:
        """That of the first rows that have one."""
        if name not in self._day_leads:
            columns = (table.column(table.names.index(name)) for table in self.whole())
            leads = (read_dates(each.values).day_lead() for each in columns if isinstance(each, Coded))
            self._day_leads[name] = next(filter(None, leads), 0)
        return self._day_leads[name]
