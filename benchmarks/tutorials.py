"""The tutorial workflows on broodnet, Keras and scikit-learn, side by side.

All get the same network, batches, epochs and test rows, and validate after each epoch. One fit for each
seed gives both a time (the median is shown) and a test score (the mean): accuracy, or for amounts the
mean absolute error. All fits are warm: Keras traces its graphs beforehand, and only its weights and
optimiser are reset between seeds. `MLPRegressor` has none of Keras' losses but the squared error, and is
timed with that.
"""

import argparse
import logging
import os
import sys
import tempfile
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean, median
from typing import NamedTuple

import numpy as np
from timing import median_seconds, process, show, show_ratio, timed
from tutorial_workflows import AMOUNTS, CHICKS, FASHION, TABULAR

import broodnet as bn

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples"
FOR_R = {**os.environ, "RETICULATE_PYTHON": sys.executable}


class Outcome(NamedTuple):
    seconds: float
    scores: list[float]


def fresh_models(library, workflow, shape):
    """A function from a seed to an untrained model."""

    def built(seed):
        library.utils.set_random_seed(seed)
        return workflow.build(library, shape)

    if library is bn:
        return built
    model = built(0)
    model.optimizer.build(model.trainable_variables)
    start = [variable.numpy() for variable in model.optimizer.variables]

    def reset(seed):
        model.set_weights(built(seed).get_weights())
        for variable, value in zip(model.optimizer.variables, start, strict=True):
            variable.assign(value)
        return model

    return reset


def run(library, workflow, data, seeds, timings=None, **options):
    """Fit once for each seed. Only Keras is ever given fewer `timings` than `seeds`."""
    fresh, seconds, scores = fresh_models(library, workflow, data[0].shape[1:]), [], []
    for seed in range(seeds):
        train, held, test = (workflow.encoded(*part) for part in workflow.split(*data, seed))
        settings = {"batch_size": workflow.batch_size, "validation_data": held, "verbose": 0, **options}
        if not seed:
            # One epoch is too short to learn much.
            with warnings.catch_warnings(action="ignore", category=bn.BroodnetWarning):
                fresh(seed).fit(*train, epochs=1, **settings)
        model = fresh(seed)
        if seed < (timings or seeds):
            seconds.append(timed(partial(model.fit, *train, epochs=workflow.epochs, **settings))[0])
        elif not workflow.patience:
            fit_keras_in_one_pass(model, workflow, train)
        if workflow.patience:
            # The time is for fixed epochs; the accuracy is the tutorial's, with early stopping.
            model, stopping = fresh(seed), library.callbacks.EarlyStopping(patience=workflow.patience)
            model.fit(*train, epochs=workflow.epochs, callbacks=[stopping], **settings)
        scores.append(model.evaluate(*test, batch_size=1024, verbose=0)[1])
    return Outcome(median(seconds), scores)


def fit_keras_in_one_pass(model, workflow, train):
    """The same steps, without the validation and the pause between epochs that take most of Keras' time."""
    import tensorflow as tf

    rows = tf.data.Dataset.from_tensor_slices(train).shuffle(len(train[0]))
    model.fit(rows.batch(workflow.batch_size).repeat(workflow.epochs), shuffle=False, verbose=0)


def scikit_learn_seconds(workflow, data, runs):
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    train, held, _ = workflow.split(*data, 0)
    x, y = (np.concatenate(pair) for pair in zip(train, held, strict=True))
    # Early stopping is its only way to validate. With this patience it never stops.
    model = (MLPRegressor if workflow.has_amounts else MLPClassifier)(
        hidden_layer_sizes=workflow.units[:-1],
        alpha=0,
        batch_size=workflow.batch_size,
        learning_rate_init=workflow.rate,
        max_iter=workflow.epochs,
        early_stopping=True,
        validation_fraction=workflow.validation,
        n_iter_no_change=workflow.epochs,
    )
    seconds = median_seconds(lambda: model.fit(x.reshape(len(x), -1), y), runs)
    assert model.n_iter_ == workflow.epochs
    return seconds


def compare(title, workflow, data, runs, quick, over_keras, over_scikit_learn=None):
    """Print one workflow's figures, and return broodnet's, Keras' and scikit-learn's seconds."""
    import keras

    print(f"{title}, {workflow.epochs} epochs", flush=True)
    timings = 1 if quick else runs
    ours, theirs = run(bn, workflow, data, runs), run(keras, workflow, data, runs, timings)
    plain = scikit_learn_seconds(workflow, data, timings if workflow.read is FASHION.read else runs)
    own, peer = mean(ours.scores), mean(theirs.scores)
    scores = f"{own:7.4f}  (Keras {peer:.4f})"
    if workflow.has_amounts:
        show("mean absolute test error", scores, own <= peer * 1.03, "within 3%")
    else:
        show("mean test accuracy", scores, own >= peer - 0.02, "within 0.02")
    show_ratio("fit against Keras", ours.seconds, theirs.seconds, over_keras)
    show_ratio("fit against scikit-learn", ours.seconds, plain, over_scikit_learn)
    return ours.seconds, theirs.seconds, plain


def chicks(options):
    data = CHICKS.read(options.data)
    _, keras, plain = compare("Chick breeds", CHICKS, data, options.runs, False, 100, 20)
    accuracy = median(run(bn, CHICKS, data, 10).scores)
    show("median test accuracy of ten seeds", f"{accuracy:7.4f}", accuracy >= 0.92, "at least 0.92")
    from_r = float(process("Rscript", HERE / "tutorials.R", options.data, options.runs, env=FOR_R).stdout)
    show_ratio("fit from R against Keras", from_r, keras, 100)
    show_ratio("fit from R against scikit-learn", from_r, plain, 20)
    on_tensorflow = run(bn, CHICKS, data, options.runs, engine="tensorflow").seconds
    show_ratio("tensorflow engine against Keras", on_tensorflow, keras, 5)


def tabular(options, workflows=TABULAR):
    ratios = []
    for title, workflow in workflows.items():
        if options.only not in title:
            continue
        ours, _, plain = compare(
            title, workflow, workflow.read(options.data), options.runs, options.quick, 100
        )
        ratios.append(plain / ours)
    if not ratios:
        return
    print("These tabular workflows together")
    ratio = geometric_mean(ratios)
    show("geometric mean against scikit-learn", f"{ratio:7.1f} times", ratio >= 20, "at least 20")


def amounts(options):
    tabular(options, AMOUNTS)


def fashion(options):
    data = FASHION.read(options.fashion)
    workflow = replace(FASHION, epochs=2) if options.quick else FASHION
    compare("Fashion-MNIST", workflow, data, options.runs, options.quick, 10, 4)
    accuracy = mean(run(bn, FASHION, data, options.runs).scores)
    show("mean test accuracy after 25 epochs", f"{accuracy:7.4f}", accuracy >= 0.87, "at least 0.87")


def start(options):
    print("The chick example as a new Python process", flush=True)
    script = EXAMPLES / "python/chicks.py", options.data
    with tempfile.TemporaryDirectory() as cache:
        example = partial(process, sys.executable, env={**os.environ, "BROODNET_CACHE": cache})
        seconds, first = timed(lambda: example(*script))
        met = seconds < 20 and "is compiling" in first.stderr
        show("first run, which compiles", f"{seconds:7.2f} s", met, "under 20 s, and says so")
        later, traced = (
            median_seconds(lambda: example(*script), options.runs),
            example("-Ximporttime", *script),
        )
    show("later runs", f"{later:7.2f} s", "is compiling" not in traced.stderr, "no compiling")
    imported = "tensorflow" in traced.stderr
    show("imports TensorFlow", f"{'yes' if imported else 'no':>7}", not imported, "never")


def rscript(options):
    print("The whole chick script as a new Rscript process", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = (
            partial(process, "Rscript", script, options.data, env=FOR_R, cwd=scratch)
            for script in (EXAMPLES / "r/chicks_keras.R", HERE / "chicks_on_keras.R")
        )
        ours()
        seconds = (
            median_seconds(ours, options.runs),
            median_seconds(theirs, 1 if options.quick else options.runs),
        )
    show_ratio("against Keras through reticulate", *seconds, 5)


PARTS = {part.__name__: part for part in (start, rscript, chicks, tabular, amounts, fashion)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=lambda name: Path(name).resolve(), help="the folder of the tutorials' files"
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--fashion", type=Path, default="/usr/share/datasets/fashion-mnist", help="its folder"
    )
    parser.add_argument("--only", default="", help="only the tabular workflows with this in their name")
    parser.add_argument("--runs", type=int, default=5, help="seeds, and so timed fits, for each figure")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="compare on 2 epochs of Fashion-MNIST; time slow peers once, apart from the chick fit",
    )
    arguments = parser.parse_args()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    logging.getLogger("tensorflow").addFilter(lambda record: "retracing" not in record.getMessage())
    warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
    for name in arguments.parts:
        PARTS[name](arguments)
