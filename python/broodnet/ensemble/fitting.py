"""From the schema's matrix to a fitted ensemble."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ..engines.protocol import Block, Objective
from ..network.losses import SparseCategoricalCrossentropy
from ..schema import Input
from ..training.examples import NO_WEIGHTS
from ..validation.folds import fold_numbers
from .brood import Brood
from .calibration import calibration_rows, class_logits, fit_blend, softmax
from .effort import Effort
from .members import Job, train_members
from .recipe import Design, default_designs, users_design

_USUAL_FOLDS = 5
# Added to the logit of a class that has no rows.
_NEVER = -1000.0
# A class with no weight could not be calibrated, so it keeps this much of the heaviest one's.
_LEAST_CLASS_WEIGHT = 1e-4


def fit_brood(
    x: Any,
    codes: np.ndarray,
    n_classes: int,
    inputs: Sequence[Input],
    *,
    effort: Effort,
    sample_weight: np.ndarray | None = None,
    class_weight: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    network: tuple[Any, Objective, Any] | None = None,
    engine: str = "auto",
    threads: int,
    seed: int,
    progress: Callable[[float], object] | None = None,
) -> tuple[Brood, np.ndarray, np.ndarray]:
    """The ensemble, each row's probabilities from the members that did not train on it, and its fold.

    Members come by kind, then by repeat, then by fold. The folds returned are those of the first repeat.
    `x` may lie on disk: it needs only a length, a shape and `x[row_numbers]`.
    """
    rows, rng = len(codes), np.random.default_rng(seed)
    weights = np.ones(rows) if sample_weight is None else sample_weight / sample_weight.mean(dtype=float)
    masses = np.bincount(codes, weights, n_classes)
    log_shares = np.log(np.where(masses > 0, masses, 0.1) / rows)
    absent = np.where(masses > 0, 0, _NEVER)
    if not inputs or np.count_nonzero(masses) < 2:
        brood = Brood([], [], log_shares + absent)
        return brood, brood.probabilities(x), np.zeros(rows, np.intp)

    class_weights = _class_weights(class_weight, masses)
    tilt = np.log(class_weights)
    designs = (
        [users_design(*network, effort)]
        if network
        else default_designs(x, inputs, log_shares + tilt, effort, rng)
    )
    weighted = sample_weight is not None or class_weight is not None
    row_weights = (weights * class_weights[codes]).astype(np.float32) if weighted else NO_WEIGHTS
    examples = Block(x, _labels(codes, designs[0]), row_weights, np.zeros(0, np.int64))

    most_folds = rows if groups is None else len(np.unique(groups))
    folds = min(effort.folds or max(2, min(_USUAL_FOLDS, most_folds)), rows)
    splits = [fold_numbers(codes, folds, rng, groups).astype(np.int8) for _ in range(effort.repeats)]
    places = list(product(range(len(designs)), range(effort.repeats), range(folds)))
    jobs = [
        Job(designs[kind], splits[repeat], fold, (seed, kind, repeat, fold)) for kind, repeat, fold in places
    ]
    trained = train_members(jobs, examples, engine, threads, progress)

    chosen, evidence = calibration_rows(codes, weights, splits[0], rng)
    logits = np.zeros((len(designs), len(chosen), n_classes))
    for (kind, _, _), job, member in zip(places, jobs, trained, strict=True):
        held = job.held()
        outputs = member.held_logits[np.searchsorted(np.flatnonzero(held), chosen[held[chosen]])]
        logits[kind, held[chosen]] += class_logits(outputs) / effort.repeats
    shares, offsets = fit_blend(logits, codes[chosen], evidence, log_shares, tilt)

    members, member_shares, out_of_fold = [], [], np.tile(offsets + absent, (rows, 1))
    for (kind, _, _), job, member in zip(places, jobs, trained, strict=True):
        # A kind with no share would only slow predictions down.
        if share := shares[kind] / effort.repeats:
            members.append((job.design.network, member.weights))
            member_shares.append(share / folds)
            out_of_fold[job.held()] += class_logits(share * member.held_logits)
    brood = Brood(members, member_shares, offsets + absent)
    return brood, softmax(out_of_fold), splits[0].astype(np.intp)


def _class_weights(given: np.ndarray | None, masses: np.ndarray) -> np.ndarray:
    """Scaled so that the mean row keeps a weight of 1, and penalties their strength."""
    if given is None:
        return np.ones(len(masses))
    weights = np.maximum(given / given[masses > 0].max(), _LEAST_CLASS_WEIGHT)
    return weights / np.average(weights, weights=masses)


def _labels(codes: np.ndarray, design: Design) -> np.ndarray:
    units = design.network.units
    as_codes = units == 1 or isinstance(design.objective.loss, SparseCategoricalCrossentropy)
    return (codes[:, None] if as_codes else codes[:, None] == np.arange(units)).astype(np.float32)
