"""Compiling, fitting and evaluating a stack of layers."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ..aliases import State, TableLike
from ..arguments import flag, number, whole_number
from ..engines import make_trainer
from ..engines.protocol import Block, Moments, Objective, Trainer
from ..errors import DivergenceError, InputError, InputTypeError
from ..messages import note
from ..names import option_remedy
from ..network.dense import DenseNetwork
from ..network.losses import Loss, RegressionLoss, as_loss
from ..network.metrics import Metric, as_metrics, check_metrics, name_of
from ..network.optimizers import Optimizer, as_optimizer
from ..progress import is_verbose
from ..seeds import DRAWN_SEEDS, resolve_seed
from ..threads import thread_count
from ..training.diagnosis import warn_if_unlearned
from ..training.divergence import check_finite
from ..training.examples import as_examples, class_codes, with_class_weight
from ..training.history import History, Logs
from ..training.hooks import Callback, checked_callbacks
from ..training.loop import Run, score
from ..training.measures import Measures, needs_logits
from ..training.progress import EpochProgress, log_line
from ..validation.folds import holdout_rows
from .stack import Stack

if TYPE_CHECKING:
    from ..aliases import Vector

_DEFAULT_BATCH_SIZE = 32

LossFunction: TypeAlias = Callable[..., np.ndarray]


class TrainableStack(Stack):
    optimizer: Optimizer | None = None
    metrics: Sequence[Metric] = ()
    history: History | None = None
    stop_training = False
    _split_seed: int | None = None

    def compile(
        self,
        optimizer: Optimizer | State | str = "rmsprop",
        loss: Loss | LossFunction | State | str | None = None,
        metrics: Sequence[Metric | LossFunction | State] | Metric | None = None,
        **others: object,
    ) -> None:
        """Choose the optimiser and loss, by name or as objects.

        Parameters
        ----------
        optimizer : str or optimiser, default="rmsprop"
            "adam", "adamw", "nadam", "adagrad", "sgd" or "rmsprop", or an object such as `Adam(0.01)`.
        loss : str or loss, default=None
            Required. For classes, "categorical_crossentropy", "sparse_categorical_crossentropy" or
            "binary_crossentropy". For amounts, "mse", "mae" or "huber". Keras' other spellings do too, and
            objects such as `Huber(delta=2)`.
        metrics : str, metric or list of them, default=None
            For classes, "accuracy", "auc", "precision" and "recall". For amounts, "mae", "mse" and "rmse".
            Keras' other spellings do too, and objects from `broodnet.metrics`. A history has each under the
            name that is given here.
        **others : dict
            Any other option of Keras' is refused with an error.

        Examples
        --------
        >>> import broodnet as bn
        >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
        >>> model.compile("adam", "categorical_crossentropy", metrics=["accuracy"])
        >>> model.metrics_names
        ['loss', 'accuracy']
        """
        _refuse_others(self.compile, others)
        self._refuse_during_fit("compile")
        # All three are checked before any is kept.
        optimizer = as_optimizer(optimizer)
        loss = as_loss(loss)
        metrics = as_metrics(metrics)
        # In Keras the running means belong to the optimiser, so they last as long as it stays.
        if optimizer is not self.optimizer:
            self._moments = None
        self.optimizer = optimizer
        self.loss = loss
        self.metrics = metrics

    @property
    def metrics_names(self) -> list[str]:
        return ["loss", *map(name_of, self.metrics)]

    def fit(
        self,
        x: "TableLike | None" = None,
        y: "Vector | TableLike | None" = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: int | str = "auto",
        callbacks: Sequence[Callback] | Callback | None = None,
        validation_split: float = 0.0,
        validation_data: "Sequence[TableLike | Vector | None] | None" = None,
        shuffle: bool = True,
        class_weight: Mapping[int, float] | None = None,
        sample_weight: "Vector | None" = None,
        initial_epoch: int = 0,
        *,
        engine: str = "auto",
        seed: int | None = None,
        **others: object,
    ) -> History:
        """Train, going on from the present weights.

        An interrupt keeps what was learned so far. Divergence leaves the model as it was.

        Parameters
        ----------
        x : array-like or data frame, default=None
            Rows of numbers, with none missing.
        y : array-like, default=None
            What the loss takes: class codes, one-hot rows, 0 and 1, or an amount for each output unit.
        batch_size : int, default=None
            The rows in one step. None is 32.
        epochs : int, default=1
            The number of passes over the rows, counting those before `initial_epoch`.
        verbose : int or "auto", default="auto"
            0 hides the progress bar.
        callbacks : list of Callback, default=None
            What watches the fit, such as `EarlyStopping`.
        validation_split : float, default=0.0
            The share of rows to hold out for validation. They are drawn at random, from each class in
            proportion if there are classes. A later fit holds out the same ones.
        validation_data : tuple, default=None
            `(x, y)` or `(x, y, sample_weight)` to validate on, in place of `validation_split`.
        shuffle : bool, default=True
            Whether each epoch takes the rows in a new order.
        class_weight : dict of int to float, default=None
            A weight for each class code's training rows. It multiplies `sample_weight`. Not for amounts.
        sample_weight : array-like, default=None
            A weight for each row's loss.
        initial_epoch : int, default=0
            The number of the first epoch, to go on from an earlier fit.
        engine : {"auto", "numba", "tensorflow"}, default="auto"
            What does the arithmetic. "auto" is "numba"; "tensorflow" reaches a GPU.
        seed : int, default=None
            Makes this fit repeatable, with any weights that it draws.
        **others : dict
            Any other option of Keras' is refused with an error.

        Returns
        -------
        History
            Each epoch's loss and metrics.

        Examples
        --------
        >>> import broodnet as bn
        >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
        >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
        >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
        >>> history = model.fit(x, y, epochs=50, verbose=0, seed=0)
        >>> history.history["accuracy"][-1]
        1.0
        """
        _refuse_others(self.fit, others)
        self._refuse_during_fit("fit")
        epochs = whole_number(epochs, "epochs", 0)
        initial_epoch = whole_number(initial_epoch, "initial_epoch", 0)
        batch_size = whole_number(_DEFAULT_BATCH_SIZE if batch_size is None else batch_size, "batch_size")
        fraction = number(validation_split, "validation_split", below=1)
        shuffle = flag(shuffle, "shuffle")
        callbacks = checked_callbacks(callbacks)
        if is_verbose(verbose):
            callbacks.append(EpochProgress())

        examples, network, objective = self._examples(x, y, sample_weight)
        rng = np.random.default_rng(resolve_seed(seed, "seed"))
        examples, validation = self._hold_out(examples, validation_data, fraction, rng)
        if class_weight is not None:
            examples = with_class_weight(examples, class_weight, objective.loss, max(2, network.units))
        batch_size = min(batch_size, len(examples.rows))
        trainer = make_trainer(engine, network, self._drawn(rng), objective, batch_size, thread_count())

        run = Run(trainer, batch_size, objective.optimizer.learning_rate, network.size)
        with self._in_training(run):
            run.fit(
                examples,
                validation,
                epochs,
                rng,
                callbacks,
                shuffle=shuffle,
                initial_epoch=initial_epoch,
                metrics=self.metrics,
                model=self,
            )
        warn_if_unlearned(run, examples, network, lambda x: self.predict(x, engine=engine))
        return run.history

    def evaluate(
        self,
        x: "TableLike | None" = None,
        y: "Vector | TableLike | None" = None,
        batch_size: int | None = None,
        verbose: int | str = "auto",
        sample_weight: "Vector | None" = None,
        *,
        return_dict: bool = False,
        engine: str = "auto",
    ) -> float | list[float] | dict[str, float]:
        """Score the model on rows with labels.

        Parameters
        ----------
        x : array-like or data frame, default=None
            Rows of numbers, with none missing.
        y : array-like, default=None
            What the loss takes: class codes, one-hot rows, 0 and 1, or an amount for each output unit.
        batch_size : int, default=None
            Changes nothing.
        verbose : int or "auto", default="auto"
            0 hides the line of scores.
        sample_weight : array-like, default=None
            A weight for each row's loss.
        return_dict : bool, default=False
            Whether to give the values by name.
        engine : {"auto", "numba", "tensorflow"}, default="auto"
            What does the arithmetic. "auto" is "numba"; "tensorflow" reaches a GPU.

        Returns
        -------
        list of float, float or dict
            The values of `metrics_names`; the loss alone where there are no metrics.

        Examples
        --------
        >>> import broodnet as bn
        >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
        >>> model.set_weights([[[-1.0, 1.0]], [0.0, 0.0]])
        >>> model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
        >>> loss, accuracy = model.evaluate([[-1], [1]], [0, 1], verbose=0)
        >>> round(loss, 3), accuracy
        (0.127, 1.0)
        """
        examples, network, objective = self._examples(x, y, sample_weight)
        trainer = make_trainer(engine, network, self._drawn(), objective, 1, thread_count())
        measures = Measures(self.metrics)
        means = score(trainer, examples, network.size, measures)
        # The names go in first, since they set the order.
        values = Logs(dict.fromkeys(self.metrics_names, 0.0))
        measures.write(values, means, 1)
        if not np.isfinite(list(values.values())).all():
            raise InputError("`x` overflows the network. Scale it as the training rows were scaled.")
        if is_verbose(verbose):
            note(log_line(values))
        if return_dict:
            return values
        return list(values.values()) if self.metrics else means.loss

    @contextmanager
    def _in_training(self, run: Run) -> Iterator[None]:
        """Hand the model's state to the run's trainer, and take back what it learns unless it diverges."""
        if self._moments:
            run.trainer.set_moments(self._moments)
        self._trainer = run.trainer
        self.history = run.history
        diverged = False
        try:
            yield
        except DivergenceError:
            diverged = True
            raise
        finally:
            self._trainer = None
            self._predictors = {}
            if not diverged:
                self._weights, self._moments = learned_by(run.trainer)

    def _hold_out(
        self, examples: Block, validation_data: object, fraction: float, rng: np.random.Generator
    ) -> tuple[Block, Block | None]:
        """The training rows, and the validation rows if there are any."""
        # Drawn in any case, so that the rest of the fit does not depend on whether it is needed.
        split_seed = int(rng.integers(DRAWN_SEEDS))
        if validation_data is not None:
            return examples, self._validation(validation_data)
        if fraction:
            return self._split(examples, fraction, split_seed)
        return examples, None

    def _split(self, examples: Block, fraction: float, seed: int) -> tuple[Block, Block]:
        # A later fit holds out the same rows, or it would validate on rows that the model has learned.
        seed = seed if self._split_seed is None else self._split_seed
        for_amounts = isinstance(self.loss, RegressionLoss)
        strata = np.zeros(len(examples.rows), np.intp) if for_amounts else class_codes(examples.labels)
        kept, held = holdout_rows(strata, fraction, np.random.default_rng(seed))
        if not len(held):
            raise InputError(
                "There are too few rows for `validation_split`. Give more rows, or leave it out."
            )
        self._split_seed = seed
        return examples._replace(rows=kept), examples._replace(rows=held)

    def _validation(self, data: object) -> Block:
        if not (isinstance(data, list | tuple) and len(data) in (2, 3)):
            raise InputError("`validation_data` must hold x and y, and may hold weights third.")
        weights = data[2] if len(data) == 3 else None
        examples, _, _ = self._examples(data[0], data[1], weights, "validation_data")
        return examples

    def _examples(
        self, x: object, y: object, weights: object, name: str = ""
    ) -> tuple[Block, DenseNetwork, Objective]:
        if not (self.loss and self.optimizer):
            raise InputError("The model has no loss yet. Call `compile` first.")
        x = self._numbers(x, name or "x")
        network = self._ready(x)
        self.loss.check_output(network.units, network.output_activation)
        check_metrics(self.metrics, self.loss, network.units, network.output_activation)
        examples = as_examples(x, y, weights, network, self.loss, (name or "x", name or "y"))
        return (
            examples,
            network,
            Objective(self.loss, self.optimizer, keeps_logits=needs_logits(self.metrics)),
        )


def _refuse_others(method: Callable[..., object], options: Mapping[str, object]) -> None:
    for name in options:
        remedy = option_remedy(name, inspect.signature(method).parameters) or "Leave it out."
        raise InputTypeError(f"{method.__name__} does not support `{name}`. {remedy}")


def learned_by(trainer: Trainer) -> tuple[list[np.ndarray], Moments]:
    weights = trainer.get_weights()
    moments = trainer.get_moments()
    check_finite(trainer.loss, [*weights, *moments.second])
    return weights, moments
