"""The fitted members, and their blended prediction."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..aliases import State
from ..arguments import whole_number
from ..engines import make_predictor
from ..engines.protocol import Predictor
from ..network.dense import DenseNetwork
from ..network.kinds import Network
from ..storage.checks import finite, optional, positive, typed
from ..tasks import Task
from ..training.forward import in_pieces
from ..validation.split import Split
from .member import Member, linked


class Branch(NamedTuple):
    """Other members, for the rows whose input in this `place` lies from `low` to `high`."""

    place: int
    low: float
    high: float
    ensemble: "Ensemble"

    def takes(self, x: np.ndarray) -> np.ndarray:
        return (x[:, self.place] >= self.low) & (x[:, self.place] <= self.high)


class Ensemble:
    """The task turns `sum(share * outputs)` and the `offsets` into predictions.

    A row goes to the first of the `branches` that takes it, such as the one for subjects that are known.
    The members of `spread` foretell the size of a numeric prediction's error.
    """

    def __init__(
        self,
        members: Sequence[Member],
        offsets: np.ndarray,
        branches: Sequence[Branch] = (),
        spread: "Ensemble | None" = None,
    ) -> None:
        self.members = list(members)
        self.offsets = np.array(offsets, np.float32)
        self.branches = list(branches)
        self.spread = spread
        self.size = sum(member.network.size for member in self.members)
        self._predictors: dict[str, list[Predictor]] = {}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # An engine's predictors can't travel.
        return Ensemble, (self.members, self.offsets, self.branches, self.spread)

    @property
    def splits(self) -> list[Split]:
        return list(dict.fromkeys(member.split for member in self.members))

    @property
    def all_members(self) -> list[Member]:
        others = [*(branch.ensemble for branch in self.branches), *([self.spread] if self.spread else [])]
        return self.members + [member for other in others for member in other.all_members]

    def predict(self, x: np.ndarray, task: Task, engine: str = "auto", threads: int = 1) -> np.ndarray:
        """A float64 row for each row of the networks' inputs."""
        if not self.branches:
            return self._blend(x, task, engine, threads)
        predictions = np.empty((len(x), task.width))
        routes = self.routes(x)
        for number, ensemble in enumerate([*(branch.ensemble for branch in self.branches), self]):
            predictions[routes == number] = ensemble._blend(x[routes == number], task, engine, threads)
        return predictions

    def routes(self, x: np.ndarray) -> np.ndarray:
        """The number of the branch that takes each row. The ensemble's own members come after them all."""
        return np.argmax([*(branch.takes(x) for branch in self.branches), np.ones(len(x), bool)], axis=0)

    def _blend(self, x: np.ndarray, task: Task, engine: str, threads: int) -> np.ndarray:
        if not self.members or not len(x):
            return task.predictions(np.zeros((len(x), len(self.offsets))), self.offsets)
        if engine not in self._predictors:
            self._predictors[engine] = [make_predictor(engine, x.network, x.weights) for x in self.members]
        pairs = list(zip(self.members, self._predictors[engine], strict=True))

        def blend(rows: np.ndarray) -> np.ndarray:
            rows = np.ascontiguousarray(rows, np.float32)
            # One member after another, so that a row's sum does not depend on the number of rows.
            total = np.zeros((len(rows), self.members[0].network.units))
            for member, predictor in pairs:
                total += np.multiply(
                    linked(predictor(rows, False), member.ceiling), member.share, dtype=np.float64
                )
            return task.predictions(total, self.offsets)

        return in_pieces(blend, x, self.size, threads)

    def of_split(self, split: Split) -> "Ensemble":
        """The members that this split trained, counting for all."""
        own = [member for member in self.members if member.split is split]
        factor = sum(member.share for member in self.members) / (sum(member.share for member in own) or 1)
        return Ensemble([replace(member, share=member.share * factor) for member in own], self.offsets)

    def among(self, rows: np.ndarray, n_rows: int) -> "Ensemble":
        """With its splits moved, as by `Split.among`."""
        moved = {split: split.among(rows, n_rows) for split in self.splits}
        members = [replace(member, split=moved[member.split]) for member in self.members]
        branches = [each._replace(ensemble=each.ensemble.among(rows, n_rows)) for each in self.branches]
        return Ensemble(members, self.offsets, branches, self.spread and self.spread.among(rows, n_rows))

    @cached_property
    def spreads(self) -> "Ensemble":
        """The members of `spread`, with the same branches."""
        assert self.spread is not None
        branches = [each._replace(ensemble=each.ensemble.spreads) for each in self.branches]
        return Ensemble(self.spread.members, self.spread.offsets, branches)

    def describe(self) -> str:
        members = self.all_members
        if not members:
            return "No networks: every row gets the same prediction."
        return f"{len(members)} networks with {sum(each.network.size for each in members):,} weights in all."

    def to_dict(self) -> State:
        splits = self.splits
        # The members of a kind share their network, so each is stored once.
        networks = list(dict.fromkeys(member.network for member in self.members))
        members = [
            {
                "kind": member.kind,
                "network": networks.index(member.network),
                "split": splits.index(member.split),
                "weights": member.weights,
                "share": member.share,
                "ceiling": member.ceiling,
            }
            for member in self.members
        ]
        stored_networks = [{"dense": isinstance(each, DenseNetwork), **each.to_dict()} for each in networks]
        return {
            "networks": stored_networks,
            "splits": [split.to_dict() for split in splits],
            "members": members,
            "offsets": self.offsets,
            "branches": [each._asdict() | {"ensemble": each.ensemble.to_dict()} for each in self.branches],
            "spread": self.spread and self.spread.to_dict(),
        }

    @classmethod
    def from_dict(cls, stored: State, n_rows: int, n_inputs: int) -> "Ensemble":
        networks = dict(enumerate(_network_from(dict(each)) for each in stored["networks"]))
        split_at = dict(enumerate(Split.from_dict(split, n_rows) for split in stored["splits"]))
        members = []
        for member in stored["members"]:
            network = networks[member["network"]]
            weights = network.checked_weights(member["weights"])
            kind = typed(member["kind"], str)
            ceiling = optional(member["ceiling"], positive)
            members.append(
                Member(kind, network, split_at[member["split"]], weights, finite(member["share"]), ceiling)
            )
        branches = [_branch_from(each, n_rows, n_inputs) for each in typed(stored["branches"], list)]
        spread = optional(
            stored["spread"], lambda each: cls.from_dict(each | {"spread": None}, n_rows, n_inputs)
        )
        ensemble = cls(members, stored["offsets"], branches, spread)
        if ensemble.offsets.ndim != 1 or not np.isfinite(ensemble.offsets).all():
            raise ValueError("the offsets are not a list of finite numbers")
        shapes = {(tuple(each.network.input_shape), each.network.units) for each in ensemble.all_members}
        if len(shapes) > 1 or any(each.ensemble.offsets.shape != ensemble.offsets.shape for each in branches):
            raise ValueError("the networks disagree on their inputs or outputs")
        return ensemble


def _branch_from(stored: State, n_rows: int, n_inputs: int) -> Branch:
    if stored["ensemble"]["branches"]:
        raise ValueError("a branch has branches")
    place = whole_number(stored["place"], "place", 0, n_inputs - 1)
    ensemble = Ensemble.from_dict(stored["ensemble"], n_rows, n_inputs)
    return Branch(place, finite(stored["low"]), finite(stored["high"]), ensemble)


def _network_from(stored: State) -> Network:
    if not stored.pop("dense"):
        from ..network.keras_network import KerasNetwork

        return KerasNetwork.from_dict(stored)
    network = DenseNetwork.from_dict(stored)
    network.check_runnable()
    return network
