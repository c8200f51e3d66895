"""Where a network's weights and moments lie in the buffer `state`."""

import numpy as np

from ...network.dense import DenseNetwork
from ...network.encoding import TERM, Encoding
from ...network.normalization import LEAST_DEVIATION, Normalization
from .instructions import PLACED_TERM, padded, panel_stride
from .vectors import LANES


def aligned_zeros(size: int) -> np.ndarray:
    """A buffer whose rows of 16 each fill one cache line."""
    buffer = np.zeros(size + LANES, np.float32)
    skip = -buffer.__array_interface__["data"][0] // 4 % LANES
    return buffer[skip : skip + size]


def _as_batch_normalization(layer: Normalization, width: int) -> np.ndarray:
    """The gamma, beta, mean and variance with which that kernel does the layer's work."""
    constants = np.zeros((4, padded(width)), np.float32)
    gamma, _, mean, variance = constants[:, :width]
    gamma[:] = 1
    mean[:] = layer.mean
    variance[:] = layer.variance
    np.maximum(variance, LEAST_DEVIATION**2, out=variance)
    return constants.ravel()


class Layout:
    """A kernel is stored transposed, in panels. Padding is zero and stays zero."""

    def __init__(self, network: DenseNetwork) -> None:
        self.shapes = [weight.shape for weight in network.weights]
        self.places = [0]
        for shape in self.shapes:
            size = padded(shape[0]) if len(shape) == 1 else padded(shape[0]) // LANES * panel_stride(shape[1])
            self.places.append(self.places[-1] + size)
        self.size = self.places[-1]
        # By its layer's position, where the constants of a `Normalization` lie, after all the weights.
        self.constant_places: dict[int, int] = {}
        self._constants: list[np.ndarray] = []
        for position, layer in enumerate(network.layers):
            if isinstance(layer, Normalization):
                self.constant_places[position] = self.size
                self._constants.append(_as_batch_normalization(layer, *network.shapes[position]))
                self.size += len(self._constants[-1])
        self.terms, self.term_starts = np.zeros(0, PLACED_TERM), np.zeros(0, np.int64)
        if isinstance(first := network.layers[0], Encoding):
            self.terms = np.zeros(len(first.terms), PLACED_TERM)
            self.terms[list(TERM.names or ())] = first.terms
            self.terms["first"] = first.weight_starts()[:-1]
            # Each output has a run of ramps, then a run of look-ups.
            runs = 2 * first.terms["target"] + (first.terms["levels"] > 0)
            order = np.argsort(runs, kind="stable")
            self.terms = self.terms[order]
            self.term_starts = np.searchsorted(runs[order], np.arange(2 * network.shapes[1][0] + 1))

    def new_state(self, parts: int) -> np.ndarray:
        """Zeros, apart from the constants. The weights take one part, and each kind of moment another."""
        state = aligned_zeros(parts * self.size)
        for place, constants in zip(self.constant_places.values(), self._constants, strict=True):
            state[place : place + len(constants)] = constants
        return state

    def _panels(self, state: np.ndarray, index: int) -> np.ndarray:
        """A view of one kernel as (panel, input, unit)."""
        units = self.shapes[index][1]
        stored = state[self.places[index] : self.places[index + 1]]
        return stored.reshape(-1, panel_stride(units) // LANES, LANES)[:, :units].transpose(0, 2, 1)

    def write(self, state: np.ndarray, arrays: list[np.ndarray]) -> None:
        for index, array in enumerate(arrays):
            if array.ndim == 1:
                state[self.places[index] : self.places[index] + len(array)] = array
            else:
                whole = np.zeros((padded(len(array)), array.shape[1]), np.float32)
                whole[: len(array)] = array
                self._panels(state, index)[:] = whole.reshape(-1, LANES, array.shape[1])

    def read(self, state: np.ndarray) -> list[np.ndarray]:
        return [
            state[self.places[index] : self.places[index] + shape[0]].copy()
            if len(shape) == 1
            else self._panels(state, index).copy().reshape(-1, shape[1])[: shape[0]]
            for index, shape in enumerate(self.shapes)
        ]
