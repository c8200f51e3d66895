import numpy as np
import pandas as pd
import pytest

import broodnet as bn

WORDS = ("the", "patient", "came", "today", "with", "mild", "cough", "and", "was", "sent", "home", "again")


@pytest.fixture(scope="package")
def simulate():
    """Simulated rows with each kind of column. `age` counts most, then `note`, `town` and `seen`."""

    def simulate(n_rows=600, seed=0):
        rng = np.random.default_rng(seed)
        has_fever = rng.random(n_rows) < 0.3
        rows = pd.DataFrame(
            {
                "id": [f"row-{seed}-{row}" for row in range(n_rows)],
                "age": rng.normal(50, 10, n_rows),
                "noise": np.where(rng.random(n_rows) < 0.1, np.nan, rng.normal(size=n_rows)),
                "town": rng.choice(["Ash", "Birch", "Cedar"], n_rows, p=[0.5, 0.3, 0.2]),
                "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n_rows), "D"),
                "note": [" ".join([*rng.choice(WORDS, 8), "fever" if x else "fine"]) for x in has_fever],
            }
        )
        amount = (rows["age"] - 50) / 4 + 2 * has_fever + 1.5 * (rows["town"] == "Birch")
        amount += 0.5 * (rows["seen"].dt.month > 6) + rng.logistic(size=n_rows) / 2
        return rows, amount

    return simulate


@pytest.fixture(scope="package")
def rows(simulate):
    return simulate(200, 1)[0]


@pytest.fixture(scope="package")
def classifier(simulate):
    rows, amount = simulate()
    return bn.Classifier(random_state=1).fit(rows, np.where(amount > 3, "yes", "no"), time=False)


@pytest.fixture(scope="package")
def regressor(simulate):
    return bn.Regressor(random_state=1).fit(*simulate(), time=False)
