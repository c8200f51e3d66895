"""The step-by-step model, and its ways into files, copies and Keras."""

from typing import TYPE_CHECKING, Self

from ..aliases import PathLike, State
from ..arguments import whole_number
from ..engines import tensorflow_engine
from ..engines.protocol import Moments
from ..errors import InputError
from ..network.dense import DenseNetwork, layer_from_dict
from ..network.encoding import Encoding
from ..network.layers import Input
from ..public import public
from ..seeds import MAX_SEED
from ..storage import container
from ..writing import writable_path
from .trainable import TrainableStack, learned_by

if TYPE_CHECKING:
    import keras

_MOST_STEPS = 2**53  # the whole numbers that a double holds exactly


@public
class Sequential(TrainableStack):
    """A stack of layers. Names, options and defaults are Keras'; docs/keras.md lists what differs."""

    file_kind = "sequential"

    def to_keras(self) -> "keras.Model":
        """A Keras model with the same predictions."""
        return tensorflow_engine().to_keras(
            self._built(), self._drawn(), self.loss, self.optimizer, self.metrics
        )

    @staticmethod
    def saves_as_keras(path: PathLike) -> bool:
        return str(path).endswith((".keras", ".h5", ".hdf5"))

    def save(self, path: PathLike) -> None:
        """Write a `.brood` file; or, by its suffix, a `.keras` or `.h5` file for Keras."""
        writable_path(path)
        self._built().check_runnable()
        if self.saves_as_keras(path):
            tensorflow_engine().save_keras(self.to_keras(), path)
        else:
            self._drawn()
            container.write(path, container.pack(self.file_kind, self.to_dict()))

    def check_whole(self) -> None:
        """A file holds every weight. Only a copy in memory may have some still to draw."""
        self._built().check_runnable()
        if len(self._weights) < len(self._built().weights):
            raise InputError("some weights are missing.")

    def copy(self) -> Self:
        """An independent model in the present state."""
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
        vars(self).update(vars(self.from_dict(state)))

    def to_dict(self) -> State:
        weights, moments = learned_by(self._trainer) if self._trainer else (self._weights, self._moments)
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
    def from_dict(cls, state: State) -> Self:
        model = cls(name=state["name"])
        model._layers = [layer_from_dict(layer) for layer in state["layers"]]
        if any(isinstance(layer, Encoding | Input) for layer in model.layers):
            raise InputError("`layers` holds a layer that a Sequential can't have.")
        if state["split_seed"] is not None:
            model._split_seed = whole_number(state["split_seed"], "split_seed", 0, MAX_SEED)
        if state["compiled"]:
            model.compile(**state["compiled"])
        if state["input_shape"]:
            network = DenseNetwork(state["input_shape"], model.layers)
            model.network = network
            model._weights = network.checked_weights(state["weights"], partial=True)
            if state["moments"]:
                steps, *means = state["moments"]
                model._moments = Moments(
                    whole_number(steps, "steps", 0, _MOST_STEPS), *map(network.checked_weights, means)
                )
        return model


def from_keras(model: "keras.Model | PathLike") -> Sequential:
    """Take over a dense Keras model, or a `.keras` or `.h5` file of one."""
    network, weights, loss, optimizer, metrics = tensorflow_engine().from_keras(model)
    taken = Sequential([Input(network.input_shape), *network.layers])
    taken.set_weights(weights)
    if loss:
        taken.compile(optimizer or "rmsprop", loss, metrics)
    return taken


def clear_session() -> None:
    """Keras scripts call this to drop global state. broodnet's models leave none behind."""
