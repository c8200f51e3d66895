import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import inspection

import broodnet as bn
from broodnet.columns.findings import Findings


@pytest.fixture(scope="module")
def table():
    """Simulated: the label depends on size, colour and day, and not on noise."""
    rng, n = np.random.default_rng(0), 600
    days = rng.integers(0, 700, n)
    frame = pd.DataFrame(
        {
            "size": rng.normal(size=n),
            "colour": rng.choice(["red", "green", "blue"], n),
            "day": (np.datetime64("2020-01-01") + days).astype(str),
            "noise": rng.normal(size=n),
            "constant": 1,
        }
    )
    score = 3 * frame["size"] + 3 * (frame["colour"] == "red") + (days - 350) / 150 + rng.logistic(size=n)
    frame.loc[::10, "size"] = np.nan
    return frame.assign(label=np.where(score > 2, "yes", "no"))


@pytest.fixture(scope="module")
def model(table):
    return bn.Classifier(random_state=1).fit(table[:400], "label")


@pytest.fixture(scope="module")
def numbered():
    """Three classes whose order as text differs from their order as numbers, in columns without names."""
    x = np.random.default_rng(1).normal(size=(300, 3))
    y = np.array(["2", "10", "30"], object)[np.digitize(x[:, 1] + x[:, 2] / 3, [-0.5, 0.5])]
    return bn.Classifier(random_state=1).fit(x, y), x, y


def test_importance_agrees_with_scikit_learn(model, table):
    x, y = table[400:].drop(columns="label"), table["label"][400:]
    ours = bn.permutation_importance(model, x, y, repeats=40).set_index("column")
    theirs = inspection.permutation_importance(
        model, x, y, scoring="neg_log_loss", n_repeats=15, random_state=0
    )
    assert list(ours.index[[0, -1]]) == ["size", "noise"]
    assert set(ours.index) == {"size", "colour", "day", "noise"}
    for name, mean, spread in zip(x, theirs.importances_mean, theirs.importances_std, strict=True):
        assert ours["importance"].get(name, 0) == pytest.approx(mean, abs=spread + 1e-6)


def test_importance_is_the_same_from_a_path_and_in_any_column_order(model, table, tmp_path):
    table.to_csv(tmp_path / "rows.csv", index=False)
    expected = bn.permutation_importance(model, table, max_rows=200)
    for rows in (tmp_path / "rows.csv", table.iloc[:, ::-1]):
        pd.testing.assert_frame_equal(
            bn.permutation_importance(model, rows, max_rows=200), expected, atol=1e-5
        )
    assert not expected.equals(bn.permutation_importance(model, table, max_rows=200, random_state=7))


def test_rows_without_a_label_do_not_count(model, table):
    gaps = table.assign(label=table["label"].where(table.index >= 400))
    pd.testing.assert_frame_equal(
        bn.permutation_importance(model, gaps), bn.permutation_importance(model, table[400:])
    )


def test_dependence_agrees_with_scikit_learn(numbered):
    model, x, y = numbered
    theirs = inspection.partial_dependence(model, x, [1], grid_resolution=7)
    ours = bn.partial_dependence(model, x, 1, theirs["grid_values"][0])
    assert list(ours["label"][:3]) == list(model.classes_)
    np.testing.assert_allclose(ours["probability"].to_numpy().reshape(7, 3).T, theirs["average"], atol=1e-5)
    importance = bn.permutation_importance(model, x, y)
    assert importance["column"][0] == "x1" and importance["importance"][0] > 0.5


@pytest.mark.parametrize(("column", "kind", "count"), [("size", "f", 6), ("colour", "O", 3), ("day", "M", 6)])
def test_dependence_is_the_mean_prediction_with_the_column_replaced(model, table, column, kind, count):
    result = bn.partial_dependence(model, table, column, points=6)
    assert (result["value"].dtype.kind, len(result), set(result["label"])) == (kind, count, {"yes"})
    for value, probability in zip(result["value"], result["probability"], strict=True):
        matrix = model.schema_.transform(table.assign(**{column: value}), Findings())
        assert probability == pytest.approx(model.model_.predict_matrix(matrix, 1)[:, 1].mean(), abs=1e-5)
    ax = Figure().subplots()
    bn.plot_partial_dependence(result, ax)
    drawn = ax.lines[0].get_xdata() if kind == "O" else ax.lines[0].get_ydata()
    np.testing.assert_array_equal(drawn, result["probability"])


def test_an_unseen_value_draws_a_warning(model, table):
    with pytest.warns(bn.BroodnetWarning, match="purple"):
        bn.partial_dependence(model, table, "colour", ["red", "purple"])


def test_the_importance_plot_shows_the_top_columns(model, table):
    importance, ax = bn.permutation_importance(model, table), Figure().subplots()
    bn.plot_importance(importance, ax, count=2)
    assert [bar.get_width() for bar in ax.patches] == list(importance["importance"][:2])
    assert [label.get_text() for label in ax.get_yticklabels()] == list(importance["column"][:2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m, t: bn.partial_dependence(m, t, "color"), "Did you mean 'colour'"),
        (lambda m, t: bn.partial_dependence(m, t, "constant"), "only one value"),
        (lambda m, t: bn.partial_dependence(m, t, ["size", "day"]), "one column"),
        (lambda m, t: bn.partial_dependence(m, t, "size", []), "`values`"),
        (lambda m, t: bn.partial_dependence(m, t[:0], "size"), "no rows"),
        (lambda m, t: bn.permutation_importance(m, t.drop(columns="label")), "`y`"),
        (lambda m, t: bn.permutation_importance(m, t, t["label"][:5]), "5 labels"),
        (lambda m, t: bn.permutation_importance(m, t, repeats=0), "`repeats`"),
        (lambda m, t: bn.permutation_importance(bn.Classifier(), t), "fitted"),
        (lambda m, t: bn.plot_importance(t), "permutation_importance"),
    ],
)
def test_bad_input_is_named(model, table, call, message):
    with pytest.raises(bn.InputError, match=message):
        call(model, table)
