"""The step-by-step model, and its ways into files, copies and Keras."""

from typing import TYPE_CHECKING, Self

from ..aliases import PathLike, State
from ..arguments import whole_number
from ..engines import tensorflow_engine
from ..engines.protocol import Moments
from ..errors import InputError
from ..export import require_onnx, saves_as_onnx
from ..network.dense import DenseNetwork, layer_from_dict
from ..network.encoding import Encoding
from ..network.layer import settled
from ..network.layers import Input
from ..network.metrics import stored_form
from ..public import public
from ..seeds import MAX_SEED
from ..storage import container
from ..writing import writable_path
from .stack import Stack
from .trainable import TrainableStack, learned_by

if TYPE_CHECKING:
    import keras

_MOST_STEPS = 2**53  # the whole numbers that a double holds exactly


@public
class Sequential(TrainableStack):
    """A stack of layers.

    Names, options and defaults are Keras'; docs/keras.md lists what differs.

    Parameters
    ----------
    layers : list of Layer, default=None
        The first layers, from the input on. `add` puts more on top.
    name : str, default=None
        The name in `summary`. None is "sequential".

    Attributes
    ----------
    layers : list of Layer
        The layers, without `Input`. Each has `get_weights`.
    optimizer, loss, metrics
        What `compile` chose.
    metrics_names : list of str
        The names of what `evaluate` returns.
    history : History or None
        The record of the latest fit.
    stop_training : bool
        A callback sets it to end the fit.

    Examples
    --------
    >>> import broodnet as bn
    >>> x, y = [[0.0], [0.2], [0.8], [1.0]], [0, 0, 1, 1]
    >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
    >>> model.compile(bn.Adam(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    >>> history = model.fit(x, y, epochs=50, verbose=0, seed=0)
    >>> model.predict_classes([[0.1], [0.9]]).tolist()
    [0, 1]

    A last layer without an activation predicts amounts.

    >>> model = bn.Sequential([bn.Dense(1, input_dim=1)])
    >>> model.compile(bn.SGD(0.3), "mse", metrics=["mae"])
    >>> history = model.fit(x, [1, 3, 9, 11], epochs=200, verbose=0, seed=0)
    >>> model.predict([[0.5]]).round(2).tolist()
    [[6.0]]
    """

    file_kind = "sequential"

    def to_keras(self) -> "keras.Model":
        """Build the same model in Keras. This needs TensorFlow.

        Returns
        -------
        keras.Model
            A Keras model with the same predictions.
        """
        return tensorflow_engine().to_keras(
            self._built(), self._drawn(), self.loss, self.optimizer, self.metrics
        )

    @staticmethod
    def saves_as_keras(path: PathLike) -> bool:
        """Whether `save` would write one of Keras' formats.

        Parameters
        ----------
        path : str or path
            A file's name.

        Returns
        -------
        bool
            True for `.keras`, `.h5` and `.hdf5`.
        """
        return str(path).endswith((".keras", ".h5", ".hdf5"))

    def save(self, path: PathLike) -> None:
        """Write a `.brood` file; or, by its suffix, an `.onnx` file, or a `.keras` or `.h5` file for Keras.

        Parameters
        ----------
        path : str or path
            Where to write. A file that is there is replaced.

        Examples
        --------
        >>> import broodnet as bn
        >>> model = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=1)])
        >>> model.save("model.brood")
        >>> bn.load("model.brood").count_params()
        4
        """
        writable_path(path)
        self._built().check_runnable()
        if self.saves_as_keras(path):
            tensorflow_engine().save_keras(self.to_keras(), path)
        elif saves_as_onnx(path):
            require_onnx()
            from ..export.networks import save_network

            save_network(self._built(), self._drawn(), path)
        else:
            self._drawn()
            container.write(path, container.pack(self.file_kind, self.to_dict()))

    def check_whole(self) -> None:
        """Refuse a model that lacks weights.

        A file holds every weight. Only a copy in memory may have some still to draw.
        """
        self._built().check_runnable()
        if len(self._weights) < len(self._built().weights):
            raise InputError("some weights are missing.")

    def copy(self) -> Self:
        """Copy the model, with its weights and its optimiser's memory.

        Returns
        -------
        Sequential
            An independent model in the present state.
        """
        return self.from_dict(self.to_dict())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self.copy()

    # A pickle holds a model file, so it opens wherever that does.
    def __getstate__(self) -> bytes:
        return container.pack(self.file_kind, self.to_dict())

    def __setstate__(self, content: bytes) -> None:
        _, state = container.unpack(content, "The pickled model")
        self._restore(state)

    def to_dict(self) -> State:
        """The form that a model file holds.

        Returns
        -------
        dict
            The layers, the weights, and the state of training.
        """
        weights, moments = learned_by(self._trainer) if self._trainer else (self._weights, self._moments)
        compiled = None
        if self.loss and self.optimizer:
            compiled = {
                "optimizer": self.optimizer.to_dict(),
                "loss": self.loss.to_dict(),
                "metrics": [stored_form(metric) for metric in self.metrics],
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
    def from_dict(cls, state: State) -> Self:
        """Rebuild a model.

        Parameters
        ----------
        state : dict
            What `to_dict` gave.

        Returns
        -------
        Sequential
            A model in that state.
        """
        model = cls.__new__(cls)
        model._restore(state)
        return model

    def _restore(self, state: State) -> None:
        Stack.__init__(self, name=state["name"])
        self._layers = [settled(layer_from_dict(layer), self) for layer in state["layers"]]
        if any(isinstance(layer, Encoding | Input) for layer in self.layers):
            raise InputError("`layers` holds a layer that a Sequential can't have.")
        if state["split_seed"] is not None:
            self._split_seed = whole_number(state["split_seed"], "split_seed", 0, MAX_SEED)
        if state["compiled"]:
            self.compile(**state["compiled"])
        if state["input_shape"]:
            network = DenseNetwork(state["input_shape"], self.layers)
            self.network = network
            self._weights = network.checked_weights(state["weights"], partial=True)
            if state["moments"]:
                steps, *means = state["moments"]
                self._moments = Moments(
                    whole_number(steps, "steps", 0, _MOST_STEPS), *map(network.checked_weights, means)
                )
        if self.optimizer and self._moments:
            self.optimizer.follow_schedule(self._moments.steps)


def from_keras(model: "keras.Model | PathLike") -> Sequential:
    """Take over a dense Keras model, or a `.keras` or `.h5` file of one.

    This needs TensorFlow.

    Parameters
    ----------
    model : keras.Model, str or path
        The model, or its file.

    Returns
    -------
    Sequential
        A model with the same weights, compiled if the Keras model was.

    Examples
    --------
    >>> import broodnet as bn
    >>> original = bn.Sequential([bn.Dense(2, activation="softmax", input_dim=3)])
    >>> bn.from_keras(original.to_keras()).count_params()
    8
    """
    network, weights, loss, optimizer, metrics = tensorflow_engine().from_keras(model)
    taken = Sequential([Input(network.input_shape), *network.layers])
    taken.set_weights(weights)
    if loss:
        taken.compile(optimizer or "rmsprop", loss, metrics)
    return taken


def clear_session() -> None:
    """Keras scripts call this to drop global state. broodnet's models leave none behind.

    Examples
    --------
    >>> import broodnet as bn
    >>> model = bn.Sequential([bn.Dense(2, input_dim=3)])
    >>> bn.clear_session()
    >>> model.count_params()
    8
    """
