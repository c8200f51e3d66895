"""Every place where scores can be cut in two, and what a cut there would do."""

import numpy as np

# In log odds. A model fitted on all rows may score a repeated row this far beyond the fold models'
# scores for it, or by half their spread if that is more.
_LEAST_CLEARANCE = 0.05


class Cuts:
    """Candidate thresholds in ascending order, half-way between scores, with the summed weights at each.

    Identical rows cross a threshold all at once. For the ties close enough to a threshold to land on
    either side, `loose_positives` and `loose_negatives` give the root of their summed squared sizes: one
    large tie counts in full, while many small ones mostly cancel out.
    """

    def __init__(
        self,
        is_positive: np.ndarray,
        scores: np.ndarray,
        weights: np.ndarray,
        ties: np.ndarray | None,
        also: list[float],
    ) -> None:
        from scipy.special import expit, logit

        odds = logit(scores.clip(1e-15, 1 - 1e-15))
        start, end, tied_positives, tied_negatives = _tie_zones(
            is_positive, odds, weights, scores if ties is None else ties
        )
        edges = np.unique(np.concatenate([odds, start, end, [odds.min() - 1, odds.max() + 1]]))
        self.values = np.unique(np.concatenate([[0], expit((edges[1:] + edges[:-1]) / 2), also]))
        self.missed, self.found = self._sides(scores[is_positive], weights[is_positive])
        _, self.false_alarms = self._sides(scores[~is_positive], weights[~is_positive])
        self.positives = self.found[0]
        self.negatives = self.false_alarms[0]

        first, past = self.values.searchsorted(expit(start)), self.values.searchsorted(expit(end), "right")

        def loose(sizes: np.ndarray) -> np.ndarray:
            length = len(self.values) + 1
            changes = np.bincount(first, sizes**2, length) - np.bincount(past, sizes**2, length)
            return np.sqrt(changes.cumsum()[:-1].clip(0))

        self.loose_positives, self.loose_negatives = loose(tied_positives), loose(tied_negatives)

    def _sides(self, scores: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weight below each cut, and that from it up."""
        order = scores.argsort()
        below = np.append(0, weights[order].cumsum())
        missed = below[scores[order].searchsorted(self.values)]
        return missed, below[-1] - missed


def _tie_zones(
    is_positive: np.ndarray, odds: np.ndarray, weights: np.ndarray, ties: np.ndarray
) -> tuple[np.ndarray, ...]:
    """For each set of identical rows: the log odds that it may get, and its positives and negatives."""
    _, tie, sizes = np.unique(ties, return_inverse=True, return_counts=True)
    lowest, highest = np.full(len(sizes), np.inf), np.full(len(sizes), -np.inf)
    np.minimum.at(lowest, tie, odds)
    np.maximum.at(highest, tie, odds)
    clearance = np.maximum((highest - lowest) / 2, _LEAST_CLEARANCE)
    positives = np.bincount(tie, weights * is_positive)
    negatives = np.bincount(tie, weights * ~is_positive)
    zones = (lowest - clearance, highest + clearance, positives, negatives)
    return tuple(each[sizes > 1] for each in zones)
