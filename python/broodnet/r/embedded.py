"""R inside a Python process, through rpy2."""

import os
import tempfile
from pathlib import Path
from typing import Any

from ..aliases import PathLike
from ..errors import InputError, InputTypeError, SetupError
from ..writing import replacing

# Before NumPy and pandas: conda's R can't load once they have brought in the system's older libstdc++.
try:
    import rpy2.robjects as robjects
    from rpy2 import rinterface
    from rpy2.rinterface_lib.embedded import RRuntimeError
except (ImportError, OSError) as error:
    raise SetupError(
        '`broodnet.r` needs R and rpy2: pip install "broodnet[r]". If both are there, import rpy2.robjects '
        f"before anything else. ({error})"
    ) from None

import numpy as np
import pandas as pd

from .. import modelfile
from ..data.labels import label_text
from ..evaluation.confusion import confusion_matrix
from .frames import frame_fields
from .values import moments

_INTEGER_NA = -(2**31)


def _r(function: str, *arguments: Any, **named: Any) -> Any:
    """Call an R function, whatever conversions the user has switched on. Errors come back as ours."""
    caught = "function(f, ...) tryCatch(list(f(...)), error = conditionMessage)"
    with robjects.default_converter.context():
        try:
            answer = robjects.r(caught)(robjects.r(function), *arguments, **named)
        except RRuntimeError as error:
            raise SetupError(f"R could not find `{function}`. {error}".strip()) from None
        if isinstance(answer, rinterface.StrSexpVector):
            raise InputError(f"R says: {answer[0]}")
        return answer[0]


def read_rds(path: PathLike) -> Any:
    """The data frame or broodnet model in an `.rds` file. R may run code from one, so trust its source."""
    if not Path(path).expanduser().is_file():
        raise InputError(f"There is no file {path}.")
    return from_r(_r("readRDS", os.fspath(path)))


def write_rds(value: Any, path: PathLike) -> None:
    """Write a data frame or a model for R's `readRDS`."""
    converted = to_r(value)
    with replacing(path) as draft:
        _r("saveRDS", converted, str(draft))


def from_r(value: Any) -> Any:
    """An R data frame, vector or broodnet model as Python's, with its factors, dates and NA."""
    classes = set(value.rclass) if isinstance(value, rinterface.Sexp) else set()
    if classes & {"broodnet", "broodnet_sequential"}:
        # A step-by-step model is its own store.
        content = _r('function(x) (if (is.list(x)) x[["store"]] else x)[["bytes"]]', value)
        return modelfile.loads(np.asarray(content).tobytes())
    if "data.frame" not in classes:
        return pd.Series(_cells(value, "`value`"))
    names = list(_r("function(x) enc2utf8(names(x))", value))
    columns = [_cells(_r("`[[`", value, i), f"Column {name!r}") for i, name in enumerate(names, 1)]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)


def _cells(vector: Any, owner: str) -> Any:
    plain = "function(x) inherits(x, 'POSIXlt') || is.atomic(x) && NCOL(x) == 1 && !is.complex(x)"
    if not isinstance(vector, rinterface.Sexp) or not _r(plain, vector)[0]:
        raise InputTypeError(f"{owner} is not an R data frame, a plain vector or a broodnet model.")
    classes, kind = set(vector.rclass), _r("typeof", vector)[0]
    if "integer64" in classes:
        whole = _array(vector).view(np.int64)
        return pd.arrays.IntegerArray(whole, whole == -(2**63))
    if "factor" in classes or kind == "character":
        levels = _r("function(x) setdiff(if (is.factor(x)) levels(x) else x, NA)", vector)
        codes = _array(_r("match", vector, levels, 0)) - 1
        cells = pd.Categorical.from_codes(codes, list(_r("enc2utf8", levels)), ordered="ordered" in classes)
        return cells if "factor" in classes else np.asarray(cells)
    if classes & {"Date", "POSIXt"}:
        return moments(_array(_r("function(x) as.double(as.POSIXct(x)) + 0", vector)))
    if "difftime" in classes:
        return pd.to_timedelta(_array(_r("function(x) as.double(x, units = 'secs') + 0", vector)), unit="s")
    if kind == "double":
        return _array(_r("function(x) as.double(x) + 0", vector))
    numbers = _array(_r("as.integer", vector))
    cells, missing = numbers.astype(bool if kind == "logical" else np.int64), numbers == _INTEGER_NA
    nullable = pd.arrays.BooleanArray if kind == "logical" else pd.arrays.IntegerArray
    return nullable(cells, missing) if missing.any() else cells


def _array(vector: Any) -> np.ndarray:
    return np.array(vector.memoryview()).ravel()


def to_r(value: Any) -> Any:
    """A pandas data frame or a broodnet model as R's. It needs the R package broodnet."""
    if isinstance(value, pd.DataFrame):
        return _r("broodnet:::as_frame", _plain(frame_fields(value)))
    if not hasattr(value, "file_kind"):
        raise InputTypeError(f"`value` must be a pandas data frame or a model, not {type(value).__name__}.")
    with tempfile.TemporaryDirectory() as folder:
        value.save(path := Path(folder, "model.brood"))
        return _r("broodnet::load_brood", str(path))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return robjects.ListVector({name: _plain(each) for name, each in value.items()})
    if isinstance(value, np.ndarray):
        kind = robjects.FloatVector if value.dtype.kind == "f" else robjects.IntVector
        return kind(np.ascontiguousarray(value))
    if isinstance(value, str) or all(isinstance(each, str) for each in value):
        return robjects.StrVector([value] if isinstance(value, str) else value)
    return rinterface.ListSexpVector(list(map(_plain, value)))


def caret_confusion_matrix(*, truth: Any, predicted: Any, positive: Any = None) -> dict[str, Any]:
    """Real caret's `overall`, `by_class` and printed `text`, to compare with `confusion_matrix`."""
    ours = confusion_matrix(truth=truth, predicted=predicted, positive=positive)
    labels = list(map(label_text, ours.labels))
    counts = _plain(np.asarray(ours.table, np.int32).ravel("F"))
    table = "function(n, x) as.table(matrix(n, length(x), dimnames = list(Prediction = x, Reference = x)))"
    chosen = {} if positive is None else {"positive": label_text(ours.positive)}
    theirs = _r("caret::confusionMatrix", _r(table, counts, _plain(labels)), **chosen)
    overall, by_class = (_r("`[[`", theirs, name) for name in ("overall", "byClass"))
    rows = _r("rbind", by_class)
    columns = _array(_r("c", rows)).reshape(_r("ncol", rows)[0], -1)
    return {
        "overall": dict(zip(_r("names", overall), _array(overall).tolist(), strict=True)),
        "by_class": {
            name: float(column[0]) if len(labels) == 2 else column
            for name, column in zip(_r("colnames", rows), columns, strict=True)
        },
        "text": "\n".join(_r("function(x) utils::capture.output(print(x))", theirs)),
    }
