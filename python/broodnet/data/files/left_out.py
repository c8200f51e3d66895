"""The lines of a file that gave no row."""

from ...messages import listed, plural

_MOST_NAMED = 10


class LeftOut:
    def __init__(self) -> None:
        self._first_cells: dict[int, str] = {}  # Of some lines that held anything, by number.
        self._empty_lines: list[int] = []

    def add(self, line: int, first_cell: str | None) -> None:
        """An empty line has no `first_cell`."""
        if first_cell is None and len(self._empty_lines) <= _MOST_NAMED:
            self._empty_lines.append(line)
        elif first_cell is not None and len(self._first_cells) <= _MOST_NAMED:
            self._first_cells[line] = first_cell

    def sentence(self, file: str, with_empty_lines: bool) -> str:
        """Empty if there is nothing to say."""
        parts = []
        if lines := sorted(self._first_cells):
            cells = listed(self._first_cells[line] for line in lines)
            parts.append(f"{_named(lines)} (not data, starting {cells})")
        if with_empty_lines and self._empty_lines:
            parts.append(f"{_named(self._empty_lines)} (empty)")
        return f"Left out of {file}: {' and '.join(parts)}." if parts else ""


def _named(lines: list[int]) -> str:
    return f"{plural('line', len(lines))} {listed(lines, _MOST_NAMED)}"
