import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from broodnet.ensemble import Brood, Effort
from broodnet.storage import container as archive


@pytest.fixture(scope="module")
def fitted(simulated, fit):
    x, codes, inputs, _ = simulated(300)
    return fit(x, codes, inputs, effort=Effort(epochs=5, folds=2))[0], x


def test_copies_predict_identically(fitted):
    brood, x = fitted
    expected = brood.probabilities(x)
    _, stored = archive.unpack(archive.pack("brood", brood.to_dict()), "It")
    for copy in (Brood.from_dict(stored), pickle.loads(pickle.dumps(brood))):
        np.testing.assert_array_equal(copy.probabilities(x), expected)


def test_pieces_and_threads_change_nothing(fitted):
    brood, x = fitted
    expected = brood.probabilities(x)
    many = brood.probabilities(np.tile(x, (200, 1)), threads=2)
    np.testing.assert_allclose(many, np.tile(expected, (200, 1)), atol=1e-12)
    with ThreadPoolExecutor(4) as pool:
        singly = np.concatenate(list(pool.map(brood.probabilities, x[:, None])))
    np.testing.assert_allclose(singly, expected, atol=1e-12)
    assert brood.probabilities(x[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    "change",
    [
        {"shares": [1.0]},
        {"offsets": [0.0, 0.0, 0.0]},
        {"offsets": [0.0, np.nan]},
        {"offsets": 0.0},
        {"networks": []},
    ],
)
def test_a_damaged_description_is_refused(fitted, change):
    with pytest.raises((ValueError, LookupError)):
        Brood.from_dict(fitted[0].to_dict() | change)


def test_importing_it_stays_light():
    code = "import sys, broodnet.ensemble; print({'scipy', 'joblib', 'sklearn', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
