import joblib
import numpy as np
import pytest

import broodnet as bn


@pytest.mark.parametrize("backend", ["multiprocessing", "loky", "sequential"])
def test_each_backend_of_joblib_gives_the_same_predictions(backend, tmp_path):
    train, test = bn.simulate_chicks(1)
    test.to_csv(tmp_path / "test.csv", index=False)
    files = [tmp_path / "test.csv"] * 2
    model = bn.Classifier(random_state=1, epochs=2, n_jobs=2)
    expected = model.fit(train, "breeds").predict_proba(files)
    with joblib.parallel_config(backend=backend):
        assert np.array_equal(model.fit(train, "breeds").predict_proba(files), expected)
