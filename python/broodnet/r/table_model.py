"""The fitted model, with answers that R can hold as data. Classes are in the core's order."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..aliases import Label, State
from ..data.dataset import Reading, Source
from ..evaluation.scores import Evaluation, reordered
from ..model import prediction, prevalence as moving
from ..model.description import describe
from ..model.evaluating import evaluate as evaluate_rows, out_of_fold
from ..model.fitted import Model
from ..model.settings import Settings
from ..model.training_data import ByRow, Vectors
from ..network.keras_network import KerasNetwork
from ..plots.amounts import binned_means
from ..plots.curves import calibration_limits, decision_limits
from ..tasks import Classification
from ..tasks.intervals import check_level
from ..tasks.level_order import LevelOrder
from ..tasks.modes import mode_of
from ..tasks.task import Scores
from .evaluation import confusion_fields, report_fields

if TYPE_CHECKING:
    import keras


def fit(
    mode: str | None,
    options: State,
    X: Source,
    reading: Reading,
    y: ByRow,
    sample_weight: ByRow,
    groups: ByRow,
    time: ByRow,
) -> Model:
    from ..model.fitting import fit_model

    # R's 5 is a double. The model keeps its options, which should read as they do in Python.
    options |= {name: int(x) for name, x in options.items() if isinstance(x, float) and x.is_integer()}
    settings = Settings(**options)
    model = fit_model(mode, X, Vectors(y, sample_weight, groups, time), settings, reading)
    return model if settings.threshold is None else model.with_threshold(settings.threshold)


def row_pairs(training: list[np.ndarray], held_out: list[np.ndarray]) -> list[tuple[np.ndarray, ...]]:
    """Splits from R's row numbers, which count from 1."""
    return [tuple(rows.astype(np.intp) - 1 for rows in pair) for pair in zip(training, held_out, strict=True)]


def sized(build: Callable[[int, int], object]) -> Callable[[int, int], object]:
    """An R function shows Python no signature, so R says when it wants the sizes."""
    return lambda n_inputs, n_classes: build(n_inputs, n_classes)


def with_threshold(model: Model, goal: Mapping[str, object] | None) -> Model:
    return model.with_threshold(goal or {})


def with_prevalence(model: Model, prevalence: float | Mapping[Label, float]) -> Model:
    return moving.with_prevalence(model, prevalence)


def facts(model: Model) -> State:
    """What R keeps beside the model's bytes."""
    has_keras = any(isinstance(member.network, KerasNetwork) for member in model.ensemble.all_members)
    return {
        "mode": mode_of(model.task),
        "target": model.target_name,
        "by_row": [name for name in (model.names.weights, model.names.groups) if name],
        "columns": list(model.schema.required) if model.schema.has_names else None,
        "seed": float(model.seed),
        "tensorflow": model.runtime.engine == "tensorflow" or has_keras,
        **(_class_facts(model.task) if isinstance(model.task, Classification) else {}),
    }


def _class_facts(task: Classification) -> State:
    labels = task.classes.labels.tolist()
    return {
        # R would round a longer number.
        "classes": [str(x) if isinstance(x, int) and abs(x) >= 2**31 else x for x in labels],
        "positive": None if task.positive is None else task.positive + 1,
        "threshold": task.rule and task.rule.to_dict(),
        "places": None if task.levels is None else task.levels.places.tolist(),
        "ordered": bool(task.levels and task.levels.is_ordered),
    }


def details(model: Model) -> State:
    names, roles, treatments = map(list, zip(*model.schema.describe(), strict=True))
    columns = {"column": names, "role": roles, "treatment": treatments}
    importance = model.importance.to_dict() if model.importance else {}
    return {"columns": columns, "folds": model.held_out.leading.folds + 1, **importance}


def predict(
    model: Model,
    X: "Source | None",
    reading: Reading,
    progress: bool,
    decide: bool,
    level: float | None = None,
) -> np.ndarray:
    """Predictions, or class numbers from 1 with 0 for none. Without `X`, those out of fold."""
    if X is None:
        predictions = model.held_out.leading.predictions.astype(np.float64)
    else:
        level = None if level is None else check_level(level)
        predictions = prediction.predict(_showing(model, progress), X, reading, level)
    if not decide:
        return predictions
    numbers = model.classification.decide(predictions).astype(np.int32) + 1
    return numbers * (model.held_out.leading.folds >= 0) if X is None else numbers


def residuals(model: Model) -> np.ndarray:
    return model.held_out.targets - model.held_out.leading.predictions[:, 0]


def network_inputs(model: Model, X: Source) -> np.ndarray:
    return prediction.network_inputs(model, X)


def model_to_keras(model: Model) -> "keras.Model":
    return model.to_keras()


def description(model: Model, spelling: State) -> str:
    scores = _with_levels(model, spelling).out_of_fold()
    if not isinstance(scores, Evaluation):
        return describe(model, scores)
    labels = scores.classes
    # As text, numbers would be quoted.
    names = labels.tolist() if labels.dtype.kind in "iuf" else spelling["names"]
    return describe(model, _as_in_r(scores, names, spelling))


def evaluate(
    model: Model,
    X: "Source | None",
    spelling: State,
    progress: bool,
    reading: Reading,
    by: ByRow,
    **vectors: ByRow,
) -> State:
    model = _with_levels(model, spelling)
    if X is None:
        evaluation = out_of_fold(model, by)
    else:
        model = _showing(model, progress)
        dataset = prediction.dataset_for(model, X, reading, keep=False)
        evaluation = evaluate_rows(
            model, dataset, vectors.get("y"), vectors.get("sample_weight"), vectors.get("groups"), by=by
        )
    if not isinstance(evaluation, Evaluation):
        amounts = {
            "truth": evaluation.truth,
            "predicted": evaluation.predicted,
            "residual": evaluation.residuals,
        }
        predicted, truth = binned_means(evaluation)
        bins = {"truth": truth, "predicted": predicted, "residual": truth - predicted}
        return _score_fields(evaluation) | {"predictions": amounts, "bins": bins}
    evaluation = _as_in_r(evaluation, spelling["names"], spelling)
    curve = evaluation.decision_curve
    return _score_fields(evaluation) | {
        "confusion": confusion_fields(evaluation.confusion),
        "report": report_fields(evaluation.report),
        "roc": evaluation.roc,
        "precision_recall": evaluation.precision_recall,
        "calibration": evaluation.calibration,
        "decision_curve": curve,
        "limits": {
            "calibration": calibration_limits(evaluation.calibration),
            "decision_curve": curve and decision_limits(curve),
        },
    }


def _score_fields(evaluation: Scores) -> State:
    def estimates(scores: Scores) -> State:
        return {name: each.to_dict() for name, each in scores.estimates.items()}

    subgroups = evaluation.subgroups
    return evaluation.to_dict() | {
        "text": repr(evaluation),
        "estimates": estimates(evaluation),
        "subgroups": [
            {"name": name, **each.counts, "estimates": estimates(each)} for name, each in subgroups.items()
        ],
    }


def write_report(model: Model, spelling: State, **arguments: Any) -> None:
    from ..report.page import write_report

    write_report(_with_levels(model, spelling), **arguments)


def _showing(model: Model, progress: bool) -> Model:
    """A model remembers the `verbose` of its fit, but only R knows whether a console is there now."""
    runtime = model.runtime._replace(verbose=progress)
    return model if runtime == model.runtime else replace(model, runtime=runtime)


def _with_levels(model: Model, spelling: State) -> Model:
    """`spelling` has R's `names` for the classes, their `places` among its levels, and `ordered`."""
    if not isinstance(model.task, Classification):
        return model
    levels = LevelOrder(np.array(spelling["places"], np.int32), spelling["ordered"])
    return replace(model, task=replace(model.task, levels=levels))


def _as_in_r(found: Evaluation, names: list[str], spelling: State) -> Evaluation:
    return reordered(found, np.argsort(spelling["places"]).tolist(), np.array(names, dtype=object))
