"""Taking over a dense Keras model, or naming what stands in the way."""

import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import h5py
import keras
import numpy as np

from ...errors import InputError, InputTypeError, ModelFileError
from ...network import layers, losses, optimizers
from ...network.dense import KERAS_LAYERS, DenseNetwork
from ...network.initializers import INITIALIZERS, KINDS, Initializer
from ...network.metrics import Metric
from ...network.normalization import Normalization
from ...network.regularizers import L1L2
from .compilation import metrics_of, objective_of
from .models import drawing_from, read_weights
from .settings import keras_layer, lost_option, own_options

_LAYERS = {kind.__name__: kind for kind in KERAS_LAYERS}
_ACTIVATION_LAYERS = "ELU", "Softmax"
_MAX_CONFIGURATION_BYTES = 20_000_000
_REMEDY = "Change that in Keras, or give the Keras model to `Classifier` as its `network`."


def from_keras(
    source: Any,
) -> tuple[DenseNetwork, list[np.ndarray], losses.Loss | None, optimizers.Optimizer | None, list[Metric]]:
    """The network, weights, loss, optimiser and metrics of a Keras model, or of a .keras or .h5 file."""
    with drawing_from(0):
        model = _load(Path(source).expanduser()) if isinstance(source, str | os.PathLike) else source
        if not isinstance(model, keras.Model):
            raise InputTypeError(f"`model` must be a Keras model or its file, not {type(model).__name__}.")
        _check_stack(keras.saving.serialize_keras_object(model))
        if not model.built:
            raise InputError("The Keras model has no weights yet. Start it with an Input layer, or fit it.")
        stack = [_layer(each) for each in model.layers if not isinstance(each, keras.layers.InputLayer)]
    network = DenseNetwork(tuple(model.inputs[0].shape[1:]), stack)
    network.check_runnable()
    # What a `Normalization` keeps as weights has become its options.
    learning = [each for each in model.layers if not isinstance(each, keras.layers.Normalization)]
    weights = network.checked_weights([array for each in learning for array in read_weights(each)])
    loss, optimizer = objective_of(model)
    return network, weights, loss, optimizer, metrics_of(model, network.units) if loss else []


def _refusal(what: str) -> InputError:
    return InputError(f"broodnet can't take {what}. {_REMEDY}")


def _load(path: Path) -> Any:
    """Look at the layers first, since Keras runs code or opens other files to restore some."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        if path.suffix == ".keras":
            with zipfile.ZipFile(path) as archive, archive.open("config.json") as member:
                text = member.read(_MAX_CONFIGURATION_BYTES)
        else:
            with h5py.File(path) as file:
                text = file.attrs["model_config"]
        _check_stack(json.loads(text))
        return keras.saving.load_model(path, safe_mode=True)
    except InputError:
        raise
    except Exception as error:
        raise ModelFileError(
            f"{path} is not a whole model in a .keras or .h5 file: {error!s:.300}"
        ) from error


def _check_stack(configuration: dict[str, Any]) -> None:
    """Refuse all but one line of known layers."""
    kind, options = configuration["class_name"], configuration["config"]
    if kind not in ("Sequential", "Functional", "Model") or "layers" not in options:
        raise InputError(f"broodnet can't take the model class {kind}. Build it with keras.Sequential.")
    before = None
    for layer in options["layers"]:
        name = layer["config"].get("name")
        which = f"the {layer['class_name']} layer {name!r}"
        built_in = layer.get("module", "keras.layers") == "keras.layers"
        if not built_in or layer["class_name"] not in ("InputLayer", *_LAYERS, *_ACTIVATION_LAYERS):
            raise _refusal(which)
        if kind != "Sequential" and before is not None:
            call = keras.tree.flatten(layer["inbound_nodes"])
            if len(layer["inbound_nodes"]) != 1 or before not in call:
                raise _refusal(f"{which}, since the layers do not form a single line")
            if any(each is True for each in call):
                raise _refusal(f"{which}, which is always in training")
        before = name
    if kind != "Sequential" and keras.tree.flatten(options["output_layers"]) != [before, 0, 0]:
        raise _refusal("a model with several outputs")


def _check_same(theirs: Any, rebuilt: Any, which: str) -> None:
    if option := lost_option(theirs, rebuilt):
        raise _refusal(f"`{option}` of {which}")


def _layer(theirs: Any) -> layers.Layer:
    kind = type(theirs).__name__
    which = f"the {kind} layer {theirs.name!r}"
    if kind in _ACTIVATION_LAYERS:
        _check_same(theirs, type(theirs)(dtype="float32"), which)
        return layers.Activation(kind.lower(), name=theirs.name)
    if kind == "Normalization":
        return _normalization(theirs, which)
    options = own_options(_LAYERS[kind], theirs)
    for option in list(options):
        if option.endswith("_initializer"):
            # The weights are drawn already, so any other may give way to the default.
            options[option] = _initializer(getattr(theirs, option)) or getattr(layers.Dense, option)
        elif option.endswith("_regularizer"):
            options[option] = _penalty(getattr(theirs, option), f"`{option}` of {which}")
        elif option == "activation":
            name = getattr(theirs.activation, "__name__", type(theirs.activation).__name__)
            if name not in layers.ACTIVATIONS or theirs.activation is not keras.activations.get(name):
                raise _refusal(f"`activation` {name!r} of {which}")
    ours = _LAYERS[kind](**options)
    # On flat rows, axis 1 is the last.
    same_axis = {"axis": 1} if getattr(theirs, "axis", None) == 1 else {}
    _check_same(theirs, keras_layer(ours, **same_axis), which)
    return ours


def _normalization(theirs: "keras.layers.Normalization", which: str) -> Normalization:
    if tuple(theirs.axis) not in ((), (-1,), (1,)):
        raise _refusal(f"`axis` of {which}")
    for option, is_usual in ("invert", not theirs.invert), ("dtype", theirs.compute_dtype == "float32"):
        if not is_usual:
            raise _refusal(f"`{option}` of {which}")
    mean, variance = (np.reshape(each, -1 if theirs.axis else ()) for each in (theirs.mean, theirs.variance))
    return Normalization(-1 if theirs.axis else None, mean.tolist(), variance.tolist(), name=theirs.name)


def _initializer(theirs: Any) -> Initializer | str | None:
    is_seeded = hasattr(theirs, "seed") and theirs.get_config().get("seed") is not None
    for name in () if is_seeded else INITIALIZERS:
        named = keras.initializers.get(name)
        if type(theirs) is type(named) and not lost_option(theirs, named):
            return name
    kind = KINDS.get(type(theirs).__name__)
    if kind and type(theirs) is getattr(keras.initializers, kind.__name__):
        with suppress(InputError):
            return kind(**own_options(kind, theirs))
    return None


def _penalty(theirs: Any, which: str) -> L1L2 | None:
    if theirs is None:
        return None
    if type(theirs) not in (keras.regularizers.L1, keras.regularizers.L2, keras.regularizers.L1L2):
        raise _refusal(which)
    return L1L2(**theirs.get_config())
