import math
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import broodnet as bn
from broodnet.explain import shapley

STORED = Path(__file__).parents[1] / "stored"


def by_definition(predict, row, reference):
    """Shapley's formula, on the user's own table and through the public `predict`."""
    names = list(row.columns)
    n = len(names)
    sets = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(bool)
    mixed = pd.concat([reference] * len(sets), ignore_index=True)
    for name, is_own in zip(names, sets.repeat(len(reference), axis=0).T, strict=True):
        mixed.loc[is_own, name] = row[name].iloc[0]
    worth = predict(mixed).reshape(len(sets), -1).mean(axis=1)
    chances = np.array([1 / (n * math.comb(n - 1, size)) for size in range(n)])
    without = [np.flatnonzero(~column) for column in sets.T]
    return [(worth[x + 2**at] - worth[x]) @ chances[sets[x].sum(axis=1)] for at, x in enumerate(without)]


def numbers(n_rows, n_columns, seed=0):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
    rows["x1"] = rows["x1"].round().clip(-1, 1)  # Often equal to a reference row's.
    return rows, rows["x0"] * (1 + rows["x1"]) + rows.iloc[:, 2:].sum(axis=1) / 2 + rng.normal(size=n_rows)


def test_with_text_and_dates_they_are_shapleys(classifier, regressor, rows):
    reference = rows[100:112]
    for model, predict in (
        (classifier, lambda x: classifier.predict_proba(x)[:, 1]),
        (regressor, regressor.predict),
    ):
        found = model.contributions(rows[:2], reference=reference)
        assert found.columns.tolist() == [*rows.columns, "baseline"] and (found["id"] == 0).all()
        assert_allclose(found.iloc[1, :-1], by_definition(predict, rows[1:2], reference), atol=1e-5)
        assert found["baseline"][0] == pytest.approx(predict(reference).mean())


@pytest.mark.parametrize("n_columns", [9, 12])
def test_estimates_are_near_the_exact_values(n_columns):
    rows, amount = numbers(500, n_columns)
    model = bn.Classifier(random_state=1).fit(rows, amount > 1)
    found = model.contributions(rows[:3], reference=rows[-8:]).iloc[:, :-1]
    exact = [
        by_definition(lambda x: model.predict_proba(x)[:, 1], rows[at : at + 1], rows[-8:]) for at in range(3)
    ]
    assert np.abs(found.to_numpy() - exact).max() < 0.02 * model.predict_proba(rows)[:, 1].std()


def test_walks_are_exact_for_interactions_of_two():
    rng = np.random.default_rng(0)
    pairs, rows, references = rng.normal(size=(15, 15)), rng.normal(size=(4, 15)), rng.normal(size=(5, 15))

    def function(x, _=None):
        return ((x @ pairs) * x).sum(axis=1)

    starts = np.tile(function(references), (4, 1))
    found = shapley.Shapley(references, np.arange(15), False).values(function, rows, starts, function(rows))
    middles = (rows[:, None] + references) / 2
    assert_allclose(found, ((rows[:, None] - references) * (middles @ (pairs + pairs.T))).mean(axis=1))


@pytest.mark.parametrize("n_columns", [4, 10, 14])
def test_a_row_adds_up_whatever_the_other_rows_and_threads(n_columns, monkeypatch):
    rows, amount = numbers(300, n_columns)
    model = bn.Classifier(random_state=1, hidden=8, n_jobs=2).fit(rows, np.digitize(amount, [-1, 1]))
    rows = rows[:70]
    found = model.contributions(rows)
    assert_allclose(found.sum(axis=1), model.predict_proba(rows).max(axis=1), atol=1e-9)
    monkeypatch.setattr(shapley, "_CELLS_AT_ONCE", 3000)
    for chosen in ([66], [69, 3, 40]):
        assert_array_equal(model.set_params(n_jobs=1).contributions(rows.loc[chosen]), found.loc[chosen])
    assert_allclose(model.contributions(rows[:5], 2).sum(axis=1), model.predict_proba(rows[:5])[:, 2])


def test_the_stored_summary_stands_for_the_training_rows(classifier, simulate, rows):
    training = simulate()[0]
    chances = classifier.predict_proba(training)[:, 1]
    found = classifier.contributions(rows[:30])
    assert abs(found["baseline"][0] - chances.mean()) < 0.2 * chances.std()
    parts = [classifier.contributions(rows[:30], reference=training[at : at + 100]) for at in (0, 100, 200)]
    assert (found - sum(parts) / 3).abs().mean(axis=None) < 0.05 * chances.std()


def test_weights_count_in_the_baseline():
    rows, amount = numbers(600, 3)
    weights = np.where(rows["x0"] > 0.5, 10, 1)
    model = bn.Regressor(random_state=1).fit(rows, amount, weights)
    baseline = model.contributions(rows[:1])["baseline"][0]
    assert baseline == pytest.approx(np.average(model.predict(rows), weights=weights), abs=0.2)
    assert not model.drift(rows)["drifted"].any()


@pytest.mark.parametrize("n_rows", [6, 12, 40, 400])
def test_the_summary_gives_no_row_away(n_rows):
    rng = np.random.default_rng(n_rows)
    rows = pd.DataFrame(rng.normal(size=(n_rows, 3))).add_prefix("x")
    rows["lone"] = np.where(rows.index == 1, 977.0, 0)
    rows["town"] = np.where(rows.index < 2, "Rare", rng.choice(["Ash", "Birch"], n_rows))
    model = bn.Classifier(random_state=1, epochs=1).fit(rows, rng.permutation(n_rows) % 2).model_
    matrix = model.schema.transform(rows)
    stored = np.vstack([model.reference.centres, model.reference.quantiles])
    assert len(model.reference.centres) <= n_rows / 3
    for own, kept in zip(matrix.T, stored.T, strict=True):
        values, counts = np.unique(own, return_counts=True)
        assert not np.isin(kept, values[counts < 3]).any()


def test_subjects_and_texts_leave_no_trace_and_still_add_up(simulate):
    rows, amount = simulate()
    who = np.arange(len(rows)) // 6
    rows = rows.drop(columns="id").assign(patient=[f"P{each}" for each in who])
    model = bn.Regressor(random_state=1, roles={"patient": "subject"}).fit(rows, amount + who % 7, time=False)
    inputs = model.schema_.inputs
    for kept in (model.model_.reference.centres, model.model_.reference.quantiles):
        assert (kept[:, [each.kind == "key" for each in inputs]] == 0).all()
        assert (kept[:, [each.column == "patient" for each in inputs]] == -1).all()
    mixed = rows[:12].assign(patient=["P0"] * 6 + ["new"] * 6)
    found = model.contributions(mixed)
    assert_allclose(found.sum(axis=1), model.predict(mixed))
    assert (found["patient"][:6] < -1).all() and (found["patient"][6:] == 0).all()


def test_files_an_own_network_and_a_column_called_baseline(tmp_path):
    rows, amount = numbers(200, 3)
    rows = rows.rename(columns={"x0": "baseline"}).assign(town=["a", "b"] * 100)
    network = bn.Sequential([bn.Dense(4, activation="tanh"), bn.Dense(1)])
    bn.Regressor(network=network, epochs=5, random_state=1).fit(rows, amount).save(tmp_path / "m.brood")
    model = bn.load(tmp_path / "m.brood")
    rows.to_parquet(tmp_path / "rows.parquet")
    found = model.contributions([tmp_path / "rows.parquet"] * 2)
    assert found.columns.tolist() == [*rows.columns, "baseline_"]
    assert_allclose(found.sum(axis=1), np.tile(model.predict(rows), 2))
    assert model.contributions(rows[:0]).shape == (0, 5)


def test_a_model_with_nothing_to_learn_from():
    rows = pd.DataFrame({"same": [1] * 20})
    model = bn.Classifier(random_state=1).fit(rows, [0, 0, 0, 1] * 5)
    assert_allclose(model.contributions(rows[:1]), [[0, 0.25]], atol=1e-6)
    assert model.feature_importances_.tolist() == [0] and model.drift(rows).empty


@pytest.mark.filterwarnings("ignore::broodnet.BroodnetWarning")
def test_an_earlier_model_asks_for_its_rows():
    model = bn.load(STORED / "0.3.0" / "numerals.brood")
    rows = pd.DataFrame(runpy.run_path(STORED / "write.py")["ROWS"])
    for method in (model.contributions, model.drift):
        with pytest.raises(bn.InputError, match="as `reference`, or fit it again"):
            method(rows)
    assert_allclose(model.contributions(rows, reference=rows).sum(axis=1), model.predict_proba(rows)[:, 0])
    assert not model.drift(rows, reference=rows)["drifted"].any()
    assert not hasattr(model, "feature_importances_") and "<table>" in model._repr_html_()
    with pytest.raises(bn.InputError, match="Give labelled rows"):
        bn.permutation_importance(model)
    assert model.predict_sets(rows, 0.8).shape == (len(rows), 2)


def test_refusals(classifier, regressor, rows):
    with pytest.raises(bn.InputError, match="`label` must name one of the classes"):
        classifier.contributions(rows, "maybe")
    with pytest.raises(bn.InputError, match="takes no `label`"):
        regressor.contributions(rows, "yes")
    with pytest.raises(bn.InputError, match="`reference` has no rows"):
        regressor.contributions(rows, reference=rows[:0])
    with pytest.raises(bn.InputError, match="Give the same rows"):
        bn.plot_contributions(regressor.contributions(rows[:2]), rows)


def test_the_waterfall_leads_from_the_baseline_to_the_prediction(regressor, rows):
    from matplotlib.figure import Figure

    rows = rows[:20].assign(town="Birch")
    found = regressor.contributions(rows)
    ax = Figure().subplots()
    bn.plot_contributions(found, rows, ax, row=3, count=3)
    first, *_, last = ax.patches
    assert first.get_x() == pytest.approx(found["baseline"][3])
    assert last.get_x() + last.get_width() == pytest.approx(regressor.predict(rows)[3])
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert "town = Birch" in names and names[-1] == "2 other columns"
    ax = Figure().subplots()
    bn.plot_contributions(found, rows, ax)
    assert ax.get_yticklabels()[0].get_text() == "age"
    assert sum(len(dots.get_offsets()) for dots in ax.collections) == 5 * 20
