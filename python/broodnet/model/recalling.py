"""Saving a model with the values that it has only as hashes, which an ONNX graph must spell out."""

from collections import defaultdict
from dataclasses import replace

from ..aliases import PathLike, State
from ..columns.code import Code
from ..data.cells import as_coded
from ..data.dataset import Reading, Source
from ..errors import InputError
from ..export import saves_as_onnx
from .fitted import Model
from .prediction import dataset_for


def save(
    model: Model, path: PathLike, data: "Source | None", reading: Reading = None, extras: State | None = None
) -> None:
    if data is not None and not saves_as_onnx(path):
        raise InputError("`data` serves only a file that ends in .onnx. Leave it out.")
    (model if data is None else _recalling(model, data, reading)).save(path, extras)


def _recalling(model: Model, data: Source, reading: Reading) -> Model:
    """The model knows the hashed values that these rows have, and no others."""
    schema = model.schema
    hashing = {name: each for name, each in schema.categories.items() if each.levels.hashed.digests}
    found: defaultdict[str, set[str]] = defaultdict(set)
    for batch in dataset_for(model, data, reading, keep=False).for_prediction().batches():
        positions = schema.positions(batch)
        for name, category in hashing.items():
            found[name] |= category.levels.hashed_among(as_coded(batch.column(positions[name])).values)
    changed = []
    for name, category in hashing.items():
        column = schema.columns[name]
        recalling = category.recalling(sorted(found[name]))
        changed.append(replace(column, category=recalling) if isinstance(column, Code) else recalling)
    return replace(model, schema=schema.with_columns(changed))
