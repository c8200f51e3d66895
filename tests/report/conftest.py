import numpy as np
import pandas as pd
import pytest

import broodnet as bn


@pytest.fixture(scope="package")
def patients():
    """Simulated, sorted by label, with a few unlabelled rows, and values that are easy to search for."""
    rng, n = np.random.default_rng(0), 500
    frame = pd.DataFrame(
        {
            "name": [f"Person-{row}" for row in range(n)],
            "income": rng.normal(7312, 3, n).round(2),
            "town": rng.choice(["Zzyzx", "Qaanaaq", "Xanadu"], n),
            "badge": [f"no#{code}" for code in rng.integers(0, 150, n)],
        }
    )
    score = frame["income"] - 7312 + 3 * (frame["town"] == "Zzyzx") + rng.logistic(size=n)
    frame["state"] = pd.Series(np.where(score > 3, "ill", "well")).where(frame.index % 50 != 3)
    return frame.sort_values("state", na_position="first", ignore_index=True)


@pytest.fixture(scope="package")
def model(patients):
    return bn.Classifier(random_state=1).fit(patients, "state")
