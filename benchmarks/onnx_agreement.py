"""onnxruntime against broodnet's own predictions, on public tables with missing and unseen values put in.

    python benchmarks/onnx_agreement.py FOLDER [--effort EFFORT] [--every N] [--most-rows N]

FOLDER holds classification/ and regression/. Each model learns two thirds of a table, goes through its
file, and predicts the other third. A difference is one of probabilities, or of amounts in standard
deviations of the target. Both sides run on one thread.
"""

import argparse
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from accuracy import read
from threadpoolctl import threadpool_limits
from timing import timed

import broodnet as bn
from broodnet.data.values.keys import LOGICALS
from broodnet.messages import listening

SPOILED_SHARE = 0.03
TOLERANCE = 1e-5


def spoiled(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """With some cells missing, and as many that training never had."""
    columns = {}
    for name, cells in table.items():
        is_number = cells.dtype.kind in "biuf"
        cells = cells.astype(float if is_number else object)
        cells = cells.mask(rng.random(len(cells)) < SPOILED_SHARE, cells * 7 + 1 if is_number else "unseen")
        columns[name] = cells.mask(rng.random(len(cells)) < SPOILED_SHARE)
    return pd.DataFrame(columns)


def feed(session: onnxruntime.InferenceSession, table: pd.DataFrame) -> dict[str, np.ndarray]:
    arrays = {}
    for each in session.get_inputs():
        cells = table[each.name]
        if each.type == "tensor(string)":
            arrays[each.name] = cells.astype(object).fillna("").map(str).to_numpy(object)
        else:
            numbers = cells.map(lambda cell: LOGICALS.get(str(cell).lower(), cell))
            arrays[each.name] = pd.to_numeric(numbers, errors="coerce").to_numpy(float)
    return arrays


def measure(path: Path, effort: str, most_rows: int, folder: Path) -> dict[str, float]:
    table = read(path).sample(frac=1, random_state=0)[:most_rows]
    y = table.pop("target")
    is_held = np.arange(len(table)) % 3 == 0
    are_amounts = path.parent.name == "regression"
    estimator = (bn.Regressor if are_amounts else bn.Classifier)(effort=effort, random_state=1, n_jobs=1)
    estimator.fit(table[~is_held], y[~is_held])
    if texts := estimator._model.schema.texts:
        print(f"{path.name} is fitted again, with these as categories:", *(text.name for text in texts))
        estimator.set_params(roles={text.name: "category" for text in texts})
        estimator.fit(table[~is_held], y[~is_held])
    estimator.save(folder / "model.brood")
    model = bn.load(folder / "model.brood").set_params(n_jobs=1)
    model.save(folder / "model.onnx", data=table[~is_held])

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "model.onnx", options)
    new = spoiled(table[is_held], np.random.default_rng(0))
    for name, role, _ in model._model.schema.describe():
        if role == "date":
            new[name] = pd.to_datetime(new[name], errors="coerce")
    arrays = feed(session, new)
    first = {name: cells[:1] for name, cells in arrays.items()}
    predict = model.predict if are_amounts else model.predict_proba
    ours = predict(new)
    theirs, *labels = session.run(None, arrays)
    return {
        "difference": np.abs(theirs - ours).max() / (y.std() if are_amounts else 1),
        "other classes": np.sum(labels[0] != model.predict(new)) if labels else 0,
        "MB": (folder / "model.onnx").stat().st_size / 1e6,
        "our ms": 1000 * timed(lambda: predict(new))[0],
        "onnx ms": 1000 * timed(lambda: session.run(None, arrays))[0],
        "our ms, one row": 1000 * timed(lambda: predict(new[:1]))[0],
        "onnx ms, one row": 1000 * timed(lambda: session.run(None, first))[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth table")
    parser.add_argument("--most-rows", type=int, default=3000)
    arguments = parser.parse_args()
    parts = [arguments.folder / part for part in ("classification", "regression")]
    paths = [path for part in parts for path in sorted(part.glob("*.csv*"))][:: arguments.every]
    rows = {}
    with (
        warnings.catch_warnings(action="ignore"),
        listening(len),
        threadpool_limits(1),
        tempfile.TemporaryDirectory() as folder,
    ):
        for path in paths:
            rows[path.name] = measure(path, arguments.effort, arguments.most_rows, Path(folder))
            print(path.name, *(f"{value:.3g}" for value in rows[path.name].values()), flush=True)
    results = pd.DataFrame(rows).T
    print(results.agg(["median", "max"]).to_string(float_format="{:.3g}".format))
    print(f"Within {TOLERANCE:g}: {(results.difference <= TOLERANCE).sum()} of {len(paths)} tables")


if __name__ == "__main__":
    main()
