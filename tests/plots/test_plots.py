import io
from types import SimpleNamespace

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text

import broodnet as bn

# The first is a broken formula, and legends drop names like the second.
AWKWARD = [r"$\nope{$", "_hidden", "plain"]


@pytest.fixture(autouse=True)
def headless():
    matplotlib.use("Agg")
    yield
    pyplot.close("all")


def evaluation(classes):
    rng = np.random.default_rng(0)
    probabilities = rng.dirichlet(np.ones(len(classes)), 300)
    return bn.Evaluation(
        np.arange(300) % len(classes), probabilities, probabilities.argmax(axis=1), classes, None
    )


def texts(figure):
    figure.savefig(io.BytesIO(), format="svg")
    return "\n".join(text.get_text() for text in figure.findobj(Text))


PLOTS = {
    "confusion": lambda names, **ax: evaluation(names).confusion.plot(**ax),
    "counts": bn.plot_class_counts,
    "images": lambda names, **ax: bn.plot_images(np.ones((len(names), 4, 4)), names, **ax),
    "roc": lambda names, **ax: bn.plot_roc(evaluation(names), **ax),
    "precision_recall": lambda names, **ax: bn.plot_precision_recall(evaluation(names), **ax),
    "history": lambda names, **ax: bn.plot_history({name: [1, 2] for name in names}, **ax),
}


@pytest.mark.parametrize("kind", PLOTS)
def test_labels_stay_text_and_a_given_ax_leaves_pyplot_alone(kind):
    figure = Figure()
    assert PLOTS[kind](AWKWARD, ax=figure.subplots()) is figure
    shown = texts(figure)
    assert all(label in shown for label in AWKWARD)
    assert not pyplot.get_fignums()


def test_history_has_a_panel_for_each_metric():
    values = {"accuracy": [0.5, 0.6], "loss": [2, 1], "val_loss": [3, 4], "learning_rate": [1, 1]}
    loss, accuracy = bn.plot_history(SimpleNamespace(history=values, epoch=[5, 6])).axes
    assert (loss.get_ylabel(), accuracy.get_ylabel()) == ("loss", "accuracy")
    assert [line.get_xydata().tolist() for line in loss.lines] == [[[6, 2], [7, 1]], [[6, 3], [7, 4]]]
    assert bn.plot_history({"loss": [1]}).axes[0].lines[0].get_marker() == "o"


def test_confusion_counts_sit_with_truth_across():
    (ax,) = bn.plot_confusion_matrix(bn.ConfusionMatrix([[5, 7], [0, 1]])).axes
    assert ax.get_xlabel() == "Truth"
    assert {text.get_text(): text.get_position() for text in ax.texts}["7"] == (1, 0)


def test_class_counts_include_missing_labels_and_bound_their_bars():
    (ax,) = bn.plot_class_counts(["b", "a", "b", None]).axes
    assert [bar.get_width() for bar in ax.patches] == [1, 2, 1]
    assert "60 largest of 5,000" in bn.plot_class_counts(np.arange(5000)).axes[0].get_title()


def test_curves_show_the_evaluations_numbers():
    two = evaluation(AWKWARD[:2])
    roc = bn.plot_roc(two)
    assert f"_hidden (AUC {two.roc_auc:.3f})" in texts(roc)
    assert roc.axes[0].lines[-1].get_xydata().tolist() == [[1 - two.specificity, two.sensitivity]]
    calibration = bn.plot_calibration(two)
    assert "Probability of class _hidden" in texts(calibration)
    np.testing.assert_array_equal(calibration.axes[0].lines[-1].get_ydata(), two.calibration["observed"])
    assert "23 others" in texts(bn.plot_precision_recall(evaluation(np.arange(26))))


def test_images_keep_their_orientation():
    image = np.arange(6).reshape(2, 3)
    np.testing.assert_allclose(bn.plot_images(image).axes[0].images[0].get_array(), image / 5)
    assert len(bn.plot_images(np.zeros((100, 4, 4, 3)), count=7).axes) == 7


def test_korean_labels_ask_for_an_installed_korean_font(monkeypatch):
    monkeypatch.setattr("broodnet.plots.canvas._installed_fallbacks", lambda: ["NanumGothic"])
    assert "NanumGothic" in bn.plot_class_counts(["병아리"]).axes[0].get_yticklabels()[0].get_fontfamily()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: bn.plot_history(bn.Classifier()), "model keeps no history"),
        (lambda: bn.plot_history({"loss": []}), "no finished epoch"),
        (lambda: bn.plot_history({"loss": [1]}, Figure().subplots(2)), "`ax` has 2"),
        (lambda: bn.plot_images(np.zeros((10, 784))), "Reshape"),
        (lambda: bn.plot_images(np.zeros((3, 4, 4)), ["a"]), "1 labels for 3"),
        (lambda: bn.plot_confusion_matrix(np.eye(2)), "`cm`"),
        (lambda: bn.plot_roc(bn.Evaluation([0], [[1, 0]], [0], ["a", "b"])), "one kind only"),
    ],
)
def test_refusals(draw, message):
    with pytest.raises(bn.InputError, match=message):
        draw()
