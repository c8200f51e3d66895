"""Each effort on public tables, beside boosted trees. All run on one thread.

    python benchmarks/efforts.py FOLDER PART [--tuned] [--efforts EFFORT ...] [--times]

FOLDER holds classification/, regression/ and the reference scores. Those two parts cut a table to 6,000
rows, and score three folds against bagged CatBoost's stored loss; or, with --times, time both on the first.
`large` takes all rows of the largest tables, and scores and times LightGBM on the same first fold.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import FLOOR
from corpus import load, loss_of
from corpus_peers import fit_bagged_catboost, fit_bagged_lightgbm, fit_lightgbm
from threadpoolctl import threadpool_limits
from timing import timed

import broodnet as bn
from broodnet.messages import listening

PREDICTED_ROWS = 200_000


def tables(folder: Path, part: str, tuned: bool) -> dict[str, Path]:
    """Every third table of classes, and every second of amounts, played no part in the tuning."""
    are_amounts = part == "regression"
    paths = sorted((folder / ("regression" if are_amounts else "classification")).glob("*.csv*"))
    named = {path.name.split(".")[0]: path for path in paths}
    aside = set([*named][1::2] if are_amounts else [*named][2::3]) - {"electricity"}
    if part == "large":
        scored = set(pd.read_csv(folder / "reference-scores-all-rows.csv").table)
    else:
        scored = set(stored_losses(folder).index)
    return {name: path for name, path in named.items() if name in scored and (name not in aside) == tuned}


def stored_losses(folder: Path) -> pd.Series:
    scores = pd.read_csv(folder / "reference-scores.csv", index_col="table")
    return scores.loss[scores.model == "catboost_bagged"]


def fit(effort: str, x: pd.DataFrame, y: np.ndarray) -> bn.Classifier | bn.Regressor:
    kind = bn.Regressor if y.dtype.kind == "f" else bn.Classifier
    return kind(effort=effort, random_state=1, n_jobs=1).fit(x, y)


def losses(path: Path, are_amounts: bool, efforts: list[str]) -> dict[tuple[str, str], float]:
    x, y, folds = load(path, are_amounts)
    found = {}
    for effort in efforts:
        models = [fit(effort, x[folds != fold], y[folds != fold]) for fold in range(3)]
        each = [loss_of(model, x[folds == fold], y[folds == fold]) for fold, model in enumerate(models)]
        found["loss", effort] = np.sqrt(np.mean(np.square(each))) / y.std() if are_amounts else np.mean(each)
    return found


def times(path: Path, are_amounts: bool, efforts: list[str]) -> dict[tuple[str, str], float]:
    x, y, folds = load(path, are_amounts)
    fitters = {effort: partial(fit, effort) for effort in efforts} | {"peer": fit_bagged_catboost}
    rows = x[folds > 0], y[folds > 0]
    return {("seconds", name): timed(partial(fitter, *rows))[0] for name, fitter in fitters.items()}


def large(path: Path, efforts: list[str]) -> dict[tuple[str, str], float]:
    x, y, folds = load(path, False, most_rows=None)
    many = x.iloc[np.arange(PREDICTED_ROWS) % len(x)]
    fitters = {effort: partial(fit, effort) for effort in efforts}
    found = {}
    for name, fitter in (fitters | {"lightgbm": fit_lightgbm, "peer": fit_bagged_lightgbm}).items():
        found["seconds", name], model = timed(partial(fitter, x[folds > 0], y[folds > 0]))
        found["loss", name] = loss_of(model, x[folds == 0], y[folds == 0])
        if name in ("fast", "normal", "lightgbm"):
            found["predicting", name] = timed(partial(model.predict_proba, many))[0]
    return found


def show_ratios(what: str, figures: pd.DataFrame, peer: str) -> None:
    ratios = figures.drop(columns=peer).div(figures[peer], axis=0)
    summary = {"mean": np.exp(np.log(ratios).mean()), "median": ratios.median(), "worst": ratios.max()}
    summary["below 1"] = (ratios < 1).sum()
    print(f"\n{what} against {peer}", pd.concat([ratios, pd.DataFrame(summary).T]).round(3), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("part", choices=("classification", "regression", "large"))
    parser.add_argument("--tuned", action="store_true", help="the tables that the recipes were tuned on")
    parser.add_argument("--efforts", nargs="+", default=["fast", "normal", "best"])
    parser.add_argument("--times", action="store_true", help="on a quiet machine")
    options = parser.parse_args()
    part, efforts = options.part, options.efforts
    rows = {}
    with warnings.catch_warnings(action="ignore"), listening(len), threadpool_limits(1):
        bn.Classifier(effort="best").fit(bn.simulate_chicks()[0], "breeds")  # A first fit loads libraries.
        for name, path in tables(options.folder, part, options.tuned).items():
            small = times if options.times else losses
            rows[name] = (
                large(path, efforts) if part == "large" else small(path, part == "regression", efforts)
            )
    results = pd.DataFrame(rows).T
    if part != "large" and not options.times:
        results["loss", "peer"] = stored_losses(options.folder)
    print(results.sort_index(axis=1).round(4).to_string())
    if "loss" in results:
        show_ratios("Loss", results["loss"] + FLOOR, "peer")
    if "seconds" in results:
        show_ratios("Time to fit", results["seconds"], "peer")
    if part == "large":
        show_ratios("Loss", results["loss"] + FLOOR, "lightgbm")
        show_ratios("Time to fit", results["seconds"], "lightgbm")
        show_ratios("Time to predict", results["predicting"], "lightgbm")


if __name__ == "__main__":
    main()
