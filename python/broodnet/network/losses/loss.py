"""What every loss has."""

from dataclasses import dataclass
from typing import ClassVar

from ..settings import Setting


@dataclass
class Loss(Setting):
    name: ClassVar[str]

    def check_output(self, units: int, activation: str) -> None:
        """Refuse a last layer that this loss can't train.

        Parameters
        ----------
        units : int
            The last layer's number of units.
        activation : str
            Its activation: "linear", "sigmoid" or "softmax".
        """
        raise NotImplementedError
