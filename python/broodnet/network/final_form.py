"""What turns a blend of networks' outputs into predictions, as data."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Probabilities:
    """The softmax of the blend. A single logit z means (0, z)."""


@dataclass(frozen=True)
class Amounts:
    """`max(blend * scale + shift, lower_bound)`."""

    scale: float = 1.0
    shift: float = 0.0
    lower_bound: float | None = None


FinalForm: TypeAlias = Probabilities | Amounts
PROBABILITIES = Probabilities()
