"""A model on new rows, with each warning about them given once."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..aliases import PathLike, Vector
from ..columns.findings import Findings
from ..data.dataset import Dataset, Reading, Source, as_dataset, open_files, paths_in
from ..data.names import column_named
from ..data.table import Table
from ..errors import InputError
from ..messages import Message, note
from ..progress import with_progress
from ..tasks import Classification, Task
from ..threads import job_pool
from .fitted import Model
from .sets import with_sets
from .settings import Settings
from .training_data import ByRow, check_length

SomeDataset = TypeVar("SomeDataset", bound=Dataset)
Encoder = Callable[["Vector", str], np.ndarray]

# Tables are prepared and predicted in runs of about this many cells.
_RUN_CELLS, _FEWEST_RUN_ROWS = 2_000_000, 4096


def dataset_for(model: Model, source: Source, reading: Reading = None, *, keep: bool = True) -> Dataset:
    """Rows that are read as the model's training rows were."""
    return as_in_training(model, as_dataset(source, reading, model.runtime.shows_progress, keep=keep))


def as_in_training(model: Model, dataset: SomeDataset) -> SomeDataset:
    schema = model.schema
    if not schema.has_names:
        return dataset
    return dataset.with_text(schema.text_columns).with_marks(schema.marks)


def predict(model: Model, source: Source, reading: Reading = None, level: float | None = None) -> np.ndarray:
    """With a `level`, the ends of an amount's interval follow it, or a mark for each class in the set."""
    findings = Findings()
    paths = paths_in(source)
    if len(paths) > 1:
        by_file = _predict_files(model, paths, reading, findings, level)
        parts = list(with_progress(by_file, "predicting", model.runtime.shows_progress))
    else:
        batches = dataset_for(model, source, reading, keep=False).for_prediction().batches("predicting")
        parts = [predict_table(model, batch, findings, level) for batch in batches]
    findings.warn()
    return _joined(parts)


def predict_table(model: Model, table: Table, findings: Findings, level: float | None = None) -> np.ndarray:
    predict_rows: Callable[[np.ndarray, int], np.ndarray] = model.predict_matrix
    width = model.task.width
    if level is not None and isinstance(model.task, Classification):
        predict_rows, width = with_sets(model, level), 2 * width
    elif level is not None:
        predict_rows, width = model.with_intervals(level), width + 2
    threads = model.runtime.threads
    length = max(_FEWEST_RUN_ROWS, _RUN_CELLS // len(table.names))
    if table.n_rows <= 2 * length:
        return predict_rows(model.schema.transform(table, findings), threads)
    predictions = np.empty((table.n_rows, width))

    def fill(start: int) -> Findings:
        rows = slice(start, start + length)
        noticed = Findings()
        predictions[rows] = predict_rows(model.schema.transform(table.take(rows), noticed), 1)
        return noticed

    with ThreadPoolExecutor(threads) as pool:
        for noticed in pool.map(fill, range(0, table.n_rows, length)):
            findings.include(noticed)
    return predictions


def network_inputs(model: Model, source: Source) -> np.ndarray:
    batches = dataset_for(model, source, keep=False).batches()
    return _joined([model.network_inputs(model.schema.transform(batch)) for batch in batches])


def predict_labelled(
    model: Model,
    dataset: Dataset,
    y: ByRow,
    argument: str = "y",
    encode: Encoder | None = None,
    watch: Callable[[Table], object] = id,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows' targets and their predictions, in one pass. `watch` is shown each batch."""
    is_named = y is None or isinstance(y, str)
    targets = [] if is_named else [targets_of(model, dataset, y, argument, encode)]
    predictions = []
    findings = Findings()
    for batch in _with_written_labels(model, dataset, y).batches("predicting"):
        if is_named:
            targets.append(targets_of(model, Dataset(batch), y, argument, encode))
        predictions.append(predict_table(model, batch, findings))
        watch(batch)
    findings.warn()
    return _joined(targets), _joined(predictions)


def targets_of(
    model: Model, dataset: Dataset, y: ByRow, argument: str = "y", encode: Encoder | None = None
) -> np.ndarray:
    """`y` is the labels, their column's name, or None for that of training."""
    encode = encode or model.task.encode
    if not (y is None or isinstance(y, str)):
        dataset.check_same_order(y, argument)
        targets = encode(y, argument)
        check_length(len(targets), dataset.n_rows, argument)
        return targets
    name = y or model.target_name
    if name is None:
        raise InputError(f"The model does not know its label's column. Give the labels as `{argument}`.")

    def in_batch(batch: Table) -> np.ndarray:
        return encode(batch.cells(column_named(batch.names, name, argument, model.schema.names)), argument)

    return _joined(list(map(in_batch, _with_written_labels(model, dataset, y).batches())))


def _with_written_labels(model: Model, dataset: Dataset, y: ByRow) -> Dataset:
    """Classes that are text keep their spelling in a file: NA may be one, and so may both 1.1 and 1.10."""
    name = model.target_name if y is None else y
    are_text = isinstance(model.task, Classification) and model.task.classes.labels.dtype.kind in "OU"
    return (
        dataset.with_text([name]) if are_text and isinstance(name, str) and name in dataset.names else dataset
    )


def labelled_rows(task: Task, targets: np.ndarray) -> np.ndarray:
    """The numbers of the rows that have a label. The others are counted aloud."""
    rows = np.flatnonzero(task.is_known(targets))
    if not len(rows):
        raise InputError("No row has a label, so there is nothing to measure.")
    if len(rows) < len(targets):
        note(f"Left out {len(targets) - len(rows):,} of {len(targets):,} rows, which have no label.")
    return rows


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Where there are several tables, an error must say which one it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if str(path) in str(error) else f"In {path}: {error}") from None


def _predict_files(
    model: Model, paths: Iterable[PathLike], reading: Reading, findings: Findings, level: float | None
) -> Iterator[np.ndarray]:
    """A job for each file, on threads or wherever joblib's backend sends it."""
    from joblib import delayed

    pool = job_pool(model.runtime.threads)
    # The settings may hold a function, which can't travel.
    worker = replace(model, settings=Settings(), runtime=model.runtime._replace(n_jobs=1))
    for predictions, noticed, messages in pool(
        delayed(_predict_file)(worker, x, reading, level) for x in paths
    ):
        findings.include(noticed)
        for message in messages:
            message.send()
        yield predictions


def _predict_file(
    model: Model, path: PathLike, reading: Reading, level: float | None
) -> tuple[np.ndarray, Findings, list[Message]]:
    """What a worker says would be lost, so it hands back what it noticed."""
    findings = Findings()
    with naming(path):
        dataset = as_in_training(model, open_files([path], reading, keep=False)).for_prediction()
        messages = dataset.take_messages()
        parts = [predict_table(model, batch, findings, level) for batch in dataset.batches()]
    return _joined(parts), findings, messages


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
