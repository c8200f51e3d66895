"""How much each of the user's columns adds to each row's prediction."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..aliases import Label
from ..columns.findings import Findings
from ..columns.typical import Layout
from ..data.cells import is_pandas
from ..data.dataset import Reading, Source
from ..data.labels import label_text
from ..errors import InputError
from ..model.fitted import Model
from ..model.prediction import dataset_for
from ..model.reference import Reference
from ..tasks import Classification
from .comparing import compared_with
from .shapley import Shapley

_ROWS_AT_ONCE = 64


class Explained(NamedTuple):
    values: np.ndarray  # By row, and by each of the schema's names.
    baselines: np.ndarray
    outputs: np.ndarray  # Which of each row's predictions they add up to.


class Explainer:
    """Explains the class `label`. By default: the amount, the positive class, or each row's predicted one."""

    def __init__(self, model: Model, reference: Reference, label: Label | None = None) -> None:
        self._model = model
        self._output = _output_of(model, label)
        layout = Layout(model.schema)
        place_of = {name: place for place, name in enumerate(model.schema.names)}
        self._places = [place_of[name] for name in layout.names]
        self._starts = model.predict_matrix(reference.centres, 1).T
        self._shapley = Shapley(reference.centres, layout.owners, isinstance(model.task, Classification))

    def explain(self, matrix: np.ndarray) -> Explained:
        """For rows that have been through the schema."""
        model = self._model
        predictions = model.predict_matrix(matrix, model.runtime.threads)
        if self._output is None:
            outputs = model.classification.decide(predictions)
        else:
            outputs = np.full(len(matrix), self._output)
        ends = predictions[np.arange(len(matrix)), outputs]
        values = np.zeros((len(matrix), len(model.schema.names)))

        def fill(start: int) -> None:
            rows = slice(start, start + _ROWS_AT_ONCE)

            def function(mixed: np.ndarray, numbers: np.ndarray) -> np.ndarray:
                return model.predict_matrix(mixed, 1)[np.arange(len(mixed)), outputs[rows][numbers]]

            starts = self._starts[outputs[rows]]
            values[rows, self._places] = self._shapley.values(function, matrix[rows], starts, ends[rows])

        pool = ThreadPoolExecutor(model.runtime.threads)
        try:
            list(pool.map(fill, range(0, len(matrix) if self._places else 0, _ROWS_AT_ONCE)))
        finally:
            pool.shutdown(cancel_futures=True)  # Ctrl-C must not wait for the remaining rows.
        return Explained(values, self._starts.mean(axis=1)[outputs], outputs)


def explain_rows(
    model: Model, X: Source, label: Label | None, reference: "Source | None", reading: Reading
) -> Explained:
    explainer = Explainer(model, compared_with(model, reference, reading).reference, label)
    findings = Findings()
    batches = dataset_for(model, X, reading, keep=False).for_prediction().batches("explaining")
    parts = [explainer.explain(model.schema.transform(batch, findings)) for batch in batches]
    findings.warn()
    return Explained(*map(np.concatenate, zip(*parts, strict=True)))


def contributions(
    model: Model,
    X: Source,
    label: Label | None = None,
    reference: "Source | None" = None,
    reading: Reading = None,
) -> pd.DataFrame:
    frame = as_frame(model, explain_rows(model, X, label, reference, reading))
    return frame.set_axis(X.index) if is_pandas(X) else frame


def as_frame(model: Model, explained: Explained) -> pd.DataFrame:
    names = model.schema.names
    baseline = "baseline"
    while baseline in names:
        baseline += "_"
    frame = pd.DataFrame(np.column_stack([explained.values, explained.baselines]), columns=[*names, baseline])
    frame.attrs["of"] = _title(model, np.unique(explained.outputs))
    return frame


def _title(model: Model, outputs: np.ndarray) -> str:
    if not isinstance(model.task, Classification):
        return "the prediction"
    if len(outputs) != 1:
        return "the probability of the predicted class"
    return f"the probability of {label_text(model.task.classes.labels[outputs[0]])}"


def _output_of(model: Model, label: Label | None) -> int | None:
    task = model.task
    if isinstance(task, Classification):
        return task.positive if label is None else task.classes.code_of(label, "label")
    if label is not None:
        raise InputError("This model predicts a number, so it has no classes and takes no `label`.")
    return 0
