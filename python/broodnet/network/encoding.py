"""The first layer of `Classifier`'s networks, which turns numbers and codes into learned features."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .initializers import Shape
from .layers import Layer, Weight
from .regularizers import L1L2, as_regularizer

TERM = np.dtype(
    [
        ("target", np.int32),
        ("source", np.int32),
        ("levels", np.int32),
        ("origin", np.float32),
        ("slope", np.float32),
        ("low", np.float32),
        ("high", np.float32),
    ]
)


@dataclass(eq=False)
class Encoding(Layer):
    """Each output is a sum of terms, and each term reads the one input `x = row[source]`.

    - With `levels == 0` a term is a ramp with one weight: `w * clip((x - origin) * slope, low, high)`.
    - Else it is a look-up with `levels` weights: `w[x - origin]`, or 0 where there is no such weight.

    That covers scaled numbers, piecewise-linear bins, one-hot columns and embeddings, without ever
    storing the expanded table. `terms` is sorted by `target`, and the weights follow its order.
    """

    terms: np.ndarray
    regularizer: L1L2 | None = None

    def check(self) -> None:
        self.regularizer = as_regularizer(self.regularizer, "regularizer")
        terms = self.terms
        valid = isinstance(terms, np.ndarray) and terms.dtype == TERM and terms.ndim == 1 and len(terms) > 0
        if not (
            valid
            and terms["target"][0] == 0
            and np.isin(np.diff(terms["target"]), (0, 1)).all()
            and min(terms["source"].min(), terms["levels"].min()) >= 0
        ):
            raise InputError(
                "`terms` must be sorted by target, with no target left out and no negative size."
            )

    def weight_starts(self) -> np.ndarray:
        """Where each term's weights begin, and then their total number."""
        return np.concatenate([[0], np.cumsum(np.maximum(self.terms["levels"], 1), dtype=np.int64)])

    def output_shape(self, shape: Shape) -> Shape:
        return (int(self.terms["target"][-1]) + 1,)

    def weights(self, shape: Shape) -> list[Weight]:
        if self.terms["source"].max() >= self._width(shape):
            raise InputError(f"`terms` reads past the {shape[0]} inputs.")
        return [Weight("terms", (int(self.weight_starts()[-1]),), "ones", self.regularizer)]
