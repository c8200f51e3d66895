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
