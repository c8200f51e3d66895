"""Judging whether a fit has learned anything."""

from collections.abc import Callable

import numpy as np

from ...engines.protocol import Block
from ...errors import warn
from ...network.dense import DenseNetwork
from ...network.losses import RegressionLoss
from ..loop import Run, score
from . import amounts, classes

# A metric is first scored on this many rows. Only if that is poor are up to this many cells predicted.
_QUICK_CHECK_ROWS = 512
_FULL_CHECK_CELLS = 4_000_000
# A single epoch of fewer steps is a trial, or a turn of the user's own loop.
_LEAST_STEPS = 100


def warn_if_unlearned(
    run: Run, examples: Block, network: DenseNetwork, predict: Callable[[np.ndarray], np.ndarray]
) -> None:
    """Warn if the network does no better on its training rows than one answer for all of them would."""
    epochs = len(run.history.epoch)
    if epochs < 2 and epochs * run.history.params["steps"] < _LEAST_STEPS:
        return
    loss = run.trainer.loss
    is_clearly_ahead = (
        amounts.is_clearly_ahead if isinstance(loss, RegressionLoss) else classes.is_clearly_ahead
    )
    rows = examples.rows[:: len(examples.rows) // _QUICK_CHECK_ROWS + 1]
    if is_clearly_ahead(
        score(run.trainer, examples._replace(rows=rows), network.size), examples.labels[rows]
    ):
        return
    # The fit's own loss can't tell, since it holds penalties and label smoothing.
    cells = len(examples.rows) * max(examples.x.shape[1], network.units)
    rows = examples.rows[:: cells // _FULL_CHECK_CELLS + 1]
    weights = examples.weights[rows].astype(float) if len(examples.weights) else np.ones(len(rows))
    if not weights.any():
        return
    labels = examples.labels[rows]
    outputs = predict(examples.x[rows].reshape(-1, *network.input_shape))
    remedy = f"Try a lower `learning_rate` than {run.learning_rate:g}, scaled inputs, or more `epochs`."
    if isinstance(loss, RegressionLoss):
        finding = amounts.finding(loss, labels, outputs, weights)
        remedy = amounts.remedy(labels, network) or remedy
    else:
        finding = classes.finding(network, labels, outputs, weights)
    if finding:
        warn(f"{finding} {remedy}")
