"""Simulated data for examples and tests."""

import numpy as np
import pandas as pd

from .seeds import resolve_seed

_COLUMNS = ["wing_length", "tail_length", "comb_height"]
_MEANS = {"a": (245, 65, 32), "b": (220, 68, 36), "c": (240, 72, 34)}
_DEVIATIONS = (9, 2, 2)
_TRAIN_PER_BREED = 80
_TEST_PER_BREED = 20


def simulate_chicks(seed: int | None = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Simulated chicks of three breeds: 240 training rows and 60 test rows, each sorted by breed.

    No bird was measured. Each length is drawn from a normal distribution and rounded. The breeds overlap,
    so that the best possible classifier is right a little over nine times in ten.

    Parameters
    ----------
    seed : int or None, default=0
        The same seed gives the same chicks. None draws a new one.

    Returns
    -------
    train, test : pandas.DataFrame
        Three lengths, and the breed in the column `breeds`.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks(seed=1)
    >>> list(train.columns), len(train), len(test)
    (['wing_length', 'tail_length', 'comb_height', 'breeds'], 240, 60)
    """
    rng = np.random.default_rng(resolve_seed(seed, "seed"))

    def flock(per_breed: int) -> pd.DataFrame:
        lengths = rng.normal(np.repeat(list(_MEANS.values()), per_breed, axis=0), _DEVIATIONS)
        table = pd.DataFrame(lengths.round().astype(np.int64), columns=_COLUMNS)
        return table.assign(breeds=np.repeat(list(_MEANS), per_breed))

    return flock(_TRAIN_PER_BREED), flock(_TEST_PER_BREED)


def simulate_visits(seed: int | None = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Simulated clinic visits: of 1,500 patients for training, and of 750 later ones, who are older.

    No person was measured. A patient comes one to five times, and about one visit in twenty ends in an
    admission. That depends on age, a marker, smoking and a frailty that the table lacks.

    Parameters
    ----------
    seed : int or None, default=0
        The same seed gives the same visits. None draws a new one.

    Returns
    -------
    train, test : pandas.DataFrame
        The `patient`, five columns to predict from, and "yes" or "no" in the column `admitted`.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_visits()
    >>> list(train.columns), train["patient"].nunique()
    (['patient', 'age', 'sex', 'smoker', 'marker', 'pressure', 'admitted'], 1500)
    """
    rng = np.random.default_rng(resolve_seed(seed, "seed"))

    def visits(patients: range, usual_age: float) -> pd.DataFrame:
        count = len(patients)
        who = np.repeat(np.arange(count), rng.integers(1, 6, count))
        age = rng.normal(usual_age, 12, count).clip(18, 99).round()[who]
        smokes = (rng.random(count) < 0.25)[who]
        frailty = rng.normal(size=count)[who]
        marker = np.exp(0.3 * frailty + rng.normal(0, 0.5, len(who))).round(2)
        log_odds = -3.9 + 0.05 * (age - 60) + 1.8 * np.log(marker) + 0.9 * smokes + 0.4 * frailty
        return pd.DataFrame(
            {
                "patient": [f"P{patients[each]:04}" for each in who],
                "age": age.astype(np.int64),
                "sex": rng.choice(["female", "male"], count)[who],
                "smoker": np.where(smokes, "yes", "no"),
                "marker": np.where(rng.random(len(who)) < 0.05, np.nan, marker),
                "pressure": rng.normal(130, 15, len(who)).round().astype(np.int64),
                "admitted": np.where(log_odds + rng.logistic(size=len(who)) > 0, "yes", "no"),
            }
        )

    return visits(range(1500), 60), visits(range(1500, 2250), 68)
