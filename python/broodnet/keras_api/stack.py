"""Layers and their weights: all of a step-by-step model that predicting needs."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..aliases import TableLike
from ..arguments import one_of
from ..data.arrays import USUAL_REMEDIES, Remedies, numbers
from ..engines import ENGINES, make_predictor
from ..engines.protocol import Moments, Predictor, Trainer
from ..errors import InputError
from ..network.dense import DenseNetwork
from ..network.layer import Layer, as_shape, settled
from ..network.layers import Input
from ..network.losses import Loss, RegressionLoss
from ..network.summary import summary_lines
from ..seeds import resolve_seed
from ..threads import thread_count
from ..training.examples import flat_rows
from ..training.forward import in_pieces

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_REMEDIES_FOR_AMOUNTS = Remedies(
    "Turn text into numbers with `to_categorical`.", "Fill it, or drop that row."
)


class Stack:
    loss: Loss | None = None

    def __init__(self, layers: Iterable[Layer] | None = None, *, name: str | None = None) -> None:
        self.name = str(name or "sequential")
        self.network: DenseNetwork | None = None
        self._layers: list[Layer] = []
        # Arrays are replaced, never changed, so copies share them. A layer that is added has none yet.
        self._weights: list[np.ndarray] = []
        self._moments: Moments | None = None
        # During a fit, this holds the current weights.
        self._trainer: Trainer | None = None
        self._predictors: dict[str, Predictor] = {}
        for layer in layers or ():
            self.add(layer)

    @property
    def layers(self) -> list[Layer]:
        """A new list each time, as in Keras: only `add` changes the model."""
        return list(self._layers)

    @property
    def trainable(self) -> bool:
        return True

    @trainable.setter
    def trainable(self, value: bool) -> None:
        if not value:
            raise InputError("`trainable` can't be switched off. To freeze weights, train `to_keras()`.")

    def add(self, layer: Layer) -> None:
        """Put a layer on top of the others.

        Parameters
        ----------
        layer : Layer
            A layer of broodnet's, such as `Dense`. `Input` can only come first.

        Examples
        --------
        >>> import broodnet as bn
        >>> model = bn.Sequential()
        >>> model.add(bn.Dense(2, input_dim=3))
        >>> model
        <Sequential 'sequential': Dense>
        """
        self._refuse_during_fit("add")
        if not isinstance(layer, Layer):
            raise InputError(
                f"{layer!r} is not a broodnet layer. To bring in a Keras model, use `from_keras`."
            )
        if isinstance(layer, Input) and (self._layers or self.network):
            raise InputError("`Input` must come first, and only once.")
        shape = None
        if self.network:
            shape = self.network.input_shape
        elif not self._layers:
            shape = layer.input_shape
        self.network = DenseNetwork(shape, [*self._layers, layer]) if shape else None
        if not isinstance(layer, Input):
            self._layers.append(settled(layer, self))
        self._moments = None
        self._predictors = {}

    def build(self, input_shape: Sequence[int | None]) -> None:
        """Fix the input's shape.

        Parameters
        ----------
        input_shape : tuple
            The shape with its leading `None` for the rows, such as `(None, 3)`.
        """
        shape = as_shape(tuple(input_shape[1:]), "shape")
        self.network = self.network or DenseNetwork(shape, self._layers)
        if shape != self.network.input_shape:
            raise InputError(
                f"`input_shape` gives rows of shape {shape}, but the model already takes "
                f"{self.network.input_shape}. Leave out `build`, or change the first layer."
            )

    def predict(
        self,
        x: TableLike,
        batch_size: int | None = None,
        verbose: int | str = "auto",
        *,
        engine: str = "auto",
    ) -> np.ndarray:
        """The last layer's outputs.

        Parameters
        ----------
        x : array-like or data frame
            Rows of numbers, with none missing.
        batch_size : int, default=None
            Changes nothing: prediction is quick.
        verbose : int or "auto", default="auto"
            Changes nothing: prediction is silent.
        engine : {"auto", "numba", "tensorflow"}, default="auto"
            What does the arithmetic. "auto" is "numba"; "tensorflow" reaches a GPU.

        Returns
        -------
        ndarray of shape (rows, units)
            Amounts; or probabilities, if the network ends in a softmax or a sigmoid.

        Examples
        --------
        >>> import broodnet as bn
        >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
        >>> model.set_weights([[[-1.0, 1.0]], [0.0, 0.0]])
        >>> model.predict([[0], [1]]).round(2)
        array([[0.5 , 0.5 ],
               [0.12, 0.88]], dtype=float32)
        """
        if not (type(x) is np.ndarray and x.dtype.kind in "fiub" and x.ndim and x.size):
            x = self._numbers(x, "x")
        network = self._ready(x)
        if self._trainer or one_of(engine, "engine", ENGINES) not in self._predictors:
            self._predictors[engine] = make_predictor(engine, network, self._drawn())
        predictor = self._predictors[engine]
        rows = flat_rows(x, network.input_shape, "x")
        try:
            # Converting and checking piece by piece spares a copy of all the rows.
            outputs = in_pieces(
                lambda piece: predictor(numbers(piece, "x")), rows, network.size, thread_count()
            )
        except InputError:
            self._numbers(x, "x")  # Raises too, with the row's number in the whole of x.
            raise
        if not np.isfinite(outputs).all():
            row = np.isfinite(outputs).all(axis=1).argmin() + 1
            raise InputError(
                f"Row {row} of `x` overflows the network. Scale it as the training rows were scaled."
            )
        return outputs

    def predict_classes(
        self,
        x: TableLike,
        batch_size: int | None = None,
        verbose: int | str = "auto",
        *,
        engine: str = "auto",
    ) -> np.ndarray:
        """Each row's most probable class.

        Parameters
        ----------
        x : array-like or data frame
            Rows of numbers, with none missing.
        batch_size : int, default=None
            Changes nothing: prediction is quick.
        verbose : int or "auto", default="auto"
            Changes nothing: prediction is silent.
        engine : {"auto", "numba", "tensorflow"}, default="auto"
            What does the arithmetic. "auto" is "numba"; "tensorflow" reaches a GPU.

        Returns
        -------
        ndarray of shape (rows,)
            Class codes, from 0.

        Examples
        --------
        >>> import broodnet as bn
        >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
        >>> model.set_weights([[[-1.0, 1.0]], [0.0, 0.0]])
        >>> model.predict_classes([[-1], [1]]).tolist()
        [0, 1]
        """
        if isinstance(self.loss, RegressionLoss):
            raise InputError(
                f'`predict_classes` is for classes, but `loss` "{self.loss.name}" is for amounts. '
                "Use `predict`."
            )
        outputs = self.predict(x, engine=engine)
        if outputs.shape[1] > 1:
            return outputs.argmax(axis=1)
        even_odds = 0.5 if self._built().output_activation == "sigmoid" else 0
        return (outputs[:, 0] > even_odds).astype(np.intp)

    def get_weights(self) -> list[np.ndarray]:
        """Copies of the weights.

        Returns
        -------
        list of ndarray
            In Keras' order and shapes.
        """
        return [array.copy() for array in self._drawn()]

    def set_weights(self, weights: "Sequence[ArrayLike]") -> None:
        """Replace the weights.

        Parameters
        ----------
        weights : list of array-like
            Arrays like those of `get_weights`.
        """
        checked = self._built().checked_weights(weights)
        if self._trainer:
            self._trainer.set_weights(checked)
        else:
            self._weights = checked
            self._predictors = {}

    def count_params(self) -> int:
        """Count the weights.

        Returns
        -------
        int
            The number of values in all arrays, trainable or not.
        """
        return self._built().size

    def summary(self, print_fn: Callable[[str], object] | None = None) -> None:
        """Print each layer with its shape and number of weights.

        Parameters
        ----------
        print_fn : callable, default=None
            Takes each line in place of `print`.
        """
        for line in summary_lines(self._built(), self.name):
            (print_fn or print)(line)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {self.name!r}: {', '.join(type(each).__name__ for each in self.layers)}>"
        )

    def _weights_of(self, layer: Layer) -> list[np.ndarray]:
        position = [each is layer for each in self._layers].index(True)
        *before, own = map(len, self._built().layer_weights[: position + 1])
        return [array.copy() for array in self._drawn()[sum(before) :][:own]]

    def _refuse_during_fit(self, method: str) -> None:
        if self._trainer:
            raise InputError(
                f"A callback can't call `{method}` on the model in training. Stop the fit first."
            )

    def _numbers(self, x: object, name: str) -> np.ndarray:
        for_amounts = isinstance(self.loss, RegressionLoss)
        return numbers(x, name, _REMEDIES_FOR_AMOUNTS if for_amounts else USUAL_REMEDIES)

    def _ready(self, x: np.ndarray) -> DenseNetwork:
        if self.network is None:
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
