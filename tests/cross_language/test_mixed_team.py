"""Tables that R and pandas read differently give one model, which scores the same in both."""

import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import broodnet as bn

pytestmark = pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")

TARGETS = {"titanic": "Survived", "kidney": "classification", "codes": "y"}
SCRIPT = """
library(broodnet)
setwd(commandArgs(TRUE)[1])
keep <- function(x, name) writeBin(as.vector(t(as.matrix(x))), paste0(name, ".bin"))
score <- function(model, rows, name) keep(predict(model, rows, type = "prob")[model$classes], name)
targets <- c(titanic = "Survived", kidney = "classification", codes = "y")
# A factor is a category unless it has another role.
measures <- list(
  kidney = c(pcv = "number", wc = "number", rc = "number"), codes = c(member = "number", since = "date")
)
for (name in names(targets)) {
  path <- paste0(name, ".csv")
  readings <- list(text = read.csv(path), factors = read.csv(path, stringsAsFactors = TRUE))
  readings$ours <- read_table(path)
  for (reading in names(readings)) {
    roles <- if (reading == "factors") measures[[name]]
    model <- broodnet(readings[[reading]], targets[[name]], roles = roles, epochs = 5, seed = 1)
    score(model, readings[[reading]], paste0(name, "_", reading))
  }
  save_brood(broodnet(readings$text, targets[[name]], epochs = 5, seed = 1), paste0(name, "_r.brood"))
  score(load_brood(paste0(name, "_python.brood")), readings$text, paste0(name, "_loaded"))
}

month <- read.csv("month.csv")
stopifnot(is.logical(month$sex), is.integer(month$office), "fare.paid" %in% names(month))
score(load_brood("month.brood"), month, "month")

titanic <- read.csv("titanic.csv")
keep(is.na(predict(broodnet(Survived ~ . - Name, titanic, epochs = 1))) + 0, "left_out")
scans <- read.csv("mammography.csv")
screened <- broodnet(target ~ ., scans, threshold = list(sensitivity = 0.9), epochs = 3, seed = 1)
keep(c(screened$threshold$value, evaluate(screened)$sensitivity, as.numeric(screened$positive)), "screened")
"""


def simulated_codes():
    """Cells that readers respell: TRUE, 1e+05, F, 007, a header with a space, dates and gaps."""
    rng, n = np.random.default_rng(0), 400
    table = pd.DataFrame(
        {
            "fare paid": rng.gamma(2, 20, n).round(2),
            "sex": rng.choice(["F", "M"], n),
            "office": rng.choice(["007", "012", "A1"], n),
            "plan": rng.choice(["100000", "200000", "basic"], n),
            "member": rng.choice(["TRUE", "FALSE", ""], n),
            "visits": rng.choice(["1", "2", "5", "NA"], n),
            "since": (np.datetime64("2020-01-01") + rng.integers(900, size=n)).astype(str),
            "도시": rng.choice(["서울", "부산", ""], n),
        }
    )
    return table.assign(y=np.where((table["sex"] == "F") ^ (rng.random(n) < 0.2), "합격", "불합격"))


@pytest.fixture(scope="module")
def team(data, rscript, tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    for name, source in {
        "titanic": "workflows/titanic_train",
        "kidney": "messy/kidney_disease",
        "mammography": "tables/mammography",
    }.items():
        (folder / f"{name}.csv").symlink_to(data / f"{source}.csv")
    codes = simulated_codes()
    codes.to_csv(folder / "codes.csv", index=False)
    month = codes.query("sex == 'F' and office == '007' and plan == '100000'")
    month.assign(plan="1e+05").to_csv(folder / "month.csv", index=False)
    tables = {name: pd.read_csv(folder / f"{name}.csv") for name in TARGETS}
    with warnings.catch_warnings(action="ignore"):
        models = {
            name: bn.Classifier(epochs=5, random_state=1).fit(tables[name], TARGETS[name]) for name in TARGETS
        }
    for name, model in models.items():
        model.save(folder / f"{name}_python.brood")
    models["codes"].save(folder / "month.brood")
    (folder / "script.R").write_text(SCRIPT)
    rscript(folder / "script.R", folder, LC_ALL="C.UTF-8")
    return SimpleNamespace(
        folder=folder,
        tables=tables,
        models=models,
        month=month,
        from_r=lambda name: np.fromfile(folder / f"{name}.bin"),
    )


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.parametrize("way", ["text", "factors", "ours", "loaded"])
def test_r_gives_the_probabilities_of_python(team, name, way):
    expected = team.models[name].predict_proba(team.tables[name])
    np.testing.assert_array_equal(team.from_r(f"{name}_{way}"), expected.ravel())


@pytest.mark.parametrize("name", TARGETS)
def test_python_scores_the_model_of_r(team, name):
    theirs, ours, table = bn.load(team.folder / f"{name}_r.brood"), team.models[name], team.tables[name]
    np.testing.assert_array_equal(theirs.predict_proba(table), ours.predict_proba(table))
    assert list(map(repr, theirs.predict(table).tolist())) == list(map(repr, ours.predict(table).tolist()))
    assert theirs.evaluate(table).log_loss == ours.evaluate(table).log_loss


def test_a_month_that_r_reads_as_logicals_and_numbers_keeps_its_categories(team):
    expected = team.models["codes"].predict_proba(team.tables["codes"])[team.month.index]
    np.testing.assert_allclose(team.from_r("month"), expected.ravel(), atol=1e-5)


def test_a_formula_keeps_every_row(team):
    assert team.from_r("left_out").tolist() == [0] * 891


def test_stray_tabs_make_no_class_and_no_category(team):
    model = bn.load(team.folder / "kidney_r.brood")
    roles = {name: role for name, role, _ in model.schema_.describe()}
    assert np.bincount(model.oof_.truth).tolist() == [250, 150]
    assert [roles[name] for name in ("id", "pcv", "wc", "rc")] == ["ignore", "number", "number", "number"]


def test_the_rare_class_is_positive_and_gets_the_same_threshold(team):
    table = pd.read_csv(team.folder / "mammography.csv")
    model = bn.Classifier(threshold={"sensitivity": 0.9}, epochs=3, random_state=1).fit(table, "target")
    rare = table["target"].value_counts().idxmin()
    assert team.from_r("screened").tolist() == [model.threshold_.value, model.oof_.sensitivity, rare]
