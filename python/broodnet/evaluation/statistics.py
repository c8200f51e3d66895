"""The statistics of a table of counts, under caret's names. Predictions are in rows, truth in columns."""

from typing import Any

import numpy as np

# R's NA is the NaN whose low word is 1954. Python sees a NaN, and R tells it from 0/0, as caret does.
NA = float(np.uint64(0x7FF8_0000_0000_0000 + 1954).view(np.float64))


def is_na(values: Any) -> Any:
    """Where caret has NA (there were no rows to measure on) rather than NaN (a formula gave 0/0)."""
    numbers = np.asarray(values, dtype=np.float64)
    return np.isnan(numbers) & (numbers.view(np.uint64) % 2**32 == 1954)


def exact_interval(hits: float, trials: float) -> tuple[float, float]:
    """The Clopper-Pearson 95% interval for a proportion."""
    from scipy.special import betaincinv

    lower = betaincinv(hits, trials - hits + 1, 0.025) if hits > 0 else 0
    upper = betaincinv(hits + 1, trials - hits, 0.975) if hits < trials else 1
    return float(lower), float(upper)


def overall_statistics(table: np.ndarray) -> dict[str, float]:
    from scipy.special import betainc

    rows, correct = table.sum(), table.trace()
    true_shares = table.sum(axis=0) / rows
    accuracy, majority = correct / rows, true_shares.max()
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


def _symmetry_p_value(table: np.ndarray) -> float:
    """McNemar's test, in Bowker's form for more than two classes."""
    from scipy.special import chdtrc

    pairs = np.triu_indices(len(table), 1)
    one_way, other_way = table[pairs].astype(float), table.T[pairs]
    if not (one_way + other_way).all():
        return np.nan
    gaps = np.abs(one_way - other_way)
    if len(table) == 2:
        gaps = np.maximum(gaps - 1, 0)  # continuity correction
    return float(chdtrc(len(gaps), (gaps**2 / (one_way + other_way)).sum()))


def class_statistics(table: np.ndarray, prevalence: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """Each class against all the others."""
    rows, hits = table.sum(), table.diagonal()
    actual, called = table.sum(axis=0), table.sum(axis=1)
    others = rows - actual
    if prevalence is None:
        prevalence = actual / rows
    with np.errstate(invalid="ignore", divide="ignore"):
        sensitivity, specificity = hits / actual, (others - called + hits) / others
        precision = hits / called
        found, missed = sensitivity * prevalence, (1 - sensitivity) * prevalence
        cleared, false_alarms = specificity * (1 - prevalence), (1 - specificity) * (1 - prevalence)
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
