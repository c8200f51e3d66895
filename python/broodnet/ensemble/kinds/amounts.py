"""The members for a numeric target, and those that foretell the size of their errors."""

from dataclasses import replace

from ..input_layer import View
from .classes import CAUTIOUS, CODES, LEVELS, SPARSE
from .crosses import CROSSES
from .evidence import EVIDENCE
from .perceptron import Perceptron
from .trees import BOOSTED, RANDOMISED

# fmt: off
DEEP = Perceptron(
    "deep", View(bins=12, curves=5, rise=0.65), activation="gelu", depth=3, is_multiplicative=True,
    units=48, epochs=50, dropout=0.02, rate=0.008, term_rate=8, decay=10, beta_2=0.99,
    term_l1=0.3, kernel_l1=0.15,
)
# Where there is little noise, any penalty would be most of the loss.
EXACT = Perceptron(
    "exact", View(bins=12, curves=5, rise=1),
    units=48, epochs=60, dropout=0, rate=0.007, term_rate=16, decay=50,
)
FINE = Perceptron(
    "fine", View(bins=48, curves=3), activation="gelu", batch_size=32,
    units=48, epochs=24, dropout=0.05, term_rate=2, decay=10, kernel_l1=0.05, kernel_l2=0.5,
)
SMOOTH = Perceptron(
    "smooth", View(whitened=True), depth=3,
    units=64, epochs=12, dropout=0, rate=0.007, term_rate=4, decay=50, term_l2=0.1, kernel_l1=0.02,
)
SELECTIVE = Perceptron(
    "selective", View(bins=24, curves=5, rise=0.65), activation="gelu", batch_size=32,
    units=32, epochs=12, dropout=0, term_rate=16, decay=10, beta_2=0.99,
    term_l1=1.5, kernel_l1=0.6, kernel_l2=1.5,
)
_CAUTIOUS = replace(CAUTIOUS, is_multiplicative=True)
_CROSSES = replace(CROSSES, rate=6, damping=1)

_FEW_CURVES = View(bins=12, curves=4, rise=0.8)
_FAST = (
    replace(DEEP, view=_FEW_CURVES, depth=2, units=32, epochs=36, rate=0.014),
    replace(EXACT, view=_FEW_CURVES, units=32, epochs=36, rate=0.014),
    replace(SMOOTH, units=48, epochs=10),
    replace(SELECTIVE, view=_FEW_CURVES, epochs=6),
    _CAUTIOUS,
    replace(CODES, epochs=6),
    replace(LEVELS, epochs=5),
    replace(_CROSSES, count=64),
    EVIDENCE,
)
# fmt: on

_NORMAL = (DEEP, EXACT, FINE, SMOOTH, SELECTIVE, _CAUTIOUS, CODES, LEVELS, _CROSSES, EVIDENCE)
KINDS = {"fast": _FAST, "normal": _NORMAL, "best": (BOOSTED, RANDOMISED, *_NORMAL)}
_SPREAD = (replace(SPARSE, epochs=10, is_multiplicative=True), _CAUTIOUS)
SPREAD_KINDS = {"fast": _SPREAD, "normal": _SPREAD, "best": _SPREAD}
