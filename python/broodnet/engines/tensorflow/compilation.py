"""The loss, optimiser and metrics that a Keras model was compiled with, as broodnet's own."""

from typing import Any

import keras
import numpy as np

from ...aliases import State
from ...errors import InputError
from ...network import losses, optimizers
from ...network.metrics import ACCURACIES, CONFUSION_SPELLINGS, ERROR_SPELLINGS, Metric
from ...network.schedules import SCHEDULES, LearningRateSchedule
from ...network.settings import spelling
from .settings import keras_loss, keras_optimizer, lost_option, own_options


def objective_of(model: Any) -> tuple[losses.Loss | None, optimizers.Optimizer | None]:
    if not model.compiled or model.loss is None:
        return None, None
    if model.get_compile_config().get("loss_weights"):
        raise _refusal("`loss_weights`")
    return _loss(model.loss), _optimizer(model.optimizer)


def metrics_of(model: keras.Model, units: int) -> list[Metric]:
    options = model.get_compile_config()
    if options.get("weighted_metrics"):
        raise _refusal("`weighted_metrics`")
    return [_metric(each, units) for each in options["metrics"] or ()]


def _refusal(what: str) -> InputError:
    return InputError(
        f"broodnet can't take {what}. Compile the Keras model without it, or leave the model uncompiled."
    )


def _loss(theirs: Any) -> losses.Loss:
    if isinstance(theirs, list | tuple) and len(theirs) == 1:
        (theirs,) = theirs
    name = theirs if isinstance(theirs, str) else getattr(theirs, "__name__", type(theirs).__name__)
    for kind in losses.KERAS_LOSSES:
        if type(theirs) is getattr(keras.losses, kind.__name__):
            ours = kind(**own_options(kind, theirs))
            if option := lost_option(theirs, keras_loss(ours)):
                raise _refusal(f"`{option}` of the loss {name}")
            return ours
    if spelling(theirs) in losses.LOSS_SPELLINGS:
        return losses.as_loss(theirs)
    raise _refusal(f"the loss {name}")


def _optimizer(theirs: Any) -> optimizers.Optimizer | None:
    if theirs is None:
        return None
    name = type(theirs).__name__
    if not any(type(theirs) is getattr(keras.optimizers, kind.__name__) for kind in optimizers.OPTIMIZERS):
        raise _refusal(f"the optimiser {name}")
    options = own_options(getattr(optimizers, name), theirs)
    ours = getattr(optimizers, name)(**options | {"learning_rate": _rate(options["learning_rate"], name)})
    rebuilt = keras_optimizer(ours)
    rebuilt.weight_decay = theirs.weight_decay
    if option := lost_option(theirs, rebuilt):
        raise _refusal(f"`{option}` of the optimiser {name}")
    return ours


def _rate(theirs: object, optimizer: str) -> float | LearningRateSchedule:
    if isinstance(theirs, float):
        # Keras keeps the rate as float32, which turns 0.001 into 0.0010000000474974513.
        return float(str(np.float32(theirs)))
    if isinstance(theirs, dict) and _is_keras_own(theirs):
        for kind in SCHEDULES:
            if theirs["class_name"] == kind.__name__:
                return kind(**theirs["config"])
    raise _refusal(f"this schedule as the `learning_rate` of {optimizer}")


def _confusion_metric(kind: str, options: State) -> Metric:
    own = CONFUSION_SPELLINGS[kind]
    known = own().options()
    usual = getattr(keras.metrics, own.__name__)().get_config()
    for option, value in options.items():
        if option not in known and value != usual.get(option):
            raise _refusal(f"`{option}` of the metric {kind}")
    shared: State = {"name": kind} | {option: options[option] for option in known if option in options}
    return own(**shared)


def _metric(theirs: State | str, units: int) -> Metric:
    kind, options = theirs, {}
    if isinstance(theirs, dict) and "class_name" in theirs:
        kind, options = theirs["class_name"], theirs["config"]
        if kind == "function":
            kind, options = options, {}
    if isinstance(kind, str) and kind in ERROR_SPELLINGS and _is_keras_own(theirs):
        return ERROR_SPELLINGS[kind](options.get("name", kind))
    if isinstance(kind, str) and kind in CONFUSION_SPELLINGS and _is_keras_own(theirs):
        return _confusion_metric(kind, options)
    if options.get("threshold", 0.5) != 0.5:
        raise _refusal(f"`threshold` of the metric {kind}")
    name = {each.replace("_", ""): each for each in ACCURACIES}.get(str(kind).replace("_", "").lower())
    if name is None:
        raise _refusal(f"the metric {kind}")
    # Over several units, binary accuracy is another number, whatever the script calls it.
    renamed = options.get("name") in ("acc", "accuracy") and not (name == "binary_accuracy" and units > 1)
    return "accuracy" if renamed else name


def _is_keras_own(metric: State | str) -> bool:
    """A script's own function may have the name of one of Keras', and count something else."""
    return isinstance(metric, str) or str(metric.get("module")).startswith("keras.")
