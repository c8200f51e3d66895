"""Intervals and free text on public tables, beside their peers. All run on one thread.

    python benchmarks/corpus.py FOLDER PART

FOLDER holds reference-scores.csv, and a folder of tables for each PART. The peers' losses are those stored
for the same three folds. TF-IDF's time, on the first fold, and LightGBM's intervals are measured in this run.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import FLOOR, read
from corpus_peers import fit_tfidf, quantile_intervals
from sklearn.metrics import log_loss, roc_auc_score
from threadpoolctl import threadpool_limits
from timing import timed

import broodnet as bn
from broodnet.messages import listening

PEERS = {
    "regression": ["catboost_bagged"],
    "text-regression": ["tfidf_linear", "skrub_lightgbm"],
    "text-classification": ["tfidf_linear", "skrub_lightgbm"],
}
MOST_ROWS, LEVEL = 6000, 0.9


def load(
    path: Path, are_amounts: bool, most_rows: int | None = MOST_ROWS
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    table = read(path)
    table = table.iloc[np.random.RandomState(0).permutation(len(table))[:most_rows]].reset_index(drop=True)
    target = table.pop("target")
    y = target.to_numpy(float) if are_amounts else pd.factorize(target, sort=True)[0]
    return table, y, y.argsort(kind="stable").argsort() % 3


def loss_of(model: object, x: pd.DataFrame, y: np.ndarray) -> float:
    """The RMSE of amounts, 1 - AUC for two classes, and else the log loss."""
    if y.dtype.kind == "f":
        return np.sqrt(np.mean((model.predict(x) - y) ** 2))
    chances = model.predict_proba(x)
    if chances.shape[1] == 2:
        return 1 - roc_auc_score(y, chances[:, 1])
    return log_loss(y, chances, labels=range(chances.shape[1]))


def measure_amounts(x: pd.DataFrame, y: np.ndarray, folds: np.ndarray, has_text: bool) -> dict[str, float]:
    predicted = np.empty(len(y))
    ours, theirs = np.empty((2, len(y), 2))
    seconds = []
    for held in (folds == fold for fold in range(3)):
        took, model = timed(lambda: bn.Regressor(random_state=1, n_jobs=1).fit(x[~held], y[~held]))  # noqa: B023
        seconds.append(took)
        predicted[held] = model.predict(x[held])
        ours[held] = model.predict_interval(x[held], LEVEL)
        theirs[held] = np.nan if has_text else quantile_intervals(x, y, held, LEVEL)
    return {
        "loss": np.sqrt(np.mean((predicted - y) ** 2)) / y.std(),
        "seconds": seconds[0],
        "covered": np.mean((ours[:, 0] <= y) & (y <= ours[:, 1])),
        "width": np.diff(ours).mean() / y.std(),
        "peer's width": np.diff(theirs).mean() / y.std(),
    }


def measure_classes(x: pd.DataFrame, y: np.ndarray, folds: np.ndarray) -> dict[str, float]:
    losses = []
    seconds = []
    for held in (folds == fold for fold in range(3)):
        took, model = timed(lambda: bn.Classifier(random_state=1, n_jobs=1).fit(x[~held], y[~held]))  # noqa: B023
        seconds.append(took)
        losses.append(loss_of(model, x[held], y[held]))
    peer_seconds, _ = timed(lambda: fit_tfidf(x[folds > 0], y[folds > 0]))
    return {"loss": np.mean(losses), "seconds": seconds[0], "peer's seconds": peer_seconds}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("part", choices=PEERS)
    arguments = parser.parse_args()
    part = arguments.part
    are_amounts = part.endswith("regression")
    paths = sorted((arguments.folder / part).glob("*.csv*"))
    rows = {}
    with warnings.catch_warnings(action="ignore"), listening(len), threadpool_limits(1):
        # The first table comes twice, since a first fit loads libraries.
        for path in [paths[0], *paths]:
            table = load(path, are_amounts)
            found = measure_amounts(*table, part != "regression") if are_amounts else measure_classes(*table)
            rows[path.name.split(".")[0]] = found
    results = pd.DataFrame(rows).T
    stored = pd.read_csv(arguments.folder / "reference-scores.csv").pivot(
        index="table", columns="model", values="loss"
    )
    ratios = pd.DataFrame({peer: (results.loss + FLOOR) / (stored[peer] + FLOOR) for peer in PEERS[part]})
    ratios = ratios.loc[results.index]
    print(results.join(ratios).round(3).to_string(), results.mean().round(3).to_string(), sep="\n\nMeans\n")
    for name, some in {"all": ratios, "odd": ratios[::2], "even": ratios[1::2]}.items():
        print(f"Loss against the peers, on {name} tables:", np.exp(np.log(some).mean()).round(3).to_dict())


if __name__ == "__main__":
    main()
