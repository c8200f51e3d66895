import numpy as np
import pytest

from broodnet.ensemble import Effort, fit_brood
from broodnet.schema import Input


@pytest.fixture(scope="session")
def simulated():
    """Three numbers and a category, with each row's true chance of class 1."""

    def make(rows, seed=0, shift=0.0):
        rng = np.random.default_rng(seed)
        x = np.column_stack([rng.uniform(-2, 2, (rows, 3)), rng.integers(4, size=rows)]).astype(np.float32)
        chances = 1 / (1 + np.exp(-(1.5 * x[:, 0] + 2 * (x[:, 1] > 0.5) - (x[:, 3] == 2) - 0.5 + shift)))
        inputs = (*(Input(name, "number") for name in "abc"), Input("d", "code", 4))
        return x, (rng.random(rows) < chances).astype(np.intp), inputs, chances

    return make


@pytest.fixture(scope="session")
def fit():
    def run(x, codes, inputs, classes=None, **options):
        options = {"effort": Effort(), "threads": 2, "seed": 1} | options
        return fit_brood(x, codes, classes or codes.max() + 1, inputs, **options)

    return run
