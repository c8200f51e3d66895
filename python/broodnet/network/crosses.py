"""A first layer that learns an effect for each combination of a few conditions on the inputs."""

from dataclasses import dataclass

from ..arguments import whole_number
from ..errors import InputError
from .initializers import Shape
from .layers import Layer, Weight

CUT_FIELDS = ("source", "low", "high", "step", "slope")
# float32 adds whole numbers exactly up to here, in any order.
LARGEST_SUM = 2**24
_CUT_WORK, _LOOK_UP_WORK = 2, 50


@dataclass
class Crosses(Layer):
    """Each of `count` crosses hashes a row into one of its `cells`. The output is the sum of their `units`.

    A cross has `depth` cuts. With `x = row[source]`, a cut gives `step + slope * x` if `low < x < high`, and
    else 0. The sum of those whole numbers, modulo `cells`, is the cell. So a cut with a `step` tells two
    sides apart, and one with a `slope` tells all codes apart. Cuts are drawn once, and only the table learns.
    """

    count: int
    depth: int
    cells: int
    units: int

    def check(self) -> None:
        for name in ("count", "depth", "cells", "units"):
            whole_number(getattr(self, name), name)
        if self.cells.bit_count() != 1:
            raise InputError("`cells` must be a power of two.")

    @property
    def work(self) -> int:
        """As many multiply-adds would take as long."""
        return self.count * (_CUT_WORK * self.depth + _LOOK_UP_WORK * self.units)

    def output_shape(self, shape: Shape) -> Shape:
        return (self.units,)

    def weights(self, shape: Shape) -> list[Weight]:
        """Both are flat: the table by cross, unit and cell, and the cuts by cross, cut and field."""
        self._width(shape)
        return [
            Weight("table", (self.count * self.cells * self.units,), "zeros"),
            Weight("cuts", (self.count * self.depth * len(CUT_FIELDS),), "zeros", trainable=False),
        ]
