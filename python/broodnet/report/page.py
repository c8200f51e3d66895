"""Writing the report."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from .. import __version__
from ..aliases import PathLike
from ..arguments import flag
from ..classifier.files import paths_in
from ..data.labels import label_text
from ..errors import InputError
from ..explain.variations import check_fitted
from ..tables.options import Options
from ..writing import replacing, writable_path
from . import sections
from .rivals import contests
from .rows import held_out_rows, repeats_of, training_rows

_LIBRARIES = ("numpy", "numba", "pandas", "scikit-learn")
_COLUMNS_WITH_CELLS = 8
_COLUMNS_WITH_PICTURES = 4


def write_report(
    model: Any,
    path: PathLike,
    train: Any,
    test: Any = None,
    *,
    y: Any = None,
    y_test: Any = None,
    title: str | None = None,
    include_data: bool = False,
    **options: Any,
) -> Path:
    """Write one self-contained HTML page on how good a fitted `Classifier` is, and return its path.

    Args:
        model: A fitted `Classifier`.
        path: Where to write the page.
        train: The table that the model was trained on, or its path, with the rows in the same order.
        test: Other labelled rows, or their path. Without them the page uses out-of-fold predictions.
        y: The training labels, or their column's name. By default, the column that the model predicts.
        y_test: The same for `test`.
        title: The page's heading.
        include_data: Whether to show values from the table: cells of the worst mistakes, partial
            dependence, and the medians of numbers. By default the page holds none.
        options: How to read the files, as for `read_table`.
    """
    check_fitted(model)
    include_data, target = flag(include_data, "include_data"), writable_path(path)
    files = [Path(each).expanduser() for each in (*paths_in(train), *paths_in(test))]
    if target.exists() and any(file.exists() and file.samefile(target) for file in files):
        raise InputError(f"The report would overwrite the table {path}. Give it another name.")
    if options and not files:
        raise InputError(f"`{next(iter(options))}` is no option of the report, and there is no file to read.")
    if test is None and y_test is not None:
        raise InputError("`y_test` needs the rows that it labels. Give them as `test`.")

    reading = Options.of(options)
    trained = training_rows(model, train, y, reading)
    held_out = None if test is None else held_out_rows(model, test, y_test, reading)
    shown = held_out or trained
    importance = sections.importance(model, shown, out_of_fold=held_out is None)
    top = [name for name, _, _ in importance["bars"]] if include_data else []
    page = _template().render(
        title=title or (f"Predicting {model.target_name_}" if model.target_name_ else "Classifier report"),
        model=model,
        include_data=include_data,
        train=trained,
        test=held_out,
        shown=shown,
        folds=len(np.unique(model.fold_[trained.numbers])),
        goal=model.threshold_ and model.threshold_.goal,
        repeated=held_out and repeats_of(held_out, trained),
        contests=contests(model, trained, held_out),
        scores=sections.scores,
        confusion=sections.confusion(shown.evaluation),
        curves=sections.curves(shown.evaluation),
        importance=importance,
        dependence=sections.dependence(model, shown, top[:_COLUMNS_WITH_PICTURES]),
        cell_columns=top[:_COLUMNS_WITH_CELLS],
        mistakes=sections.mistakes(model, shown, top[:_COLUMNS_WITH_CELLS]),
        columns=sections.columns(model, include_data),
        versions={"broodnet": __version__, "Python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
    )
    with replacing(target) as draft:
        draft.write_bytes(page.encode(errors="replace"))
    return target


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": sections.percent, "count_of": "{:,}".format, "label": label_text}
    return environment.get_template("page.html")
