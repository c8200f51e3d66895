"""Copies, subjects, time and the user's own folds. The tables are simulated."""

import pickle

import designs
import honesty
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, KFold, RepeatedKFold, ShuffleSplit, TimeSeriesSplit

import broodnet as bn
from broodnet.data import file_dataset
from broodnet.model import training_data


def fit(table, options=None, **vectors):
    return bn.Classifier(random_state=1, **options or {}).fit(table, "y", **vectors)


def study(name):
    return designs.DESIGNS[name](np.random.default_rng(0))


def splits_of(model):
    return model.model_.held_out.leading.splits


def keeps_together(model, groups):
    return pd.Series(model.fold_).groupby(np.asarray(groups)).nunique().max() == 1


@pytest.fixture(scope="module")
def visits():
    """Six visits a patient. Only the patient's identity tells the label."""
    rng = np.random.default_rng(0)
    patient = np.arange(200).repeat(6)
    return pd.DataFrame(
        {"patient_id": patient, "x": rng.normal(size=1200), "y": rng.integers(0, 2, 200)[patient]}
    )


@pytest.fixture(scope="module")
def visit_model(visits):
    return fit(visits)


@pytest.fixture
def streamed(monkeypatch, tmp_path):
    monkeypatch.setattr(file_dataset, "MOST_CELLS_IN_MEMORY", 100)
    monkeypatch.setattr(training_data, "_SAMPLE_CELLS", 0)
    monkeypatch.setattr(training_data, "_FEWEST_SAMPLED", 500)

    def as_file(table):
        table.to_csv(tmp_path / "rows.csv", index=False)
        return tmp_path / "rows.csv"

    return as_file


@pytest.mark.parametrize("design", designs.DESIGNS)
def test_a_few_studies_of_each_design(design):
    found = honesty.summary(design, range(5))
    assert abs(found["printed - true"]) < (0.15 if design == "small_noise" else 0.04)
    assert found["covered"] >= 0.8
    assert max(found["sensitivity missed"], found["precision missed"]) <= 0.2


def test_copies_share_a_fold_also_in_a_stream(streamed):
    table = study("copies").train
    for source in (table, streamed(table)):
        model = fit(source)
        assert keeps_together(model, table.x0)
        assert "no copies" in model.oof_.scope


def test_copies_are_found_among_flags():
    rng = np.random.default_rng(0)
    flags = pd.DataFrame(rng.integers(0, 2, (400, 10))).add_prefix("f").assign(y=rng.integers(0, 2, 400))
    assert fit(pd.concat([flags, flags])).oof_.roc_auc < 0.58


@pytest.mark.parametrize("encode", [pd.DataFrame, pd.get_dummies])
def test_patterns_that_recur_by_nature_are_no_copies(encode):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 4, (900, 3))
    table = encode(pd.DataFrame(np.array(list("abcd"))[codes], columns=list("uvw")))
    assert fit(table.assign(y=rng.integers(0, 2, (4, 4, 4))[tuple(codes.T)])).oof_.accuracy > 0.97


def test_a_table_of_subjects_has_two_scores(visits, visit_model):
    (known,) = visit_model.oof_.others
    assert visit_model.oof_.roc_auc < 0.6 and known.roc_auc > 0.97
    assert "new 'patient_id'" in str(visit_model)
    assert "known 'patient_id'" in str(visit_model)
    assert fit(visits, groups=False).oof_.roc_auc == known.roc_auc


def test_known_subjects_are_recalled_and_new_ones_get_even_odds(visits, visit_model):
    rows = visits[::6].assign(x=0.0)
    mixed = pd.concat([rows, rows.assign(patient_id=rows.patient_id + 1000), rows.assign(patient_id=np.nan)])
    probabilities = visit_model.predict_proba(mixed)[:, 1]
    assert np.abs(probabilities[:200] - rows.y).mean() < 0.1
    assert np.abs(probabilities[200:] - visits.y.mean()).max() < 0.1
    copy = pickle.loads(pickle.dumps(visit_model))
    np.testing.assert_array_equal(copy.predict_proba(mixed)[:, 1], probabilities)
    assert str(copy) == str(visit_model)
    exported = visit_model.to_keras()(visit_model.network_inputs(mixed))
    np.testing.assert_allclose(exported[:, 1], probabilities, atol=1e-5)


@pytest.mark.parametrize("spell", [lambda n: f"q{n * 7919 % 1000}", lambda n: n * 7919 % 100_003, int])
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_subjects_are_noticed_under_any_name(visits, spell, is_shuffled):
    table = visits.assign(v=visits.patient_id.map(spell)).drop(columns="patient_id")
    table = table.sample(frac=1, random_state=0) if is_shuffled else table
    assert keeps_together(fit(table, {"epochs": 2}), table.v)


def test_subjects_are_noticed_by_their_traits_alone():
    table = study("subjects").train
    assert keeps_together(fit(table.drop(columns="patient_id"), {"epochs": 2}), table.patient_id)


def test_subjects_are_noticed_in_a_stream(visits, streamed):
    table = visits.assign(patient_id=visits.patient_id.map("P{}".format))
    assert keeps_together(fit(streamed(table), {"epochs": 2}), table.patient_id)


def test_a_quantity_or_a_type_is_no_subject():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": np.arange(20, 80).repeat(10), "type_id": rng.integers(0, 8, 600)})
    model = fit(table.assign(y=rng.random(600) < (table.age - 20) / 80 + table.type_id / 30), {"epochs": 2})
    assert model.oof_.scope == "new rows like the training rows"


def test_a_column_of_groups_is_not_needed_to_predict(visits):
    model = fit(visits, groups="patient_id")
    assert len(model.predict(visits[["x"]])) == len(visits)
    assert not model.oof_.others
    assert fit(visits, groups=visits.patient_id.to_numpy()).oof_.others[0].roc_auc > 0.97


@pytest.mark.parametrize("way", ["in order", "newest first", "named", "vector", "streamed"])
def test_later_rows_are_scored_by_earlier_ones(way, streamed):
    table = study("time").train
    table = {"in order": table, "streamed": table, "newest first": table[::-1]}.get(way, table.sample(frac=1))
    time = {"named": "date", "vector": table.date.astype(str).tolist()}.get(way)
    model = fit(streamed(table) if way == "streamed" else table, {"epochs": 2}, time=time)
    dates = table.date.to_numpy()
    assert all(dates[split.training].max() < dates[split.held_out].min() for split in splits_of(model))
    assert "later than the training rows" in model.oof_.scope
    assert np.any([member.split.training for member in model.model_.ensemble.members], axis=0).all()


def test_a_trend_that_holds_is_kept():
    rng = np.random.default_rng(0)
    dates = pd.date_range("2018-01-01", periods=2200)
    table = pd.DataFrame({"date": dates, "x": rng.normal(size=2200)})
    table["y"] = rng.random(2200) < np.where(dates.month.isin([6, 7, 8]), 0.9, 0.1)
    assert fit(table[:1835]).evaluate(table[1835:]).roc_auc > 0.8


def test_shuffled_rows_get_both_scores_if_later_ones_are_harder():
    table = study("time").train.sample(frac=1, random_state=0)
    model = fit(table)
    (same_period,) = model.oof_.others
    assert "later" in model.oof_.scope and same_period.roc_auc > model.oof_.roc_auc + 0.03
    without = fit(table, time=False)
    assert without.oof_.roc_auc == same_period.roc_auc
    within = table[table.date < table.date.quantile(0.9)]
    np.testing.assert_array_equal(model.predict_proba(within), without.predict_proba(within))


def test_groups_and_time_together():
    table = study("time").train.assign(shop=np.arange(2000) % 30)
    model = fit(table, {"epochs": 2}, groups="shop", time="date")
    for split in splits_of(model):
        assert set(table.shop[split.training]).isdisjoint(table.shop[split.held_out])
        assert table.date[split.training].max() < table.date[split.held_out].min()
    assert (model.fold_ >= 0).mean() > 0.55


@pytest.mark.parametrize(
    "splitter",
    [
        KFold(3),
        GroupKFold(4),
        TimeSeriesSplit(3),
        ShuffleSplit(1, random_state=0),
        RepeatedKFold(n_splits=2, n_repeats=2, random_state=0),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_a_splitter_is_followed(splitter, tmp_path):
    table = study("independent").train
    groups = np.arange(600) // 10 if isinstance(splitter, GroupKFold) else None
    model = fit(table, {"folds": splitter, "epochs": 2}, groups=groups)
    for split, (training, held_out) in zip(
        splits_of(model), splitter.split(table, table.y, groups), strict=True
    ):
        assert set(np.flatnonzero(split.training)) == set(training)
        assert set(np.flatnonzero(split.held_out)) == set(held_out)
    assert np.any([member.split.training for member in model.model_.ensemble.members], axis=0).all()
    model.save(tmp_path / "model.brood")
    assert bn.load(tmp_path / "model.brood").oof_.to_dict() == model.oof_.to_dict()
    bn.write_report(model, tmp_path / "report.html", table)


def test_a_fold_for_each_row():
    table = study("independent").train
    folds = np.arange(600) % 12 - 1
    np.testing.assert_array_equal(fit(table, {"folds": folds, "epochs": 1}).fold_, folds)
    by_name = fit(table.assign(part=folds), {"folds": "part", "epochs": 1})
    np.testing.assert_array_equal(by_name.fold_, folds)
    assert "part" not in by_name.schema_.names


@pytest.mark.parametrize(
    "options, vectors, message",
    [
        ({"folds": [0, 1]}, {}, "`folds` needs one value for each of the 600 rows"),
        ({"folds": [([0, 1], [1, 2])]}, {}, "both learns from row 2"),
        ({"folds": [([0, 1], [600])]}, {}, "do not include"),
        ({"folds": GroupKFold(3)}, {}, "can't split"),
        ({"folds": KFold(3), "repeats": 2}, {}, "`repeats`"),
        ({"folds": KFold(3)}, {"time": "x0"}, "Both `folds` and `time`"),
        ({}, {"time": ["soon", "late"] * 300}, "dates or numbers"),
        ({}, {"time": [*range(599), None]}, "missing in row 600"),
        ({}, {"time": "y"}, "one target only"),
        ({}, {"groups": True}, "`groups` must be"),
    ],
)
def test_what_cannot_be_followed_is_refused(options, vectors, message):
    with pytest.raises(bn.InputError, match=message):
        fit(study("independent").train, options, **vectors)


def test_a_row_counter_is_set_aside_under_any_name(capsys):
    table = pd.DataFrame({"S/N": np.arange(300), "x": np.random.default_rng(0).normal(size=300)})
    assert fit(table.assign(y=table["S/N"] < 150).sample(240, random_state=0)).oof_.roc_auc < 0.6
    assert capsys.readouterr().err.count("Set aside as identifiers: 'S/N'") == 1


def test_weights_follow_their_column_to_the_test_rows():
    first, second = (designs.weights(np.random.default_rng(seed)).train for seed in (0, 1))
    model = fit(first, sample_weight="w")
    assert model.evaluate(second).accuracy == pytest.approx(model.score(second, sample_weight=second.w))
    assert model.evaluate(second.drop(columns="w")).accuracy == model.score(second)


def test_evaluate_notices_training_rows_but_not_patterns_that_recur():
    for name, share in (("independent", "About 50%"), ("few_patterns", None)):
        rows = study(name)
        model = fit(rows.train, {"epochs": 1})
        model.evaluate(rows.new)
        with pytest.warns(bn.BroodnetWarning, match="All of these rows are training rows"):
            model.evaluate(rows.train)
        if share:
            with pytest.warns(bn.BroodnetWarning, match=share):
                model.evaluate(pd.concat([rows.train[:50], rows.new[:50]]))


def test_an_age_keeps_visits_together_but_names_nobody(visits):
    table = visits.assign(age=np.random.default_rng(1).integers(20, 80, 200)[visits.patient_id])
    model = fit(table.drop(columns="patient_id"))
    assert keeps_together(model, table.patient_id) and not model.oof_.others
    assert np.abs(model.predict_proba(table.assign(x=0.0)) - 0.5).mean() < 0.2


def test_an_ignored_id_still_keeps_its_rows_together(visits):
    model = fit(visits.sample(frac=1, random_state=0), {"roles": {"patient_id": "ignore"}, "epochs": 1})
    assert keeps_together(model, visits.patient_id.sample(frac=1, random_state=0))
    assert model.schema_.required == ("x",)


def test_rows_without_an_id_do_not_flatter_the_score(visits):
    rng = np.random.default_rng(0)
    table = visits.assign(**{name: rng.normal(size=200)[visits.patient_id] for name in "abcd"})
    table["patient_id"] = table.patient_id.where(rng.random(1200) < 0.6)
    assert fit(table).oof_.roc_auc < 0.62


def test_a_table_of_counts_is_not_scored_against_its_twins():
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product(
        [list("abcd"), list("abcd"), list("ab"), [0, 1]], names=list("uvwy")
    ).to_frame(index=False)
    chances = np.where(cells.u < "c", 0.8, 0.2)
    counts = rng.poisson(100 * np.where(cells.y, chances, 1 - chances))
    assert fit(cells, sample_weight=counts).oof_.roc_auc == pytest.approx(0.8, abs=0.08)


def test_postcodes_are_no_subjects():
    rng = np.random.default_rng(0)
    place = rng.integers(0, 200, 2000)
    table = pd.DataFrame(
        {"postcode": place * 37 + 10_000, "y": rng.normal(0, 3, 200)[place] + rng.normal(size=2000) > 0}
    )
    assert fit(table).oof_.roc_auc > 0.88


@pytest.mark.parametrize(
    "name, spell",
    [("year", lambda x: x.dt.year), ("timestamp", lambda x: (x - x[0]).dt.days * 86400 + 10**9)],
)
def test_dates_as_numbers_give_time_order(name, spell):
    table = study("time").train
    model = fit(table.assign(**{name: spell(table.date)}).drop(columns="date"), {"epochs": 1})
    assert model.oof_.scope == f"new rows later than the training rows, by {name!r}"
