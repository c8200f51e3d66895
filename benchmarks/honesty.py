"""Do the printed score and a threshold's promise hold on new rows?

python benchmarks/honesty.py [DESIGN ...] [--studies 400]
"""

import argparse
import warnings

import numpy as np
import pandas as pd
from designs import DESIGNS
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score

import broodnet as bn
from broodnet.messages import listening

SENSITIVITY = 0.8
PRECISION_LIFT = 0.3  # The goal lies this share of the way from the class's share to 1.


def run_study(design: str, seed: int) -> dict[str, float]:
    study = DESIGNS[design](np.random.default_rng([seed, *design.encode()]))
    with warnings.catch_warnings(action="ignore"), listening(len):
        model = bn.Classifier(random_state=seed, n_jobs=1).fit(study.train, "y", **study.fit_arguments)
        scores = model.predict_proba(study.new)[:, 1]
    truth = study.new.y.to_numpy()
    auc = roc_auc_score(truth, scores)
    low, high = model.oof_.roc_auc_interval
    result = {
        "true AUC": auc,
        "printed - true": model.oof_.roc_auc - auc,
        "covered": low <= auc <= high,
        "width": high - low,
    }
    goals = {"sensitivity": SENSITIVITY, "precision": truth.mean() + PRECISION_LIFT * (1 - truth.mean())}
    for name, least in goals.items():
        result[f"{name} set"] = result[f"{name} missed"] = 0
        if name == "precision" and not study.keeps_class_shares:
            continue
        try:
            is_called = scores >= model.choose_threshold(**{name: least}).threshold_.value
        except bn.InputError:
            continue
        total = truth.sum() if name == "sensitivity" else is_called.sum()
        result[f"{name} set"] = 1
        result[f"{name} missed"] = (is_called & truth).sum() < least * total
    return result


def summary(design: str, seeds: range, n_jobs: int = 1) -> pd.Series:
    results = Parallel(n_jobs)(delayed(run_study)(design, seed) for seed in seeds)
    return pd.DataFrame(results).astype(float).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="*", default=list(DESIGNS))
    parser.add_argument("--studies", type=int, default=400)
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.studies)
    table = pd.DataFrame({design: summary(design, seeds, -1) for design in arguments.designs})
    print(table.T.round(3).to_string())


if __name__ == "__main__":
    main()
