"""Blending amounts by least squares, on rows that the networks did not train on."""

import numpy as np

# Precisions of the prior, against the rows' own: that the kinds count alike, and that their shares sum to 1.
_ALIKE, _WHOLE = 30.0, 30.0
_LUCKY_ROWS, _ROWS_FOR_A_LUCKY_ONE = 3, 200


def fit_mix(outputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """A share from 0 for each kind, and an offset. `outputs` have the shape (kind, row)."""
    n_kinds = len(outputs)
    shares = np.full(n_kinds, 1 / n_kinds)
    if not weights.any():
        return shares, 0.0
    means = np.average(outputs, axis=1, weights=weights)
    mean = np.average(targets, weights=weights)
    centred = outputs - means[:, None]
    squares = (centred - (targets - mean)) ** 2
    noise = max(np.average(squares, axis=1, weights=weights).min(), np.finfo(np.float32).eps)
    # On a heavy tail, one large target that a kind hit by luck could decide its share.
    gains = (centred * (weights * (targets - mean))).max(axis=0)
    weights = weights.copy()
    weights[np.argsort(-gains)[: min(_LUCKY_ROWS, len(gains) // _ROWS_FOR_A_LUCKY_ONE)]] = 0
    # `einsum` keeps BLAS and its threads out of it.
    curvature = np.einsum("kr,lr->kl", centred * weights, centred) / noise
    curvature += _ALIKE * (np.eye(n_kinds) - 1 / n_kinds) + _WHOLE
    slopes = np.einsum("kr,r->k", centred, weights * (targets - mean)) / noise + _WHOLE

    is_free = np.ones(n_kinds, bool)
    while is_free.any():
        shares[is_free] = np.linalg.solve(curvature[np.ix_(is_free, is_free)], slopes[is_free])
        if shares.min() >= 0:
            break
        is_free[shares.argmin()] = False
        shares[~is_free] = 0
    return shares, float(mean - shares @ means)
