"""The order in which the user declared the classes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..aliases import State
from ..data.labels import Declared
from ..storage.checks import array, typed
from .classes import Classes


@dataclass(frozen=True)
class LevelOrder:
    places: np.ndarray  # Of each class among the levels, which may have unused ones between them.
    is_ordered: bool  # Whether the levels are steps on a scale.

    @classmethod
    def of(cls, classes: Classes, declared: Declared) -> Self | None:
        """None if the levels say nothing that sorting the classes would not."""
        place_of = {code: place for place, code in enumerate(classes.find(declared.labels))}
        places = np.array([place_of.get(code, -1) for code in range(len(classes))], np.int32)
        says_nothing = not declared.are_ordered and (np.diff(places) > 0).all()
        return None if says_nothing or (places < 0).any() else cls(places, declared.are_ordered)

    def to_dict(self) -> State:
        return dict(vars(self))

    @classmethod
    def from_dict(cls, stored: State, n_classes: int) -> Self:
        return cls(array(stored["places"], np.int32, (n_classes,)), typed(stored["is_ordered"], bool))
