"""Telling a fit that has exploded from one whose loss is merely large."""

import numpy as np

from ..engines.protocol import Block
from ..errors import DivergenceError
from ..network.losses import Loss, RegressionLoss

# A loss this many times the usual one has exploded, even if float32 still holds it.
_EXPLOSION = 1e4


def loss_ceiling(loss: Loss, examples: Block, first_loss: float) -> float:
    """`first_loss` is that of a sample of the rows, before training."""
    weights = examples.weights if len(examples.weights) else np.ones(1, np.float32)
    # Outputs near 1 are a step or two away however small the targets are.
    usual = max(1, float(weights.mean()), first_loss)
    if isinstance(loss, RegressionLoss):
        # The sample may lack the few large targets, or be fitted so well that any step looks like a leap.
        largest = np.maximum(examples.labels.max(axis=1), -examples.labels.min(axis=1))[:, None]
        ignorant = loss.row_losses(largest, np.zeros_like(largest))
        usual = max(usual, float(np.mean(ignorant * weights)))
    return _EXPLOSION * usual


def diverged(loss: Loss, epoch: int, reached: float, rate: float) -> DivergenceError:
    return DivergenceError(
        f"Training diverged in epoch {epoch + 1}: the loss reached {reached:.3g}. "
        f"{_scaling_advice(loss)}, or lower `learning_rate` from {rate:g}."
    )


def check_finite(loss: Loss, arrays: list[np.ndarray]) -> None:
    """Weights can overflow while the loss stays finite. They must reach neither the model nor a file."""
    if not all(np.isfinite(array).all() for array in arrays):
        raise DivergenceError(
            "Training diverged: the weights or their gradients overflowed. "
            f"{_scaling_advice(loss)}, or lower `learning_rate`."
        )


def _scaling_advice(loss: Loss) -> str:
    what = "the inputs and the targets" if isinstance(loss, RegressionLoss) else "the inputs"
    return f"Scale {what}, for example with `RangeScaler`"
