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
SMOOTH = Perceptron(
    "smooth", View(whitened=True), activation="gelu",
    units=48, epochs=36, dropout=0.05, term_rate=18, decay=40, kernel_l1=0.15, kernel_l2=1,
)
RANKED = Perceptron(
    "ranked", View(bins=12, curves=5, rise=1, ranked=True), activation="silu", batch_size=128,
    units=48, epochs=15, dropout=0, input_dropout=0.2, term_rate=4, decay=20, term_l1=0.04, beta_2=0.99,
)
PATIENT = Perceptron(
    "patient", View(bins=64, rise=0.6), depth=1,
    units=32, epochs=36, dropout=0, rate=0.007, term_rate=4, decay=25,
)
SPARSE = Perceptron(
    "sparse", View(bins=32),
    units=32, epochs=18, dropout=0.09, term_rate=16, decay=10, term_l1=0.8, kernel_l1=0.4,
)
CAUTIOUS = Perceptron(
    "cautious", View(), activation="gelu",
    units=32, epochs=8, dropout=0.2, term_rate=8, decay=10, kernel_l1=0.3, kernel_l2=2,
)
SHALLOW = Perceptron(
    "shallow", View(bins=8, curves=3, rise=1), activation="gelu", depth=1,
    units=48, epochs=36, dropout=0, rate=0.007, term_rate=2, decay=10,
)
GENTLE = Perceptron(
    "gentle", View(bins=16, rise=0.6, ranked=True), depth=1, beta_2=0.99,
    units=48, epochs=6, dropout=0, input_dropout=0.05, rate=0.007, term_rate=16, decay=50,
    term_l1=0.5, kernel_l1=0.2,
)
# Decay, L1 and a short memory in Adam would each wipe out a rare level before it comes up again.
LEVELS = Perceptron(
    "rare levels", View(bins=8, rare_levels=True),
    units=32, epochs=8, dropout=0.1, term_rate=4, decay=0, term_l2=4, kernel_l2=1, beta_2=0.999,
)
CODES = replace(LEVELS, name="codes", view=View(bins=8, rare_levels=True, optional_codes=True), epochs=14)
RARE_LEVELS = replace(LEVELS, input_dropout=0.3, term_l2=10)

_FAST = (
    replace(
        FLEXIBLE, view=View(bins=12, curves=4, rise=0.9), batch_size=128,
        units=32, epochs=22, dropout=0.05, rate=0.024, term_l1=0.024, kernel_l1=0.016,
    ),
    replace(SMOOTH, activation="relu", units=32, epochs=12, dropout=0.1, rate=0.02),
    replace(GENTLE, batch_size=96, decay=20, kernel_l1=0.03),
    CAUTIOUS,
    replace(CODES, epochs=6),
    replace(RARE_LEVELS, epochs=5),
    replace(CROSSES, count=64),
    EVIDENCE,
)
# fmt: on

_PERCEPTRONS = (FLEXIBLE, SMOOTH, PATIENT, RANKED, SPARSE, CAUTIOUS, GENTLE, CODES, RARE_LEVELS)
KINDS = {
    "fast": _FAST,
    "normal": (*_PERCEPTRONS, CROSSES, EVIDENCE),
    "best": (BOOSTED, RANDOMISED, SHALLOW, *_PERCEPTRONS, replace(CROSSES, count=256), EVIDENCE),
}
FOR_MANY = {kind.name for kind in (SMOOTH, GENTLE, CODES, RARE_LEVELS, EVIDENCE)}
