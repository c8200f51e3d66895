"""The words and runs of characters that enough training rows share, known only by their hashes."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from ..aliases import State
from ..arguments import whole_number
from ..storage.checks import array

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

BUCKETS = 2**20  # Words and pairs of words fall in the even ones, and runs of characters in the odd ones.
LONGEST_TEXT = 10_000  # Of a longer one, the start and the end are read.
_FEWEST_ROWS = 3
# The shortest and longest runs, for up to so many characters in all. A large corpus has its words.
_RUNS = ((6_000_000, (2, 5)), (25_000_000, (4, 4)))
_NO_RUNS = (1, 0)
_BLOCK_CHARACTERS = 1_000_000
_RARITY_POWER = 0.75  # On the inverse document frequency.
_LENGTH_POWER = 0.3  # With 0.5, a long text could say no more than a short one.


def normalised(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        text = f"{text[: LONGEST_TEXT // 2]} {text[-LONGEST_TEXT // 2 :]}"
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Texts are `normalised`."""

    runs: tuple[int, int]
    buckets: np.ndarray  # Of each feature.
    sizes: np.ndarray  # Each feature's value in a text of usual length.

    @classmethod
    def learn(cls, texts: Sequence[str], counts: np.ndarray, most_features: int) -> Self:
        """`counts` has the number of rows with each text."""
        n_characters = int(np.array([*map(len, texts)]) @ counts)
        runs = next((runs for most, runs in _RUNS if n_characters <= most), _NO_RUNS)
        everything = cls(runs, np.arange(BUCKETS, dtype=np.int32), np.ones(0))
        n_rows = np.zeros(BUCKETS)
        for block, found, lengths in everything._find(texts):
            n_rows += np.bincount(found, counts[block].repeat(lengths), BUCKETS)
        buckets = np.flatnonzero(n_rows >= _FEWEST_ROWS)
        # The commonest lie together, which keeps their weights in the processor's cache.
        buckets = buckets[np.argsort(-n_rows[buckets], kind="stable")[:most_features]]
        shares = n_rows[buckets] / counts.sum()
        sizes = (1 - np.log(shares)) ** _RARITY_POWER
        # Words and runs each make up half of a usual text's squared length.
        squares = np.bincount(buckets % 2, shares * sizes**2, 2)
        sizes /= np.sqrt(squares * np.count_nonzero(squares))[buckets % 2]
        return cls(runs, buckets.astype(np.int32), sizes.astype(np.float32))

    def features(self, texts: Sequence[str]) -> Iterator["csr_matrix"]:
        """A row for each text, in blocks. There is at least one."""
        from scipy.sparse import csr_matrix

        for _, found, lengths in self._find(texts):
            values = self.sizes[found]
            squares = np.bincount(np.arange(len(lengths)).repeat(lengths), values**2, len(lengths))
            values *= (np.where(squares > 0, squares, 1) ** -_LENGTH_POWER).astype(np.float32).repeat(lengths)
            yield csr_matrix(
                (values, found, np.append(0, lengths.cumsum())), (len(lengths), len(self.buckets))
            )

    @cached_property
    def _feature_of_bucket(self) -> np.ndarray:
        features = np.full(BUCKETS, -1, np.int32)
        features[self.buckets] = np.arange(len(self.buckets))
        return features

    def _find(self, texts: Sequence[str]) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """For each block of the texts: their features one after another, and how many each has."""
        from .hashing import find_features

        bounds = np.cumsum([0, *(len(text) + 2 for text in texts)])
        firsts = np.flatnonzero(np.diff(bounds[:-1] // _BLOCK_CHARACTERS, prepend=-1)).tolist() or [0]
        for first, stop in zip(firsts, [*firsts[1:], len(texts)], strict=True):
            padded = f" {'  '.join(texts[first:stop])} "
            characters = np.frombuffer(padded.encode("utf-32-le", "replace"), np.uint32)
            found = np.empty(len(characters) * (2 + self.runs[1]), np.int32)
            ends = np.zeros(stop - first + 1, np.int64)
            last_text = np.full(len(self.buckets), -1, np.int32)
            own_bounds = bounds[first : stop + 1] - bounds[first]
            find_features(
                characters, own_bounds, *self.runs, self._feature_of_bucket, last_text, found, ends[1:]
            )
            yield slice(first, stop), found[: ends[-1]].copy(), np.diff(ends)

    def to_dict(self) -> State:
        return {"runs": list(self.runs), "buckets": self.buckets, "sizes": self.sizes}

    @classmethod
    def from_dict(cls, stored: State) -> Self:
        shortest, longest = (whole_number(length, "runs", 0, 10) for length in stored["runs"])
        shape = (len(stored["buckets"]),)
        buckets = array(stored["buckets"], np.int32, shape)
        sizes = array(stored["sizes"], np.float32, shape)
        if ((buckets < 0) | (buckets >= BUCKETS)).any() or not np.isfinite(sizes).all():
            raise ValueError("a vocabulary is not valid")
        return cls((shortest, longest), buckets, sizes)
