"""From training rows to a fitted model."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..arguments import number, one_of
from ..data.cells import as_coded, as_column, cells_of
from ..data.values.keys import key_of
from ..ensemble import Effort, fit_brood
from ..errors import InputError
from ..messages import listed
from ..progress import progress_bar
from ..schema import Schema, Target
from ..tables.options import Options
from ..training.examples import checked_weights
from .fitted import Fitted, check_two_classes
from .inputs import is_grid, labelled, one_a_row
from .own_network import Expanded, OneHot, as_design
from .sources import Source


def learn(
    X: Any,
    given: dict[str, Any],
    effort: Effort,
    *,
    roles: Any,
    positive: Any,
    class_weight: Any,
    wants_threshold: bool,
    network: Any,
    reading: Options,
    engine: str,
    threads: int,
    seed: int,
    verbose: bool,
) -> Fitted:
    """`given` holds y, sample_weight and groups."""
    chosen = roles if isinstance(roles, Mapping) else {}
    text = [name for name, role in chosen.items() if role == "category" and isinstance(name, str)]
    source = Source(X, given, chosen, reading.with_text(text), seed, verbose)
    target = Target.learn(source.vectors["y"])
    codes, classes = one_a_row(target.encode(source.vectors["y"]), source.n_rows), len(target.classes)
    weights = checked_weights(source.vectors["sample_weight"], len(codes))
    groups = _group_codes(source.vectors["groups"], len(codes))
    used = labelled(codes) & (weights > 0 if len(weights) else True)
    counts = np.bincount(codes[used], weights[used] if len(weights) else None, classes)
    if np.count_nonzero(counts) < 2:
        raise InputError(
            f"`y` has only one class, {listed(target.classes[counts > 0])}. A classifier needs two."
        )
    if wants_threshold:
        check_two_classes(target)
    class_weights = _class_weights(class_weight, target, counts)
    if positive is not None:
        positive = target.code_of(positive, "positive")
    elif classes == 2:
        positive = int(counts[1] <= counts[0])

    source.keep(used)
    schema = Schema.learn(source.sample, codes[source.sample_rows], roles)
    one_hot = OneHot.of(schema) if network is not None and schema.inputs else None
    design = as_design(network, len(one_hot.sources), classes) if one_hot else None
    if is_grid(X) or (design and len(design[0].input_shape) > 1):
        schema = schema.on_one_scale()

    with ExitStack() as stack:
        x, rows = source.into_matrix(schema, used, stack)
        progress = None
        if verbose:
            layout = "training: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            bar = stack.enter_context(progress_bar(total=1, bar_format=layout))
            progress = lambda done: bar.update(min(done, 1) - bar.n)  # noqa: E731
        brood, out_of_fold, folds = fit_brood(
            Expanded(x, one_hot) if one_hot else x,
            codes[rows],
            classes,
            schema.inputs,
            effort=effort,
            sample_weight=weights[rows] if len(weights) else None,
            class_weight=class_weights,
            groups=None if groups is None else groups[rows],
            network=design,
            engine=engine,
            threads=threads,
            seed=seed,
            progress=progress,
        )
        ties = _ties(x) if classes == 2 else None

    def by_input_row(values: np.ndarray, dtype: type, absent: float) -> np.ndarray:
        whole: np.ndarray = np.full((len(codes), *values.shape[1:]), absent, dtype)
        whole[rows] = values
        return whole

    return Fitted(
        schema=schema,
        target=target,
        brood=brood,
        target_name=source.label_name,
        seed=seed,
        own_network=bool(one_hot),
        positive=positive,
        class_weights=class_weights,
        folds=by_input_row(folds, np.int32, -1),
        codes=codes,
        out_of_fold=by_input_row(out_of_fold, np.float32, np.nan),
        ties=None if ties is None else by_input_row(ties, np.int32, -1),
    )


def _group_codes(groups: Any, rows: int) -> np.ndarray | None:
    """Numbers that depend on neither the groups' type nor the order of their levels."""
    if groups is None:
        return None
    cells = cells_of(groups)
    if getattr(cells, "ndim", 1) != 1 or len(cells) != rows:
        raise InputError(f"`groups` needs one value for each of the {rows:,} rows.")
    coded = as_coded(as_column(cells))
    keys = np.array([*map(key_of, coded.values), ""])
    if (blank := (keys == "")[coded.codes]).any():
        raise InputError(f"`groups` is missing in row {blank.argmax() + 1}. Give every row a group.")
    return np.unique(keys[:-1], return_inverse=True)[1][coded.codes]


def _class_weights(given: Any, target: Target, counts: np.ndarray) -> np.ndarray | None:
    if given is None:
        return None
    if isinstance(given, Mapping):
        weights = np.ones(len(counts))
        for label, weight in given.items():
            weights[target.code_of(label, "class_weight")] = number(weight, "class_weight")
        if not (weights * counts).any():
            raise InputError("Every `class_weight` is zero. Give some class a weight above zero.")
        return weights
    one_of(given, "class_weight", ["balanced"])
    return np.divide(counts.mean(), counts, out=np.ones(len(counts)), where=counts > 0)


def _ties(x: Any) -> np.ndarray:
    """Equal numbers for identical rows, from a hash of their bits."""
    multipliers = np.random.default_rng(0).integers(2**63, size=x.shape[1], dtype=np.uint64) * 2 + 1
    length = max(1, 500_000 // max(1, x.shape[1]))
    hashes = [x[start : start + length].view(np.uint32) @ multipliers for start in range(0, len(x), length)]
    return np.unique(np.concatenate(hashes), return_inverse=True)[1]
