"""Reducing a user's Keras model to plain data, before any time is spent on training it."""

import copy
import inspect
import math
from collections.abc import Callable

import keras
import numpy as np

from ...errors import InputError, InputTypeError
from ...network.keras_network import KerasNetwork, check_configuration
from .compilation import objective_of
from .engine import Predictor
from .models import drawing_from, read_weights, remove_output_activation


def describe_keras(source: object, input_width: int, n_outputs: int) -> KerasNetwork:
    """`source` is a Keras model, or a function of nothing or of (n_inputs, n_outputs) that builds one.

    `n_outputs` is the number of classes, or 1 for an amount, which takes one linear unit.

    Weights that don't depend on the seed are kept as the start of training: those of a model that is
    given as it is, and any that the function loads or adapts.
    """
    model = _build(source, input_width, n_outputs, seed=0)
    configuration = keras.saving.serialize_keras_object(model)
    configuration.pop("compile_config", None)
    check_configuration(configuration)
    input_shape, units = _ends(model, input_width, n_outputs)
    weights, redrawn = read_weights(model), read_weights(_build(source, input_width, n_outputs, seed=1))
    pairs = enumerate(zip(weights, redrawn, strict=False))
    preset = {place: array for place, (array, again) in pairs if np.array_equal(array, again)}
    activation = remove_output_activation(copy.deepcopy(configuration))
    if n_outputs == 1 and activation != "linear":
        raise InputError(
            f'The Keras `network` ends in "{activation}", but the target is an amount. '
            "Leave out the last `activation`."
        )
    shapes = [array.shape for array in weights]
    network = KerasNetwork(
        configuration, input_shape, units, activation, shapes, preset, *objective_of(model)
    )
    _check_restored(model, network, weights)
    return network


def _build(source: object, input_width: int, n_outputs: int, seed: int) -> keras.Model:
    with drawing_from(seed):
        model = source
        if callable(source) and not isinstance(source, keras.Layer):
            model = source(*_arguments(source, input_width, n_outputs))
        if not isinstance(model, keras.Model):
            kind = type(model).__name__
            raise InputTypeError(
                f"`network` must be a Keras model or a function that makes one, but gave {kind}."
            )
        if isinstance(model, keras.Sequential) and not model.built:
            try:
                model.build((None, input_width))
            except ValueError as error:
                raise InputError(
                    f"The Keras `network` can't take flat rows of {input_width:,} numbers. "
                    f"Start it with an Input layer of the shape that it needs. Keras says: {error}"
                ) from error
    return model


def _arguments(function: Callable[..., object], input_width: int, n_outputs: int) -> tuple[int, ...]:
    """Nothing, if the function can do without: its optional arguments may mean anything."""
    for arguments in ((), (input_width, n_outputs)):
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            continue
        return arguments
    raise InputTypeError(f"The `network` function must take no arguments, or two: {_size_names(n_outputs)}.")


def _size_names(n_outputs: int) -> str:
    return "n_inputs and n_outputs" if n_outputs == 1 else "n_inputs and n_classes"


def _ends(model: keras.Model, input_width: int, n_outputs: int) -> tuple[tuple[int, ...], int]:
    """The shape of one input row, and the number of outputs."""
    if len(model.inputs) != 1 or len(model.outputs) != 1:
        raise InputError("The Keras `network` must have one input and one output.")
    takes, gives = (tuple(ends[0].shape[1:]) for ends in (model.inputs, model.outputs))
    if None in takes or math.prod(takes) != input_width:
        raise InputError(
            f"The Keras `network` takes rows of shape {takes}, but each row has {input_width:,} numbers. "
            f"Change its Input layer, or give a function of {_size_names(n_outputs)}."
        )
    if gives != (n_outputs,) and (gives, n_outputs) != ((1,), 2):
        target = "the target is one amount" if n_outputs == 1 else f"there are {n_outputs} classes"
        units = "one unit" if n_outputs == 1 else f"{n_outputs} units"
        raise InputError(
            f"The Keras `network` gives outputs of shape {gives}, but {target}. "
            f"End it with a Dense layer of {units}."
        )
    if not model.trainable_weights:
        raise InputError("The Keras `network` has no weights that can learn. Add a trainable Dense layer.")
    return takes, gives[0]


def _check_restored(model: keras.Model, network: KerasNetwork, weights: list[np.ndarray]) -> None:
    """Try some rows, since a configuration can leave things out without a word."""
    x = np.random.default_rng(0).random((8, *network.input_shape), np.float32)
    given = np.asarray(model(x, training=False), np.float32)
    restored = Predictor(network, weights)(x.reshape(len(x), -1))
    if not np.allclose(given, restored, rtol=1e-3, atol=1e-4, equal_nan=True):
        raise InputError(
            "The Keras `network` predicts differently once it is rebuilt from its configuration. "
            "Use Keras' standard layers and activations, and don't call any with `training` true."
        )
    are_probabilities = network.units > 1 and (given >= 0).all() and np.allclose(given.sum(1), 1)
    if network.output_activation == "linear" and are_probabilities:
        raise InputError(
            "The Keras `network` must end with the layer that makes its probabilities, since the loss starts "
            'from the logits. End it with a Dense layer, with `activation` "softmax" or none.'
        )
