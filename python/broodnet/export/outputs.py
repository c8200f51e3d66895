"""From the blend to what the user asked for: probabilities and a class, or a number."""

import numpy as np

from ..data.labels import label_text
from ..tasks import Classification, Regression
from .graph import Value, joined

NAMES = PROBABILITIES, PREDICTION = "probabilities", "prediction"
_LABEL_TYPES: dict[str, type] = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float64}


def class_logits(outputs: Value, units: int) -> Value:
    """A single logit z means (0, z)."""
    return outputs if units > 1 else joined([outputs.zeros_like(np.float64), outputs], axis=1)


def add_classes(logits: Value, task: Classification) -> None:
    graph = logits.graph
    probabilities = logits.apply("Softmax").take(task.classes.units, axis=1)
    graph.output(PROBABILITIES, probabilities, [task.width])
    labels = labels_of(task)
    graph.output(PREDICTION, graph.constant(labels, labels.dtype).take(_decided(probabilities, task)))


def labels_of(task: Classification) -> np.ndarray:
    labels = task.classes.labels
    if labels.dtype.kind in _LABEL_TYPES:
        return labels.astype(_LABEL_TYPES[labels.dtype.kind])
    return np.array(list(map(label_text, labels)), object)


def _decided(probabilities: Value, task: Classification) -> Value:
    """As `Classification.decide` has it."""
    candidates = task.classes.by_unit
    if task.threshold:
        candidates = candidates[candidates != task.positive]
    factors = task.factors.values if task.factors else task.class_weights
    weighted = probabilities if factors is None else probabilities * factors
    best = weighted.take(candidates, axis=1).apply("ArgMax", gives=np.int64, axis=1, keepdims=0)
    likeliest = best.alike(candidates).take(best)
    if not task.threshold or task.positive is None:
        return likeliest
    return likeliest.unless(probabilities.take(task.positive, axis=1) >= task.threshold.value, task.positive)


def add_amounts(blend: Value, task: Regression) -> None:
    form = task.form
    amounts = blend.take(0, axis=1) * form.scale + form.shift
    if task.least == task.most:
        amounts = amounts.clip(task.least, task.most)
    elif form.lower_bound is not None:
        amounts = amounts.apply("Max", form.lower_bound)
    blend.graph.output(PREDICTION, amounts)
