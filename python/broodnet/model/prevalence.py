"""A model moved to a population in which the classes have other shares."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..aliases import Label
from .fitted import Model
from .held_out import Validation


def with_prevalence(model: Model, prevalence: float | Mapping[Label, float]) -> Model:
    """By Bayes' rule. The held-out rows are weighted to match, so scores and thresholds are for it too."""
    task = model.classification
    held_out = model.held_out
    used = held_out.used_rows(task)
    weights = np.ones(len(held_out.targets)) if held_out.weights is None else held_out.weights
    factors = task.factors_for(prevalence, np.bincount(held_out.targets[used], weights[used], task.width))

    def moved(validation: Validation) -> Validation:
        scaled = validation.predictions * factors
        predictions = scaled / scaled.sum(axis=1, keepdims=True)
        return replace(validation, predictions=predictions.astype(task.prediction_dtype))

    held_out = replace(
        held_out,
        validations=list(map(moved, held_out.validations)),
        weights=weights * factors[held_out.targets],
    )
    settings = replace(model.settings, prevalence=prevalence)
    model = replace(model, task=task.moved_by(factors), held_out=held_out, settings=settings)
    return model.with_threshold(settings.threshold) if task.rule and settings.threshold else model
