"""The accuracy and the fit time of the default Classifier, beside its peers.

    python benchmarks/accuracy.py [PART ...] [--data FOLDER] [--peers PYTHON]

FOLDER holds tables/ (CSV files with the label in `target`), workflows/ and reference-scores.csv.
`speed` and `large` run the peers under PYTHON (see requirements.txt). Time on a quiet machine.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from timing import median_seconds, process, show, show_ratio, timed

TIMED = ["credit-g", "phoneme", "segment", "spambase", "telco-churn", "vehicle"]
LARGE = ["adult", "bank-marketing", "letter", "magic"]
THREADS = 2
# Added to both sides of a ratio, so that a nearly solved table does not decide the mean.
FLOOR = 0.01


def read(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def thirds(table, most_rows=6000, seed=0):
    """Three stratified pairs of training and test rows. Seed 0 gives those of the reference scores."""
    table = table.iloc[np.random.RandomState(seed).permutation(len(table))[:most_rows]]
    x, y = table.drop(columns="target").reset_index(drop=True), pd.factorize(table["target"], sort=True)[0]
    third = y.argsort(kind="stable").argsort() % 3
    return [(x[third != k], y[third != k], x[third == k], y[third == k]) for k in range(3)]


def fitter(name, x):
    """A function that fits `name` at its defaults, and one that puts a table in the form it needs."""
    text = list(x.select_dtypes(exclude="number"))
    filled = dict.fromkeys(text, "(missing)")
    if name == "broodnet":
        import broodnet as bn

        return bn.Classifier(random_state=0, n_jobs=THREADS, verbose=False).fit, lambda table: table
    if name == "catboost":
        from catboost import CatBoostClassifier

        model = CatBoostClassifier(
            cat_features=text, thread_count=THREADS, verbose=0, allow_writing_files=False
        )
        return model.fit, lambda table: table.fillna(filled)
    categories = {column: pd.CategoricalDtype(sorted(set(x[column].fillna("(missing)")))) for column in text}
    if name == "lightgbm":
        from lightgbm import LGBMClassifier

        def one_hot(table):
            return pd.get_dummies(table.fillna(filled).astype(categories)).to_numpy(float)

        return LGBMClassifier(n_jobs=THREADS, verbose=-1).fit, one_hot
    from pytabkit import RealMLP_TD_Classifier

    filled |= x.median(numeric_only=True).to_dict()
    model = RealMLP_TD_Classifier(device="cpu", n_threads=THREADS, random_state=0, verbosity=0)
    return model.fit, lambda table: table.fillna(filled).astype(categories)


def measure(name, splits):
    """Test error and log loss over all splits, and the mean seconds of a fit."""
    wrong, losses, seconds, estimates = [], [], [], []
    for x, y, new_x, new_y in splits:
        fit, prepare = fitter(name, x)
        took, model = timed(lambda: fit(prepare(x), y))  # noqa: B023
        chances = np.zeros((len(new_y), max(y.max(), new_y.max()) + 1))
        chances[:, np.unique(y)] = model.predict_proba(prepare(new_x))
        wrong += list(chances.argmax(axis=1) != new_y)
        losses += list(-np.log(chances[np.arange(len(new_y)), new_y].clip(1e-7)))
        seconds.append(took)
        estimates.append(1 - model.oof_.accuracy if name == "broodnet" else np.nan)
    means = map(np.mean, (wrong, losses, seconds, estimates))
    return dict(zip(("error", "log_loss", "seconds", "estimate"), means, strict=True))


def measure_tables(name, paths, most_rows, splits):
    measure(name, thirds(read(paths[0]), 300)[:1])  # A first fit loads libraries, so it is not counted.
    rows = {Path(path).stem: measure(name, thirds(read(path), most_rows)[:splits]) for path in paths}
    return pd.DataFrame(rows).T


def run(options, name, tables, most_rows=6000, splits=3):
    job = [name, [str(options.data / "tables" / f"{table}.csv") for table in tables], most_rows, splits]
    if name == "broodnet":
        return measure_tables(*job)
    answer = process(options.peers, __file__, "--job", json.dumps(job)).stdout.splitlines()[-1]
    return pd.DataFrame(json.loads(answer))


def ratio(ours, theirs):
    return statistics.geometric_mean(((ours + FLOOR) / (theirs + FLOOR)).dropna())


def show_at_most(what, value, most):
    show(what, f"{value:.3f}", value <= most, f"at most {most}")


def scores(options):
    """Error and log loss on every table, against the reference scores"""
    ours = run(options, "broodnet", sorted(path.stem for path in (options.data / "tables").glob("*.csv")))
    peers = pd.read_csv(options.data / "reference-scores.csv", index_col=["model", "table"])
    print(ours.assign(**{peer: peers.loc[peer].error for peer in ("catboost", "realmlp")}).round(4))
    show_at_most("error / RealMLP's", ratio(ours.error, peers.loc["realmlp"].error), 0.92)
    show_at_most("error / CatBoost's", ratio(ours.error, peers.loc["catboost"].error), 0.92)
    show_at_most("log loss / CatBoost's", ratio(ours.log_loss, peers.loc["catboost"].log_loss), 0.89)
    show_at_most("test error / out-of-fold error", ratio(ours.error, ours.estimate), 1)


def speed(options):
    """Fit time on two thirds of six tables, two threads each"""
    seconds = pd.DataFrame({"broodnet": run(options, "broodnet", TIMED).seconds})
    for peer in ("catboost", "realmlp"):
        seconds[peer] = run(options, peer, TIMED, splits=1).seconds
    print(seconds.round(3))
    means = seconds.apply(statistics.geometric_mean)
    show_ratio("against CatBoost", means.broodnet, means.catboost, 8)
    show_ratio("against RealMLP", means.broodnet, means.realmlp, 20)


def large(options):
    """All rows of the four largest tables, in three folds"""
    results = {name: run(options, name, LARGE, None) for name in ("broodnet", "catboost", "lightgbm")}
    print(pd.concat({name: each[["error", "seconds"]] for name, each in results.items()}, axis=1).round(4))
    for peer in ("catboost", "lightgbm"):
        show_at_most(f"error / {peer}'s", ratio(results["broodnet"].error, results[peer].error), 1)


def workflows(options):
    """Test accuracy on the chick breeds (median of ten seeds) and on three classes of wine quality"""
    import broodnet as bn

    folder = options.data / "workflows"
    train, test = (pd.read_csv(folder / f"ch6-2_{part}.csv") for part in ("train", "test"))
    x, y = train.drop(columns="breeds"), train.breeds
    chicks = [bn.Classifier(random_state=seed).fit(x, y).score(test, test.breeds) for seed in range(10)]
    middle = statistics.median(chicks)
    show("chick breeds", f"{middle:.3f} (least {min(chicks):.3f})", middle >= 0.92, "at least 0.92")
    wine = pd.concat(
        pd.read_csv(folder / f"winequality-{colour}.csv", sep=";").assign(colour=colour)
        for colour in ("red", "white")
    )
    wine["target"] = wine.pop("quality").clip(5, 7)
    accuracy = 1 - measure("broodnet", thirds(wine, None))["error"]
    show("wine quality", f"{accuracy:.3f}", accuracy >= 0.65, "at least 0.65")


def identical(options):
    """The same probabilities for any `n_jobs`, and from R, on a table with factors and missing values"""
    import broodnet as bn

    path = options.data / "tables" / "credit-approval.csv"
    x = read(path)
    y = x.pop("target")
    one, *others = (bn.Classifier(random_state=1, n_jobs=n).fit(x, y).predict_proba(x) for n in (1, 2, 5))
    code = """files <- commandArgs(TRUE); rows <- read.csv(files[1], stringsAsFactors = TRUE)
        model <- broodnet::broodnet(target ~ ., data = rows, seed = 1)
        writeBin(predict(model, rows, type = "prob")[["+"]], files[2])"""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"RETICULATE_PYTHON": sys.executable}
        process("Rscript", "-e", code.replace("\n", ";"), path, Path(folder, "r"), env=environment)
        from_r = np.fromfile(Path(folder, "r"))
    for what, gap in (("1, 2 and 5 threads", np.array(others) - one), ("R and Python", from_r - one[:, 0])):
        show(what, f"differ by {abs(gap).max():g}", not gap.any(), "identical")


def cores(options):
    """Two threads against one"""
    import broodnet as bn

    for name in ("phoneme", "spambase", "magic"):
        x = read(options.data / "tables" / f"{name}.csv")
        y = x.pop("target")
        one, two = (median_seconds(lambda: bn.Classifier(n_jobs=n).fit(x, y), 3) for n in (1, 2))  # noqa: B023
        show_ratio(name, two, one, 1.8)


PARTS = {part.__name__: part for part in (scores, speed, large, workflows, identical, cores)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--data", type=Path, default=os.environ.get("BROODNET_DATA"))
    parser.add_argument("--peers", default=Path(__file__).resolve().parents[1] / ".tools/peers/bin/python")
    parser.add_argument("--job", help=argparse.SUPPRESS)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.job:
        print(measure_tables(*json.loads(options.job)).to_json())
        return
    if options.data is None or not set(options.parts) <= set(PARTS):
        parser.error(f"give --data or set BROODNET_DATA, and name parts among {', '.join(PARTS)}")
    for name in options.parts or PARTS:
        print(f"{PARTS[name].__doc__}:", flush=True)
        PARTS[name](options)


if __name__ == "__main__":
    main()
