"""The Classifier, with answers that R can hold as plain data. Classes are in the order of `classes_`."""

from copy import copy
from dataclasses import asdict
from typing import Any

import numpy as np

from ..classifier.description import describe
from ..classifier.model import Model
from ..evaluation.scores import Evaluation
from ..network.keras_network import KerasNetwork
from .evaluation import confusion_fields, report_fields
from .frames import frame_fields


def fit(options: dict[str, Any], **arguments: Any) -> Model:
    # R's 5 is a double. The model keeps its options, which should read as they do in Python.
    options |= {name: int(x) for name, x in options.items() if isinstance(x, float) and x.is_integer()}
    return Model(**options).fit(**arguments)


def sized(build: Any) -> Any:
    """An R function shows Python no signature, so R says when it wants the sizes."""
    return lambda n_inputs, n_classes: build(n_inputs, n_classes)


def facts(model: Model) -> dict[str, Any]:
    """What R keeps beside the model's bytes."""
    classes, positive, threshold = model.classes_.tolist(), model.positive_class_, model.threshold_
    networks = [network for network, _ in model.brood_.members]
    return {
        # R would round a longer number.
        "classes": [str(x) if isinstance(x, int) and abs(x) >= 2**31 else x for x in classes],
        "positive": None if positive is None else classes.index(positive) + 1,
        "target": model.target_name_,
        "columns": list(model.schema_.required) if model.schema_.has_names else None,
        "seed": float(model.seed_),
        "threshold": None if threshold is None else asdict(threshold),
        "tensorflow": model.engine == "tensorflow" or any(isinstance(x, KerasNetwork) for x in networks),
    }


def details(model: Model) -> dict[str, Any]:
    names, roles, treatments = map(list, zip(*model.schema_.describe(), strict=True))
    return {"columns": {"column": names, "role": roles, "treatment": treatments}, "folds": model.fold_ + 1}


def _showing(model: Model, progress: bool) -> Model:
    """A model remembers the `verbose` of its fit, but only R knows whether a console is there now."""
    shown = copy(model)
    shown.verbose = progress
    return shown


def predict(model: Model, X: Any, reading: Any, progress: bool, decide: bool) -> np.ndarray:
    """Probabilities, or class numbers from 1 with 0 for none. Without `X`, those out of fold."""
    probabilities = (
        model.oof_proba_ if X is None else _showing(model, progress).predict_proba(X, reading=reading)
    )
    if not decide:
        return probabilities
    rank = np.argsort(model.fitted_.order)
    numbers = (rank + 1).astype(np.int32)[model.fitted_.decide(probabilities.take(rank, axis=1))]
    return numbers * (model.fold_ >= 0) if X is None else numbers


def _as_in_r(found: Evaluation, names: Any, order: Any) -> Evaluation:
    """`names` are R's for the classes, and `order` lists their places as R's levels have them."""
    rank = np.argsort(order)
    return Evaluation(
        rank[found.truth],
        found.probabilities[:, order],
        rank[found.predicted],
        np.array(names, dtype=object)[order],
        None if found.positive is None else rank[found.positive],
        found.rows,
        found.threshold,
    )


def description(model: Model, names: Any, order: Any) -> str:
    if model.classes_.dtype.kind in "iuf":
        names = model.classes_.tolist()  # As text, they would be quoted.
    return describe(model.fitted_, _as_in_r(model.oof_, names, order))


def evaluate(model: Model, X: Any, names: Any, order: Any, progress: bool, **rest: Any) -> dict[str, Any]:
    found = model.oof_ if X is None else _showing(model, progress).evaluate(X, **rest)
    evaluation = _as_in_r(found, names, order)
    return evaluation.to_dict() | {
        "text": repr(evaluation),
        "confusion": confusion_fields(evaluation.confusion),
        "report": report_fields(evaluation.report),
        "roc": evaluation.roc,
        "precision_recall": evaluation.precision_recall,
        "calibration": evaluation.calibration,
    }


def permutation_importance(**arguments: Any) -> dict[str, Any]:
    from ..explain import permutation_importance

    return frame_fields(permutation_importance(**arguments))


def partial_dependence(model: Model, **arguments: Any) -> dict[str, Any]:
    from ..explain import partial_dependence

    frame = partial_dependence(model, **arguments)
    numbers = {label: number for number, label in enumerate(model.classes_.tolist(), 1)}
    return frame_fields(frame.assign(label=[numbers[label] for label in frame["label"].tolist()]))
