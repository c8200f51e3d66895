"""The fitted members, and their blended prediction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..aliases import State
from ..engines import make_predictor
from ..engines.protocol import Predictor
from ..network.dense import DenseNetwork
from ..network.kinds import Network
from ..storage.checks import finite, typed
from ..tasks import Task
from ..training.forward import in_pieces
from ..validation.split import Split
from .member import Member


class Ensemble:
    """The task turns `sum(share * outputs)` and the `offsets` into predictions."""

    def __init__(self, members: Sequence[Member], offsets: np.ndarray) -> None:
        self.members = list(members)
        self.offsets = np.array(offsets, np.float32)
        self.size = sum(member.network.size for member in self.members)
        self._predictors: dict[str, list[Predictor]] = {}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Ensemble, (self.members, self.offsets)  # An engine's predictors can't travel.

    def predict(self, x: np.ndarray, task: Task, engine: str = "auto", threads: int = 1) -> np.ndarray:
        """A float64 row for each row of the networks' inputs."""
        if not self.members or not len(x):
            return task.predictions(np.zeros((len(x), len(self.offsets))), self.offsets)
        if engine not in self._predictors:
            self._predictors[engine] = [make_predictor(engine, x.network, x.weights) for x in self.members]
        first, *others = zip(self.members, self._predictors[engine], strict=True)

        def blend(rows: np.ndarray) -> np.ndarray:
            rows = np.ascontiguousarray(rows, np.float32)
            # One member after another, so that a row's sum does not depend on the number of rows.
            total = np.multiply(first[1](rows, False), first[0].share, dtype=np.float64)
            for member, predictor in others:
                total += np.multiply(predictor(rows, False), member.share, dtype=np.float64)
            return task.predictions(total, self.offsets)

        return in_pieces(blend, x, self.size, threads)

    def of_split(self, split: Split) -> "Ensemble":
        """The members that this split trained, counting for all."""
        own = [member for member in self.members if member.split is split]
        factor = sum(member.share for member in self.members) / (sum(member.share for member in own) or 1)
        return Ensemble([replace(member, share=member.share * factor) for member in own], self.offsets)

    def describe(self) -> str:
        if not self.members:
            return "No networks: every row gets the same prediction."
        return f"{len(self.members)} networks with {self.size:,} weights in all."

    def to_dict(self, splits: list[Split]) -> State:
        # The members of a kind share their network, so each is stored once.
        networks = list(dict.fromkeys(member.network for member in self.members))
        members = [
            {
                "kind": member.kind,
                "network": networks.index(member.network),
                "split": splits.index(member.split),
                "weights": member.weights,
                "share": member.share,
            }
            for member in self.members
        ]
        stored_networks = [{"dense": isinstance(each, DenseNetwork), **each.to_dict()} for each in networks]
        return {"networks": stored_networks, "members": members, "offsets": self.offsets}

    @classmethod
    def from_dict(cls, stored: State, splits: list[Split]) -> "Ensemble":
        networks = dict(enumerate(_network_from(dict(each)) for each in stored["networks"]))
        split_at = dict(enumerate(splits))
        members = []
        for member in stored["members"]:
            network = networks[member["network"]]
            weights = network.checked_weights(member["weights"])
            kind = typed(member["kind"], str)
            members.append(Member(kind, network, split_at[member["split"]], weights, finite(member["share"])))
        ensemble = cls(members, stored["offsets"])
        if ensemble.offsets.ndim != 1 or not np.isfinite(ensemble.offsets).all():
            raise ValueError("the offsets are not a list of finite numbers")
        if len({(tuple(network.input_shape), network.units) for network in networks.values()}) > 1:
            raise ValueError("the networks disagree on their inputs or outputs")
        return ensemble


def _network_from(stored: State) -> Network:
    if not stored.pop("dense"):
        from ..network.keras_network import KerasNetwork

        return KerasNetwork.from_dict(stored)
    network = DenseNetwork.from_dict(stored)
    network.check_runnable()
    return network
