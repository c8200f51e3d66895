"""A dense network, built and trained step by step in Keras' words."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from . import archive
from .arguments import flag, number, one_of, whole_number
from .engines import make_predictor, make_trainer, tensorflow_engine
from .engines.protocol import Block, Moments, Objective, Predictor, Trainer
from .errors import DivergenceError, InputError, InputTypeError
from .files import PathLike, writable_path
from .messages import tell
from .network.dense import DenseNetwork, layer_from_dict
from .network.encoding import Encoding
from .network.layers import Input, Layer
from .network.losses import Loss, as_loss
from .network.optimizers import Optimizer, as_optimizer
from .network.summary import summary_lines
from .preprocessing.splitting import holdout_rows
from .seeds import resolve_seed
from .training.callbacks import checked_callbacks
from .training.examples import as_examples, class_codes, flat_rows, numbers, with_class_weight
from .training.forward import in_pieces, thread_count
from .training.history import History
from .training.loop import Run, score
from .training.progress import EpochProgress, is_verbose, log_line
from .training.verdict import check_finite, warn_if_unlearned

_METRICS = ("accuracy", "acc", "binary_accuracy", "categorical_accuracy", "sparse_categorical_accuracy")
_KERAS_SUFFIXES = (".keras", ".h5", ".hdf5")


def _refuse_others(method: str, options: dict[str, Any]) -> None:
    for name in options:
        raise InputTypeError(f"{method} does not support `{name}`. Leave it out.")


def _learned(trainer: Trainer) -> tuple[list[np.ndarray], Moments]:
    weights, moments = trainer.get_weights(), trainer.get_moments()
    check_finite([*weights, *moments.second])
    return weights, moments


class Sequential:
    """A stack of layers. Names, options and defaults are Keras'; docs/keras.md lists what differs."""

    file_kind = "sequential"

    def __init__(self, layers: Iterable[Layer] | None = None, name: str | None = None) -> None:
        self.name = str(name or "sequential")
        self.layers: list[Layer] = []
        self.network: DenseNetwork | None = None
        self.optimizer: Optimizer | None = None
        self.loss: Loss | None = None
        self.metrics: list[str] = []
        self.history: History | None = None
        self.stop_training = False
        # Arrays are replaced, never changed, so copies share them. A layer that is added has none yet.
        self._weights: list[np.ndarray] = []
        self._moments: Moments | None = None
        self._split_seed: int | None = None
        self._trainer: Trainer | None = None
        self._predictors: dict[str, Predictor] = {}
        for layer in layers or ():
            self.add(layer)

    def add(self, layer: Layer) -> None:
        """Put a layer on top of the others."""
        self._refuse_during_fit("add")
        if not isinstance(layer, Layer):
            raise InputError(
                f"{layer!r} is not a broodnet layer. To bring in a Keras model, use `from_keras`."
            )
        if isinstance(layer, Input) and (self.layers or self.network):
            raise InputError("`Input` must come first, and only once.")
        shape = self.network.input_shape if self.network else None if self.layers else layer.input_shape
        layers = self.layers if isinstance(layer, Input) else [*self.layers, copy.copy(layer)]
        self.network = DenseNetwork(shape, layers) if shape else None
        self.layers, self._moments, self._predictors = layers, None, {}

    def build(self, input_shape: Sequence[int | None]) -> None:
        """Fix the input's shape, given with its leading `None` for the rows."""
        self.network = self.network or DenseNetwork(Input(tuple(input_shape[1:])).shape, self.layers)

    def compile(
        self, optimizer: Any = "rmsprop", loss: Any = None, metrics: Any = None, **others: Any
    ) -> None:
        """Choose the optimiser and loss, by name or as objects. `metrics` may name accuracy."""
        _refuse_others("compile", others)
        self._refuse_during_fit("compile")
        names = metrics if isinstance(metrics, list | tuple) else [] if metrics is None else [metrics]
        chosen = as_optimizer(optimizer), as_loss(loss), [one_of(name, "metrics", _METRICS) for name in names]
        self.optimizer, self.loss, self.metrics = chosen
        self.metrics = list(dict.fromkeys("accuracy" if name == "acc" else name for name in self.metrics))
        self._moments = None

    @property
    def metrics_names(self) -> list[str]:
        return ["loss", *self.metrics]

    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: int | str = "auto",
        callbacks: Any = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: bool = True,
        class_weight: Any = None,
        sample_weight: Any = None,
        initial_epoch: int = 0,
        *,
        engine: str = "auto",
        seed: int | None = None,
        **others: Any,
    ) -> History:
        """Train, going on from the present weights. `validation_split` is stratified and shuffled.

        An interrupt keeps what was learned so far. Divergence leaves the model as it was.
        """
        _refuse_others("fit", others)
        self._refuse_during_fit("fit")
        epochs = whole_number(epochs, "epochs", 0)
        initial_epoch = whole_number(initial_epoch, "initial_epoch", 0)
        batch_size = whole_number(32 if batch_size is None else batch_size, "batch_size")
        fraction, shuffle = number(validation_split, "validation_split", below=1), flag(shuffle, "shuffle")
        watchers = [*checked_callbacks(callbacks), *([EpochProgress()] if is_verbose(verbose) else [])]
        examples, network, objective = self._examples(x, y, sample_weight)
        rng, validation = np.random.default_rng(resolve_seed(seed, "seed")), None
        # Drawn in any case, so that the rest of the fit does not depend on whether it is needed.
        split_seed = int(rng.integers(2**31 - 1))
        if validation_data is not None:
            validation = self._validation(validation_data)
        elif fraction:
            examples, validation = self._split(examples, fraction, split_seed)
        if class_weight is not None:
            examples = with_class_weight(examples, class_weight, max(2, network.units))
        batch_size = min(batch_size, len(examples.rows))
        trainer = make_trainer(engine, network, self._drawn(rng), objective, batch_size, thread_count())
        if self._moments:
            trainer.set_moments(self._moments)
        run = Run(trainer, batch_size, objective.optimizer.learning_rate, network.size)
        options: dict[str, Any] = {"shuffle": shuffle, "initial_epoch": initial_epoch, "model": self}
        self._trainer, self.history, diverged = trainer, run.history, False
        try:
            run.fit(examples, validation, epochs, rng, watchers, accuracy_names=self.metrics, **options)
        except DivergenceError:
            diverged = True
            raise
        finally:
            self._trainer, self._predictors = None, {}
            if not diverged:
                self._weights, self._moments = _learned(trainer)
        warn_if_unlearned(run, examples, network, lambda x: self.predict(x, engine=engine))
        return run.history

    def _refuse_during_fit(self, method: str) -> None:
        if self._trainer:
            raise InputError(
                f"A callback can't call `{method}` on the model in training. Stop the fit first."
            )

    def _split(self, examples: Block, fraction: float, seed: int) -> tuple[Block, Block]:
        # A later fit holds out the same rows, or it would validate on rows that the model has learned.
        seed = seed if self._split_seed is None else self._split_seed
        kept, held = holdout_rows(class_codes(examples.labels), fraction, np.random.default_rng(seed))
        if not len(held):
            raise InputError(
                "There are too few rows for `validation_split`. Give more rows, or leave it out."
            )
        self._split_seed = seed
        return examples._replace(rows=kept), examples._replace(rows=held)

    def _validation(self, data: Any) -> Block:
        if not (isinstance(data, list | tuple) and len(data) in (2, 3)):
            raise InputError("`validation_data` must hold x and y, and may hold weights third.")
        return self._examples(data[0], data[1], data[2] if len(data) == 3 else None, "validation_data")[0]

    def _examples(
        self, x: Any, y: Any, weights: Any, name: str = ""
    ) -> tuple[Block, DenseNetwork, Objective]:
        if not (self.loss and self.optimizer):
            raise InputError("The model has no loss yet. Call `compile` first.")
        x = numbers(x, name or "x")
        network = self._ready(x)
        self.loss.check_output(network.units, network.output_activation)
        if ("binary_accuracy" if network.units > 1 else "categorical_accuracy") in self.metrics:
            raise InputError(f'`metrics` does not suit a last layer of {network.units}. Use "accuracy".')
        examples = as_examples(x, y, weights, network, self.loss, (name or "x", name or "y"))
        return examples, network, Objective(self.loss, self.optimizer)

    def _ready(self, x: np.ndarray) -> DenseNetwork:
        self.build(x.shape if x.ndim > 1 else (None, 1))
        self._built().check_runnable()
        return self._built()

    def _built(self) -> DenseNetwork:
        if self.network is None:
            raise InputError(
                "The model's input is not known yet. Give the first layer an `input_shape`, or fit it."
            )
        return self.network

    def _drawn(self, rng: np.random.Generator | None = None) -> list[np.ndarray]:
        """The current weights. Those that are lacking are drawn now."""
        if self._trainer:
            return self._trainer.get_weights()
        if len(self._weights) < len(self._built().weights):
            drawn = self._built().initial_weights(rng or np.random.default_rng(resolve_seed()))
            self._weights = [*self._weights, *drawn[len(self._weights) :]]
        return self._weights

    def predict(
        self, x: Any, batch_size: int | None = None, verbose: int | str = "auto", *, engine: str = "auto"
    ) -> np.ndarray:
        """The last layer's outputs. `batch_size` and `verbose` change nothing: it is quick and silent."""
        if not (type(x) is np.ndarray and x.dtype.kind in "fiub" and x.ndim and x.size):
            x = numbers(x, "x")
        network = self._ready(x)
        if self._trainer or one_of(engine, "engine", ("auto", "numba", "tensorflow")) not in self._predictors:
            self._predictors[engine] = make_predictor(engine, network, self._drawn())
        predictor, rows = self._predictors[engine], flat_rows(x, network.input_shape, "x")
        try:
            # Converting and checking piece by piece spares a copy of all the rows.
            outputs = in_pieces(
                lambda piece: predictor(numbers(piece, "x")), rows, network.size, thread_count()
            )
        except InputError:
            numbers(x, "x")  # Raises too, with the row's number in the whole of x.
            raise
        if not np.isfinite(outputs).all():
            row = np.isfinite(outputs).all(axis=1).argmin() + 1
            raise InputError(
                f"Row {row} of `x` overflows the network. Scale it as the training rows were scaled."
            )
        return outputs

    def predict_classes(
        self, x: Any, batch_size: int | None = None, verbose: int | str = "auto", *, engine: str = "auto"
    ) -> np.ndarray:
        """Each row's most probable class code, from 0."""
        outputs = self.predict(x, engine=engine)
        if outputs.shape[1] > 1:
            return outputs.argmax(axis=1)
        return (outputs[:, 0] > (0.5 if self._built().output_activation == "sigmoid" else 0)).astype(np.intp)

    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        verbose: int | str = "auto",
        sample_weight: Any = None,
        *,
        return_dict: bool = False,
        engine: str = "auto",
    ) -> Any:
        """The values of `metrics_names`; the loss alone where there are no metrics."""
        examples, network, objective = self._examples(x, y, sample_weight)
        trainer = make_trainer(engine, network, self._drawn(), objective, 1, thread_count())
        loss, accuracy = score(trainer, examples, network.size)
        if not np.isfinite(loss):
            raise InputError("`x` overflows the network. Scale it as the training rows were scaled.")
        values = {"loss": loss, **dict.fromkeys(self.metrics, accuracy)}
        if is_verbose(verbose):
            tell(log_line(values))
        if return_dict:
            return values
        return list(values.values()) if self.metrics else loss

    def get_weights(self) -> list[np.ndarray]:
        """Copies of the weights, in Keras' order and shapes."""
        return [array.copy() for array in self._drawn()]

    def set_weights(self, weights: Sequence[Any]) -> None:
        """Take arrays like those of `get_weights`."""
        checked = self._built().checked_weights(weights)
        if self._trainer:
            self._trainer.set_weights(checked)
        else:
            self._weights, self._predictors = checked, {}

    def count_params(self) -> int:
        return self._built().size

    def summary(self, print_fn: Callable[[str], object] | None = None) -> None:
        """Print each layer with its shape and number of weights."""
        for line in summary_lines(self._built(), self.name):
            (print_fn or print)(line)

    def __repr__(self) -> str:
        return f"<Sequential {self.name!r}: {', '.join(type(layer).__name__ for layer in self.layers)}>"

    def to_keras(self) -> Any:
        """A Keras model with the same predictions."""
        return tensorflow_engine().to_keras(
            self._built(), self._drawn(), self.loss, self.optimizer, self.metrics
        )

    @staticmethod
    def saves_as_keras(path: PathLike) -> bool:
        return str(path).endswith(_KERAS_SUFFIXES)

    def save(self, path: PathLike) -> None:
        """Write a `.brood` file; or, by its suffix, a `.keras` or `.h5` file for Keras."""
        writable_path(path)
        self._built().check_runnable()
        if self.saves_as_keras(path):
            tensorflow_engine().save_keras(self.to_keras(), path)
        else:
            self._drawn()
            archive.write(path, archive.pack(self.file_kind, self.to_dict()))

    def check_whole(self) -> None:
        """A file holds every weight. Only a copy in memory may have some still to draw."""
        self._built().check_runnable()
        if len(self._weights) < len(self._built().weights):
            raise InputError("some weights are missing.")

    def copy(self) -> "Sequential":
        """An independent model in the present state."""
        return self.from_dict(self.to_dict())

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_dict, (self.to_dict(),)

    def to_dict(self) -> dict[str, Any]:
        weights, moments = _learned(self._trainer) if self._trainer else (self._weights, self._moments)
        compiled = None
        if self.loss and self.optimizer:
            compiled = {
                "optimizer": self.optimizer.to_dict(),
                "loss": self.loss.to_dict(),
                "metrics": self.metrics,
            }
        return {
            "name": self.name,
            "input_shape": self.network.input_shape if self.network else None,
            "layers": [layer.to_dict() for layer in self.layers],
            "compiled": compiled,
            "weights": weights,
            "moments": moments,
            "split_seed": self._split_seed,
        }

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> "Sequential":
        model = cls(name=state["name"])
        model.layers = [layer_from_dict(layer) for layer in state["layers"]]
        if any(isinstance(layer, Encoding | Input) for layer in model.layers):
            raise InputError("`layers` holds a layer that a Sequential can't have.")
        if state["split_seed"] is not None:
            model._split_seed = whole_number(state["split_seed"], "split_seed", 0, 2**32 - 1)
        if state["compiled"]:
            model.compile(**state["compiled"])
        if state["input_shape"]:
            model.network = network = DenseNetwork(state["input_shape"], model.layers)
            model._weights = network.checked_weights(state["weights"], partial=True)
            if state["moments"]:
                steps, *means = state["moments"]
                model._moments = Moments(
                    whole_number(steps, "steps", 0, 2**53), *map(network.checked_weights, means)
                )
        return model


def from_keras(model: Any) -> Sequential:
    """Take over a dense Keras model, or a `.keras` or `.h5` file of one."""
    network, weights, loss, optimizer, metrics = tensorflow_engine().from_keras(model)
    taken = Sequential([Input(network.input_shape), *network.layers])
    taken.set_weights(weights)
    if loss:
        taken.compile(optimizer or "rmsprop", loss, list(metrics))
    return taken


def clear_session() -> None:
    """Keras scripts call this to drop global state. broodnet's models leave none behind."""
