"""Keras' optimisers over one model's weights: one for each distinct rate factor."""

from typing import Any

import numpy as np
import tensorflow as tf

from ...network.optimizers import Adagrad, Nadam, from_zero, nadam_momenta
from ..protocol import Moments, Objective
from .settings import keras_optimizer


class Optimizers:
    def __init__(self, weights: list[Any], objective: Objective) -> None:
        self._weights = weights
        factors = objective.rate_factors or (1.0,) * len(weights)
        rule = objective.optimizer
        self._rule = from_zero(rule) if isinstance(rule, Adagrad) else rule
        self._second = "accumulator" if isinstance(rule, Adagrad) else "velocity"
        self._groups = []
        for factor in dict.fromkeys(factors):
            places = [i for i, weight in enumerate(weights) if weight.trainable and factors[i] == factor]
            if places:
                # The loop sets each step's rate, which Keras would refuse beside a schedule.
                optimizer = keras_optimizer(self._rule, learning_rate=float(rule.learning_rate))
                optimizer.build([weights[place] for place in places])
                self._groups.append((factor, optimizer, places))

    def step(self, tape: Any, loss: Any, rate: Any) -> None:
        learning = {place: self._weights[place].value for *_, places in self._groups for place in places}
        gradients = tape.gradient(loss, learning, unconnected_gradients="zero")
        for factor, optimizer, places in self._groups:
            optimizer.learning_rate = rate * factor
            # The gradient of a look-up comes as slices, which not every update takes.
            optimizer.apply([tf.convert_to_tensor(gradients[place]) for place in places])

    @property
    def steps(self) -> int:
        return int(self._groups[0][1].iterations.numpy())

    def _slots(self, kind: str) -> dict[int, Any]:
        """Keras' variables of one kind, by the position of their weight."""
        slots: dict[int, Any] = {}
        for _, optimizer, places in self._groups:
            if found := [variable for variable in optimizer.variables if variable.name.endswith(kind)]:
                slots.update(zip(places, found, strict=True))
        return slots

    def get_moments(self) -> Moments:
        first, second = (
            [
                np.array(slots[place].numpy() if place in slots else np.zeros(weight.shape), "f4", ndmin=1)
                for place, weight in enumerate(self._weights)
            ]
            for slots in (self._slots("momentum"), self._slots(self._second))
        )
        return Moments(self.steps, first, second)

    def set_moments(self, moments: Moments) -> None:
        for _, optimizer, _ in self._groups:
            optimizer.iterations.assign(moments.steps)
            if isinstance(self._rule, Nadam):
                _, product = nadam_momenta(self._rule, np.array(moments.steps))
                optimizer._u_product.assign(np.float32(product))
        for kind, arrays in (("momentum", moments.first), (self._second, moments.second)):
            for place, slot in self._slots(kind).items():
                slot.assign(arrays[place].reshape(slot.shape))
