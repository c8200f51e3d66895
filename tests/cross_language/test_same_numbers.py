"""The same data and seed give the same bits in R and in Python."""

from pathlib import Path

import numpy as np
import pytest

import broodnet as bn
from broodnet.datasets import simulate_chicks

WORKFLOW = Path(__file__).with_name("workflow.R")


def workflow(engine):
    """The steps of workflow.R."""
    train, test = simulate_chicks()
    bn.set_random_seed(7)
    scaler = bn.RangeScaler().fit(train.drop(columns="breeds"))
    x = scaler.transform(train.drop(columns="breeds"))
    x, x_held, y, y_held = bn.split_data(x, bn.to_categorical(train["breeds"]), test_size=0.1)
    model = bn.Sequential(
        [
            bn.Dense(16, activation="relu", input_shape=(3,), kernel_regularizer=bn.l2(0.001)),
            bn.BatchNormalization(),
            bn.Dropout(0.3),
            bn.Dense(3, activation="softmax"),
        ]
    )
    model.compile(optimizer=bn.Adam(0.01), loss="categorical_crossentropy", metrics=["accuracy"])
    options = {"batch_size": 16, "verbose": 0, "engine": engine}
    first = model.fit(x, y, epochs=8, validation_split=0.2, **options)
    second = model.fit(x, y, epochs=3, validation_data=(x_held, y_held), class_weight={1: 2.0}, **options)
    probabilities = model.predict(scaler.transform(test.drop(columns="breeds")), engine=engine)
    parts = [*model.get_weights(), *first.history.values(), *second.history.values(), probabilities]
    return np.concatenate([np.ravel(part, order="F") for part in parts], dtype=float)


@pytest.mark.parametrize("engine", ["numba", "tensorflow"])
def test_in_a_separate_process_and_through_rpy2(engine, rscript, with_rpy2, tmp_path):
    expected = workflow(engine)
    assert np.isfinite(expected).all()

    rscript(f'source("{WORKFLOW}"); writeBin(workflow("{engine}"), "{tmp_path}/numbers")')
    assert np.fromfile(tmp_path / "numbers").tolist() == expected.tolist()

    hosted = f'import broodnet; robjects.r.source("{WORKFLOW}"); print(*robjects.r.workflow("{engine}"))'
    assert list(map(float, with_rpy2(hosted).split())) == expected.tolist()


def test_the_model_file_goes_both_ways(rscript, tmp_path):
    x = np.random.default_rng(0).normal(size=(30, 4))
    x.tofile(tmp_path / "x")
    model = bn.Sequential(
        [bn.Dense(5, activation="tanh", input_shape=(4,)), bn.Dense(2, activation="softmax")]
    )
    model.compile(optimizer="adam", loss="sparse_categorical_crossentropy")
    model.fit(x, np.arange(30) % 2, epochs=1, verbose=0, seed=1)
    model.save(tmp_path / "python.brood")
    rscript(f"""
        library(broodnet); setwd("{tmp_path}")
        x <- matrix(readBin("x", "double", 120), ncol = 4, byrow = TRUE)
        model <- load_brood("python.brood")
        writeBin(as.vector(t(predict(model, x))), "probabilities")
        fit(model, x, 0:29 %% 2, epochs = 1, verbose = 0, seed = 2)
        save_brood(model, "r.brood")
    """)
    assert np.fromfile(tmp_path / "probabilities").tolist() == model.predict(x).ravel().tolist()
    model.fit(x, np.arange(30) % 2, epochs=1, verbose=0, seed=2)
    assert bn.load(tmp_path / "r.brood").predict(x).tolist() == model.predict(x).tolist()


@pytest.mark.parametrize(
    ("effort", "target"), [("fast", "breeds"), ("best", "breeds"), ("best", "wing_length")]
)
def test_each_effort(effort, target, rscript, tmp_path):
    rscript(f"""
        library(broodnet); chicks <- simulate_chicks()
        model <- broodnet({target} ~ ., chicks$train, effort = "{effort}", seed = 1,
                          mode = "{"classification" if target == "breeds" else "regression"}")
        found <- predict(model, chicks$test, type = "{"prob" if target == "breeds" else "interval"}")
        writeBin(as.vector(t(found)), "{tmp_path}/numbers")
    """)
    train, test = simulate_chicks()
    if target == "breeds":
        expected = bn.Classifier(effort=effort, random_state=1).fit(train, target).predict_proba(test)
    else:
        expected = bn.Regressor(effort=effort, random_state=1).fit(train, target).predict_interval(test)
    found = np.fromfile(tmp_path / "numbers").reshape(len(test), -1)
    assert found[:, -expected.shape[1] :].tolist() == expected.tolist()
