"""Blending logits, so that the probabilities fit rows that the networks did not train on."""

import numpy as np


def class_logits(outputs: np.ndarray) -> np.ndarray:
    """A logit for each class, also from a single sigmoid unit."""
    if outputs.shape[1] > 1:
        return outputs
    logits = np.zeros((len(outputs), 2), outputs.dtype)
    logits[:, 1:] = outputs
    return logits


def softmax(logits: np.ndarray, axis: int = 1) -> np.ndarray:
    """In place."""
    logits -= logits.max(axis=axis, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=axis, keepdims=True)
    return logits


def fit_shares(
    logits: np.ndarray, codes: np.ndarray, weights: np.ndarray, usual: np.ndarray, pull: np.ndarray
) -> np.ndarray:
    """The factors on `logits`, of shape (term, class, row), that give the least weighted log loss.

    A Gaussian prior, with mean `usual` and precision `pull`, keeps a small table from deciding much.
    The problem is convex, so Newton's method serves. `einsum` keeps BLAS and its thread count out of it.
    """
    # With the true class at zero, a row's loss is the log of the sum of its exponentials.
    gaps = logits - np.take_along_axis(logits, codes[None, None], axis=1)

    def cost(shares: np.ndarray) -> tuple[float, np.ndarray]:
        blend = np.einsum("t,tcr->cr", shares, gaps)
        top = blend.max(axis=0)
        grown = np.exp(blend - top)
        sums = grown.sum(axis=0)
        away = shares - usual
        return ((top + np.log(sums)) * weights).sum() + away @ pull @ away / 2, grown / sums

    shares = usual
    loss, chances = cost(shares)
    for _ in range(50):
        tilted = gaps * (chances * weights)
        slope, means = tilted.sum(axis=1), np.einsum("tcr,cr->tr", gaps, chances)
        gradient = slope.sum(axis=1) + pull @ (shares - usual)
        curvature = np.einsum("tcr,ucr->tu", tilted, gaps) - np.einsum("tr,ur->tu", slope, means) + pull
        step = np.linalg.solve(curvature, gradient)
        while gradient @ step > 1e-3 and (trial := cost(shares - step))[0] > loss:
            step = step / 2
        if not gradient @ step > 1e-3:
            break
        shares, (loss, chances) = shares - step, trial
    return shares
