"""Table in, model out. Only `estimator` imports scikit-learn."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "Classifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .estimator import Classifier

    return Classifier
