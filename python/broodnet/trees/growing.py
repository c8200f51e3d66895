"""Growing trees with scikit-learn, and taking their arrays out."""

from typing import NamedTuple

import numpy as np
from sklearn import ensemble
from threadpoolctl import threadpool_limits

from .forest import Trees

_PATIENCE = 25
_STOPPING_ONE_IN = 8  # Of each class's rows, for telling when boosting should stop.


class Rows(NamedTuple):
    x: np.ndarray
    labels: np.ndarray  # Amounts, or the codes of `n_classes`.
    weights: np.ndarray | None  # With any, scikit-learn takes far longer to bin the inputs.
    n_classes: int | None

    def take(self, rows: np.ndarray) -> "Rows":
        weights = None if self.weights is None else self.weights[rows]
        return Rows(self.x[rows], self.labels[rows], weights, self.n_classes)


class _Nodes(NamedTuple):
    """One tree as scikit-learn has it, with forks and leaves in one list."""

    is_leaf: np.ndarray
    sources: np.ndarray
    thresholds: np.ndarray
    left: np.ndarray
    right: np.ndarray
    values: np.ndarray
    first_sum: int = 0


def randomised(rows: Rows, rng: np.random.Generator, **options: float) -> Trees:
    """Extremely randomised trees. The sums are their mean: an amount, or each class's share."""
    seed = int(rng.integers(2**31))
    if rows.n_classes:
        model = ensemble.ExtraTreesClassifier(criterion="entropy", random_state=seed, **options)
    else:
        model = ensemble.ExtraTreesRegressor(random_state=seed, **options)
    model.fit(rows.x, rows.labels, rows.weights)
    width = rows.n_classes or 1
    columns = model.classes_.astype(int) if rows.n_classes else [0]
    trees = []
    for tree in (each.tree_ for each in model.estimators_):
        values = np.zeros((tree.node_count, width))
        values[:, columns] = tree.value[:, 0] / len(model.estimators_)
        left, right = tree.children_left, tree.children_right
        trees.append(_Nodes(left < 0, tree.feature, tree.threshold, left, right, values))
    return _joined(trees, np.zeros(width), width)


def boosted(rows: Rows, bias: np.ndarray, rng: np.random.Generator, **options: float) -> Trees:
    """Boosted trees, whose sums are an amount or logits. Some of the `rows` tell when to stop."""
    stops = _stopping_rows(rows, rng)
    if not stops.any() or not np.ptp(rows.labels):
        return _joined([], bias, 1)
    kind = (
        ensemble.HistGradientBoostingClassifier if rows.n_classes else ensemble.HistGradientBoostingRegressor
    )
    seed = int(rng.integers(2**31))
    model = kind(early_stopping=True, n_iter_no_change=_PATIENCE, random_state=seed, **options)
    stopping = rows.take(stops)
    # Members already run side by side.
    with threadpool_limits(1, "openmp"):
        model.fit(
            *rows.take(~stops)[:3],
            X_val=stopping.x,
            y_val=stopping.labels,
            sample_weight_val=stopping.weights,
        )
    units = np.zeros(1, int)
    start = np.zeros(1)
    if len(bias) > 1:
        # A class without rows keeps its low bias. Of two that have rows, the first keeps a logit of 0.
        present = model.classes_.astype(int)
        units = present[-model.n_trees_per_iteration_ :]
        start = np.full(len(bias), bias.min() - bias.max())
        start[present] = 0
    start[units] = model._baseline_prediction[0]
    trees = []
    for predictors in model._predictors[: model.validation_score_.argmax()]:
        for unit, nodes in zip(units, (each.nodes for each in predictors), strict=True):
            fields = (nodes[name] for name in ("feature_idx", "num_threshold", "left", "right"))
            trees.append(_Nodes(nodes["is_leaf"] > 0, *fields, nodes["value"][:, None], unit))  # type: ignore[call-arg]
    return _joined(trees, start, 1)


def _stopping_rows(rows: Rows, rng: np.random.Generator) -> np.ndarray:
    """A mask that leaves each class most of its rows."""
    strata = rows.labels if rows.n_classes else np.zeros(len(rows.labels))
    stops = np.zeros(len(strata), bool)
    for stratum in np.unique(strata):
        own = np.flatnonzero(strata == stratum)
        stops[rng.choice(own, len(own) // _STOPPING_ONE_IN, replace=False)] = True
    return stops


def _joined(trees: list[_Nodes], bias: np.ndarray, width: int) -> Trees:
    forks = [np.zeros((0, 4))]
    leaves = [np.zeros((0, width))]
    roots = np.zeros((len(trees), 2))
    n_forks = n_leaves = 0
    for number, tree in enumerate(trees):
        is_fork = ~tree.is_leaf
        renumbered = np.where(is_fork, n_forks + is_fork.cumsum() - 1, -n_leaves - tree.is_leaf.cumsum())
        children = renumbered[tree.left[is_fork]], renumbered[tree.right[is_fork]]
        forks.append(
            np.column_stack([tree.sources[is_fork], _rounded_down(tree.thresholds[is_fork]), *children])
        )
        leaves.append(tree.values[tree.is_leaf])
        roots[number] = renumbered[0], tree.first_sum
        n_forks += len(forks[-1])
        n_leaves += len(leaves[-1])
    return Trees(*(array.astype(np.float32) for array in (np.vstack(forks), np.vstack(leaves), roots, bias)))


def _rounded_down(thresholds: np.ndarray) -> np.ndarray:
    """To float32, so that every float32 input goes the way that it went in training."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)
