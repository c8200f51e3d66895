"""Blending logits, so that the probabilities fit rows that the networks did not train on."""

import numpy as np

# Precisions of the prior: that the kinds count alike, and that the blend needs no correction.
_ALIKE, _UNCORRECTED = 3.0, 1.0
# No kind counts against its own answer, which would be learning the folds. The last one always counts.
_LEAST_SHARE = 0.01
# The blend reads this many logits of each kind; or more, up to a bound, so that each class has some rows.
_USUAL_CELLS, _CLASS_ROWS, _MOST_CELLS = 200_000, 10, 1_000_000
_MOST_STEPS, _LEAST_GAIN = 50, 1e-3


def class_logits(outputs: np.ndarray) -> np.ndarray:
    """A logit for each class, also from a single sigmoid unit."""
    if outputs.shape[-1] > 1:
        return outputs
    logits = np.zeros((*outputs.shape[:-1], 2), outputs.dtype)
    logits[..., 1:] = outputs
    return logits


def softmax(logits: np.ndarray, axis: int = 1) -> np.ndarray:
    """In place."""
    logits -= logits.max(axis=axis, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=axis, keepdims=True)
    return logits


def calibration_rows(
    codes: np.ndarray, weights: np.ndarray, fold_of_row: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A bounded number of rows, with rare classes kept whole, and weights that make up for the rest."""
    counts = np.bincount(codes)
    # A class that lies in one fold was unknown to the members that predicted it.
    some_fold = np.zeros(len(counts), fold_of_row.dtype)
    some_fold[codes] = fold_of_row
    known = np.bincount(codes, fold_of_row != some_fold[codes]) > 0
    most_rows = np.clip(_CLASS_ROWS, _USUAL_CELLS / len(counts) ** 2, _MOST_CELLS / len(counts) ** 2)
    chances = known * np.minimum(1, most_rows / np.maximum(counts, 1))
    rows = np.flatnonzero((rng.random(len(codes)) < chances[codes]) & (fold_of_row >= 0))
    # Uneven weights carry less evidence than as many equal ones.
    return rows, weights[rows] / chances[codes[rows]] * (weights.sum() / (weights**2).sum())


def fit_blends(
    logits: np.ndarray,
    codes: np.ndarray,
    weightings: list[np.ndarray],
    log_shares: np.ndarray,
    log_weights: np.ndarray,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each weighting of the rows, a share for each kind and an offset for each class.

    `logits` have the shape (kind, row, class).

    The members learned with class weights `exp(log_weights)`. What they add to those and to the class
    shares is their evidence. The blend scales each kind's evidence, the class shares and the class weights.
    """
    kinds = len(logits)
    constants = np.broadcast_to(np.array([log_shares, log_weights])[:, None], (2, *logits.shape[1:]))
    terms = np.concatenate([logits - log_shares - log_weights, constants]).transpose(0, 2, 1).copy()
    pull = _UNCORRECTED * np.eye(kinds + 2)
    pull[:kinds, :kinds] = _ALIKE * (np.eye(kinds) - 1 / kinds) + _UNCORRECTED
    usual = np.array([*[1 / kinds] * kinds, 1, 0])
    least = np.array([*[0] * (kinds - 1), _LEAST_SHARE, -np.inf, -np.inf])
    # With the true class at zero, a row's loss is the log of the sum of its exponentials.
    gaps = terms - np.take_along_axis(terms, codes[None, None], axis=1)
    blends: list[tuple[np.ndarray, np.ndarray]] = []
    start = usual
    for weights in weightings:
        rows = np.flatnonzero(weights)
        factors = _least_log_loss(gaps.take(rows, axis=2), weights[rows], start, usual, pull, least)
        if not blends:
            start = factors  # The other weightings have their best close by.
        shares = factors[:kinds]
        of_classes, of_weights = factors[kinds:] - shares.sum()
        blends.append((shares, of_classes * log_shares + of_weights * log_weights))
    return blends


def _least_log_loss(
    gaps: np.ndarray,
    weights: np.ndarray,
    start: np.ndarray,
    usual: np.ndarray,
    pull: np.ndarray,
    least: np.ndarray,
) -> np.ndarray:
    """The best factors on `gaps` (term, class, row), under a Gaussian prior around `usual`.

    The problem is convex, so projected Newton steps serve. `einsum` keeps BLAS and its threads out of it.
    """

    def cost(factors: np.ndarray) -> tuple[float, np.ndarray]:
        blend = np.einsum("t,tcr->cr", factors, gaps)
        top = blend.max(axis=0)
        grown = np.exp(blend - top)
        sums = grown.sum(axis=0)
        away = factors - usual
        return ((top + np.log(sums)) * weights).sum() + away @ pull @ away / 2, grown / sums

    factors = start
    loss, chances = cost(factors)
    for _ in range(_MOST_STEPS):
        weighted = gaps * (chances * weights)
        slopes = weighted.sum(axis=1)
        means = np.einsum("tcr,cr->tr", gaps, chances)
        gradient = slopes.sum(axis=1) + pull @ (factors - usual)
        curvature = np.einsum("tcr,ucr->tu", weighted, gaps) - np.einsum("tr,ur->tu", slopes, means) + pull
        free = (factors > least) | (gradient < 0)
        step = np.zeros(len(factors))
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        while gradient @ step > _LEAST_GAIN:
            trial = np.maximum(factors - step, least)
            trial_loss, trial_chances = cost(trial)
            if trial_loss < loss:
                factors, loss, chances = trial, trial_loss, trial_chances
                break
            step /= 2
        else:
            break
    return factors
