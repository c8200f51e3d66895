"""From a table to a fitted model: columns, splits, members, blend."""

from collections.abc import Callable, Collection
from contextlib import ExitStack

import numpy as np

from ..arguments import one_of
from ..data.dataset import Reading, Source, as_dataset
from ..engines import ENGINES
from ..ensemble.efforts import EFFORTS
from ..ensemble.fitting import Fitter
from ..ensemble.input_layer import InputProfile
from ..ensemble.kinds import default_recipes
from ..ensemble.options import TrainingOptions
from ..ensemble.recipe import AnyRecipe, Problem
from ..ensemble.training import Workers
from ..ensemble.trend import trend_of
from ..progress import progress_bar
from ..seeds import resolve_seed
from ..tasks.task import Head
from .fitted import Model
from .held_out import HeldOut, Validation, by_users_row
from .own_network import Expanded, OneHot
from .preparing import Prepared, prepare
from .prevalence import with_prevalence
from .settings import Settings
from .summarising import with_summaries
from .training_data import Vectors
from .validating import RecipeMaker, Validator


def fit_model(
    mode: str | None, source: Source, vectors: Vectors, settings: Settings, reading: Reading = None
) -> Model:
    """Without a `mode`, the target decides.

    The threshold of `settings` is checked, but left for `Model.with_threshold` to choose.
    """
    options = settings.for_training()
    runtime = settings.runtime
    workers = Workers(one_of(runtime.engine, "engine", ENGINES), runtime.threads)
    seed = resolve_seed(settings.random_state)
    rng = np.random.default_rng(seed)
    with ExitStack() as stack:
        # The dataset gets no name here, so that the cells of files are let go before training.
        data = prepare(
            mode, as_dataset(source, reading, runtime.shows_progress), vectors, settings, seed, rng, stack
        )
        if runtime.shows_progress:
            workers = workers._replace(progress=_training_bar(stack))
        one_hot = OneHot.of(data.schema) if data.own_recipe else None
        x = Expanded(data.matrix, one_hot) if one_hot else data.matrix
        trend = trend_of(data.matrix, data.schema.inputs)
        fitter = Fitter(x, data.outcomes, data.task, seed, rng, workers, trend, EFFORTS[options.effort])
        validator = Validator(
            fitter, data.schema, data.design, options, _recipes(data, options, rng), not one_hot
        )
        ensemble, validations = validator.run()
        ensemble = ensemble.among(data.rows, len(data.everything.targets))
        held_out = _held_out(data, validations)
        model = Model(
            settings, data.schema, data.task, ensemble, held_out, one_hot, data.names, seed, runtime
        )
        model = with_summaries(model, data.matrix, data.rows)
    return model if settings.prevalence is None else with_prevalence(model, settings.prevalence)


def _recipes(data: Prepared, options: TrainingOptions, rng: np.random.Generator) -> RecipeMaker:
    if data.own_recipe or not data.schema.inputs:
        return lambda purpose, heads, hidden: (
            [data.own_recipe] if data.own_recipe and purpose != "spread" else []
        )
    profile = InputProfile(data.matrix, data.schema.inputs)

    def make(purpose: str, heads: list[Head], hidden: Collection[int]) -> list[AnyRecipe]:
        own_options = TrainingOptions(options.effort) if purpose == "spread" else options
        return default_recipes(
            purpose, Problem(len(data.rows), profile.without(hidden), heads, own_options), rng
        )

    return make


def _training_bar(stack: ExitStack) -> Callable[[float], object]:
    layout = "training: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    bar = stack.enter_context(progress_bar(total=1, bar_format=layout))
    return lambda done: bar.update(min(done, 1) - bar.n)


def _held_out(data: Prepared, validations: list[Validation]) -> HeldOut:
    targets, weights, _ = data.everything
    n_rows = len(targets)
    return HeldOut(
        [validation.among(data.rows, n_rows, data.task.prediction_dtype) for validation in validations],
        targets,
        None if weights is None else weights.astype(np.float64),
        by_users_row(data.checksums, data.rows, n_rows, 0),
        ties_are_checksums=True,
        ties_are_copies=data.design.copies is not None,
        evidence=None if data.evidence is None else by_users_row(data.evidence, data.rows, n_rows, 0),
    )
