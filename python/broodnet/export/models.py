"""A fitted model as one graph: the columns, the members, their blend and the decision."""

import json
import math
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import PathLike
from ..ensemble.ensemble import Ensemble
from ..ensemble.member import Member
from ..network.dense import DenseNetwork
from ..tasks import Classification, Regression, Task
from ..trees.forest import Forest
from .checks import check_exportable, warn_of_hashed_levels
from .forests import outputs_of
from .graph import Graph, Value
from .inputs import matrix_of
from .networks import logits_of
from .outputs import add_amounts, add_classes, class_logits, labels_of

if TYPE_CHECKING:
    from ..model.fitted import Model
    from ..model.own_network import OneHot


def save_model(model: "Model", path: PathLike) -> None:
    task = model.task
    check_exportable(model.schema, model.ensemble)
    warn_of_hashed_levels(model.schema)
    graph = Graph(model.schema.required)
    x = matrix_of(graph, model.schema)
    if model.one_hot:
        x = _one_hot(x, model.one_hot)
    blend = _blend(x, model.ensemble, task)
    for branch in reversed(model.ensemble.branches):
        key = x.take(np.array([branch.place]), axis=1)
        blend = blend.unless((key >= branch.low) & (key <= branch.high), _blend(x, branch.ensemble, task))
    if isinstance(task, Classification):
        add_classes(blend, task)
        graph.save(path, {"classes": json.dumps(labels_of(task).tolist())})
    else:
        assert isinstance(task, Regression)
        add_amounts(blend, task)
        graph.save(path)


def _one_hot(matrix: Value, one_hot: "OneHot") -> Value:
    wide = matrix.take(one_hot.sources, axis=1)
    flags = wide.apply("Equal", one_hot.levels, gives=bool).cast(np.float32) * (one_hot.levels >= 0)
    return flags.unless(matrix.graph.constant(one_hot.is_copied, bool), wide)


def _blend(x: Value, ensemble: Ensemble, task: Task) -> Value:
    """In float64, with the offsets, and a column for each class."""
    offsets = task.final_offsets(ensemble.offsets)
    if not ensemble.voters:
        return x.take(np.array([0]), axis=1).zeros_like(np.float64) + offsets
    total = reduce(Value.__add__, (_linked(x, member) * member.share for member in ensemble.voters))
    if isinstance(task, Classification):
        total = class_logits(total, ensemble.voters[0].network.units)
    return total + offsets


def _linked(x: Value, member: Member) -> Value:
    if isinstance(member.network, Forest):
        outputs = outputs_of(x, member.network, member.weights).cast(np.float64)
    else:
        assert isinstance(member.network, DenseNetwork)
        outputs = logits_of(x, member.network, member.weights).cast(np.float64)
    return outputs if member.ceiling is None else outputs.apply("Min", math.log(member.ceiling)).apply("Exp")
