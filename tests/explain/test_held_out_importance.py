import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectFromModel

import broodnet as bn
from broodnet.data import file_dataset


def test_it_agrees_with_shuffling_new_rows(classifier, regressor, simulate):
    rows, amount = simulate(2000, 2)
    for model, y in ((classifier, np.where(amount > 3, "yes", "no")), (regressor, amount)):
        held_out = bn.permutation_importance(model).set_index("column")
        new = bn.permutation_importance(model, rows, y).set_index("column")["importance"]
        assert held_out.index[0] == "age" and set(held_out.index[1:3]) == {"note", "town"}
        assert ((held_out["importance"] - new).abs() < 3 * held_out["std"] + 0.1 * new + 0.01).all()
        shares = model.feature_importances_
        assert shares.sum() == pytest.approx(1) and shares[0] == 0 and shares.argmax() == 1


def test_a_memorised_column_earns_nothing():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"badge": rng.integers(0, 200, 600).astype(str), "x": rng.normal(size=600)})
    y = rows["x"] + rng.logistic(size=600) > 0
    model = bn.Classifier(random_state=1, roles={"badge": "category"}).fit(rows, y, groups=False)
    found = bn.permutation_importance(model).set_index("column")["importance"]
    assert found["badge"] < 0.1 * found["x"]


@pytest.mark.parametrize("effort", ["normal", "fast"])
def test_a_wide_table_is_shuffled_in_sets_and_serves_scikit_learn(effort):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(800, 120))
    y = x[:, [5, 60, 110]].sum(axis=1) + rng.normal(size=800) / 4
    selector = SelectFromModel(bn.Regressor(random_state=1, effort=effort), max_features=3).fit(x, y)
    assert selector.get_support(indices=True).tolist() == [5, 60, 110]
    rises = bn.permutation_importance(selector.estimator_)["importance"]
    assert rises[3] < 0.15 * rises[2]


def test_a_streamed_file_that_is_sorted_by_its_label(simulate, tmp_path, monkeypatch):
    monkeypatch.setattr(file_dataset.FileDataset, "fits_in_memory", False)
    rows, amount = simulate(5000)
    rows.assign(y=amount).sort_values("y").drop(columns="id").to_csv(tmp_path / "rows.csv", index=False)
    model = bn.Regressor(random_state=1, epochs=3).fit(tmp_path / "rows.csv", "y", time=False)
    assert model.feature_importances_.argmax() == 0
    assert model.contributions(rows[:1])["baseline"][0] == pytest.approx(amount.mean(), abs=0.3)
    assert not model.drift(tmp_path / "rows.csv")["drifted"].any()
