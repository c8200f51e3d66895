"""The fitted ensemble, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..engines import make_predictor, tensorflow_engine
from ..engines.protocol import Predictor
from ..network.dense import DenseNetwork
from ..training.forward import in_pieces
from .calibration import class_logits, softmax

Member = tuple[Any, list[np.ndarray]]


class Brood:
    """Its probabilities are `softmax(sum(share * logits) + offsets)`.

    A member with a single output unit has the logits (0, z). With no members, the offsets alone decide.
    """

    def __init__(self, members: Sequence[Member], shares: Any, offsets: Any) -> None:
        self.members = list(members)
        self.shares, self.offsets = np.array(shares, np.float32), np.array(offsets, np.float32)
        self._size = sum(network.size for network, _ in self.members)
        self._predictors: dict[str, list[Predictor]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Brood, (self.members, self.shares, self.offsets)

    def probabilities(self, x: np.ndarray, engine: str = "auto", threads: int = 1) -> np.ndarray:
        """A float64 row of class probabilities for each row of the schema's matrix."""
        if not self.members or not len(x):
            return softmax(np.tile(self.offsets.astype(np.float64), (len(x), 1)))
        if engine not in self._predictors:
            self._predictors[engine] = [make_predictor(engine, *member) for member in self.members]
        predictors, shares = self._predictors[engine], self.shares.astype(np.float64)

        def blend(rows: np.ndarray) -> np.ndarray:
            rows = np.ascontiguousarray(rows, np.float32)
            # One member after another, so that a row's sum does not depend on the number of rows.
            total = shares[0] * predictors[0](rows, False)
            for share, predictor in zip(shares[1:], predictors[1:], strict=True):
                total += share * predictor(rows, False)
            return softmax(class_logits(total) + self.offsets)

        return in_pieces(blend, x, self._size, threads)

    def to_keras(self) -> Any:
        """One Keras model that takes the schema's matrix and gives the same probabilities."""
        return tensorflow_engine().blend_to_keras(self.members, self.shares, self.offsets)

    def describe(self) -> str:
        if not self.members:
            return "No networks: it predicts the share of each class."
        return f"{len(self.members)} networks with {self._size:,} weights in all."

    def to_dict(self) -> dict[str, Any]:
        # The folds share their networks, so each is stored once.
        networks = list({id(network): network for network, _ in self.members}.values())
        places = {id(network): place for place, network in enumerate(networks)}
        return {
            "networks": [{"dense": isinstance(each, DenseNetwork), **each.to_dict()} for each in networks],
            "members": [{"network": places[id(each)], "weights": weights} for each, weights in self.members],
            "shares": self.shares,
            "offsets": self.offsets,
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Brood":
        networks = dict(enumerate(_network_from(dict(plain)) for plain in stored["networks"]))
        members = []
        for member in stored["members"]:
            network = networks[member["network"]]
            members.append((network, network.checked_weights(member["weights"])))
        brood = cls(members, stored["shares"], stored["offsets"])
        if brood.shares.shape != (len(members),) or brood.offsets.ndim != 1 or not len(brood.offsets):
            raise ValueError("the ensemble needs a share for each network and an offset for each class")
        if not (np.isfinite(brood.shares).all() and np.isfinite(brood.offsets).all()):
            raise ValueError("a share or an offset is not finite")
        shapes = {(tuple(network.input_shape), network.units) for network, _ in members}
        if len(shapes) > 1 or any(max(units, 2) != len(brood.offsets) for _, units in shapes):
            raise ValueError("the networks disagree on their inputs or classes")
        return brood


def _network_from(plain: dict[str, Any]) -> Any:
    if not plain.pop("dense"):
        from ..network.keras_network import KerasNetwork

        return KerasNetwork.from_dict(plain)
    network = DenseNetwork.from_dict(plain)
    network.check_runnable()
    return network
