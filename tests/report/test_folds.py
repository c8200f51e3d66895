import numpy as np
import pytest

import broodnet as bn
from broodnet.explain.variations import judged
from broodnet.report import sections
from broodnet.report.folds import fold_broods
from broodnet.report.rows import training_rows


def test_each_folds_networks_give_the_out_of_fold_predictions(model, patients):
    used = model.fold_ >= 0
    matrix = model.schema_.transform(patients[used])
    again = judged(model, fold_broods(model, model.fold_[used]), matrix[None])[0]
    np.testing.assert_allclose(again, model.oof_proba_[used], atol=0.02)


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_memorised_column_earns_no_importance(patients, repeats):
    model = bn.Classifier(random_state=1, repeats=repeats).fit(patients, "state")
    bars = sections.importance(model, training_rows(model, patients, None, {}), out_of_fold=True)["bars"]
    rises = {name: rise for name, rise, _ in bars}
    assert rises["income"] > 0.2 and rises["badge"] < 0.025


def test_another_table_is_refused(model, patients, tmp_path):
    same_labels = patients.sample(frac=1, random_state=0).sort_values("state", na_position="first")
    for table, message in [
        (patients[1:], "500 rows, not 499"),
        (patients[::-1], "row 1 had another label"),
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
    assert len(training_rows(model, x, y, {}).numbers) == len(y)
