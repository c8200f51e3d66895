"""What a graph can't hold is refused, and what it gives away is said."""

from ..columns.schema import Schema
from ..ensemble.ensemble import Ensemble
from ..errors import InputError, warn
from ..messages import listed
from ..network.keras_network import KerasNetwork
from .outputs import NAMES

_MOST_NAMED = 20


def check_exportable(schema: Schema, ensemble: Ensemble) -> None:
    if texts := [column.name for column in schema.texts]:
        raise InputError(
            f"ONNX can't prepare the free text in {listed(texts, _MOST_NAMED)}. Fit the model again with the "
            'role "category" or "ignore" for it in `roles`, or serve the .brood file.'
        )
    if any(isinstance(member.network, KerasNetwork) for member in ensemble.members):
        raise InputError(
            "A Keras `network` can't be written as ONNX. Give a `Sequential` of broodnet's as the network, "
            "or save this model as .keras."
        )
    if not schema.inputs:
        raise InputError("This model uses no column, so ONNX has no input: every row gets one prediction.")
    if clashes := [name for name in schema.required if name in ("", *NAMES)]:
        raise InputError(
            f"An ONNX input can't be called {listed(clashes)}. Rename that column, and fit again."
        )
    categories = schema.categories
    unnamed = [
        name for name, each in categories.items() if each.levels.recalled is None and each.levels.n_unknown
    ]
    if unnamed:
        raise InputError(
            f"The model has the rare values and subjects of {listed(unnamed, _MOST_NAMED)} only as "
            "hashes, which ONNX can't compute. Give the training table as `data` to spell them out."
        )


def warn_of_hashed_levels(schema: Schema) -> None:
    levels = {name: category.levels for name, category in schema.categories.items()}
    if named := [name for name, each in levels.items() if each.recalled]:
        warn(
            f"The ONNX file spells out the rare values and subjects of {listed(named, _MOST_NAMED)}, which a "
            ".brood file has only as hashes. If they are private, guard it as you do the table."
        )
    if lacking := [name for name, each in levels.items() if each.n_unknown]:
        count = sum(each.n_unknown for each in levels.values())
        warn(
            f"`data` lacks {count:,} of the rare values and subjects of {listed(lacking, _MOST_NAMED)}. The "
            "ONNX file takes those as unseen, so it predicts their rows differently from the model."
        )
