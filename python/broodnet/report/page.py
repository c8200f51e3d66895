"""Writing the report."""

import platform
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from .. import __version__
from ..aliases import PathLike
from ..arguments import flag
from ..data.dataset import Dataset, Source, paths_in
from ..data.labels import label_text
from ..errors import InputError
from ..evaluation.counting import count_text
from ..evaluation.regression import amount_text
from ..evaluation.tabular import figure, interval
from ..model.fitted import Model, model_of
from ..model.prediction import dataset_for
from ..model.training_data import ByRow
from ..tasks import Classification
from ..writing import replacing, writable_path
from . import amounts, classes, sections
from .baselines import comparisons
from .rows import ScoredRows, test_rows, training_rows

if TYPE_CHECKING:
    from ..estimators import Estimator

_LIBRARIES = ("numpy", "numba", "pandas", "scikit-learn")
_COLUMNS_WITH_CELLS = 8
_COLUMNS_WITH_PICTURES = 4


def write_report(
    model: "Estimator | Model",
    path: PathLike,
    train: Source,
    test: "Source | None" = None,
    *,
    y: ByRow = None,
    y_test: ByRow = None,
    by: str | None = None,
    title: str | None = None,
    include_data: bool = False,
    **options: object,
) -> Path:
    """Write one self-contained HTML page on how good a fitted model is.

    Parameters
    ----------
    model : Classifier or Regressor
        A fitted model.
    path : str or path
        Where to write the page.
    train : table, path or list of paths
        The table that the model was trained on, with the rows in the same order.
    test : table, path or list of paths, default=None
        Other labelled rows. Without them the page uses out-of-fold predictions.
    y : array-like or str, default=None
        The training labels, or their column's name. By default, the column that the model predicts.
    y_test : array-like or str, default=None
        The same for `test`.
    by : str, default=None
        The name of a column of both tables. Each of its values is named on the page, and scored on its own.
    title : str, default=None
        The page's heading.
    include_data : bool, default=False
        Whether to show values from the table: cells of the worst mistakes, partial dependence, contributions,
        and the medians of numbers. By default the page holds none.
    **options : dict
        How to read the files, as for `read_table`.

    Returns
    -------
    pathlib.Path
        The page's path.

    Examples
    --------
    >>> import broodnet as bn
    >>> train, test = bn.simulate_chicks()
    >>> model = bn.Classifier(random_state=1).fit(train, "breeds")
    >>> bn.write_report(model, "report.html", train, test).name
    'report.html'
    """
    model = model_of(model)
    include_data = flag(include_data, "include_data")
    target = writable_path(path)
    files = [Path(each).expanduser() for each in (*paths_in(train), *paths_in(test))]
    if target.exists() and any(file.exists() and file.samefile(target) for file in files):
        raise InputError(f"The report would overwrite the table {path}. Give it another name.")
    if options and not files:
        raise InputError(f"`{next(iter(options))}` is no option of the report, and there is no file to read.")
    if test is None and y_test is not None:
        raise InputError("`y_test` needs the rows that it labels. Give them as `test`.")

    if not isinstance(by, str | None):
        raise InputError("In a report, `by` must be the name of a column.")

    def opened(source: Source) -> Dataset:
        return dataset_for(model, source, options if paths_in(source) else None)

    trained = training_rows(model, opened(train), y, by)
    tested = None if test is None else test_rows(model, opened(test), y_test, by)
    page = _render(model, trained, tested, by, title, include_data)
    with replacing(target) as draft:
        draft.write_bytes(page.encode(errors="replace"))
    return target


def _render(
    model: Model,
    train: ScoredRows,
    test: ScoredRows | None,
    by: str | None,
    title: str | None,
    include_data: bool,
) -> str:
    shown = test or train
    importance = sections.importance(model, shown, are_training_rows=test is None)
    top = [name for name, _, _ in importance["bars"]] if include_data else []
    versions = {"broodnet": __version__, "Python": platform.python_version()}
    return _template().render(
        title=title
        or (
            f"Predicting {model.target_name}"
            if model.target_name
            else f"{model.task.kind.capitalize()} report"
        ),
        model=model,
        include_data=include_data,
        train=train,
        test=test,
        shown=shown,
        comparisons=comparisons(model, train, test),
        views=classes if isinstance(model.task, Classification) else amounts,
        importance=importance,
        dependence=sections.dependence(model, shown, top[:_COLUMNS_WITH_PICTURES]),
        by=by,
        drift=test and sections.drift(model, train, test),
        contributions=include_data and sections.contributions(model, train, shown),
        reasons=test and sections.reasons_for_mistakes(model, train, test),
        cell_columns=top[:_COLUMNS_WITH_CELLS],
        mistakes=sections.mistakes(model, shown, top[:_COLUMNS_WITH_CELLS]),
        columns=model.schema.describe(with_values=include_data),
        versions=versions | {name: version(name) for name in _LIBRARIES},
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": sections.percent,
        "count_of": partial(count_text, grouping=","),
        "label": label_text,
        "amount": amount_text,
        "figure": figure,
        "interval": interval,
    }
    return environment.get_template("page.html")
