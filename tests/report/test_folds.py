import numpy as np
import pytest

import broodnet as bn
from broodnet.data.dataset import as_dataset
from broodnet.model.variations import out_of_fold, predictions_with
from broodnet.report import sections
from broodnet.report.rows import training_rows


def test_each_folds_networks_give_the_out_of_fold_predictions(model, patients):
    used = model.fold_ >= 0
    matrix = model.schema_.transform(patients[used])
    assignments = out_of_fold(model.model_, np.flatnonzero(used))
    (again,) = predictions_with(model.model_, matrix, [], [matrix[:, []]], assignments)
    # Up to the blend, which is fitted without each fold.
    assert np.abs(again - model.oof_proba_[used]).mean() < 0.015
    assert np.abs(model.predict_proba(patients[used]) - model.oof_proba_[used]).mean() > 0.025


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_memorised_column_earns_no_importance(patients, repeats):
    model = bn.Classifier(random_state=1, repeats=repeats).fit(patients, "state")
    rows = training_rows(model.model_, as_dataset(patients), None)
    bars = sections.importance(model.model_, rows, are_training_rows=True)["bars"]
    rises = {name: rise for name, rise, _ in bars}
    assert rises["income"] > 0.2 and rises["badge"] < 0.025


def test_another_table_is_refused(model, patients, tmp_path):
    same_labels = patients.sample(frac=1, random_state=0).sort_values("state", na_position="first")
    for table, message in [
        (patients[1:], "500 rows, not 499"),
        (patients[::-1], "row 1 had another label"),
        (patients.assign(income=patients["income"].round()), "the other columns do not, first in row 11"),
        (same_labels, "the other columns do not"),
    ]:
        with pytest.raises(bn.InputError, match=message):
            bn.write_report(model, tmp_path / "report.html", table)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seed", range(6))
def test_the_true_table_passes_even_if_nothing_can_be_learned(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(60 + 30 * seed, 4)), rng.integers(0, 2 + seed % 3, 60 + 30 * seed)
    model = bn.Classifier(random_state=seed, repeats=1 + seed % 2 * 3).fit(x, y)
    assert len(training_rows(model.model_, as_dataset(x), y).numbers) == len(y)


def test_options_that_change_after_a_fit_leave_the_report_alone(patients, tmp_path):
    model = bn.Classifier(random_state=1).fit(patients, "state")
    before = bn.write_report(model, tmp_path / "before.html", patients).read_text("utf-8")
    model.set_params(repeats=3, folds=2)
    assert bn.write_report(model, tmp_path / "after.html", patients).read_text("utf-8") == before
