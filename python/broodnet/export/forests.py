"""A forest as ONNX's ensemble of trees."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..trees.forest import MOST_NODES, Forest, Trees
from .graph import ML, Value


def outputs_of(x: Value, forest: Forest, weights: Sequence[np.ndarray]) -> Value:
    """As `Forest.outputs` gives them."""
    sums = _sums(x, Trees(*weights))
    if forest.floor is None:
        return sums
    logits = (sums.apply("Relu") + forest.floor).apply("Log")
    if forest.units == 1:
        return logits.take(np.array([1]), axis=1) - logits.take(np.array([0]), axis=1)
    return logits - logits.sum(axis=1).with_axis(1) / forest.units


def _sums(x: Value, trees: Trees) -> Value:
    if not len(trees.roots):
        return x.take(np.array([0]), axis=1).zeros_like(np.float32) + trees.bias
    nodes, tree_of = _listed(trees)
    is_fork = nodes >= 0
    firsts = np.searchsorted(tree_of, tree_of)
    ids = np.arange(len(nodes)) - firsts
    # Level by level, the children of a tree's fork number k are its nodes 2k + 1 and 2k + 2.
    forks_before: np.ndarray = np.cumsum(is_fork) - is_fork
    lower_children = 2 * (forks_before - forks_before[firsts]) + 1
    tests = np.zeros((len(nodes), 2))
    tests[is_fork] = trees.forks[nodes[is_fork], :2]

    leaves = np.flatnonzero(~is_fork)
    values = trees.leaves[-1 - nodes[leaves]]
    # Of many classes, most have no share in a leaf. The first unit stays, so that every leaf has a vote.
    voters, units = np.nonzero((values != 0) | (np.arange(values.shape[1]) == 0))
    vote_trees = tree_of[leaves[voters]]
    return x.apply(
        f"{ML}.TreeEnsembleRegressor",
        n_targets=len(trees.bias),
        base_values=trees.bias.tolist(),
        nodes_treeids=tree_of.tolist(),
        nodes_nodeids=ids.tolist(),
        nodes_modes=np.where(is_fork, "BRANCH_LEQ", "LEAF").tolist(),
        nodes_featureids=tests[:, 0].astype(int).tolist(),
        nodes_values=tests[:, 1].tolist(),
        nodes_truenodeids=(lower_children * is_fork).tolist(),
        nodes_falsenodeids=((lower_children + 1) * is_fork).tolist(),
        target_treeids=vote_trees.tolist(),
        target_nodeids=ids[leaves[voters]].tolist(),
        target_ids=(trees.roots[vote_trees, 1].astype(int) + units).tolist(),
        target_weights=values[voters, units].tolist(),
    )


def _listed(trees: Trees) -> tuple[np.ndarray, np.ndarray]:
    """All nodes, tree by tree and within each level by level; and the tree of each."""
    children = trees.forks[:, 2:].astype(int)
    levels = [np.column_stack([trees.roots[:, 0].astype(int), np.arange(len(trees.roots))])]
    n_nodes = 0
    while len(forks := levels[-1][levels[-1][:, 0] >= 0]):
        n_nodes += 2 * len(forks)
        if n_nodes > 2 * MOST_NODES:
            raise InputError("This model's trees are too large for ONNX. Fit it with less `effort`.")
        levels.append(np.column_stack([children[forks[:, 0]].ravel(), forks[:, 1].repeat(2)]))
    pairs = np.concatenate(levels)
    nodes, tree_of = pairs[pairs[:, 1].argsort(kind="stable")].T
    return nodes, tree_of
