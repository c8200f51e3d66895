"""What new rows are compared with: the model's summary of its training rows, or rows that the user gives."""

from typing import NamedTuple

from ..columns.findings import Findings
from ..columns.typical import Layout
from ..data.dataset import Reading, Source, paths_in
from ..data.sampling import some_rows
from ..data.table import Table
from ..errors import InputError
from ..evaluation.effective import INDEPENDENT
from ..model.fitted import Model
from ..model.prediction import dataset_for
from ..model.reference import Reference, sample_size

_MOST_AS_THEY_ARE = 100


class Compared(NamedTuple):
    reference: Reference
    table: Table | None  # The rows behind it, if the user gave them.


def compared_with(model: Model, given: "Source | None", reading: Reading = None) -> Compared:
    if given is None:
        if model.reference is None:
            raise InputError(
                "This model was fitted before broodnet 0.4, and holds no summary of its training rows. "
                "Give those rows as `reference`, or fit it again."
            )
        return Compared(model.reference, None)
    table = sampled(
        model, given, reading if paths_in(given) else None, "reference", sample_size(model.schema)
    )
    matrix = model.schema.transform(table, Findings(are_wanted=False))
    predictions = model.predict_matrix(matrix, model.runtime.threads)
    summary = Reference.of(Layout(model.schema), matrix, predictions, INDEPENDENT)
    if len(matrix) <= _MOST_AS_THEY_ARE:
        summary = Reference(matrix, summary.quantiles, summary.n_rows)
    return Compared(summary, table)


def sampled(model: Model, source: Source, reading: Reading, argument: str, most: int) -> Table:
    dataset = dataset_for(model, source, reading)
    if not dataset.n_rows:
        raise InputError(f"`{argument}` has no rows.")
    return dataset.take(some_rows(dataset.n_rows, most))
