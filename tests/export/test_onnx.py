"""onnxruntime against our own predictions, on simulated tables."""

import json
import runpy
import sys
import unicodedata
from itertools import product
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from onnx_agreement import feed, spoiled

import broodnet as bn
from broodnet.cli import main
from broodnet.columns.category import Category
from broodnet.columns.findings import Findings
from broodnet.columns.kind import Candidate
from broodnet.data.cells import as_objects_coded
from broodnet.export.categories import codes_of_texts
from broodnet.export.graph import Graph
from broodnet.network.layers import ACTIVATIONS

STORED = Path(__file__).parents[1] / "stored"
pytestmark = pytest.mark.filterwarnings("ignore::broodnet.errors.BroodnetWarning")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(path="model.onnx"):
    onnx.checker.check_model(path, full_check=True)
    return onnxruntime.InferenceSession(path)


def check_agrees(model, rows, path="model.onnx"):
    session = opened(path)
    for some in (rows, rows[:1]):
        if isinstance(model, bn.Regressor):
            expected = model.predict(some)
            (found,) = session.run(["prediction"], feed(session, some))
            assert_allclose(found, expected, rtol=0, atol=1e-5 * model.predict(rows).std())
        else:
            probabilities, labels = session.run(["probabilities", "prediction"], feed(session, some))
            assert_allclose(probabilities, model.predict_proba(some), rtol=0, atol=1e-5)
            assert labels.tolist() == model.predict(some).tolist()


def farms(n_rows=400):
    """A table with gaps and rare values, and a number that depends on all of its columns."""
    rng = np.random.default_rng(0)
    town = rng.zipf(1.4, n_rows) % 90
    table = pd.DataFrame(
        {
            "area": rng.normal(size=n_rows),
            "_1": rng.integers(0, 5, n_rows) / 10,
            "몸무게 (kg)": np.where(rng.random(n_rows) < 0.1, np.nan, rng.lognormal(size=n_rows)),
            "feed": rng.choice(["Oats", "Wheat bran", "Maïs", None], n_rows),
            "town": [f"Town{each}" for each in town],
            "built": pd.Timestamp("1965-01-01") + pd.to_timedelta(rng.integers(0, 10**9, n_rows), "s"),
            "same": 1,
        }
    )
    signal = 2 * table["area"] + (table["feed"] == "Oats") + np.sin(town) + table["_1"] * 3
    return table, signal + (table["built"].dt.dayofweek > 4) + rng.normal(0, 0.3, n_rows)


def new_rows(table):
    rows = spoiled(table.drop(columns="built"), np.random.default_rng(1))
    rows.loc[:2, "area"] = [np.inf, -1e300, 500]
    return rows.assign(built=table["built"].mask(table.index % 17 == 3))


TARGETS = {
    "two classes": lambda signal: np.where(signal > 1, "yes", "no"),
    "numerals": lambda signal: pd.qcut(signal, 3, ["10", "2", "7"]).astype(str),
    "straight": lambda signal: signal * 1000,
    "skewed": lambda signal: np.exp(signal / 2),
}


@pytest.mark.parametrize(
    ("target", "effort"), [*product(TARGETS, ["fast", "normal"]), ("numerals", "best"), ("skewed", "best")]
)
def test_it_predicts_as_the_model_does(target, effort):
    table, signal = farms(150 if effort == "best" else 400)
    estimator = bn.Regressor if target in ("straight", "skewed") else bn.Classifier
    model = estimator(effort=effort, folds=2, random_state=1).fit(table, TARGETS[target](signal))
    model.save("model.onnx")
    check_agrees(model, new_rows(table))
    assert [each.name for each in opened().get_inputs()] == list(table.columns.drop("same"))


@pytest.mark.parametrize(
    ("n_classes", "options"),
    [
        (2, {"threshold": 0.1, "prevalence": 0.2}),
        (3, {"threshold": 0.1, "positive": 1}),
        (3, {"class_weight": {0: 20}}),
        (3, {"threshold": {"best": "macro_f1"}}),
    ],
)
def test_it_decides_as_the_model_does(n_classes, options):
    table, signal = farms()
    labels = np.digitize(signal + 3 * np.sin(table.index), [2, 5][: n_classes - 1])
    model = bn.Classifier(effort="fast", random_state=1, **options).fit(table, labels)
    assert (model.predict(table) != model.predict_proba(table).argmax(axis=1)).any()
    model.save("model.onnx")
    check_agrees(model, table)
    assert json.loads(opened().get_modelmeta().custom_metadata_map["classes"]) == model.classes_.tolist()


def test_known_subjects_take_their_branch_and_codes_their_effect():
    rng = np.random.default_rng(0)
    patient, ward = np.arange(1500) // 10, rng.integers(100, 140, 1500)
    table = pd.DataFrame({"patient_id": [f"P{x}" for x in patient], "x": rng.normal(size=1500), "v": ward})
    y = table["x"] + rng.normal(size=150)[patient] + 2 * rng.normal(size=140)[ward]
    model = bn.Regressor(random_state=1).fit(table, y)
    assert model._model.ensemble.branches and model._model.schema.columns["v"].role == "code"
    with pytest.raises(bn.InputError, match="'patient_id' only as hashes"):
        model.save("model.onnx")
    model.save("model.onnx", data=table)
    check_agrees(model, spoiled(table, rng))


def test_a_loaded_model_needs_the_table_for_its_rare_values(capsys):
    table, signal = farms()
    table.to_csv("farms.csv", index=False)
    model = bn.Regressor(effort="fast", random_state=1).fit(table, signal)
    with pytest.warns(bn.BroodnetWarning, match="spells out the rare values and subjects of 'town'"):
        model.save("fresh.onnx")
    model.save("farms.brood")
    rare = table["town"].value_counts().index[-1]
    assert f'"{rare.lower()}"'.encode() not in Path("farms.brood").read_bytes()

    assert main(["export", "farms.brood"]) == 1
    assert "'town' only as hashes" in (error := capsys.readouterr().err) and "--data" in error
    assert not Path("farms.onnx").exists()
    assert main(["export", "farms.brood", "--data", "farms.csv"]) == 0
    check_agrees(model, table, "farms.onnx")

    with pytest.warns(bn.BroodnetWarning, match="`data` lacks 1 of the rare values"):
        model.save("model.onnx", data=table[table["town"] != rare])
    session = opened()
    (found,) = session.run(None, feed(session, table))
    assert_allclose(found, model.predict(table.replace({rare: "unseen"})), atol=1e-5)


def test_every_spelling_gets_the_code_that_the_model_gives_it():
    levels = [
        "Oats",
        "Wheat bran",
        "ab",
        "AB",
        "Na",
        "NA",
        "None",
        "007",
        "12",
        "-3",
        "0.5",
        "1e-05",
        "100000",
    ]
    levels += [
        "T",
        "0",
        "Straße",
        "École",
        "Ростов-на-Дону",
        "합격",
        "\uff21\uff11",
        "d\u2019Or",
        "a|b(",
        "Inc.",
    ]
    training = as_objects_coded(np.array(levels * 5, object))
    category = Category.learn(Candidate("c", training, "category", (), int, Findings())).column
    cells = [
        *levels,
        "",
        "?",
        "null",
        "7",
        "07",
        "012",
        "12.0",
        "+12",
        "-3.0",
        "-03",
        ".50",
        "1e+05",
        "0.00001",
    ]
    cells += [
        "1",
        "true",
        "FALSE",
        "F",
        "-0.0",
        "Ab",
        "oat",
        "oats.",
        "Wheatbran",
        "inc",
        "STRASSE",
        "A1",
        "d'or",
    ]
    for change in (str.upper, str.lower, " {}\u00a0".format, lambda x: x.replace(" ", " \t")):
        cells += list(map(change, cells))
    cells += [unicodedata.normalize("NFD", cell) for cell in levels]
    graph = Graph(["c"])
    graph.output("codes", codes_of_texts(graph.input("c", object, ""), category))
    graph.save("model.onnx")
    (found,) = opened().run(None, {"c": np.array(cells, object)})
    expected = category.parse(as_objects_coded(np.array(cells, object)), Findings())
    assert [(cell, a, b) for cell, a, b in zip(cells, found, expected, strict=True) if a != b] == []
    assert len(set(found)) == len(levels) + 1


@pytest.mark.parametrize("zone", [None, "Asia/Seoul"])
def test_dates_are_read_as_the_model_reads_them_or_not_at_all(zone):
    table, signal = farms(100)
    table = table[["area"]].assign(built=table["built"].dt.tz_localize("UTC").dt.tz_convert(zone))
    model = bn.Regressor(effort="fast", random_state=1).fit(table, signal + table["built"].dt.hour)
    model.save("model.onnx")
    cells = ["2000-02-29T23:59:59Z", "1969-12-31 08:09:08.25+09:00", "1900-03-01T01:02-03:30", "", "unknown"]
    cells += [] if zone else ["1972-01-08", "1988-09-09 12:30", "2100-03-01T00:00:01"]
    check_agrees(model, pd.DataFrame({"area": 0.0, "built": cells}))
    session = opened()
    assert session.run(None, feed(session, table[:0]))[0].shape == (0,)
    for cell in ("01/02/2024", "1900-02-29T00:00Z", "2024-04-31T00:00Z"):
        with pytest.raises(Exception, match="Write column 'built' as in 2024-03-15"):
            session.run(None, feed(session, pd.DataFrame({"area": [0.0], "built": cell})))


@pytest.mark.parametrize("last", ACTIVATIONS)
def test_every_layer_and_activation_of_a_step_by_step_network(last):
    rng = np.random.default_rng(0)
    layers = [
        bn.Flatten(input_shape=(2, 2)),
        bn.Normalization(mean=[0, 1, 2, 3], variance=[1, 2, 3, 4]),
        bn.Dense(6, use_bias=False),
        bn.BatchNormalization(),
        bn.LeakyReLU(0.1),
        bn.Dropout(0.5),
        bn.Dense(5),
        bn.ReLU(negative_slope=0.4),
        bn.Activation("tanh" if last == "softmax" else last),
        bn.Dense(3, activation=last),
    ]
    model = bn.Sequential(layers)
    weights = [rng.normal(0, 0.6, each.shape) for each in model.get_weights()]
    weights[4] = np.exp(weights[4])  # The moving variance.
    model.set_weights(weights)
    model.save("model.onnx")
    x = rng.normal(0, 2, (50, 2, 2)).astype(np.float32)
    name = "probabilities" if last in ("sigmoid", "softmax") else "prediction"
    assert_allclose(opened().run([name], {"input": x})[0], model.predict(x), rtol=0, atol=1e-5)


def test_a_users_own_network():
    table, signal = farms()
    network = bn.Sequential([bn.Dense(8, activation="gelu"), bn.Dense(2, activation="softmax")])
    model = bn.Classifier(network=network, epochs=5, random_state=1).fit(table, signal > 1)
    model.save("model.onnx")
    check_agrees(model, new_rows(table))


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0", "0.3.0"])
def test_models_of_earlier_releases(release):
    model = bn.load(STORED / release / "numerals.brood")
    model.save("model.onnx")
    check_agrees(model, pd.DataFrame(runpy.run_path(STORED / "write.py")["ROWS"]))


def test_refusals_name_the_way_round_and_write_nothing(monkeypatch):
    table, signal = farms(100)
    model = bn.Regressor(effort="fast", roles={"town": "text"}).fit(table, signal)
    with pytest.raises(bn.InputError, match=r"free text in 'town'.*\"category\" or \"ignore\""):
        model.save("model.onnx")
    model = bn.Regressor(effort="fast").fit(table.rename(columns={"area": "prediction"}), signal)
    with pytest.raises(bn.InputError, match=r"called 'prediction'\. Rename"):
        model.save("model.onnx")
    with pytest.raises(bn.InputError, match="`data` serves only"):
        model.save("model.brood", data=table)
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(bn.SetupError, match=r"broodnet\[onnx\]"):
        model.save("model.onnx")
    assert not list(Path().iterdir())


def test_r_exports_without_tensorflow(rscript):
    code = """
    library(broodnet)
    rows <- transform(iris, site = c("Rare", rep(c("North", "South"), length.out = 149)))
    rows$Species <- factor(rows$Species, rev(levels(rows$Species)))
    model <- broodnet(Species ~ ., rows, seed = 1, effort = "fast")
    said <- tryCatch(save_brood(model, "unused.onnx"), warning = conditionMessage)
    model <- unserialize(serialize(model, NULL))
    refusal <- tryCatch(save_brood(model, "model.onnx"), error = conditionMessage)
    stopifnot(grepl("spells out", said), grepl("`data`", refusal))
    suppressWarnings(save_brood(model, "model.onnx", data = rows))
    save_brood(keras_model_sequential() %>% layer_dense(units = 2, input_shape = 4), "network.onnx")
    stopifnot(!reticulate::py_eval("'tensorflow' in __import__('sys').modules"))
    write.csv(rows, "rows.csv", row.names = FALSE)
    write.csv(predict(model, rows, type = "prob")[, model$classes], "expected.csv", row.names = FALSE)
    """
    rscript(code)
    session = opened()
    (found,) = session.run(["probabilities"], feed(session, pd.read_csv("rows.csv")))
    assert_allclose(found, pd.read_csv("expected.csv"), rtol=0, atol=1e-5)
    assert opened("network.onnx").get_outputs()[0].shape == ["rows", 2]
