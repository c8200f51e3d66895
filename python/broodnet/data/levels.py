"""Which cells are one value, and finding a cell among the categories or classes that training saw."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..errors import InputError
from ..messages import listed
from .values.keys import MISSING, ZERO_PADDED, key_of, spelling_of, tidy

_LETTERS = {"f": "0", "t": "1"}
_LETTER_OF = {digit: letter for letter, digit in _LETTERS.items()}
_JOINT = "\t"  # Neither a key nor a spelling can hold one.
_HASH_BYTES = 8
_MOST_REMEMBERED = 1000
LONGEST_CODE = 64  # Digits, of a code that a reader might take for a number.

# A slip has at most a third of the usual spelling's rows, and is rare in one of these ways.
_MOST_OF_USUAL = 1 / 3
_FEW_ROWS = 2
_SOME_ROWS, _SOME_SHARE = 30, 0.05
_TINY_SHARE = 0.005


class Level(NamedTuple):
    """One value. `spellings` counts its rows by how they were written."""

    key: str
    spellings: Counter[object]

    @property
    def n_rows(self) -> int:
        return self.spellings.total()

    @property
    def usual(self) -> object:
        """The commonest spelling without stray spaces."""
        counts = self.spellings
        if len(counts) == 1:
            return next(iter(counts))
        totals = {text: cells.total() for text, cells in _by_spelling(counts).items()}
        return min(
            counts, key=lambda x: (-totals[spelling_of(x)], str(x) != tidy(str(x)), -counts[x], str(x))
        )

    @property
    def slips(self) -> list[object]:
        """The spellings that differ from the usual one in more than spaces."""
        usual = spelling_of(self.usual)
        return [cell for cell in self.spellings if spelling_of(cell) != usual]


def find_levels(cells: Iterable[object], counts: Iterable[int], are_declared: bool = False) -> list[Level]:
    """The values among some cells. Empty cells have an empty key, and so have words such as NA.

    Stray spaces never part two values. Spellings with one key are one value only if all but one are rare,
    and the user has not declared them.
    """
    groups: dict[str, Counter[object]] = defaultdict(Counter)
    for cell, count in zip(cells, counts, strict=True):
        groups[key_of(cell)][cell if isinstance(cell, Hashable) else str(cell)] += count
    levels = []
    for key, group in groups.items():
        parts = [group] if len(group) == 1 else list(_by_spelling(group).values())
        if len(parts) > 1 and not are_declared and _are_slips([part.total() for part in parts]):
            parts = [group]
        levels += [Level(key, part) for part in parts]
    return levels


def _by_spelling(counts: Counter[object]) -> dict[str, Counter[object]]:
    parts: dict[str, Counter[object]] = defaultdict(Counter)
    for cell, count in counts.items():
        parts[spelling_of(cell)][cell] = count
    return parts


def _are_slips(counts: list[int]) -> bool:
    *_, second, usual = sorted(counts)
    return is_slip(second, usual, sum(counts))


def is_slip(n_rows: int, n_usual: int, n_all: int) -> bool:
    """From the rows of a spelling, of the value's usual spelling, and of all its spellings."""
    share = n_rows / max(1, n_all)
    is_rare = n_rows <= _FEW_ROWS or (n_rows < _SOME_ROWS and share <= _SOME_SHARE) or share <= _TINY_SHARE
    return is_rare and n_rows <= _MOST_OF_USUAL * n_usual


def entries_of(levels: Sequence[Level]) -> list[str]:
    """What each level is looked up by: its key, and its spelling too where the key does not tell it."""
    sharing = Counter(level.key for level in levels)
    return [
        level.key if level.key and sharing[level.key] == 1 else _exact_entry(level.key, level.usual)
        for level in levels
    ]


def _exact_entry(key: str, cell: object) -> str:
    spelling = spelling_of(cell)
    return key + _JOINT + spelling if spelling else ""


def spelling_in(entry: str) -> str:
    """As near to the user's own as the entry has kept it."""
    return entry.rpartition(_JOINT)[2]


def as_read(key: str) -> str:
    """What a reader that guesses types makes of a code: 007 becomes 7, and F becomes FALSE."""
    return (key.lstrip("0") or "0") if ZERO_PADDED.fullmatch(key) else _LETTERS.get(key, key)


class Hashed(NamedTuple):
    """Levels that can be recognised, but not listed."""

    digests: Sequence[str] = ()
    salt: str = ""
    widths: Sequence[int] = ()  # Of the codes with leading zeros.

    def digest(self, entry: str) -> str:
        content = (self.salt + entry).encode(errors="surrogatepass")
        return hashlib.blake2b(content, digest_size=_HASH_BYTES).hexdigest()


class Levels:
    """`entries` have the first codes, and the `hashed` levels the rest. Messages name their `owner`.

    `recalled` has the text of hashed levels, where the fit or a table has shown it. It is never stored.
    """

    def __init__(
        self,
        entries: Sequence[str],
        owner: str,
        hashed: Hashed | None = None,
        recalled: Sequence[str] | None = None,
    ) -> None:
        self.recalled = recalled
        self.entries = list(entries)
        self.hashed = hashed or Hashed()
        self._owner = owner
        self._codes = {entry: code for code, entry in enumerate(entries)}
        self._hashed_codes = {digest: code for code, digest in enumerate(self.hashed.digests, len(entries))}
        self._widths = sorted({*_padded_widths(entries), *self.hashed.widths}, reverse=True)
        self._found: dict[str, int] = {}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for key, joint, spelling in (entry.partition(_JOINT) for entry in entries):
            if joint:
                self._spellings[key].append(spelling)

    def __len__(self) -> int:
        return len(self.entries) + len(self.hashed.digests)

    def hashed_from(self, first: int) -> Self:
        """The same levels and codes, without the text of those from the code `first` on."""
        hidden = self.entries[first:]
        if not hidden:
            return self
        # The salt comes from the levels themselves, so that the same table gives the same file.
        hashed = self.hashed._replace(salt=self.hashed.salt or Hashed().digest("\n".join(self.entries)))
        digests = [*map(hashed.digest, hidden), *hashed.digests]
        recalled = [*hidden, *(self.recalled or ())]
        return type(self)(
            self.entries[:first], self._owner, Hashed(digests, hashed.salt, self._widths), recalled
        )

    def recalling(self, recalled: Sequence[str] | None) -> Self:
        return type(self)(self.entries, self._owner, self.hashed, recalled)

    def hashed_among(self, cells: Iterable[object]) -> set[str]:
        """The entries of the hashed levels that these cells spell."""
        entries = {entry for x in cells for entry in (key_of(x), _exact_entry(key_of(x), x))}
        return {entry for entry in entries if self.code_of(entry) >= len(self.entries)}

    @property
    def known_entries(self) -> set[str]:
        """Those that are stored or recalled. The spellings of a missing value can simply be tried."""
        return {*self.entries, *(self.recalled or ()), *self.hashed_among([*MISSING, "none"])}

    @property
    def n_unknown(self) -> int:
        return len(self) - len(self.known_entries)

    def code_of(self, entry: str) -> int:
        code = self._codes.get(entry, -1)
        if code < 0 and self._hashed_codes:
            return self._hashed_codes.get(self.hashed.digest(entry), -1)
        return code

    def stand_in_for_missing(self) -> int:
        """The level of empty cells; else one that some readers turn into an empty cell; else -1."""
        words = [_JOINT + spelling for spelling in self._spellings.get("", ())]
        return next((code for entry in ("", *words, "none") if (code := self.code_of(entry)) >= 0), -1)

    def find(self, cells: Sequence[object]) -> list[int]:
        """The code of each of a column's values, or -1."""
        # A reader guesses the type of a whole column: beside any text, every cell is as it was written.
        as_written = any(isinstance(cell, str) for cell in cells)
        return [self._find_text(x) if type(x) is str else self._find(x, as_written) for x in cells]

    def _find_text(self, text: str) -> int:
        """Rows that are predicted one at a time bring the same few words again and again."""
        code = self._found.get(text)
        if code is None:
            code = self._find(text, as_written=True)
            if code >= 0 and len(self._found) < _MOST_REMEMBERED:
                self._found[text] = code
        return code

    def _find(self, cell: object, as_written: bool) -> int:
        key = key_of(cell)
        code = self.code_of(key) if key else -1
        if code < 0:
            if key in self._spellings and key and isinstance(cell, float) and not as_written:
                raise self._ambiguity(cell, self._spellings[key])
            code = self.code_of(_exact_entry(key, cell))
        if code >= 0 and as_written:
            return code
        originals = self._originals(key)
        if not originals:
            return code if code >= 0 else self.code_of(as_read(key))
        candidates = [*originals, key] if code >= 0 else originals
        if len(candidates) > 1 and not isinstance(cell, bool | np.bool_):
            candidates = [each for each in candidates if each not in _LETTERS]
        if len(candidates) > 1:
            raise self._ambiguity(cell, candidates)
        return code if candidates == [key] else self.code_of(candidates[0])

    def _originals(self, key: str) -> list[str]:
        """The levels that a reader would turn into this key."""
        if not key.isdigit() or ZERO_PADDED.fullmatch(key):
            return []
        possible = [key.zfill(width) for width in self._widths if width > len(key)]
        if key in _LETTER_OF:
            possible.append(_LETTER_OF[key])
        return [entry for entry in possible if self.code_of(entry) >= 0]

    def _ambiguity(self, cell: object, candidates: list[str]) -> InputError:
        return InputError(
            f"The value {listed([cell])} in {self._owner} could be any of {listed(candidates)}. "
            "Read that column as text, so that it keeps its spelling."
        )


def _padded_widths(entries: Iterable[str]) -> set[int]:
    return {len(entry) for entry in entries if ZERO_PADDED.fullmatch(entry) and len(entry) <= LONGEST_CODE}
