"""A member's first layer: how it sees each number and each category."""

import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..columns.kind import Input
from ..columns.scaling import FEWEST_SHARING
from ..data.matrix import Matrix
from ..network.encoding import TERM

_SAMPLE_ROWS, _SAMPLE_CELLS, _FEWEST_SAMPLED = 20_000, 4_000_000, 500
# Wide tables get fewer of each for a column, so that a member's cost grows slowly with their width.
_RAMPS_IN_ALL, _CURVES_IN_ALL, _ONE_HOT_IN_ALL = 4096, 256, 4096
_MOST_ONE_HOT, _EMBEDDING = 32, 4
_MOST_WHITENED = 48
_MOST_EVIDENCE = 16  # For more outputs, a hidden layer would only blur what the texts say.
# The schema's numbers lie within 3 of zero.
_NO_BOUND = 1000.0
NO_END = 1e9  # Beyond any code too.
_FEWEST_BINS, _FEWEST_CURVES = 4, 2
_KNOT_GRID = 2.0**16  # Knots lie on this grid, so that rounding can't move them.
_OUTER_STEP = _KNOT_GRID / 2

# A level is common with this many rows, and one in this many.
_COMMON_ROWS, _COMMON_ONE_IN = 5, 1000
_RARE_SHARE = 0.05  # With more rows than this in rare levels that recur, those are worth learning.

# The size of each kind of output when training starts.
_NUMBER_SPREAD, _LEAST_INPUT_SPREAD = 0.8, 0.2
_FLAG_STEP = 1.4
_WAVE_HEIGHT = 0.5
_RANK_RANGE = 3.0
_COMMON_EMBEDDING_SPREAD, _RARE_EMBEDDING_SPREAD = 0.2, 0.02
_WHITENED_SPREAD, _WHITENED_SLOPE = 0.4, 0.3
_WHITENING_RIDGE, _LEAST_WHITENED_SPREAD = 0.02, 1e-3


@dataclass(frozen=True)
class View:
    """Each number gives `curves` learned piecewise-linear functions, with up to `bins` pieces.

    With no bins it is only standardised.
    """

    bins: int = 0
    curves: int = 1
    rise: float = 0.4  # How much a piece climbs when its weight is 1.
    ranked: bool = False  # The curves start from the number's rank alone, not from the number.
    whitened: bool = False  # Adds the numbers once more, with their correlations taken out.
    rare_levels: bool = False  # Learns every level of a category, not only the common ones.
    optional_codes: bool = False  # Also reads whole numbers as categories.


class _Part(NamedTuple):
    """The terms of some outputs, numbered from 0, and their first weights."""

    terms: np.ndarray
    weights: np.ndarray


class InputProfile:
    """The spread of each input in an even sample of the rows. It never sees a label."""

    def __init__(self, x: Matrix, inputs: Sequence[Input]) -> None:
        size = min(len(x), _SAMPLE_ROWS, max(_FEWEST_SAMPLED, _SAMPLE_CELLS // len(inputs)))
        # At random, since even steps could fall in with a pattern in the rows.
        rows = np.sort(np.random.default_rng(0).choice(len(x), size, replace=False))
        self.inputs = inputs
        self.columns = np.ascontiguousarray(x[rows].T)
        self.means = self.columns.mean(axis=1)
        self.spreads = self.columns.std(axis=1)
        self.numbers = [place for place, each in enumerate(inputs) if each.kind in ("number", "flag")]
        self.evidence = [place for place, each in enumerate(inputs) if each.kind == "evidence"]
        self.counts = {
            place: np.bincount(self.columns[place].astype(np.intp) + 1, minlength=each.levels + 1)[1:]
            for place, each in enumerate(inputs)
            if each.kind == "code"
        }
        self._most_one_hot = min(_MOST_ONE_HOT, max(2, _ONE_HOT_IN_ALL // max(1, len(self.counts))))
        self._rankings = {place: _ranking(self.columns[place]) for place in self.numbers}

    def without(self, hidden: Collection[int]) -> "InputProfile":
        """For members that are not to see the inputs in these places."""
        profile = copy.copy(self)
        profile.numbers = [place for place in self.numbers if place not in hidden]
        profile.counts = {place: counts for place, counts in self.counts.items() if place not in hidden}
        return profile

    @property
    def usual(self) -> list[int]:
        """The places of the numbers, and of the codes that every member may read."""
        return self.numbers + [place for place in self.counts if not self.inputs[place].is_optional]

    def ranges(self, place: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The ends around an input's value at up to `count` even steps through its rows.

        They lie halfway to the next values. With a few rows to a step, they give no row away.
        """
        count = max(1, min(count, self.columns.shape[1] // FEWEST_SHARING))
        values, _, shares = self._rankings.get(place) or _ranking(self.columns[place], blurs_ends=False)
        ends = np.concatenate([[-NO_END], (values[1:] + values[:-1]) / 2, [NO_END]])
        steps = np.searchsorted(shares, (np.arange(count) + 0.5) / count)
        return ends[steps], ends[steps + 1]

    def summed_evidence(self) -> np.ndarray:
        """Terms that add up the text columns' evidence for each output."""
        places = sorted(self.evidence, key=lambda place: self.inputs[place].unit)
        return _terms(
            len(places), target=[self.inputs[place].unit for place in places], source=places, slope=1
        )

    def _common_levels(self, place: int) -> int:
        """How many levels of a category every member learns. The schema numbers them from the commonest."""
        counts = self.counts[place]
        if len(counts) <= self._most_one_hot:
            return len(counts)
        is_common = counts >= max(_COMMON_ROWS, self.columns.shape[1] / _COMMON_ONE_IN)
        return int(np.flatnonzero(is_common).max(initial=0)) + 1

    def has_optional_codes(self) -> bool:
        return any(self.inputs[place].is_optional for place in self.counts)

    def has_rare_levels(self) -> bool:
        """Whether some column has many rows in levels that are rare, and yet recur."""
        rare = (
            counts[self._common_levels(place) :]
            for place, counts in self.counts.items()
            if not self.inputs[place].is_optional
        )
        return any(counts[counts > 1].sum() > _RARE_SHARE * self.columns.shape[1] for counts in rare)

    def encoding(self, view: View, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The terms of the `Encoding` layer, and their first weights."""
        parts = [self._number(place, view) for place in self.numbers]
        codes = [place for place in self.counts if view.optional_codes or not self.inputs[place].is_optional]
        parts += [self._category(place, view, rng) for place in codes]
        if self.evidence and self.inputs[self.evidence[-1]].unit < _MOST_EVIDENCE:
            parts.append(self._evidence())
        varied = [p for p in self.numbers if self.spreads[p] > _LEAST_WHITENED_SPREAD]
        varied = [p for p in varied if self.inputs[p].kind == "number"]
        if view.whitened and 1 < len(varied) <= _MOST_WHITENED:
            parts.append(self._whitened(varied))
        outputs = 0
        for part in parts:
            part.terms["target"] += outputs
            outputs = part.terms["target"][-1] + 1
        terms = np.concatenate([part.terms for part in parts], dtype=TERM)
        return terms, np.concatenate([part.weights for part in parts], dtype=np.float32)

    def _number(self, place: int, view: View) -> _Part:
        if not view.bins:
            slope = _NUMBER_SPREAD / max(self.spreads[place], _LEAST_INPUT_SPREAD)
            return _Part(_terms(1, source=place, origin=self.means[place], slope=slope), np.ones(1))
        values, ranks, shares = self._rankings[place]
        bins = min(view.bins, max(_FEWEST_BINS, _RAMPS_IN_ALL // len(self.numbers)))
        knots = np.unique(np.searchsorted(ranks, np.arange(bins + 1) / bins * ranks[-1]))
        line = _terms(1, source=place, slope=1)
        pieces = len(knots) - 1
        if pieces < 2:
            return _Part(line, np.ones(1))
        starts = values[knots[:-1]]
        widths = np.diff(values[knots])
        # Each ramp is centred, so that changing its weight does not shift all rows.
        centres = np.add.reduceat((np.diff(values) * (1 - shares[:-1]))[: knots[-1]], knots[:-1]) / widths
        waves = min(view.curves, max(_FEWEST_CURVES, _CURVES_IN_ALL // len(self.numbers))) - 1
        ramps = _terms(
            (max(waves, 1), pieces),
            target=np.arange(waves)[:, None] if waves else 0,
            source=place,
            origin=starts + centres * widths,
            slope=view.rise / widths,
            low=-centres * view.rise,
            high=(1 - centres) * view.rise,
        )
        # One curve starts as the number itself, or as its rank. Any others start as cosines of its rank.
        if waves:
            cosines = np.cos(np.arange(2, waves + 2)[:, None] * (np.pi / pieces) * np.arange(pieces + 1))
            weights = np.diff(cosines).ravel() * (_WAVE_HEIGHT / view.rise)
        else:
            weights = np.full(pieces, view.ranked * _RANK_RANGE / pieces / view.rise)
        if view.ranked:
            return _Part(ramps, weights)
        ramps["target"] += waves > 0
        return _Part(np.concatenate([line, ramps], dtype=TERM), np.append(1, weights))

    def _category(self, place: int, view: View, rng: np.random.Generator) -> _Part:
        count = len(self.counts[place])
        if count <= 2:
            # An unseen value has code -1, and so counts as the commoner of the two.
            mean = self.means[place]
            terms = _terms(1, source=place, origin=mean, slope=_FLAG_STEP, low=-_FLAG_STEP * mean)
            return _Part(terms, np.ones(1))
        if count <= self._most_one_hot:
            codes = np.arange(count)
            return _Part(_terms(count, target=codes, source=place, levels=1, origin=codes), np.ones(count))
        # Levels with one row get weights too. Else a held-out row would have help that a new row lacks.
        levels = count if view.rare_levels else self._common_levels(place)
        spread = _RARE_EMBEDDING_SPREAD if view.rare_levels else _COMMON_EMBEDDING_SPREAD
        width = min(_EMBEDDING, self._most_one_hot)
        terms = _terms(width, target=np.arange(width), source=place, levels=levels)
        return _Part(terms, spread * rng.standard_normal(width * levels))

    def _evidence(self) -> _Part:
        terms = self.summed_evidence()
        terms["origin"] = self.means[terms["source"]]
        spread = np.sqrt((self.spreads[self.evidence] ** 2).sum() / (terms["target"][-1] + 1))
        terms["slope"] = _NUMBER_SPREAD / max(spread, _LEAST_INPUT_SPREAD)
        return _Part(terms, np.ones(len(terms)))

    def _whitened(self, places: list[int]) -> _Part:
        means = self.means[places]
        spreads = self.spreads[places]
        standard = (self.columns[places] - means[:, None]).astype(np.float64) / spreads[:, None]
        # `einsum`, since BLAS rounds differently with its number of threads.
        variances, axes = np.linalg.eigh(np.einsum("ir,jr->ij", standard, standard) / standard.shape[1])
        mixing = np.einsum("ik,jk->ij", axes / np.sqrt(variances.clip(0) + _WHITENING_RIDGE), axes)
        targets = np.arange(len(places))[:, None]
        terms = _terms(
            mixing.shape, target=targets, source=places, origin=means, slope=_WHITENED_SLOPE / spreads
        )
        return _Part(terms, mixing.ravel() * (_WHITENED_SPREAD / _WHITENED_SLOPE))


def _ranking(column: np.ndarray, blurs_ends: bool = True) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct values, their ranks, and the share of rows up to each.

    A rank counts rows and distinct values alike, so that one common value can't take all the knots.
    """
    values, counts = np.unique(np.rint(column * _KNOT_GRID), return_counts=True)
    # The outer knots are stored, and must not give one row's value away.
    if blurs_ends and counts[0] < FEWEST_SHARING:
        values[0] = (np.ceil(values[0] / _OUTER_STEP) - 1) * _OUTER_STEP
    if blurs_ends and counts[-1] < FEWEST_SHARING:
        values[-1] = (np.floor(values[-1] / _OUTER_STEP) + 1) * _OUTER_STEP
    shares = counts.cumsum() / len(column)
    ranks = shares + np.arange(1, len(values) + 1) / len(values)
    return values.astype(np.float64) / _KNOT_GRID, ranks, shares


def _terms(shape: int | tuple[int, ...], **fields: ArrayLike) -> np.ndarray:
    terms = np.zeros(shape, TERM)
    for name, values in ({"low": -_NO_BOUND, "high": _NO_BOUND} | fields).items():
        terms[name] = values
    return terms.ravel()
