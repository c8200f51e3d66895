"""Shapley values of a function of columns, when a column that is left out has a reference row's value."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ..model.reference import MOST_CENTRES

# From a matrix, and the number of the explained row that each of its rows stems from, to a number for each.
Function: TypeAlias = Callable[[np.ndarray, np.ndarray], np.ndarray]

_MOST_EXACT_COLUMNS, _MOST_EXACT_IF_UNSURE = 8, 10
_TOLERANCE = 0.006  # For a standard error, as a share of the spread of the reference rows' results.
_WALKS_FOR_NARROW, _USUAL_MORE_WALKS, _MOST_MORE_STEPS = 320_000, 32, 2000
_CHEAP_WALKS, _MOST_COLUMNS_FOR_BEND = 16, 100  # With more, few pairs fit in memory, and they are not cheap.
_CELLS_AT_ONCE = 2**20
_SUREST = 1e-12


class _Game(NamedTuple):
    function: Function
    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class Shapley:
    """Column `owners[i]` has input i. The orders of columns are fixed, so no row depends on another.

    Few columns are tried in every combination. With more, a walk leads from a reference row to the row, a
    column at a time, and then again in the opposite order. That is exact for interactions of two columns.
    Each reference row gets one walk, and more go to those where the two directions disagreed most.
    """

    def __init__(self, references: np.ndarray, owners: np.ndarray, is_probability: bool) -> None:
        self._references = references
        self._owners = owners
        self._n_columns = n_columns = int(owners.max(initial=0)) + 1
        self._is_probability = is_probability
        self._n_more = _more_walks(n_columns)
        rng = np.random.RandomState(0)  # Its stream is the same in every release of NumPy.
        orders = rng.random_sample((_CHEAP_WALKS + len(references) + self._n_more, n_columns)).argsort(axis=1)
        self._cheap_orders, self._orders = np.split(orders, [_CHEAP_WALKS])

    def values(
        self, function: Function, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray
    ) -> np.ndarray:
        """By row and column. `starts` are the results by row and reference row, and `ends` the rows' own."""
        game = _Game(function, rows, starts, ends)
        if self._n_columns <= _MOST_EXACT_COLUMNS:
            return self._exact_values(game, np.arange(len(rows)))
        values, errors = self._walked_values(game)
        unsure = np.flatnonzero(errors > _TOLERANCE * starts.std(axis=1))
        if self._n_columns <= _MOST_EXACT_IF_UNSURE and len(unsure):
            values[unsure] = self._exact_values(game, unsure)
        return values

    def _exact_values(self, game: _Game, rows: np.ndarray) -> np.ndarray:
        n_references = len(self._references)
        row, reference = np.repeat(rows, n_references), np.tile(np.arange(n_references), len(rows))
        parts = [
            self._exactly(pairs) for _, pairs in self._in_parts(game, row, reference, 2**self._n_columns)
        ]
        return _summed(np.concatenate(parts).reshape(len(rows), n_references, -1)) / n_references

    def _walked_values(self, game: _Game) -> tuple[np.ndarray, np.ndarray]:
        """With the largest standard error of each row."""
        n_rows, n_references = game.starts.shape

        def walks(row: np.ndarray, reference: np.ndarray, walk: np.ndarray) -> np.ndarray:
            parts = self._in_parts(game, row, reference, 2 * self._n_columns)
            return np.concatenate([self._walk(pairs, self._orders[walk[part]]) for part, pairs in parts])

        row, reference = np.divmod(np.arange(game.starts.size), n_references)
        first = walks(row, reference, reference)
        favoured = _in_proportion(first[:, -1].reshape(n_rows, -1), self._n_more).ravel()
        row, walk = np.divmod(np.arange(len(favoured)), self._n_more)
        more = walks(row, favoured, n_references + walk)[:, :-1]

        pair = row * n_references + favoured
        counts = 1 + np.bincount(pair, minlength=len(first))[:, None]
        totals = first[:, :-1]
        squares = totals**2
        np.add.at(totals, pair, more)
        np.add.at(squares, pair, more**2)
        means = totals / counts
        variances = (squares / counts - means**2).clip(0) / np.maximum(counts - 1, 1)
        values, variances = (_summed(x.reshape(n_rows, n_references, -1)) for x in (means, variances))
        return values / n_references, np.sqrt(variances.max(axis=1)) / n_references

    def _in_parts(
        self, game: _Game, row: np.ndarray, reference: np.ndarray, n_mixes: int
    ) -> Iterator[tuple[slice, "_Pairs"]]:
        step = max(1, _CELLS_AT_ONCE // (n_mixes * len(self._owners)))
        for first in range(0, len(row), step):
            part = slice(first, first + step)
            yield part, _Pairs(game, self._references, self._owners, row[part], reference[part])

    def _exactly(self, pairs: "_Pairs") -> np.ndarray:
        n_columns = self._n_columns
        bits = 1 << np.arange(n_columns)
        sets = np.arange(2**n_columns)
        has = (sets[:, None] & bits) > 0
        # A set gives the same result as the part of it in which the two rows differ.
        differing = (pairs.differs * bits).sum(axis=1, keepdims=True)
        parts = sets & differing
        results = np.where(parts == 0, pairs.start[:, None], pairs.end[:, None])
        pair, chosen = np.nonzero((parts == sets) & (parts != 0) & (parts != differing))
        results[pair, chosen] = pairs.results(pair, has[:, self._owners][chosen])
        results = np.take_along_axis(results, parts, axis=1)
        chances = np.array([1 / (n_columns * math.comb(n_columns - 1, size)) for size in range(n_columns)])
        values = np.empty((len(results), n_columns))
        for column, bit in enumerate(bits):
            without = sets[~has[:, column]]
            gains = (results[:, without | bit] - results[:, without]) * chances[has[without].sum(axis=1)]
            values[:, column] = _summed(gains)
        return values

    def _walk(self, pairs: "_Pairs", orders: np.ndarray) -> np.ndarray:
        """Each column's gain, and last of all how far the two directions disagree."""
        paths = [(order, pairs.path(order)) for order in (orders, orders[:, ::-1])]
        forward, backward = _gains(paths)
        values = (forward + backward) / 2
        if self._is_probability and self._n_columns <= _MOST_COLUMNS_FOR_BEND:
            values -= self._error_of_bend(paths, pairs.start)
        return np.column_stack([values, np.sqrt(_summed((forward - backward) ** 2))])

    def _error_of_bend(self, paths: list[tuple[np.ndarray, np.ndarray]], start: np.ndarray) -> np.ndarray:
        """A model that adds in log odds errs alike on these walks, and for it many more walks are cheap."""
        factors = np.exp(_mean_gains([(order, np.log(_odds(path))) for order, path in paths]))
        odds = _odds(start)
        on_these = _mean_gains(
            [(order, _chances(odds, np.take_along_axis(factors, order, axis=1))) for order, _ in paths]
        )
        return on_these - self._on_many_walks(odds, factors, paths[0][0])

    def _on_many_walks(self, odds: np.ndarray, factors: np.ndarray, orders: np.ndarray) -> np.ndarray:
        # By column first, so that each step is one operation on all pairs.
        factors = np.ascontiguousarray(np.take_along_axis(factors, orders, axis=1).T)
        totals = np.zeros_like(factors)
        for order in (*self._cheap_orders, *self._cheap_orders[:, ::-1]):
            reached = odds.copy()
            before = 1 / (1 + odds)
            for column in order:
                reached *= factors[column]
                against = 1 / (1 + reached)
                totals[column] += before - against
                before = against
        return _by_column(totals.T, orders) / (2 * _CHEAP_WALKS)


class _Pairs:
    """Rows, each beside a reference row."""

    def __init__(
        self, game: _Game, references: np.ndarray, owners: np.ndarray, row: np.ndarray, reference: np.ndarray
    ) -> None:
        self._function = game.function
        self._owners = owners
        self._numbers = row
        self._rows = game.rows[row]
        self._references = references[reference]
        self.start = game.starts[row, reference]
        self.end = game.ends[row]
        self.differs = np.zeros((len(row), owners.max() + 1), bool)
        pair, place = np.nonzero(self._rows != self._references)
        self.differs[pair, owners[place]] = True

    def results(self, pair: np.ndarray, is_own: np.ndarray) -> np.ndarray:
        """Of rows that mix a pair's two. `is_own` marks the inputs that are not the reference row's."""
        mixed = self._references[pair]
        np.copyto(mixed, self._rows[pair], where=is_own)
        return self._function(mixed, self._numbers[pair])

    def path(self, orders: np.ndarray) -> np.ndarray:
        """The result before the first step and after each. A step that changes nothing costs nothing."""
        moves = np.take_along_axis(self.differs, orders, axis=1)
        n_moved = moves.cumsum(axis=1)
        pair, step = np.nonzero(moves & (n_moved < n_moved[:, -1:]))
        turns = orders.argsort(axis=1).astype(np.int32)[:, self._owners]
        by_move = np.repeat(self.end[:, None], orders.shape[1] + 1, axis=1)
        by_move[:, 0] = self.start
        by_move[pair, n_moved[pair, step]] = self.results(pair, turns[pair] <= step.astype(np.int32)[:, None])
        return np.column_stack([self.start, np.take_along_axis(by_move, n_moved, axis=1)])


def predictions_a_row(n_columns: int, n_references: int = MOST_CENTRES) -> int:
    """Roughly."""
    if n_columns <= _MOST_EXACT_COLUMNS:
        return n_references * 2**n_columns
    return (n_references + _more_walks(n_columns)) * 2 * n_columns


def _more_walks(n_columns: int) -> int:
    """With few columns each one's error shows more, and with very many a walk is long."""
    if n_columns <= _MOST_EXACT_COLUMNS:
        return 0
    return max(_WALKS_FOR_NARROW // n_columns**3, min(_USUAL_MORE_WALKS, _MOST_MORE_STEPS // n_columns), 1)


def _in_proportion(needs: np.ndarray, count: int) -> np.ndarray:
    """For each row, `count` of its places, each about as often as it needs."""
    reached = (needs + np.finfo(float).tiny).cumsum(axis=1)
    marks = reached[:, -1:] * ((np.arange(count) + 0.5) / count)
    return (reached[:, None, :] < marks[..., None]).sum(axis=2)


def _summed(values: np.ndarray) -> np.ndarray:
    """Along the second axis, in an order that the number of rows has no say in."""
    return values.cumsum(axis=1)[:, -1]


def _gains(paths: list[tuple[np.ndarray, np.ndarray]]) -> list[np.ndarray]:
    return [_by_column(np.diff(path, axis=1), orders) for orders, path in paths]


def _mean_gains(paths: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    return np.mean(_gains(paths), axis=0)


def _by_column(by_step: np.ndarray, orders: np.ndarray) -> np.ndarray:
    values = np.empty(by_step.shape)
    np.put_along_axis(values, orders, by_step, axis=1)
    return values


def _odds(chances: np.ndarray) -> np.ndarray:
    chances = chances.clip(_SUREST, 1 - _SUREST)
    return chances / (1 - chances)


def _chances(odds: np.ndarray, factors: np.ndarray) -> np.ndarray:
    return 1 - 1 / (1 + np.column_stack([odds, odds[:, None] * factors.cumprod(axis=1)]))
