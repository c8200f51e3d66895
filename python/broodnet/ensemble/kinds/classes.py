"""The members for classes."""

from dataclasses import replace

from ..input_layer import View
from .crosses import CROSSES
from .evidence import EVIDENCE
from .perceptron import Perceptron
from .trees import BOOSTED, RANDOMISED

# fmt: off
FLEXIBLE = Perceptron(
    "flexible", View(bins=24, curves=5, rise=0.65),
    units=56, epochs=40, dropout=0.03, term_rate=12, decay=25, term_l1=0.06, kernel_l1=0.04,
)
ROBUST = replace(FLEXIBLE, name="robust", view=View(bins=12, curves=4, rise=0.65), input_dropout=0.3, epochs=30)
SMOOTH = Perceptron(
    "smooth", View(whitened=True), activation="gelu",
    units=48, epochs=36, dropout=0.08, term_rate=18, decay=40, kernel_l1=0.15, kernel_l2=1,
)
RANKED = replace(SMOOTH, name="ranked", view=View(bins=16, ranked=True), term_rate=2, input_dropout=0.1)
SPARSE = Perceptron(
    "sparse", View(bins=32),
    units=32, epochs=18, dropout=0.09, term_rate=16, decay=10, term_l1=0.8, kernel_l1=0.4,
)
CAUTIOUS = Perceptron(
    "cautious", View(), activation="gelu",
    units=32, epochs=8, dropout=0.2, term_rate=8, decay=10, kernel_l1=0.3, kernel_l2=2,
)
# Decay, L1 and a short memory in Adam would each wipe out a rare level before it comes up again.
RARE_LEVELS = Perceptron(
    "rare levels", View(bins=8, rare_levels=True),
    units=32, epochs=8, dropout=0.1, term_rate=4, decay=0, term_l2=4, kernel_l2=1, beta_2=0.999,
)
CODES = replace(
    RARE_LEVELS, name="codes", view=View(bins=8, rare_levels=True, optional_codes=True), epochs=14,
)
# fmt: on

_NORMAL = (FLEXIBLE, ROBUST, SMOOTH, RANKED, SPARSE, CAUTIOUS, CODES, RARE_LEVELS, CROSSES, EVIDENCE)
KINDS = {"fast": _NORMAL, "normal": _NORMAL, "best": (BOOSTED, RANDOMISED, *_NORMAL)}
