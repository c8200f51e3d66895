"""The fitted members, and their blended prediction."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..aliases import State
from ..arguments import one_of, whole_number
from ..engines.protocol import Predictor
from ..network.dense import DenseNetwork
from ..storage.checks import finite, optional, positive, typed
from ..tasks import Task
from ..training.forward import in_pieces
from ..trees.forest import Forest
from ..validation.split import Split
from .member import Member, Shape, linked, predictor_of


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
        self.voters = _voters(self.members)
        self.work = sum(member.network.work for member in self.voters)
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
            self._predictors[engine] = [predictor_of(x.network, x.weights, engine) for x in self.voters]
        pairs = list(zip(self.voters, self._predictors[engine], strict=True))

        def blend(rows: np.ndarray) -> np.ndarray:
            rows = np.ascontiguousarray(rows, np.float32)
            # One member after another, so that a row's sum does not depend on the number of rows.
            total = np.zeros((len(rows), self.members[0].network.units))
            for member, predictor in pairs:
                total += np.multiply(
                    linked(predictor(rows, False), member.ceiling), member.share, dtype=np.float64
                )
            return task.predictions(total, self.offsets)

        return in_pieces(blend, x, self.work, threads)

    def of_split(self, split: Split) -> "Ensemble":
        """The members that this split trained, counting for all."""
        own = [member for member in self.members if member.split is split]
        factor = sum(member.share for member in self.members) / (sum(member.share for member in own) or 1)
        members = [replace(member, share=member.share * factor, is_reserve=False) for member in own]
        return Ensemble(members, self.offsets)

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

    def kind_shares(self) -> dict[str, float]:
        """Each kind's part of the blend, the largest first. A straight trend lies beneath them all."""
        shares: defaultdict[str, float] = defaultdict(float)
        for member in self.members:
            if member.kind != "trend":
                shares[member.kind] += member.share
        whole = sum(shares.values())
        return {kind: shares[kind] / whole for kind in sorted(shares, key=shares.__getitem__, reverse=True)}

    def describe(self) -> str:
        shapes = [member.network for member in self.all_members]
        if not shapes:
            return "No networks: every row gets the same prediction."
        sizes = [each.size for each in shapes if not isinstance(each, Forest)]
        n_trees = sum(each.n_trees for each in shapes if isinstance(each, Forest))
        networks = [f"{len(sizes)} networks with {sum(sizes):,} weights in all"] if sizes else []
        trees = [f"{n_trees:,} trees"] if n_trees else []
        return ", and ".join(networks + trees) + "."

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
                "is_reserve": member.is_reserve,
            }
            for member in self.members
        ]
        stored_networks = [{"type": type(each).__name__, **each.to_dict()} for each in networks]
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
            split = split_at[member["split"]]
            is_reserve = typed(member["is_reserve"], bool)
            members.append(
                Member(kind, network, split, weights, finite(member["share"]), ceiling, is_reserve)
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


def _voters(members: list[Member]) -> list[Member]:
    """The members that predict, with the shares of their kind's reserves."""
    voters = [member for member in members if not member.is_reserve]
    n_members = Counter(member.kind for member in members)
    n_voters = Counter(member.kind for member in voters)
    if n_voters.keys() != n_members.keys():
        raise ValueError("a kind has only reserves")
    return [replace(each, share=each.share * (n_members[each.kind] / n_voters[each.kind])) for each in voters]


def _branch_from(stored: State, n_rows: int, n_inputs: int) -> Branch:
    if stored["ensemble"]["branches"]:
        raise ValueError("a branch has branches")
    place = whole_number(stored["place"], "place", 0, n_inputs - 1)
    ensemble = Ensemble.from_dict(stored["ensemble"], n_rows, n_inputs)
    return Branch(place, finite(stored["low"]), finite(stored["high"]), ensemble)


def _network_from(stored: State) -> Shape:
    name = one_of(stored.pop("type"), "type", ("DenseNetwork", "Forest", "KerasNetwork"))
    if name == "Forest":
        return Forest.from_dict(stored)
    if name == "KerasNetwork":
        from ..network.keras_network import KerasNetwork

        return KerasNetwork.from_dict(stored)
    network = DenseNetwork.from_dict(stored)
    network.check_runnable()
    return network
