"""The default Classifier on the tutorials' tables, and on several threads.

    python benchmarks/accuracy.py [PART ...] [--data FOLDER]

FOLDER holds tables/ (CSV files with the label in `target`) and workflows/. Time on a quiet machine.
"""

import argparse
import os
import statistics
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from timing import median_seconds, process, show, show_ratio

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
    accuracy = np.mean(
        [bn.Classifier(random_state=0).fit(x, y).score(*test) for x, y, *test in thirds(wine, None)]
    )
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


PARTS = {part.__name__: part for part in (workflows, identical, cores)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--data", type=Path, default=os.environ.get("BROODNET_DATA"))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.data is None or not set(options.parts) <= set(PARTS):
        parser.error(f"give --data or set BROODNET_DATA, and name parts among {', '.join(PARTS)}")
    for name in options.parts or PARTS:
        print(f"{PARTS[name].__doc__}:", flush=True)
        PARTS[name](options)


if __name__ == "__main__":
    main()
