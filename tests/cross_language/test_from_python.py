"""`broodnet.r`, and the examples that pass tables and models between the languages."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_data_frames_models_and_caret(with_rpy2):
    with_rpy2('''
import numpy as np, pandas as pd, pytest
import broodnet as bn
from broodnet import r
from rpy2.robjects import pandas2ri

robjects.r("""
kinds <- data.frame(
  f = factor(c("b", NA, "a"), c("b", "unused", "a")), i = c(1L, NA, 3L), l = c(TRUE, NA, FALSE),
  s = c("NA", NA, "\\\\ud569"), x = c(0.5, NA, Inf), d = as.Date(c("2020-01-02", NA, "1960-01-01")),
  t = as.POSIXct(c("2020-01-02 03:04:05", NA, NA), "UTC"), o = ordered(c("lo", "hi", NA), c("lo", "hi")),
  w = as.difftime(c(1.5, NA, 3), units = "secs")
)
saveRDS(kinds, "kinds.rds")
model <- broodnet::broodnet(Species ~ ., iris, epochs = 3, seed = 1)
saveRDS(model, "model.rds")
saveRDS(broodnet::layer_dense(broodnet::keras_model_sequential(), 2, input_shape = 3), "net.rds")
saveRDS(list(1), "list.rds")
""")
kinds = r.read_rds("kinds.rds")
assert kinds.isna().iloc[1].tolist() == [True] * 7 + [False, True]
assert kinds.iloc[0, :8].tolist() == [
    "b", 1, True, "NA", 0.5, pd.Timestamp("2020-01-02"), pd.Timestamp("2020-01-02 03:04:05"), "lo"
]
assert list(kinds["f"].cat.categories) == ["b", "unused", "a"] and kinds["s"][2] == "\\ud569"
r.write_rds(kinds, "back.rds")
robjects.r('stopifnot(identical(readRDS("back.rds"), kinds))')

iris = robjects.r("iris")
with (robjects.default_converter + pandas2ri.converter).context():
    assert r.read_rds("kinds.rds").equals(kinds)
flowers = r.from_r(iris)
ours = bn.Classifier(epochs=3, random_state=1).fit(flowers, "Species")
expected = ours.predict_proba(flowers)
np.testing.assert_array_equal(r.read_rds("model.rds").predict_proba(flowers), expected)
in_r = robjects.r("predict")(r.to_r(ours), iris, type="prob")
np.testing.assert_array_equal(r.from_r(in_r), expected)
assert r.read_rds("net.rds").count_params() == 8

for labels in (["a", "b"], ["a", "b", "c"]):
    truth, predicted = np.random.default_rng(0).choice(labels, (2, 50))
    pair = {"truth": truth, "predicted": predicted, "positive": "b" if len(labels) == 2 else None}
    theirs, mine = r.caret_confusion_matrix(**pair), bn.confusion_matrix(**pair)
    assert theirs["overall"] == pytest.approx(mine.overall)
    for name, values in mine.by_class.items():
        np.testing.assert_allclose(theirs["by_class"][name], values)

open("text.rds", "w").write("a,b")
for path, cause in [("list.rds", "not an R data frame"), ("text.rds", "R says"), ("absent.rds", "no file")]:
    with pytest.raises(bn.InputError, match=cause):
        r.read_rds(path)
''')


def test_a_team_passes_models_both_ways(rscript):
    rscript(Path("examples/r/team.R"))
    printed = python("examples/python/team.py")
    assert rscript(Path("examples/r/team.R")).splitlines() == printed.splitlines()[:2]
    assert "Confusion Matrix and Statistics" in printed


def test_the_default_classifier_prints_the_same_in_both(data, rscript):
    printed = rscript(Path("examples/r/default_classifier.R"), data / "workflows")
    assert "Survived" in Path("titanic.html").read_text()
    assert printed.split() == python("examples/python/default_classifier.py", data / "workflows").split()
    assert "Most important: Sex" in printed
