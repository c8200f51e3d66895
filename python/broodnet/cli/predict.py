"""broodnet predict"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arguments import whole_number
from ..columns.findings import Findings
from ..data.dataset import open_files
from ..data.files.opening import existing_file
from ..data.labels import label_text
from ..data.names import find_columns
from ..errors import InputError
from ..explain.comparing import compared_with
from ..explain.contributions import Explainer
from ..explain.reasons import reasons
from ..model.fitted import Model
from ..model.prediction import as_in_training, naming, predict_table
from ..tasks import Classification
from ..tasks.intervals import check_level
from .paths import check_outputs
from .results import Block, writer_for
from .shared import load_model, reading_options


def run(arguments: Namespace) -> None:
    out = None if arguments.out == "-" else arguments.out
    check_outputs({"--out": out}, [arguments.model, *arguments.tables, *filter(None, [arguments.reference])])
    write = writer_for(out, arguments.json)
    for path in arguments.tables:
        existing_file(path)  # Before any row is written.
    if arguments.level is not None:
        check_level(arguments.level)
    model = load_model(arguments)
    if not out and sys.stdout.isatty():
        model = replace(model, runtime=model.runtime._replace(verbose=False))  # The rows would tear the bar.
    explainer = _explainer(model, arguments)
    names = [*_result_names(model, arguments.level), *_reason_names(model, arguments)]
    if clashes := [name for name in arguments.keep if name in names]:
        raise InputError(f"--keep can't copy {clashes[0]!r}: the result has such a column. Rename it first.")
    write((block for path in arguments.tables for block in _results(model, path, arguments, explainer)), out)


def _explainer(model: Model, arguments: Namespace) -> Explainer | None:
    if arguments.reasons is None:
        if arguments.label is not None or arguments.reference is not None:
            raise InputError("--class and --reference are about the reasons. Give --reasons too.")
        return None
    whole_number(arguments.reasons, "reasons")
    reference = compared_with(model, arguments.reference, reading_options(arguments)).reference
    return Explainer(model, reference, arguments.label)


def _reason_names(model: Model, arguments: Namespace) -> list[str]:
    count = min(arguments.reasons or 0, len(model.schema.names))
    return [f"reason_{rank + 1}" for rank in range(count)]


def _result_names(model: Model, level: float | None) -> list[str]:
    if not isinstance(model.task, Classification):
        return ["prediction"] if level is None else ["prediction", "lower", "upper"]
    prefixes = ["probability"] if level is None else ["probability", "in_set"]
    labels = list(map(label_text, model.task.classes.labels))
    return ["prediction", *(f"{prefix}_{label}" for prefix in prefixes for label in labels)]


def _results(model: Model, path: str, arguments: Namespace, explainer: Explainer | None) -> Iterator[Block]:
    """No type is guessed for the kept columns, so that 007 and 1.50 stay as they were."""
    keep = list(dict.fromkeys(arguments.keep))
    findings = Findings()
    with naming(path):
        dataset = open_files([path], reading_options(arguments), model.runtime.shows_progress, keep=False)
        names = dataset.names
        copied = [names[place] for place in find_columns(keep, names)]
        dataset = as_in_training(model, dataset).for_prediction()
        for batch in dataset.arrow_batches("predicting", copied):
            kept = batch.select(range(len(names), batch.num_columns))
            table = dataset.table_of(batch.select(range(len(names))))
            result = _as_frame(model, predict_table(model, table, findings, arguments.level), arguments.level)
            if explainer:
                explained = explainer.explain(model.schema.transform(table, Findings(are_wanted=False)))
                headers = _reason_names(model, arguments)
                result[headers] = reasons(model, table, explained, len(headers))
            yield Block(kept.rename_columns(keep), result)
    findings.warn()


def _as_frame(model: Model, predictions: np.ndarray, level: float | None) -> pd.DataFrame:
    names = _result_names(model, level)
    task = model.task
    if not isinstance(task, Classification):
        return pd.DataFrame(predictions, columns=names)
    # The networks work in float32, so more digits would be noise.
    probabilities, marks = np.hsplit(predictions, [task.width])
    result = pd.DataFrame(probabilities.astype("float32"), columns=names[1 : task.width + 1])
    result = result.join(pd.DataFrame(marks > 0, columns=names[task.width + 1 :]))
    # A label such as an interval is written as its text.
    result.insert(0, names[0], task.classes.labels[task.decide(probabilities)])
    return result
