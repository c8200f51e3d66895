"""Numbers that rows share when they belong together."""

import numpy as np

from ..aliases import Vector
from ..data.cells import as_coded, column_by_row
from ..data.values.keys import key_of


def codes_by_row(values: Vector, n_rows: int, argument: str) -> np.ndarray:
    """From 0 in the order of first appearance, so that no spelling plays a part; -1 for a missing value."""
    coded = as_coded(column_by_row(values, n_rows, argument))
    keys = np.array(["", *map(key_of, coded.values)])
    codes = (np.unique(keys, return_inverse=True)[1] - 1)[coded.codes + 1]
    codes[codes >= 0] = renumbered(codes[codes >= 0])
    return codes


def renumbered(groups: np.ndarray) -> np.ndarray:
    """From 0, in the order of first appearance."""
    _, first_rows, codes = np.unique(groups, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[codes]


def with_missing_apart(codes: np.ndarray) -> np.ndarray:
    """Each row without a group becomes one of its own."""
    return np.where(codes >= 0, codes, codes.max() + 1 + np.arange(len(codes)))


def joined(groups: np.ndarray | None, copies: np.ndarray | None) -> np.ndarray | None:
    """Groups that share a copied row become one, unless that chains most of them together."""
    if groups is None or copies is None:
        return copies if groups is None else groups
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    groups = renumbered(groups)
    n_groups = groups.max() + 1
    size = n_groups + copies.max() + 1
    links = coo_matrix((np.ones(len(groups)), (groups, n_groups + copies)), (size, size))
    parts = renumbered(connected_components(links, directed=False)[1][groups])
    return parts if 2 * (parts.max() + 1) >= n_groups else groups
