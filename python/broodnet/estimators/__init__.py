"""The scikit-learn estimators. Each holds one fitted model, and adds only scikit-learn's habits."""

from dataclasses import fields

from ..model.fitted import Model
from ..tasks.modes import mode_of
from .base import Estimator
from .classifier import Classifier
from .regressor import Regressor

__all__ = ["Classifier", "Estimator", "Regressor", "estimator_of"]


def estimator_of(model: Model) -> Estimator:
    estimator_type = next(each for each in (Classifier, Regressor) if each._mode == mode_of(model.task))
    estimator = estimator_type(**{x.name: getattr(model.settings, x.name) for x in fields(estimator_type)})
    estimator.model_ = model
    return estimator
