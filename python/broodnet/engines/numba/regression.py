"""The kernel that turns outputs into the losses and gradients of amounts.

A row has few outputs, so it works on one number at a time. That affords float64, in which the deviance
needs no care for cancellation.
"""

import math

import numpy as np

from ...compiling import inline_kernel, kernel
from ...network.losses.deviance import GAMMA, LARGEST_EXPONENT, POISSON
from .instructions import LEAST_GRADIENT, SUMS, Distance, Sum, panel_stride, panels
from .vectors import LANES, prefetch


@kernel
def _grown(exponent: float) -> tuple[float, float]:
    """The exponential, which goes on along its tangent, and its slope."""
    bounded = LARGEST_EXPONENT if exponent > LARGEST_EXPONENT else exponent
    slope = math.exp(bounded)
    return slope * (1 + exponent - bounded), slope


@kernel
def _deviance(output: float, target: float, power: float) -> tuple[float, float]:
    """`LogLinkDeviance.deviances`, and its slope."""
    rising, falling = GAMMA - power, POISSON - power
    grown, slope = _grown(rising * output)
    if target == 0:
        return 2 * (grown / rising if rising else output), 2 * slope
    log_target = math.log(target)
    log_ratio = output - log_target
    start, _ = _grown(rising * log_target)
    end, pull = _grown(log_target + falling * output)
    first = (grown - start) / rising if rising else log_ratio
    second = (end - start) / falling if falling else target * log_ratio
    return 2 * (first - second), 2 * (slope - (pull if falling else target))


@inline_kernel
def _measure(distance: int, output: float, target: float, option: float) -> tuple[float, float, float]:
    """The loss, its slope, and the size of the error."""
    error = output - target
    size = abs(error)
    if distance == Distance.mean_squared_error:
        return error * error, 2 * error, size
    if distance == Distance.mean_absolute_error:
        return size, math.copysign(1.0, error) if error else 0.0, size
    if distance == Distance.huber:
        curved = option if size > option else size
        return curved * (size - curved / 2), math.copysign(curved, error), size
    loss, slope = _deviance(output, target, option)
    return loss, slope, 0.0


@kernel
def regression_loss(
    op: np.record,
    first: int,
    last: int,
    work: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Put each panel's loss and errors in `extra`, and replace the outputs by the mean loss's gradient."""
    units, distance = op.rows, op.variant
    option = np.float64(op.rate)  # Huber's delta, or the deviance's power
    share = 1 / (len(rows) * units)
    for example in range(first, last):
        prefetch(targets, rows[example] * units)
    for panel in panels(first, last):
        outputs = op.target + panel * panel_stride(units)
        losses = absolute = squared = 0.0
        for lane in range(LANES):
            example = panel * LANES + lane
            if example >= len(rows):
                for unit in range(units):
                    work[outputs + unit * LANES + lane] = 0
                continue
            row = rows[example]
            weight = np.float64(weights[row]) if len(weights) else 1.0
            for unit in range(units):
                at = outputs + unit * LANES + lane
                output, target = np.float64(work[at]), np.float64(targets[row, unit])
                loss, slope, size = _measure(distance, output, target, option)
                gradient = slope * weight * share
                work[at] = 0.0 if abs(gradient) < LEAST_GRADIENT else gradient
                losses += loss * weight
                absolute += size
                squared += size * size
        sums = op.extra + SUMS * panel
        work[sums + Sum.LOSS] = losses / units
        work[sums + Sum.ABSOLUTE_ERROR] = absolute / units
        work[sums + Sum.SQUARED_ERROR] = squared / units
