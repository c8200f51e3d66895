"""Whether a network predicts amounts better than a constant does."""

from functools import partial

import numpy as np

from ...engines.protocol import Totals
from ...network.dense import DenseNetwork
from ...network.losses import RegressionLoss

# Squared errors below this share of the variance show learning at a glance.
_CLEAR_SHARE = 0.9
# Else the gain over a constant must be this share of all the rows' gains and setbacks. A share of the whole
# loss would not do, since a few outliers can make up nearly all of that.
_LEAST_NET_GAIN = 0.05
# First weights and usual learning rates suit targets whose size and spread lie within these.
_LARGEST_HANDY_SIZE = 100.0
_LEAST_HANDY_SPREAD = 0.01


def is_clearly_ahead(means: Totals, targets: np.ndarray) -> bool:
    return means.squared_error < _CLEAR_SHARE * targets.var(axis=0, dtype=float).mean()


def finding(
    loss: RegressionLoss, targets: np.ndarray, outputs: np.ndarray, weights: np.ndarray
) -> str | None:
    """What to tell the user, if the network has not learned."""
    if not np.ptp(targets[weights > 0], axis=0).any():
        return None

    mean = partial(np.average, axis=0, weights=weights)
    # The outputs' own mean is the best constant of a loss that lies between the other two.
    constants = mean(targets), _medians(targets, weights), mean(outputs).astype(outputs.dtype)
    guessing = min(
        (loss.row_losses(targets, np.broadcast_to(each, targets.shape)) for each in constants), key=mean
    )
    reached = loss.row_losses(targets, outputs)
    gains = guessing - reached
    if mean(gains) > _LEAST_NET_GAIN * mean(abs(gains)):
        return None
    return (
        f"The network learned nothing of use: its training loss of {mean(reached):.3g} is "
        f"no better than always guessing the same value ({mean(guessing):.3g})."
    )


def remedy(targets: np.ndarray, network: DenseNetwork) -> str | None:
    """For a cause that lies in the targets."""
    low, high = targets.min(), targets.max()
    extent = f"`y` runs from {low:.3g} to {high:.3g}"
    if network.output_activation == "sigmoid" and (low < 0 or high > 1):
        return f"{extent}, but a sigmoid stays between 0 and 1. Leave out the last `activation`."
    size = np.abs(targets).mean(axis=0, dtype=float).max()
    spread = targets.std(axis=0, dtype=float).max()
    if size > _LARGEST_HANDY_SIZE or spread < _LEAST_HANDY_SPREAD:
        return (
            f"{extent}, but a new network's outputs are near 1 in size. "
            "Scale the targets and the inputs, for example with `RangeScaler`, or try more `epochs`."
        )
    return None


def _medians(targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    order = targets.argsort(axis=0)
    middles = (weights[order].cumsum(axis=0) >= weights.sum() / 2).argmax(axis=0)
    columns = np.arange(targets.shape[1])
    return targets[order[middles, columns], columns]
