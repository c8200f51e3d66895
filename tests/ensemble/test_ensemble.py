import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from broodnet.ensemble.ensemble import Ensemble
from broodnet.storage import container


@pytest.fixture(scope="module")
def trained(simulated, fit):
    x, codes, inputs, _ = simulated(300)
    return fit(x, codes, inputs, epochs=5, folds=2), x


def test_copies_predict_identically(trained):
    fitted, x = trained
    expected = fitted.probabilities(x)
    _, stored = container.unpack(container.pack("ensemble", fitted.ensemble.to_dict()), "It")
    for copy in (Ensemble.from_dict(stored, *x.shape), pickle.loads(pickle.dumps(fitted.ensemble))):
        np.testing.assert_array_equal(copy.predict(x, fitted.task), expected)


def test_pieces_and_threads_change_nothing(trained):
    fitted, x = trained
    expected = fitted.probabilities(x)
    many = fitted.probabilities(np.tile(x, (200, 1)), threads=2)
    np.testing.assert_allclose(many, np.tile(expected, (200, 1)), atol=1e-12)
    with ThreadPoolExecutor(4) as pool:
        singly = np.concatenate(list(pool.map(fitted.probabilities, x[:, None])))
    np.testing.assert_allclose(singly, expected, atol=1e-12)
    assert fitted.probabilities(x[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    "change",
    [
        {"members": [{"network": 0}]},
        {"offsets": [0.0, np.nan]},
        {"offsets": 0.0},
        {"networks": []},
        {"branches": [{"place": 9, "low": 0.0, "high": 1.0, "ensemble": {"branches": []}}]},
    ],
)
def test_a_damaged_description_is_refused(trained, change):
    fitted, x = trained
    with pytest.raises((ValueError, LookupError)):
        Ensemble.from_dict(fitted.ensemble.to_dict() | change, *x.shape)


def test_importing_it_stays_light():
    code = "import sys, broodnet.model.fitting; print({'scipy', 'joblib', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
