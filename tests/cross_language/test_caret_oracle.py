"""The scaler and the confusion statistics against real caret, on seeded random cases."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest

from broodnet import BroodnetWarning, ConfusionMatrix, RangeScaler
from broodnet.evaluation.statistics import NA, is_na

ORACLE = """
suppressMessages(library(caret))
paths <- commandArgs(trailingOnly = TRUE)
cases <- jsonlite::read_json(paths[1])
exact <- function(x) as.list(sprintf("%.17g", x))
frame <- function(columns) {
  as.data.frame(lapply(columns, function(cells) unlist(lapply(cells, function(cell) {
    if (is.null(cell)) NA_real_ else cell
  }))))
}
confusion <- lapply(cases$confusion, function(case) {
  labels <- unlist(case$labels)
  counts <- matrix(unlist(case$table), length(labels), byrow = TRUE,
                   dimnames = list(Prediction = labels, Reference = labels))
  cm <- confusionMatrix(as.table(counts), positive = case$positive,
                        prevalence = unlist(case$prevalence), mode = case$mode)
  list(overall = lapply(cm$overall, exact), by_class = lapply(as.data.frame(rbind(cm$byClass)), exact),
       text = capture.output(print(cm)))
})
scaler <- lapply(cases$scaler, function(case) {
  warned <- FALSE
  fitted <- withCallingHandlers(
    preProcess(frame(case$train), method = "range", rangeBounds = unlist(case$bounds)),
    warning = function(w) { warned <<- TRUE; invokeRestart("muffleWarning") })
  scaled <- predict(fitted, frame(case$new))
  list(warned = warned, columns = lapply(scaled, function(x) if (is.numeric(x)) exact(x) else as.list(x)))
})
jsonlite::write_json(list(confusion = confusion, scaler = scaler), paths[2], auto_unbox = TRUE)
"""


def confusion_case(rng):
    classes = int(rng.choice([2, 2, 2, 3, 3, 4, 7, 26], p=[0.15] * 6 + [0.08, 0.02]))
    table = rng.poisson(rng.choice([0.3, 2, 20, 3000]), (classes, classes))
    table += np.diag(rng.poisson(rng.choice([0, 3, 50, 50_000]), classes))
    match rng.integers(10):
        case 0:  # a class that is never predicted
            table[rng.integers(classes)] = 0
        case 1:  # a class that never occurs
            table[:, rng.integers(classes)] = 0
        case 2:  # all right
            table = np.diag(table.diagonal())
        case 3:  # all wrong
            np.fill_diagonal(table, 0)
        case 4:  # symmetric mistakes
            table = table + table.T
        case 5:  # a single cell
            table[:] = 0
    if not table.any():
        table[rng.integers(classes), rng.integers(classes)] = rng.integers(1, 30)
    stems = ["", "", "", "breed ", "a rather long name ", "병아리"]
    labels = [f"{rng.choice(stems)}{chr(97 + code)}" for code in rng.permutation(classes)]
    case = {"table": table.tolist(), "labels": labels}
    case["mode"] = str(rng.choice(["sens_spec", "prec_recall", "everything"]))
    if classes == 2 and rng.random() < 0.5:
        case["positive"] = labels[rng.integers(2)]
    if rng.random() < 0.3:
        shares = dict(zip(sorted(labels), rng.dirichlet(np.ones(classes)).tolist(), strict=True))
        case["prevalence"] = shares[labels[0]] if classes == 2 else shares
    return case


def scaler_case(rng):
    def column(kind, rows, scale):
        if kind == "text":
            return rng.choice(["x", "y"], rows).tolist()
        if kind == "logical":
            return (rng.random(rows) < 0.5).tolist()
        if kind == "constant":
            return [scale] * rows
        values = rng.integers(-5, 50, rows) if kind == "whole" else rng.normal(scale, scale, rows)
        return [None if kind == "gaps" and row % 3 == 1 else v for row, v in enumerate(values.tolist())]

    kinds = ["real", *rng.choice(["real", "whole", "gaps", "constant", "text", "logical"], rng.integers(6))]
    rows, train, new = rng.integers(2, 30), {}, {}
    for position, kind in enumerate(kinds):
        scale = 10.0 ** int(rng.integers(-6, 7))
        train[f"v{position}"] = column(kind, rows, scale)
        new[f"v{position}"] = column("real" if kind == "constant" else kind, 6, 2 * scale)
    bounds = [[0, 1], [-1, 1], [2.5, 10]][rng.integers(3)]
    return {"train": train, "new": dict(reversed(new.items())), "bounds": bounds}


@pytest.fixture(scope="module")
def answered(rscript, tmp_path_factory):
    """Each kind's cases, paired with caret's answers."""
    rng, folder = np.random.default_rng(2024), tmp_path_factory.mktemp("caret")
    cases = {
        "confusion": [confusion_case(rng) for _ in range(400)],
        "scaler": [scaler_case(rng) for _ in range(200)],
    }
    (folder / "cases.json").write_text(json.dumps(cases))
    (folder / "oracle.R").write_text(ORACLE)
    rscript(folder / "oracle.R", folder / "cases.json", folder / "answers.json", LC_ALL="C.UTF-8")
    answers = json.loads((folder / "answers.json").read_text(encoding="utf-8"))
    return {kind: list(zip(cases[kind], answers[kind], strict=True)) for kind in cases}


def assert_close(ours, theirs, context):
    expected = [np.nan if text == "NA" else float(text) for text in theirs]
    np.testing.assert_allclose(np.ravel(ours), expected, rtol=1e-10, atol=1e-13, err_msg=str(context))


def test_every_statistic_agrees_and_so_do_na_and_nan(answered):
    seen = set()
    for case, caret in answered["confusion"]:
        cm = ConfusionMatrix(**case)
        for ours, theirs in ((cm.overall, caret["overall"]), (cm.by_class, caret["by_class"])):
            assert list(ours) == list(theirs)
            for name, texts in theirs.items():
                assert_close(ours[name], texts, (name, case))
                assert np.ravel(is_na(ours[name])).tolist() == [text == "NA" for text in texts], (name, case)
                seen.update(texts)
    assert {"NA", "NaN"} <= seen


def test_printed_text_is_carets(answered):
    for case, caret in answered["confusion"]:
        cm = ConfusionMatrix(**case)
        # A value such as 1/64 lies half-way between two roundings, so its last bit decides its print.
        # Printing caret's own bits, which the test above ties to ours, leaves only the layout to compare.
        for ours, theirs in ((cm.overall, caret["overall"]), (cm.by_class, caret["by_class"])):
            for name, texts in theirs.items():
                numbers = [NA if text == "NA" else float(text) for text in texts]
                ours[name] = numbers if len(numbers) > 1 else numbers[0]
        assert str(cm).split("\n") == caret["text"], case


def test_scaler_agrees(answered):
    for case, caret in answered["scaler"]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", BroodnetWarning)
            scaler = RangeScaler(case["bounds"]).fit(pd.DataFrame(case["train"]))
        assert bool(caught) == caret["warned"], case
        scaled = scaler.transform(pd.DataFrame(case["new"]))
        assert set(scaled) == set(caret["columns"])
        for name, theirs in caret["columns"].items():
            if scaled[name].dtype.kind in "if":
                assert_close(scaled[name], theirs, (name, case))
            else:
                assert scaled[name].tolist() == theirs
