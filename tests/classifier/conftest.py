import numpy as np
import pandas as pd
import pytest

import broodnet as bn


@pytest.fixture(scope="session")
def mixed():
    """Makes a simulated table with every ordinary kind of column, and labels that depend on it."""

    def make(rows=400, seed=0):
        rng = np.random.default_rng(seed)
        size, colour = rng.normal(50, 10, rows), rng.choice(["red", "green", "blue"], rows)
        score = (size - 50) / 5 + 2 * (colour == "red") - 1.5 + rng.logistic(size=rows)
        table = pd.DataFrame(
            {
                "size": np.where(rng.random(rows) < 0.1, np.nan, size),
                "colour": np.where(rng.random(rows) < 0.1, None, colour),
                "member": rng.random(rows) < 0.5,
                "visits": rng.poisson(3, rows),
                "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
                "constant": 1.0,
                "empty": np.nan,
            }
        )
        return table, pd.Series(np.where(score > 0, "yes", "no"), name="bought")

    return make


@pytest.fixture(scope="session")
def model(mixed):
    return bn.Classifier(random_state=1).fit(*mixed())


@pytest.fixture(scope="session")
def titanic(data):
    return pd.read_csv(data / "workflows/titanic_train.csv")
