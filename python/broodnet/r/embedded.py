"""R inside a Python process, through rpy2."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..aliases import Label, PathLike, State, Vector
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

from ..data.cells import Cells
from ..data.labels import label_text
from ..evaluation.confusion import confusion_matrix
from ..loading import from_bytes
from ..opening import for_python
from .frames import frame_fields
from .values import moments

if TYPE_CHECKING:
    from ..estimators import Estimator
    from ..keras_api.sequential import Sequential

RObject: TypeAlias = rinterface.Sexp
Convertible: TypeAlias = "pd.DataFrame | Estimator | Sequential"

_ZONE_OF = "function(x) setdiff(c(attr(x, 'tzone')[1], suppressWarnings(Sys.timezone()), 'UTC'), c('', NA))"
_INTEGER_NA = -(2**31)


def _r(function: str, *arguments: object, **named: object) -> robjects.vectors.Vector:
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


def read_rds(path: PathLike) -> "Convertible | pd.Series":
    """Read the data frame or broodnet model in an `.rds` file. R may run code from one, so trust its source.

    Parameters
    ----------
    path : str or path
        The file.

    Returns
    -------
    pandas.DataFrame, pandas.Series or model
        As `from_r` gives it.

    Examples
    --------
    >>> from broodnet import r
    >>> from rpy2 import robjects
    >>> _ = robjects.r("saveRDS(iris, 'iris.rds')")
    >>> r.read_rds("iris.rds").shape
    (150, 5)
    """
    if not Path(path).expanduser().is_file():
        raise InputError(f"There is no file {path}.")
    return from_r(_r("readRDS", os.fspath(path)))


def write_rds(value: Convertible, path: PathLike) -> None:
    """Write a data frame or a model for R's `readRDS`.

    Parameters
    ----------
    value : pandas.DataFrame or model
        What to write.
    path : str or path
        The file.

    Examples
    --------
    >>> from broodnet import r, simulate_chicks
    >>> r.write_rds(simulate_chicks()[1], "chicks.rds")
    >>> r.read_rds("chicks.rds").shape
    (60, 4)
    """
    converted = to_r(value)
    with replacing(path) as draft:
        _r("saveRDS", converted, str(draft))


def from_r(value: RObject) -> "Convertible | pd.Series":
    """Convert an R data frame, vector or broodnet model to Python's.

    Parameters
    ----------
    value : rpy2 object
        R's value.

    Returns
    -------
    pandas.DataFrame, pandas.Series or model
        With factors, dates and NA intact.

    Examples
    --------
    >>> from broodnet import r
    >>> from rpy2 import robjects
    >>> r.from_r(robjects.r("c(1L, NA)")).tolist()
    [1, <NA>]
    """
    classes = set(value.rclass) if isinstance(value, rinterface.Sexp) else set()
    if classes & {"broodnet", "broodnet_sequential"}:
        # A step-by-step model is its own store.
        content = _r('function(x) (if (is.list(x)) x[["store"]] else x)[["bytes"]]', value)
        return for_python(from_bytes(np.asarray(content).tobytes()).model)
    if "data.frame" not in classes:
        return pd.Series(_cells(value, "`value`"))
    names = list(_r("function(x) enc2utf8(names(x))", value))
    columns = [_cells(_r("`[[`", value, i), f"Column {name!r}") for i, name in enumerate(names, 1)]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)


def _cells(vector: RObject, owner: str) -> Cells:
    is_vector = "function(x) inherits(x, 'POSIXlt') || is.atomic(x) && NCOL(x) == 1 && !is.complex(x)"
    if not isinstance(vector, rinterface.Sexp) or not _r(is_vector, vector)[0]:
        raise InputTypeError(f"{owner} is not an R data frame, a plain vector or a broodnet model.")
    classes = set(vector.rclass)
    kind = _r("typeof", vector)[0]
    if "integer64" in classes:
        whole = _array(vector).view(np.int64)
        return pd.arrays.IntegerArray(whole, whole == -(2**63))
    if "haven_labelled_spss" in classes:
        _r("loadNamespace", "haven")  # Its is.na() knows the codes for missing.
    if "factor" in classes or kind == "character":
        levels = _r("function(x) setdiff(if (is.factor(x)) levels(x) else x, NA)", vector)
        codes = _array(_r("match", vector, levels, 0)) - 1
        cells = pd.Categorical.from_codes(codes, list(_r("enc2utf8", levels)), ordered="ordered" in classes)
        return cells if "factor" in classes else np.asarray(cells)
    if classes & {"Date", "POSIXt"}:
        in_utc = moments(_array(_r("function(x) as.double(as.POSIXct(x)) + 0", vector)))
        zone = "UTC" if "Date" in classes else _r(_ZONE_OF, vector)[0]
        return (
            in_utc
            if "/" not in zone or zone == "Etc/UTC"
            else pd.DatetimeIndex(in_utc, tz="UTC").tz_convert(zone).array
        )
    if "difftime" in classes:
        return pd.to_timedelta(_array(_r("function(x) as.double(x, units = 'secs') + 0", vector)), unit="s")
    if kind == "double":
        return _array(_r("function(x) replace(as.double(x), is.na(x), NA) + 0", vector))
    numbers = _array(_r("as.integer", vector))
    cells = numbers.astype(bool if kind == "logical" else np.int64)
    missing = numbers == _INTEGER_NA
    nullable = pd.arrays.BooleanArray if kind == "logical" else pd.arrays.IntegerArray
    return nullable(cells, missing) if missing.any() else cells


def _array(vector: robjects.vectors.Vector) -> np.ndarray:
    return np.array(vector.memoryview()).ravel()


def to_r(value: Convertible) -> RObject:
    """Convert a pandas data frame or a broodnet model to R's. It needs the R package broodnet.

    Parameters
    ----------
    value : pandas.DataFrame or model
        Python's value.

    Returns
    -------
    rpy2 object
        With categories, dates and missing values intact.

    Examples
    --------
    >>> from broodnet import r, simulate_chicks
    >>> list(r.to_r(simulate_chicks()[0]).rclass)
    ['data.frame']
    """
    if isinstance(value, pd.DataFrame):
        return _r("broodnet:::as_frame", _as_r(frame_fields(value)))
    if not hasattr(value, "to_keras"):
        raise InputTypeError(f"`value` must be a pandas data frame or a model, not {type(value).__name__}.")
    with tempfile.TemporaryDirectory() as folder:
        value.save(path := Path(folder, "model.brood"))
        return _r("broodnet::load_brood", str(path))


def _as_r(value: State | np.ndarray | str | list[str] | list[State]) -> RObject:
    if isinstance(value, dict):
        return robjects.ListVector({name: _as_r(each) for name, each in value.items()})
    if isinstance(value, np.ndarray):
        kind = robjects.FloatVector if value.dtype.kind == "f" else robjects.IntVector
        return kind(np.ascontiguousarray(value))
    if isinstance(value, str) or all(isinstance(each, str) for each in value):
        return robjects.StrVector([value] if isinstance(value, str) else value)
    return rinterface.ListSexpVector(list(map(_as_r, value)))


def caret_confusion_matrix(*, truth: Vector, predicted: Vector, positive: Label | None = None) -> State:
    """Run real caret, to compare with `confusion_matrix`.

    Parameters
    ----------
    truth : array-like
        The true labels.
    predicted : array-like
        The predicted labels.
    positive : label, default=None
        Of two classes, by default the first.

    Returns
    -------
    dict
        caret's `overall`, `by_class` and printed `text`.

    Examples
    --------
    >>> from broodnet import r
    >>> r.caret_confusion_matrix(truth=list("aabb"), predicted=list("abbb"))["overall"]["Accuracy"]
    0.75
    """
    ours = confusion_matrix(truth=truth, predicted=predicted, positive=positive)
    labels = list(map(label_text, ours.labels))
    counts = _as_r(np.asarray(ours.table, np.int32).ravel("F"))
    table = "function(n, x) as.table(matrix(n, length(x), dimnames = list(Prediction = x, Reference = x)))"
    chosen = {} if positive is None else {"positive": label_text(ours.positive)}
    theirs = _r("caret::confusionMatrix", _r(table, counts, _as_r(labels)), **chosen)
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
