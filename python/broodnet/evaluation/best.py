"""Scores to make the best of, and for several classes the factors on their probabilities that do so."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..arguments import number

BEST = {"f1": "F1", "macro_f1": "macro F1", "balanced_accuracy": "balanced accuracy"}
_POWERS = np.linspace(0, 1.25, 26)


def score_of(name: str, hits: np.ndarray, called: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """From counts with the classes on the first axis. F1 is that of the first class."""
    if name == "balanced_accuracy":
        return (hits / actual).mean(axis=0)
    f1 = 2 * hits / (called + actual)
    return f1[0] if name == "f1" else f1.mean(axis=0)


@dataclass(frozen=True)
class Factors:
    """A row gets the class whose probability times its factor is largest. The `score` is out of fold."""

    values: np.ndarray
    goal: str
    score: float

    def to_dict(self) -> State:
        return vars(self) | {"values": self.values.tolist()}

    @classmethod
    def from_dict(cls, state: State) -> Self:
        values = np.array([number(value, "factors") for value in state["values"]])
        return cls(values, str(state["goal"]), number(state["score"], "score"))

    def __str__(self) -> str:
        return f"Rare classes count up to {self.values.max():.3g} times, for {self.goal}: {self.score:.3f}"


def choose_factors(truth: np.ndarray, probabilities: np.ndarray, weights: np.ndarray, name: str) -> Factors:
    """One power of each class's rarity. A factor of its own would learn a small class's luck."""
    n_classes = probabilities.shape[1]
    actual = np.bincount(truth, weights, n_classes)
    occurs = actual > 0
    rarity = actual.max() / np.where(occurs, actual, actual.max())

    def score(power: float) -> float:
        predicted = (probabilities * rarity**power).argmax(axis=1)
        hits = np.bincount(truth, weights * (predicted == truth), n_classes)
        called = np.bincount(predicted, weights, n_classes)
        return float(score_of(name, hits[occurs], called[occurs], actual[occurs]))

    scores = list(map(score, _POWERS))
    best = int(np.argmax(scores))
    return Factors(rarity ** _POWERS[best], f"the best {BEST[name]}", scores[best])
