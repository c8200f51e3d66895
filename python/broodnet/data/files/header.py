"""Where the table is among a file's first rows, and what its columns are called."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from ...errors import InputError
from ..values.dates import is_date
from ..values.durations import is_sure_duration
from ..values.keys import is_blank, key_of, tidy
from ..values.numbers import parse_number
from .parsing import Row
from .survey import are_answer_parts, survey_names

HEAD_ROWS = 200
MOST_COLUMNS = 100_000
_VOTING_COLUMNS = 60
_PROBED_CELLS, _MEASURED_SHARE = 12, 0.75  # A column is measured if that share of its last cells are values.
_MOST_CAPTION_ROWS = 12
_FEWEST_BODY_ROWS = 10  # Fewer can't show what is usual in a column of words.
_FEWEST_NOVEL_CELLS = 3
_COMMENT_MARKS = ("#", "%", "//")


@dataclass(frozen=True)
class Layout:
    names: Row  # "" for a column without one.
    start: int  # How many rows come before the data.
    header: Row  # The row of names as written, since joined files repeat it. Empty if there is none.
    body: list[Row]  # The first rows of data.
    header_rows: int = 0
    has_preamble: bool = False

    @property
    def has_row_numbers(self) -> bool:
        """Whether the first column is the one that R and pandas write without a name."""
        first = [row[0] for row in self.body]
        unnamed = bool(self.header) and self.names[0] in ("", "Unnamed: 0") and len(self.names) > 1
        return unnamed and all(map(str.isdigit, first)) and len(set(first)) == len(first)


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a date or a time."""
    return not math.isnan(parse_number(cell)) or is_date(cell) or (":" in cell and is_sure_duration(cell))


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _reach(row: Row) -> int:
    return next((length for length in range(len(row), 0, -1) if row[length - 1]), 0)


class _Body:
    """What rows of data look like, to tell other rows from them."""

    def __init__(self, rows: list[Row]) -> None:
        self._measured: list[int] = []
        self._categories: dict[int, Counter[str]] = {}
        self._n_rows = len(rows)
        self._always_filled: list[int] = []
        width = len(rows[0]) if rows else 0
        blank = cache(is_blank)
        key = cache(key_of)
        for position in range(width):
            if _VOTING_COLUMNS / 2 <= position < width - _VOTING_COLUMNS / 2:
                continue
            cells = [row[position] for row in rows if not blank(row[position])]
            if len(cells) >= len(rows) - 1:
                self._always_filled.append(position)
            probe = cells[-_PROBED_CELLS:]
            if probe and sum(map(is_value, probe)) >= _MEASURED_SHARE * len(probe):
                self._measured.append(position)
            elif len(keys := Counter(map(key, cells))) <= len(cells) / 2:
                self._categories[position] = keys

    @property
    def is_varied(self) -> bool:
        """Whether there are enough columns of numbers that a row of words there is no slip."""
        return len(self._measured) > 2

    def _over_measures(self, row: Row) -> list[str]:
        return [row[position] for position in self._measured if not is_blank(row[position])]

    def is_caption(self, row: Row) -> bool:
        """Whether a row has only words where the data has numbers."""
        cells = self._over_measures(row)
        usual = any(keys[key_of(row[position])] > 1 for position, keys in self._categories.items())
        return bool(cells) and not usual and not any(map(is_value, cells))

    def is_units(self, row: Row) -> bool:
        return self.is_caption(row) or (bool(self._measured) and not "".join(row).strip("-=\u2013\u2014"))

    def is_subheading(self, row: Row) -> bool:
        """Whether a row without numbers names parts of the columns, in words that they never hold."""
        if self._n_rows < _FEWEST_BODY_ROWS or any(map(is_value, row[:_VOTING_COLUMNS])):
            return False
        # A column for one box of a question has only that box's name as its value.
        choices = {p: keys for p, keys in self._categories.items() if row[p] and len(keys) > 1}
        if any(keys[key_of(row[position])] > 1 for position, keys in choices.items()):
            return False
        n_boxes = sum(list(keys) == [key_of(row[position])] for position, keys in self._categories.items())
        lacks_identity = not row[0] and 0 in self._always_filled and 0 not in self._categories
        n_closed = sum(list(keys.values()).count(1) == 1 for keys in choices.values())  # No other is rare.
        return n_closed >= _FEWEST_NOVEL_CELLS or (lacks_identity and len(choices) + n_boxes > 1)

    def may_be_names(self, row: Row) -> bool:
        """Like `is_caption`, but also for a table without numbers."""
        if self._measured or self._n_rows < _FEWEST_BODY_ROWS:
            return self.is_caption(row)
        counts = [keys[key_of(row[position])] for position, keys in self._categories.items()]
        return len(counts) > 1 and max(counts) <= 1

    def has_words_for_numbers(self, row: Row) -> bool:
        return not all(map(is_value, self._over_measures(row)))

    def is_header(self, row: Row) -> bool:
        cells = self._over_measures(row)
        values = [parse_number(cell) for cell in cells if is_value(cell)]
        known = [
            key_of(row[position]) in keys for position, keys in self._categories.items() if row[position]
        ]
        words = len(cells) - len(values)
        if not values:
            return words > 0 or sum(known) <= len(known) / 2 - 0.5 * bool(known)
        # Numbers can be names too: years, wavelengths, or pandas' 0, 1, 2.
        if row == [str(position) for position in range(len(row))] and len(row) > 2:
            return True
        rising = len(values) > 1 and all(a < b for a, b in pairwise(values))
        names_differ = len(set(row)) == len(row)
        return words > len(values) or (
            names_differ and not any(known) and (words > 0 or (rising and bool(known)))
        )


def find_layout(rows: list[Row], header: bool | None) -> Layout:
    """`rows` are the first of a file; `header` is the user's word on whether names come first."""
    tidied = cache(tidy)  # Cells repeat, above all in wide tables.
    written = rows
    rows = [list(map(tidied, row)) for row in rows]
    used = [index for index, row in enumerate(rows) if any(row)]
    if not used:
        raise InputError("It is empty.")
    usual_length = Counter(len(rows[index]) for index in used).most_common(1)[0][0]
    usual_fill = Counter(_filled(rows[index]) for index in reversed(used)).most_common(1)[0][0]
    width = max(usual_length, *(_reach(rows[index]) for index in used))
    if width > MOST_COLUMNS:
        raise InputError(f"It has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    lengths = [len(row) for row in rows]
    rows = [(row + [""] * width)[:width] for row in rows]

    def is_title(row: Row) -> bool:
        if row[0].startswith(_COMMENT_MARKS) and _filled(row) < usual_fill:
            return True
        if _filled(row) == 1 and usual_fill > 1:
            return usual_fill > 2 or bool(row[0])  # R leaves the first of two names empty.
        return _filled(row) <= usual_fill / 2

    candidates = [index for index in used if not is_title(rows[index])]
    body = _body_of(rows, candidates)

    def layout_of(names: Row, chosen: int, block: list[int]) -> Layout:
        width = max(usual_length, _reach(names))
        data = [rows[index][:width] for index in used if index > block[-1]]
        return Layout(
            names[:width], block[-1] + 1, rows[chosen][:width], data, len(block), used[0] < block[0]
        )

    if header is not False and (survey := _survey_rows(rows, used, body)):
        return layout_of(survey_names(*(rows[index] for index in survey)), survey[0], survey)
    if (after := _after_preamble(rows, written, candidates, body)) != candidates:
        candidates = after
        body = _body_of(rows, candidates)
    captions = [index for index in candidates[:_MOST_CAPTION_ROWS] if body.is_caption(rows[index])]
    if header is None:
        second_row_of_names = body.is_varied and not set(candidates[1:2]).isdisjoint(captions)
        header = second_row_of_names or body.is_header(rows[candidates[0]])
    if not header:
        start = next(i for i in used if i == candidates[0] or _is_sparse_data(rows[i]))
        data = [rows[index][:usual_length] for index in used if index >= start]
        return Layout([""] * usual_length, start, [], data, has_preamble=used[0] < start)
    block = candidates[:1]
    for index in [index for index in used[:-1] if index > block[0]]:
        is_second = index == block[0] + 1 and body.is_subheading(rows[index])
        if not (is_second or body.is_units(rows[index])) or rows[index] == rows[block[0]]:
            break
        block.append(index)
    chosen = max(block, key=lambda i: (not rows[i][0].startswith("#"), len(set(rows[i]) - {""})))
    data = [rows[index] for index in used if index > block[-1]]
    names = _names(rows[chosen], [rows[index] for index in block])
    if lengths[chosen] == usual_length - 1 and data and _are_row_names(data, usual_length):
        names = ["", *names]  # R's write.table gives its row names no place in the header.
    return layout_of(names, chosen, block)


def _body_of(rows: list[Row], candidates: list[int]) -> _Body:
    first = rows[candidates[0]]
    return _Body([rows[index] for index in candidates[1:] if rows[index] != first])


def _survey_rows(rows: list[Row], used: list[int], body: _Body) -> list[int]:
    """The two header rows of a survey's export, if the file starts with them."""
    if len(used) < 2 or not rows[used[0]][0] or any(map(is_value, rows[used[0]][:_VOTING_COLUMNS])):
        return []
    questions, parts = (rows[index] for index in used[:2])
    is_survey = are_answer_parts(parts) or (
        not parts[0] and _filled(questions) > 1 and body.is_subheading(parts)
    )
    return used[:2] if is_survey else []


def _after_preamble(rows: list[Row], written: list[Row], candidates: list[int], body: _Body) -> list[int]:
    """Details such as "Exported,2024-05-01" may come before the captions: names, groups of names or units."""
    lengths = list(map(len, written))
    usual_length = Counter(lengths[index] for index in candidates).most_common(1)[0][0]
    start = 0
    n_like_data = 0
    for place, index in enumerate(candidates[:-1]):
        row = rows[index]
        if not body.may_be_names(row):
            n_like_data += lengths[index] == usual_length and not body.has_words_for_numbers(row)
            if n_like_data > _MOST_CAPTION_ROWS:
                break
            continue
        if place == 0 or row == rows[candidates[start]]:
            continue
        above = candidates[place - 1]
        is_set_off = above < index - 1 and candidates[place + 1] == index + 1
        is_prose = _is_prose(written[above]) and not _is_prose(written[index])
        is_alike = lengths[above] == lengths[index] and body.may_be_names(rows[above])
        if is_alike and not (is_set_off or is_prose):
            continue  # One header in several rows.
        is_fullest = all(_filled(rows[each]) < _filled(row) for each in candidates[:place])
        are_names = len(set(row) - {""}) == _filled(row) >= usual_length - 1
        if is_fullest or (are_names and (is_set_off or not n_like_data)):
            start = place
    return candidates[start:]


def _is_prose(written: Row) -> bool:
    """A sentence has a space after each of its commas."""
    return all(cell.startswith(" ") for cell in written[1:])


def _is_sparse_data(row: Row) -> bool:
    return not row[0].startswith("#") and (_filled(row) > 1 or any(map(is_value, row)))


def _are_row_names(data: list[Row], width: int) -> bool:
    return any(row[width - 1] for row in data) and len({row[0] for row in data}) == len(data)


def _repeated(names: Row) -> list[str]:
    return [name for name, count in Counter(names).items() if name and count > 1]


def _names(chosen: Row, block: list[Row]) -> Row:
    """The best row of names, with gaps filled and repeats told apart by the other header rows."""
    stacks = list(zip(*block, strict=True))
    names = [
        name or next((x for x in stack if not is_blank(x)), "")
        for name, stack in zip(chosen, stacks, strict=True)
    ]
    joined = [" ".join(filter(None, dict.fromkeys(stack))) for stack in stacks]
    if len(_repeated(joined)) < len(_repeated(names)):
        names = joined
    return [names[0].removeprefix("# "), *names[1:]]
