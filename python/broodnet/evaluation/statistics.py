"""The statistics of a table of counts, under caret's names. Predictions are in rows, truth in columns."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# R's NA is the NaN whose low word is 1954. Python sees a NaN, and R tells it from 0/0, as caret does.
_NA_LOW_WORD = 1954
NA = float(np.uint64(0x7FF8_0000_0000_0000 + _NA_LOW_WORD).view(np.float64))


def is_na(values: "ArrayLike") -> np.ndarray | np.bool_:
    """Where caret has NA (there were no rows to measure on) rather than NaN (a formula gave 0/0)."""
    numbers = np.asarray(values, dtype=np.float64)
    return np.isnan(numbers) & (numbers.view(np.uint64) % 2**32 == _NA_LOW_WORD)


def exact_interval(hits: float, trials: float) -> tuple[float, float]:
    """The Clopper-Pearson 95% interval for a proportion."""
    from scipy.special import betaincinv

    lower = betaincinv(hits, trials - hits + 1, 0.025) if hits > 0 else 0
    upper = betaincinv(hits + 1, trials - hits, 0.975) if hits < trials else 1
    return float(lower), float(upper)


def overall_statistics(table: np.ndarray) -> dict[str, float]:
    from scipy.special import betainc

    rows = table.sum()
    correct = table.trace()
    true_shares = table.sum(axis=0) / rows
    accuracy = correct / rows
    majority = true_shares.max()
    by_chance = (true_shares * (table.sum(axis=1) / rows)).sum()
    lower, upper = exact_interval(correct, rows)
    return {
        "Accuracy": float(accuracy),
        "Kappa": float((accuracy - by_chance) / (1 - by_chance)) if by_chance < 1 else np.nan,
        "AccuracyLower": lower,
        "AccuracyUpper": upper,
        "AccuracyNull": float(majority),
        # The chance of so many right answers or more, at the majority class's rate.
        "AccuracyPValue": float(betainc(correct, rows - correct + 1, majority)) if correct else 1.0,
        "McnemarPValue": _symmetry_p_value(table),
    }


def quadratic_kappa(table: np.ndarray, ranks: np.ndarray) -> float:
    """Cohen's weighted kappa, in which a mistake counts by the square of the steps between its classes."""
    penalties = np.subtract.outer(ranks, ranks).astype(float) ** 2
    by_chance = (penalties * np.outer(table.sum(axis=1) / table.sum(), table.sum(axis=0))).sum()
    return float(1 - (penalties * table).sum() / by_chance) if by_chance else np.nan


def _symmetry_p_value(table: np.ndarray) -> float:
    """McNemar's test, in Bowker's form for more than two classes."""
    from scipy.special import chdtrc

    pairs = np.triu_indices(len(table), 1)
    one_way = table[pairs].astype(float)
    other_way = table.T[pairs]
    if not (one_way + other_way).all():
        return np.nan
    gaps = np.abs(one_way - other_way)
    if len(table) == 2:
        gaps = np.maximum(gaps - 1, 0)  # continuity correction
    return float(chdtrc(len(gaps), (gaps**2 / (one_way + other_way)).sum()))


def class_statistics(table: np.ndarray, prevalence: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """Each class against all the others."""
    rows = table.sum()
    hits = table.diagonal()
    actual = table.sum(axis=0)
    called = table.sum(axis=1)
    others = rows - actual
    if prevalence is None:
        prevalence = actual / rows
    with np.errstate(invalid="ignore", divide="ignore"):
        sensitivity = hits / actual
        specificity = (others - called + hits) / others
        precision = hits / called
        found = sensitivity * prevalence
        missed = (1 - sensitivity) * prevalence
        cleared = specificity * (1 - prevalence)
        false_alarms = (1 - specificity) * (1 - prevalence)
        has_both = (actual > 0) & (others > 0)
        f1 = 2 * precision * sensitivity / (precision + sensitivity)
        return {
            "Sensitivity": np.where(actual > 0, sensitivity, NA),
            "Specificity": np.where(others > 0, specificity, NA),
            "Pos Pred Value": np.where(has_both, found / (found + false_alarms), NA),
            "Neg Pred Value": np.where(has_both, cleared / (cleared + missed), NA),
            "Precision": np.where(called > 0, precision, NA),
            "Recall": np.where(actual > 0, sensitivity, NA),
            "F1": np.where((actual > 0) & (called > 0), f1, NA),
            "Prevalence": prevalence,
            "Detection Rate": hits / rows,
            "Detection Prevalence": called / rows,
            "Balanced Accuracy": np.where(has_both, (sensitivity + specificity) / 2, NA),
        }
