"""broodnet predict"""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa

from ..classifier.files import naming
from ..data.labels import label_text
from ..data.names import find_columns, loose_name
from ..errors import InputError
from ..tables.read import read_blocks, read_table
from ..tables.write import csv_text
from ..writing import replacing
from .paths import check_outputs
from .shared import load_classifier, reading_options

_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".tsv", ".zip", ".xz", ".brood")


def run(arguments: Namespace) -> None:
    out = None if arguments.out == "-" else arguments.out
    check_outputs({"--out": out}, [arguments.model, *arguments.tables])
    if out and out.lower().endswith(_OTHER_FORMATS):
        raise InputError(f"Predictions are written as CSV or JSON, so --out can't end in {Path(out).suffix}.")
    for path in arguments.tables:
        if not Path(path).expanduser().is_file():
            read_table(path)  # Says what is wrong, before any row is written.
    model = load_classifier(arguments)
    if not out and sys.stdout.isatty():
        model.verbose = False  # The rows would tear the bar.
    names = ["prediction", *(f"probability_{label_text(label)}" for label in model.classes_)]
    if clashes := [name for name in arguments.keep if name in names]:
        raise InputError(f"--keep can't copy {clashes[0]!r}: the result has such a column. Rename it first.")

    def results() -> Iterator[pd.DataFrame]:
        for path in arguments.tables:
            with naming(path):
                yield from _results(model, path, names, arguments.keep, reading_options(arguments))

    with _opened(out) as stream:
        written = 0
        for count, frame in enumerate(results()):
            if not arguments.json:
                stream.write(csv_text(frame, header=not count))
            elif len(frame):
                records = frame.to_json(orient="records", lines=True, force_ascii=False, double_precision=15)
                stream.write((",\n" if written else "[\n") + records.rstrip("\n").replace("\n", ",\n"))
            written += len(frame)
        if arguments.json:
            stream.write("\n]\n" if written else "[]\n")


def _results(
    model: Any, path: str, names: list[str], keep: list[str], options: dict[str, Any]
) -> Iterator[pd.DataFrame]:
    """The kept columns are read as text, so that 007 and 1.50 stay as they were."""
    text = options.pop("text", [])
    numbers = {loose_name(name) for name, role, _ in model.schema_.describe() if role == "number"}
    # The model needs its numbers read as usual, so keeping one of them takes a second reading.
    twice = any(loose_name(name) in numbers for name in keep)
    as_text = read_blocks(path, text=[*text, *keep], **options) if twice else None
    for frame, labels, probabilities in model.predict_blocks(
        path, text if twice else [*text, *keep], **options
    ):
        source = next(as_text) if as_text else frame
        kept = source.iloc[:, find_columns(keep, list(source.columns))].set_axis(keep, axis=1)
        # The networks work in float32, so more digits would be noise.
        result = pd.DataFrame(probabilities.astype("float32"), frame.index, names[1:])
        result.insert(0, names[0], labels)
        yield pd.concat([kept, result], axis=1)


@contextmanager
def _opened(path: str | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as draft, io.TextIOWrapper(pa.output_stream(draft), "utf-8", newline="\n") as stream:
        yield stream
