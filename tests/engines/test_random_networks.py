"""Seeded random networks on the numba engine: the same bits on any threads, and the steps of float64."""

import numpy as np
import pytest
from engine_cases import CASES, numba_digest, random_case
from scipy import special

from broodnet.engines.numba import engine
from broodnet.network.layers import BatchNormalization, Dense
from broodnet.network.losses import Huber, LogLinkDeviance, MeanAbsoluteError, MeanSquaredError

SELU_ALPHA, SELU_SCALE = 1.6732632423543772, 1.0507009873554805


def elu(z, alpha=1.0, scale=1.0):
    below = alpha * np.exp(np.minimum(z, 0))
    return scale * np.where(z > 0, z, below - alpha), scale * np.where(z > 0, 1, below)


VALUE_AND_SLOPE = {
    "linear": lambda z: (z, 1),
    "relu": lambda z: (np.maximum(z, 0), z > 0),
    "sigmoid": lambda z: (special.expit(z), special.expit(z) * special.expit(-z)),
    "tanh": lambda z: (np.tanh(z), 1 - np.tanh(z) ** 2),
    "elu": elu,
    "selu": lambda z: elu(z, SELU_ALPHA, SELU_SCALE),
    "gelu": lambda z: (z * special.ndtr(z), special.ndtr(z) + z * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)),
}


def cross_entropy(z, codes):
    wanted = codes == np.arange(z.shape[1])
    return -special.log_softmax(z, axis=1) * wanted, special.softmax(z, axis=1) - wanted


def tweedie(z, y, power=1.3):
    mean = np.exp(z)
    parts = y ** (2 - power) / (1 - power) / (2 - power), -y * mean ** (1 - power) / (1 - power)
    return 2 * (sum(parts) + mean ** (2 - power) / (2 - power)), 2 * (mean - y) * mean ** (1 - power)


# Each loss, with its value and slope for one output z.
FOR_AMOUNTS = [
    (MeanSquaredError(), lambda z, y: ((z - y) ** 2, 2 * (z - y))),
    (MeanAbsoluteError(), lambda z, y: (abs(z - y), np.sign(z - y))),
    (Huber(0.6), lambda z, y: (special.huber(0.6, z - y), np.clip(z - y, -0.6, 0.6))),
    (LogLinkDeviance(1), lambda z, y: (2 * special.kl_div(y, np.exp(z)), 2 * (np.exp(z) - y))),
    (LogLinkDeviance(1.3), tweedie),
]


def descend(layers, weights, x, criterion, rate):
    """Take one step of gradient descent in `weights`. Return the mean loss and its gradient by `x`."""
    if not layers:
        losses, gradient = criterion(x)
        return losses.sum(), gradient
    layer, z, own = layers[0], x, []
    if isinstance(layer, Dense):
        own = weights[: 1 + layer.use_bias]
        z = x @ own[0] + sum(own[1:])
    elif isinstance(layer, BatchNormalization):
        own, spread = weights[:4], np.sqrt(x.var(axis=0) + layer.epsilon)
        standard = (x - x.mean(axis=0)) / spread
        z = standard * own[0] + own[1]
    value, slope = VALUE_AND_SLOPE[getattr(layer, "activation", "linear")](z)
    loss, gradient = descend(layers[1:], weights[len(own) :], value, criterion, rate)
    gradient = back = gradient * slope
    if isinstance(layer, Dense):
        back = gradient @ own[0].T
        penalties = layer.kernel_regularizer, layer.bias_regularizer
        for array, step, penalty in zip(own, (x.T @ gradient, gradient.sum(axis=0)), penalties, strict=False):
            l1, l2 = (penalty.l1, penalty.l2) if penalty else (0, 0)
            loss += (l1 * abs(array) + l2 * array**2).sum()
            array -= rate * (step + l1 * np.sign(array) + 2 * l2 * array)
    elif isinstance(layer, BatchNormalization):
        of_gamma, of_beta = (gradient * standard).sum(axis=0), gradient.sum(axis=0)
        back = (gradient - (of_beta + standard * of_gamma) / len(x)) * own[0] / spread
        own[0] -= rate * of_gamma
        own[1] -= rate * of_beta
        for running, now in zip(own[2:], (x.mean(axis=0), x.var(axis=0)), strict=True):
            running += (now - running) * (1 - layer.momentum)
    return loss, back


@pytest.fixture
def teams(monkeypatch):
    """Any work is shared, however little. The list holds the size of each team that forms."""
    sizes, new_board = [], engine.new_board
    monkeypatch.setattr(engine, "_LEAST_SHARE_OF_BATCH", 1)
    monkeypatch.setattr(engine, "_LEAST_SHARE_OF_BLOCK", 1)
    monkeypatch.setattr(engine, "new_board", lambda team: sizes.append(team) or new_board(team))
    return sizes


@pytest.mark.parametrize("seed", range(25))
def test_threads_change_no_bit(seed, teams):
    case = random_case(seed)
    assert len({numba_digest(case, threads) for threads in range(1, 6)}) == 1
    assert teams == [2, 3, 4, 5]


def test_threads_change_no_bit_after_a_normalization(teams):
    assert len({numba_digest(CASES["fixed normalization"], threads) for threads in (1, 2)}) == 1
    assert teams == [2]


@pytest.mark.parametrize("seed", range(10))
def test_threads_change_no_bit_of_a_regression(seed, teams):
    case = random_case(seed, loss=FOR_AMOUNTS[seed % len(FOR_AMOUNTS)][0])
    assert numba_digest(case, 1) == numba_digest(case, 3)
    assert teams == [3]


@pytest.mark.parametrize("seed", range(25))
def test_a_whole_batch_and_a_short_one_step_as_in_float64(seed, teams):
    assert_steps_as_in_float64(random_case(seed, plain=True), 1 + seed % 5, cross_entropy)


@pytest.mark.parametrize("seed", range(25))
def test_a_regression_steps_as_in_float64(seed, teams):
    loss, value_and_slope = FOR_AMOUNTS[seed % len(FOR_AMOUNTS)]
    case = random_case(seed, plain=True, loss=loss)
    assert_steps_as_in_float64(case, 1 + seed % 3, value_and_slope, case.network.units)


def weighted(value_and_slope, labels, shares):
    return lambda z: [each * shares[:, None] for each in value_and_slope(z, labels)]


def assert_steps_as_in_float64(case, threads, value_and_slope, divisor=1):
    trainer, (x, labels, row_weights, order) = case.trainer("numba", threads), case.block
    for rows in order[: case.batch], order[2 * case.batch :]:
        before = trainer.get_weights()
        expected = [array.astype(float) for array in before]
        shares = row_weights[rows].astype(float) / len(rows) / divisor
        criterion = weighted(value_and_slope, labels[rows].astype(float), shares)
        loss, _ = descend(case.layers, expected, x[rows].astype(float), criterion, case.rates[0])
        totals = trainer.train(case.block._replace(rows=rows), case.rates[:1], 0)
        assert totals.loss / len(rows) == pytest.approx(loss, rel=1e-4, abs=1e-6)
        for old, found, wanted in zip(before, trainer.get_weights(), expected, strict=True):
            np.testing.assert_allclose(found, wanted, rtol=2e-7, atol=1e-3 * abs(wanted - old).max() + 1e-6)
