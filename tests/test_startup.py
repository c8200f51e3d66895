"""A new process must not import what it does not use: that is most of its start-up time."""

import subprocess
import sys

import pytest

import broodnet as bn

SLOW = ["sklearn", "scipy.linalg", "numba.np.arraymath", "matplotlib", "joblib", "tensorflow", "tqdm"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, (train, test) = tmp_path_factory.mktemp("startup"), bn.simulate_chicks(1)
    model = bn.Classifier(random_state=1, epochs=2).fit(train, "breeds")
    model.save(folder / "chicks.brood")
    test.to_csv(folder / "test.csv", index=False)
    (folder / "expected").write_text(model.predict_proba(test).tobytes().hex())
    return folder


def imported(folder, code, among):
    code += f"\nimport sys; print([name for name in {among} if name in sys.modules])"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


def test_the_command_predicts_without_slow_imports(folder):
    code = "from broodnet.cli import main; assert main(['predict', 'chicks.brood', 'test.csv']) == 0"
    assert imported(folder, code, SLOW) == "[]"


def test_the_core_predicts_the_same_without_pandas_either(folder):
    code = """
import csv
from broodnet.loading import from_file
from broodnet.model.prediction import predict
rows = list(csv.DictReader(open("test.csv")))
columns = {name: [float(row[name]) for row in rows] for name in rows[0] if name != "breeds"}
assert predict(from_file("chicks.brood").model, columns).tobytes().hex() == open("expected").read()
"""
    assert imported(folder, code, [*SLOW, "pandas", "pyarrow"]) == "[]"


def test_load_gives_an_estimator_but_leaves_numbas_compiler_alone(folder):
    code = """
import broodnet, sklearn.base
model = broodnet.load("chicks.brood")
assert sklearn.base.is_classifier(model) and len(model.predict("test.csv"))
"""
    assert imported(folder, code, ["numba.np.arraymath", "sklearn.metrics", "matplotlib"]) == "[]"
