"""How new rows differ from those of training, column by column, and what that does to the predictions."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..columns.category import Category
from ..columns.code import Code, Subject
from ..columns.findings import Findings
from ..columns.measure import Measure
from ..columns.text import Text
from ..columns.typical import MISSING_KEY, NO_CODE, Layout, category_of
from ..data.cells import Column, as_coded
from ..data.dataset import Reading, Source
from ..data.labels import label_text
from ..data.levels import spelling_in
from ..data.sampling import some_rows
from ..model.fitted import Model
from ..model.reference import Reference, sample_size
from ..model.variations import predict_copies
from ..tasks import Classification
from .comparing import compared_with, sampled

_BINS, _MOST_DISTINCT = 10, 20
# A column has drifted if this share of its rows has moved, and chance would do that so seldom in any column.
_LEAST_CHANGE, _RISK = 0.1, 0.01
# In standard deviations. The training texts were read by other models, those of the folds.
_LEAST_TEXT_SHIFT = 0.25
_LEAST_EXPECTED = 5  # Rows in a bin, for the test to hold.
_MOST_ROWS_AS_ONE = 10  # Of a group, such as a patient's.
_MOST_CELLS, _FEWEST_CONTEXTS, _FEWEST_QUANTILES = 50_000_000, 2, 8
_ROUNDING = 1e-5
_FIELDS = {
    "column": str,
    "effect": float,
    "change": float,
    "drifted": bool,
    "training": str,
    "new": str,
}


class _Side(NamedTuple):
    keys: np.ndarray  # Of one column.
    n_rows: float  # That they are worth as evidence.
    cells: Column | None  # Unless it is the model's own summary.


def drift(
    model: Model, X: Source, reference: "Source | None" = None, reading: Reading = None
) -> pd.DataFrame:
    schema = model.schema
    before, given = compared_with(model, reference, reading)
    table = sampled(model, X, reading, "X", sample_size(schema))
    layout = Layout(schema)
    matrix = layout.anonymous(schema.transform(table, Findings(are_wanted=False)))
    quantiles = layout.quantiles(matrix, len(before.quantiles))
    old_keys, new_keys, new_quantiles = map(layout.keys, (before.quantiles, matrix, quantiles))
    rows_as_one = _rows_as_one(model)
    positions = schema.positions(table)
    given_positions = {} if given is None else schema.positions(given)
    rows = []
    for number, (name, places) in enumerate(zip(layout.names, layout.places, strict=True)):
        if isinstance(schema.columns[name], Subject):
            continue  # New subjects are no news.
        old_cells = None if given is None else given.column(given_positions[name])
        old = _Side(old_keys[:, number], before.n_rows / rows_as_one, old_cells)
        new = _Side(new_keys[:, number], len(matrix) / rows_as_one, table.column(positions[name]))
        change, chance = _change(old, new, bool(layout.are_categories[number]))
        has_drifted = change >= _LEAST_CHANGE and chance * len(layout.names) < _RISK
        if isinstance(schema.columns[name], Text):
            gaps = np.abs(new_quantiles[:, number] - old.keys)
            has_drifted &= bool(gaps.mean() > _LEAST_TEXT_SHIFT * old.keys.std())
        effect = _effect(model, before, places, quantiles)
        texts = _in_words(model, name, old, new, bool(layout.are_categories[number]))
        rows.append((name, effect, change, has_drifted, *texts))
    frame = pd.DataFrame(rows, columns=list(_FIELDS)).astype(_FIELDS)
    return frame.sort_values(["drifted", "effect"], ascending=False, kind="stable", ignore_index=True)


def _rows_as_one(model: Model) -> float:
    """New rows are taken to come in groups as large as those of training."""
    leading = model.held_out.leading
    if leading.groups is None:
        return 1
    return min(len(leading.scored) / len(np.unique(leading.groups[leading.scored])), _MOST_ROWS_AS_ONE)


def _change(old: _Side, new: _Side, is_category: bool) -> tuple[float, float]:
    """The share of rows that would have to move to another bin, and the p-value of a chi-squared test."""
    from scipy.special import chdtrc

    edges = _edges(old.keys, is_category)
    old_shares, new_shares = (
        np.bincount(edges.searchsorted(side.keys), minlength=len(edges) + 1) / len(side.keys)
        for side in (old, new)
    )
    n_rows = old.n_rows * new.n_rows / (old.n_rows + new.n_rows)
    pooled = (old.n_rows * old_shares + new.n_rows * new_shares) / (old.n_rows + new.n_rows)
    gaps = np.abs(new_shares - old_shares)
    # The quantiles tell a share only to within one of their steps.
    sure_gaps = (gaps - 0.5 / len(old.keys)).clip(0)
    statistic = n_rows * (sure_gaps**2 / np.maximum(pooled, min(_LEAST_EXPECTED / n_rows, 1 / _BINS))).sum()
    return float(gaps.sum() / 2), float(chdtrc(max(np.count_nonzero(pooled) - 1, 1), statistic))


def _edges(keys: np.ndarray, is_category: bool) -> np.ndarray:
    """What is missing or unseen has a bin of its own, and so has what lies beyond either end."""
    present = np.sort(keys[(keys < MISSING_KEY) & ~(is_category & (keys == NO_CODE))]).astype(float)
    tops = np.unique(present)
    if len(tops) > _MOST_DISTINCT:
        tops = np.unique(present[np.arange(1, _BINS + 1) * len(present) // _BINS - 1])
    margin = _ROUNDING * np.abs(present).max(initial=1)
    lowest = [NO_CODE] if is_category else present[:1] - margin
    return np.concatenate([lowest, tops + margin, [MISSING_KEY / 2]])


def _effect(model: Model, before: Reference, places: list[int], quantiles: np.ndarray) -> float:
    """How far the spread of predictions moves when this column alone gets its new values.

    That is the earth mover's distance, as a mean over reference rows that supply the other columns.
    """
    affordable = _MOST_CELLS // (2 * quantiles.shape[1] * len(model.schema.required))
    contexts = before.centres[
        some_rows(len(before.centres), max(affordable // len(quantiles), _FEWEST_CONTEXTS))
    ]
    step = max(1, len(quantiles) // max(affordable // len(contexts), _FEWEST_QUANTILES))
    both = np.vstack([each[step // 2 :: step, places] for each in (before.quantiles, quantiles)])
    distinct, back = np.unique(both, axis=0, return_inverse=True)
    copies = np.tile(contexts, (len(distinct), 1, 1))
    copies[:, :, places] = distinct[:, None]
    old, new = np.sort(predict_copies(model, copies)[back.reshape(2, -1)], axis=1)
    moved = np.abs(new - old).sum(axis=2).mean()
    # What one class gains, others lose.
    return float(moved / 2 if isinstance(model.task, Classification) else moved)


def _in_words(model: Model, name: str, old: _Side, new: _Side, is_category: bool) -> tuple[str, str]:
    column = model.schema.columns[name]
    measure = column.number if isinstance(column, Code) else column
    if isinstance(measure, Measure):
        return _of_measure(measure, old.cells), _of_measure(measure, new.cells)
    if is_category and (category := category_of(model.schema, name)):
        return _of_category(category, old, new)
    return "", ""


def _of_measure(measure: Measure, cells: Column | None) -> str:
    median = measure.scale.centre if measure.scale else None
    missing = measure.missing
    if cells is not None:
        values = measure.parse(cells, Findings(are_wanted=False)).astype(float)
        median = float(np.median(values[np.isfinite(values)])) if np.isfinite(values).any() else None
        missing = float(np.isnan(values).mean())
    parts = [] if median is None else [f"median {measure.shown(median)}"]
    return ", ".join([*parts, f"{missing:.0%} missing"] if round(missing, 2) else parts)


def _of_category(category: Category, old: _Side, new: _Side) -> tuple[str, str]:
    """The value whose share has grown most."""
    size = len(category.levels.entries) + 1
    before, after = (
        np.bincount(side.keys.astype(int) - NO_CODE, minlength=size) / len(side.keys) for side in (old, new)
    )
    place = int((after - before).argmax())
    assert new.cells is not None
    cells = as_coded(new.cells).values
    spellings = dict(zip(category.levels.find(cells), map(label_text, cells), strict=True))
    value = "rare or unseen"
    if place:
        entry = category.levels.entries[place + NO_CODE]
        value = spellings.get(place + NO_CODE, spelling_in(entry)) if entry else "missing"
    return f"{before[place]:.0%} {value}", f"{after[place]:.0%} {value}"
