"""From the schema's matrix to a fitted ensemble."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..engines.protocol import Block
from ..network.losses import SparseCategoricalCrossentropy
from ..preprocessing.splitting import fold_numbers
from .brood import Brood
from .calibration import class_logits, fit_shares, softmax
from .effort import Effort
from .members import Job, train_members
from .recipe import default_designs, users_design


def fit_brood(
    x: Any,
    codes: np.ndarray,
    n_classes: int,
    inputs: Sequence[Any],
    *,
    effort: Effort,
    sample_weight: np.ndarray | None = None,
    class_weight: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    network: tuple[Any, ...] | None = None,
    engine: str = "auto",
    threads: int,
    seed: int,
    progress: Callable[[float], object] | None = None,
) -> tuple[Brood, np.ndarray]:
    """The ensemble, and each row's probabilities from the members that did not train on it."""
    n, rng = len(codes), np.random.default_rng(seed)
    weights = np.ones(n) if sample_weight is None else sample_weight / np.mean(sample_weight)
    prior = np.log(np.bincount(codes, weights, n_classes) / n + 1e-12)
    if not inputs or n < 2 or n_classes < 2:
        brood = Brood([], [], prior)
        return brood, brood.probabilities(x)
    folds = min(effort.folds or 5, n if groups is None else max(2, len(np.unique(groups))))
    designs = [users_design(network, n, effort)] if network else default_designs(inputs, n, n_classes, effort)
    tilt = np.ones(n_classes) if class_weight is None else np.maximum(class_weight, 1e-6)
    units, loss = designs[0].network.units, designs[0].objective.loss
    sparse = units == 1 or isinstance(loss, SparseCategoricalCrossentropy)
    labels = (codes[:, None] if sparse else codes[:, None] == np.arange(units)).astype(np.float32)
    examples = Block(x, labels, (weights * tilt[codes]).astype(np.float32), np.arange(n))
    splits = [fold_numbers(codes, folds, rng, groups) for _ in range(effort.repeats)]
    jobs = [
        Job(design, split, fold, (seed, kind, repeat, fold))
        for kind, design in enumerate(designs)
        for repeat, split in enumerate(splits)
        for fold in range(folds)
    ]
    trained = train_members(jobs, examples, engine, threads, progress)
    logits = np.zeros((len(designs) + 1, n, n_classes))
    for job, member in zip(jobs, trained, strict=True):
        logits[job.seed[1], job.fold_of_row == job.fold] += class_logits(member.held_outputs) / effort.repeats
    logits[:-1] -= np.log(tilt)
    logits[-1] = prior
    usual = np.append(np.full(len(designs), 1 / len(designs)), 0)
    shares = fit_shares(logits.transpose(0, 2, 1).copy(), codes, weights, usual, 10 * np.eye(len(usual)))
    brood = Brood(
        [(job.design.network, member.weights) for job, member in zip(jobs, trained, strict=True)],
        np.repeat(shares[:-1] / (folds * effort.repeats), folds * effort.repeats),
        shares[-1] * prior - shares[:-1].sum() * np.log(tilt),
    )
    return brood, softmax(np.einsum("t,trc->rc", shares, logits))
