"""Time broodnet beside its peers on simulated data: python benchmarks/speed.py [PART ...]

PyTorch comes from the peers' environment (see requirements.txt). Peak memory is read on Linux.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from timing import median_seconds, memory, process, show, show_ratio, timed

import broodnet as bn
from broodnet.columns.learning import learn_schema
from broodnet.data.table import as_table

HERE = Path(__file__).parent
PEERS_PYTHON = HERE.parent / ".tools/peers/bin/python"
PEERS = ("keras", "keras_xla", "sklearn", "torch")
NETWORKS = [  # sizes, activation, rows, batch, epochs
    ((3, 8, 3), "relu", 150, 16, 20),
    ((20, 64, 32, 2), "relu", 1_000_000, 1024, 1),
    ((100, 200, 100, 26), "relu", 20_000, 64, 1),
    ((784, 128, 10), "relu", 20_000, 32, 1),
    ((50, 256, 256, 256, 5), "relu", 60_000, 256, 1),
    ((50, 256, 256, 256, 5), "tanh", 60_000, 256, 1),
    ((120, 400, 300, 12), "relu", 40_000, 128, 1),
    ((2000, 512, 100), "relu", 16_384, 1024, 1),
    ((13, 64, 64, 1), "relu", 400, 16, 20),
    ((20, 64, 32, 1), "relu", 1_000_000, 1024, 1),
    ((50, 256, 256, 256, 1), "relu", 60_000, 256, 1),
]


def median(work, runs=5):
    work()
    return median_seconds(work, runs)


def compare(title, ours, peer, theirs):
    show_ratio(f"{title}, against {peer}", ours, theirs)


def output(*command):
    return process(*command).stdout


def mixed(rows, numbers=14, categories=6, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.standard_normal((rows, numbers)).round(4)).add_prefix("n")
    score = table["n0"] * table["n1"] + np.sin(2 * table["n2"]) + rng.logistic(size=rows) / 3
    table.loc[rng.random(rows) < 0.05, "n3"] = np.nan
    for place in range(categories):
        codes = rng.integers(3 + 2 * place, size=rows)
        table[f"c{place}"] = pd.Series([f"level {code}" for code in range(99)]).take(codes).array
        score += (codes == 0) / 2
    return table, pd.Series(np.where(score > 0.5, "yes", "no"), name="label")


def columns_transformer():
    return make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        (
            OneHotEncoder(handle_unknown="ignore", dtype=np.float32),
            make_column_selector(dtype_exclude="number"),
        ),
    )


def race(sizes, activation, rows, batch, epochs, predicted=0):
    results = {}
    for library in ("broodnet", *PEERS):
        python = PEERS_PYTHON if library == "torch" else sys.executable
        job = json.dumps([library, sizes, activation, rows, batch, epochs, predicted])
        results[library] = json.loads(output(python, HERE / "network_fit.py", job).splitlines()[-1])
    for library, result in results.items():
        ratio = result["warm"] / results["broodnet"]["warm"]
        print(f"  {library:<10} {result['warm']:8.4f} s  x{ratio:<7.2f} cold {result['cold']:5.2f} s", end="")
        print(f"  peak {result['peak']:5.0f} MB")
    return results["broodnet"]["warm"]


def networks():
    square = np.ones((3000, 3000), np.float32)
    rate = 2 * 3000**3 / median(lambda: square @ square)
    print(f"float32 matrix product on all cores: {rate / 1e9:.0f} GFLOP/s")
    for sizes, activation, rows, batch, epochs in NETWORKS:
        print(f"fit {'-'.join(map(str, sizes))}, {activation}, {rows:,} rows, batch {batch}, {epochs} epochs")
        flops = (6 * sum(a * b for a, b in pairwise(sizes)) - 2 * sizes[0] * sizes[1]) * rows * epochs
        seconds = race(sizes, activation, rows, batch, epochs)
        print(f"  broodnet runs at {flops / seconds / rate:.0%} of that rate, skipped zeros included")
    # nnet has one hidden layer and takes every row in each step, so only this small case applies.
    code = (
        "x <- matrix(rnorm(450), 150); y <- nnet::class.ind(max.col(x %*% matrix(rnorm(9), 3)));"
        "cat(system.time(for (i in 1:100) nnet::nnet(x, y, size = 8, softmax = TRUE, maxit = 20,"
        "abstol = 0, reltol = 0, trace = FALSE))[[3]] / 100)"
    )
    print(f"nnet on 3-8-3, 150 rows, 20 iterations: {float(output('Rscript', '-e', code)):.4f} s")


def predict():
    table, labels = mixed(2000)
    model = bn.Classifier(random_state=0).fit(table, labels)
    pipeline = make_pipeline(columns_transformer(), MLPClassifier(max_iter=5)).fit(table, labels)
    row = table[:1]
    ours, theirs = (
        median(lambda each=each: [each.predict(row) for _ in range(100)]) / 100 for each in (model, pipeline)
    )
    compare("one row of 20 columns", ours, "scikit-learn pipeline", theirs)
    print("predict 50-128-128-5, 1,000,000 rows")
    race((50, 128, 128, 5), "relu", 60_000, 256, 1, 1_000_000)
    table, _ = mixed(1_000_000, seed=1)
    ours, theirs = (median(lambda each=each: each.predict_proba(table), 1) for each in (model, pipeline))
    compare("Classifier on 1,000,000 mixed rows", ours, "pipeline with one MLP", theirs)
    tracemalloc.start()
    model.predict_proba(table)
    print(f"  extra memory, the answer included: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
    tracemalloc.stop()


def tables():
    table, labels = mixed(1_000_000)
    codes = (labels == "yes").to_numpy(np.int32)
    ours = median(lambda: learn_schema(as_table(table), codes).transform(table), 3)
    compare(
        "preprocessing",
        ours,
        "ColumnTransformer",
        median(lambda: columns_transformer().fit_transform(table), 1),
    )
    code = (
        "draw <- function() factor(sample(letters[1:5], 1e6, TRUE)); a <- draw(); b <- draw();"
        "time <- function(f) { f(a, b); median(replicate(5, system.time(f(a, b))[[3]])) };"
        "cat(time(broodnet::confusion_matrix), time(caret::confusionMatrix))"
    )
    ours, caret = map(float, output("Rscript", "-e", code).split())
    compare("confusion statistics, R", ours, "caret", caret)
    truth, predicted = (pd.Categorical.from_codes(np.random.randint(5, size=10**6), [*"abcde"]) for _ in "ab")
    ours = median(lambda: bn.confusion_matrix(truth=truth, predicted=predicted).by_class)
    compare("confusion statistics, Python", ours, "caret", caret)
    with tempfile.TemporaryDirectory() as folder:
        small, small_labels = mixed(2000)
        bn.Classifier(random_state=0).fit(small, small_labels).save(model := Path(folder, "model.brood"))
        for kind in ("csv", "parquet"):
            getattr(table, f"to_{kind}")(path := Path(folder, f"table.{kind}"), index=False)
            ours, theirs = (
                median(partial(read, path)) for read in (bn.read_table, getattr(pd, f"read_{kind}"))
            )
            compare(f"read_table, {kind}", ours, "pandas", theirs)
            command = [
                sys.executable,
                "-m",
                "broodnet",
                "predict",
                model,
                path,
                "--out",
                Path(folder, "out.csv"),
            ]
            show(f"broodnet predict, {kind} to CSV", f"{median(partial(output, *command), 1):7.1f} s")


def startup():
    table, labels = mixed(2000)
    peer = median(lambda: output(sys.executable, "-c", "import sklearn.neural_network, pandas"))
    with tempfile.TemporaryDirectory() as folder:
        bn.Classifier(random_state=0).fit(table, labels).save(model := f"{folder}/model.brood")
        table[:100].to_csv(rows := f"{folder}/rows.csv", index=False)
        python = f"import broodnet, pandas; broodnet.load({model!r}).predict(pandas.read_csv({rows!r}))"
        commands = {
            "Python": [sys.executable, "-c", python],
            "command line": [sys.executable, "-m", "broodnet", "predict", model, rows],
            "R": ["Rscript", "-e", f"library(broodnet); predict(load_brood({model!r}), read.csv({rows!r}))"],
            "--help": [sys.executable, "-m", "broodnet", "--help"],
        }
        for name, command in commands.items():
            ours = median(lambda command=command: output(*command))
            print(f"new process, {name}: {ours:.2f} s; importing MLPClassifier and pandas {peer:.2f} s")


def scaling():
    bn.Classifier(random_state=0).fit(*mixed(200))  # Libraries are no part of a fit's time or memory.
    seconds = {}
    for rows in (1000, 4000, 10_000, 40_000, 100_000, 400_000, 1_000_000):
        table, labels = mixed(rows, 40, 10)
        Path("/proc/self/clear_refs").write_text("5")  # Restarts the peak.
        before = memory("VmRSS")
        seconds[rows], _ = timed(partial(bn.Classifier(random_state=0, verbose=False).fit, table, labels))
        extra, size = memory("VmHWM") - before, table.memory_usage(deep=True).sum()
        growth = (
            f", {seconds[rows] / seconds[rows // 10]:.1f} times a tenth's" if rows // 10 in seconds else ""
        )
        print(f"Classifier on {rows:,} x 50: {seconds[rows]:.1f} s{growth}; ", end="")
        print(f"{extra / 1e6:.0f} MB besides the table's {size / 1e6:.0f} MB", flush=True)


def streaming(cap=700e6, rows=1_540_000, numbers=100):
    """A process that passes the cap is killed."""
    import pyarrow as pa
    import pyarrow.csv

    def part(seed):
        table, labels = mixed(20_000, numbers, 2, seed)
        noise = np.random.default_rng(seed).random((len(table), numbers)) / 1e4
        table[table.columns[:numbers]] += noise  # Full-length numerals, as programs write them.
        return table.assign(label=labels)

    with tempfile.TemporaryDirectory() as folder:
        path, model = Path(folder, "large.csv"), Path(folder, "model.brood")
        table = pd.concat(map(part, range(rows // 20_000))).sort_values("label")
        pa.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path)
        commands = [
            ["train", path, "--target", "label", "--seed", 0, "--out", model],
            ["predict", model, path],
        ]
        for command in commands:
            start, peak = time.perf_counter(), 0
            with subprocess.Popen(
                [sys.executable, "-m", "broodnet", *map(str, command)], stdout=subprocess.DEVNULL
            ) as child:
                while child.poll() is None:
                    if (peak := max(peak, memory("VmHWM", child.pid))) > cap:
                        child.kill()
                    time.sleep(0.05)
            took, size = time.perf_counter() - start, path.stat().st_size
            print(f"{command[0]} on {size / 1e6:.0f} MB: {took:.0f} s, peak {peak / 1e6:.0f} MB")
            assert child.returncode == 0
        test = pd.concat(map(part, range(1000, 1010)))
        held = bn.Classifier(random_state=0).fit(table, "label")
        print(f"accuracy: streamed {bn.load(model).evaluate(test).accuracy:.4f}", end=", ")
        print(f"in memory {held.evaluate(test).accuracy:.4f}")


PARTS = {part.__name__: part for part in (networks, predict, tables, startup, scaling, streaming)}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in sys.argv[1:] or PARTS:
        print(f"\n== {name}", flush=True)
        PARTS[name]()
