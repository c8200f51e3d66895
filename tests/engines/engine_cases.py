"""Small simulated problems that between them use every layer, activation, loss and optimiser."""

import hashlib
import math
from dataclasses import dataclass, field

import numpy as np

from broodnet.engines import make_predictor, make_trainer
from broodnet.engines.protocol import Block, Objective
from broodnet.network.crosses import Crosses
from broodnet.network.dense import DenseNetwork
from broodnet.network.encoding import TERM, Encoding
from broodnet.network.layers import Activation, BatchNormalization, Dense, Dropout, Flatten
from broodnet.network.losses import (
    BinaryCrossentropy,
    CategoricalCrossentropy,
    Huber,
    LogLinkDeviance,
    Loss,
    MeanAbsoluteError,
    MeanSquaredError,
    RegressionLoss,
    SparseCategoricalCrossentropy as Sparse,
)
from broodnet.network.normalization import Normalization
from broodnet.network.optimizers import SGD, Adam, AdamW, Optimizer, RMSprop
from broodnet.network.regularizers import L1L2

NO_WEIGHTS = np.zeros(0, np.float32)


def every_term(repeats=1):
    """Columns 0 and 1 are numbers; 2 and 3 are codes, some of them unknown."""
    kinds = [
        [(0, 0, 0.1, 0.5, -np.inf, np.inf)],
        [(1, 0, -1, 1, 0, 1), (1, 0, 0, 2, 0, 1), (0, 0, 0, -1, -0.5, np.inf)],
        [(2, 1, 0, 0, 0, 0)],
        [(2, 1, 3, 0, 0, 0), (3, 4, 0, 0, 0, 0), (1, 0, 0, 1, -1, 1)],
        [(3, 2, 1, 0, 0, 0), (2, 19, 0, 0, 0, 0)],
    ]
    return Encoding(
        np.array([(at, *term) for at, terms in enumerate(kinds * repeats) for term in terms], TERM),
        L1L2(0.01, 0.02),
    )


def random_cuts(layer, rng):
    """Columns 0 and 1 are numbers; 2 and 3 are codes. Some cuts are empty."""
    size = layer.count * layer.depth
    source = rng.integers(4, size=size)
    low = rng.normal(-1, 1, size)
    slope = (source >= 2) * rng.integers(9, size=size)
    fields = source, low, low + rng.uniform(-1, 6, size), rng.integers(layer.cells, size=size), slope
    return np.column_stack(fields).astype(np.float32).ravel()


@dataclass
class Case:
    shape: tuple
    layers: list
    loss: Loss = field(default_factory=Sparse)
    # At this rate the first step is the gradient.
    optimizer: Optimizer = field(default_factory=lambda: SGD(1.0))
    rows: int = 21
    batch: int = 21
    weighted: bool = False
    factors: tuple | None = None

    def __post_init__(self):
        rng, self.network = np.random.default_rng(7), DenseNetwork(self.shape, self.layers)
        # Off the initial values, where a zero bias or a unit scale would hide a fault.
        self.weights = [
            array + rng.uniform(-0.1, 0.1, array.shape).astype(np.float32)
            for array in self.network.initial_weights(rng)
        ]
        pool, units = self.rows + 5, self.network.units
        x = rng.standard_normal((pool, math.prod(self.shape)), np.float32)
        if isinstance(first := self.layers[0], Crosses | Encoding):
            x[:, 2:] = rng.integers(-1, 6, (pool, 2))
        if isinstance(first, Crosses):
            self.weights[1] = random_cuts(first, rng)
        codes = rng.integers(max(units, 2), size=(pool, 1))
        labels = codes if units == 1 or isinstance(self.loss, Sparse) else codes == np.arange(units)
        if isinstance(self.loss, LogLinkDeviance):
            labels = rng.exponential(2, (pool, units)) * (rng.random((pool, units)) < 0.7)
        elif isinstance(self.loss, RegressionLoss):
            labels = rng.normal(0.5, 1, (pool, units))
        weights = rng.choice([0, 0.5, 1, 2.5], pool).astype(np.float32) if self.weighted else NO_WEIGHTS
        # The last row is always among them: a read past it leaves the array.
        order = rng.permutation(np.arange(5, pool))
        self.block = Block(x, labels.astype(np.float32), weights, order)
        self.rates = np.full(-(-self.rows // self.batch), self.optimizer.learning_rate, np.float32)

    def trainer(self, engine, threads=1):
        objective = Objective(self.loss, self.optimizer, self.factors)
        return make_trainer(engine, self.network, self.weights, objective, self.batch, threads)


def softmax(units=3, **options):
    return Dense(units, "softmax", **options)


def stepped(optimizer, **options):
    return Case((5,), [Dense(9, "tanh"), softmax()], optimizer=optimizer, rows=40, batch=8, **options)


_PENALTY = {"kernel_regularizer": L1L2(0.01, 0.02), "bias_regularizer": L1L2(0.03, 0.0)}
_ACTIVATIONS = "linear", "relu", "sigmoid", "tanh", "elu", "selu", "gelu"

CASES = {
    **{name: Case((6,), [Dense(18, name), softmax()]) for name in _ACTIVATIONS},
    "odd sizes": Case(
        (37,), [Dense(49, "relu"), Dense(1, "tanh"), Dense(13, "elu"), softmax(17)], rows=35, batch=35
    ),
    "wide and sparse": Case(
        (70,),
        [Dense(277, "relu"), Dense(90, "relu"), Dense(201, "relu"), softmax(67)],
        rows=291,
        batch=291,
    ),
    "flatten, no bias": Case((3, 2, 4), [Flatten(), Dense(16, use_bias=False), softmax(use_bias=False)]),
    "normalization first": Case((19,), [BatchNormalization(momentum=0.8), Dense(5, "relu"), softmax()]),
    "normalization between, short batch": Case(
        (4,),
        [Dense(33), BatchNormalization(epsilon=0.01), Activation("gelu"), Dense(3), Activation("softmax")],
        optimizer=SGD(0.1),
        rows=43,
        batch=20,
        weighted=True,
    ),
    "normalization last": Case(
        (4,), [Dense(7, "tanh"), Activation("elu"), Dense(3), BatchNormalization()], Sparse(from_logits=True)
    ),
    "fixed normalization": Case(
        (19,), [Normalization(-1, [*range(19)], [*range(1, 200, 11)]), Dense(5, "tanh"), softmax()]
    ),
    "encoding": Case((4,), [every_term(7), Dense(8, "relu"), softmax()], rows=37, batch=37),
    "encoding, rate factors": Case(
        (4,),
        [every_term(), Activation("tanh"), Dense(8, "relu"), softmax()],
        Sparse(label_smoothing=0.1),
        AdamW(0.01, beta_2=0.95, weight_decay=0.1),
        rows=48,
        batch=16,
        factors=(6.0, 0.5, 0.1, 0.5, 0.1),
    ),
    "crosses": Case((4,), [Crosses(19, 7, 32, 3), softmax(5)], rows=85, batch=85, weighted=True),
    "crosses, one unit": Case(
        (4,),
        [Crosses(3, 2, 4, 1), Dense(1, "sigmoid")],
        BinaryCrossentropy(),
        SGD(0.1, 0.9),
        rows=40,
        batch=17,
    ),
    "penalties, batch of one left": Case(
        (5,), [Dense(20, "tanh", **_PENALTY), softmax(**_PENALTY)], optimizer=SGD(0.1), rows=17, batch=8
    ),
    "categorical": Case((5,), [softmax(4)], CategoricalCrossentropy(label_smoothing=0.2), weighted=True),
    "binary": Case((5,), [Dense(1, "sigmoid")], BinaryCrossentropy(label_smoothing=0.2), weighted=True),
    "binary, two units": Case((5,), [Dense(2, "tanh")], BinaryCrossentropy(from_logits=True)),
    "mse": Case((5,), [Dense(9, "relu"), Dense(1)], MeanSquaredError(), SGD(0.1), batch=8, weighted=True),
    "mae, three units": Case((5,), [Dense(3, **_PENALTY)], MeanAbsoluteError(), weighted=True),
    "huber after a sigmoid": Case((5,), [Dense(2, "sigmoid")], Huber(0.7), weighted=True),
    **{
        f"deviance of power {power}": Case(
            (4,), [every_term(), Dense(1)], LogLinkDeviance(power), SGD(0.1), weighted=True
        )
        for power in (1, 1.5, 2)
    },
    "adam": stepped(Adam(0.01, 0.8, 0.99, 1e-3), weighted=True),
    "momentum": stepped(SGD(0.1, 0.9, weight_decay=0.1)),
    "nesterov": stepped(SGD(0.1, 0.9, nesterov=True)),
    "rmsprop": stepped(RMSprop(0.01)),
    "rmsprop with momentum": stepped(RMSprop(0.01, 0.8, 0.5, 1e-3)),
}


def large_case(batch=70):
    """Enough work for three threads, through every kind of instruction."""
    layers = [every_term(13), Dropout(0.1), Dense(203, "relu", **_PENALTY), Dropout(0.2), Dense(150)]
    layers += [BatchNormalization(), Activation("gelu"), softmax(7)]
    return Case((4,), layers, optimizer=Adam(), rows=1500, batch=batch, weighted=True)


def random_case(seed, plain=False, loss=None):
    """Any layers in any order, for two batches and a third that may be short.

    A `plain` one has no encoding and no dropout, and descends by the gradient alone.
    """
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def size(*limits):
        return int(rng.integers(1, pick(*limits) + 1))

    def activation():
        # ReLU makes the zeros that the sparse products need.
        return pick("relu", pick(*_ACTIVATIONS))

    def dense(units, name):
        return Dense(units, name, use_bias=pick(True, True, False), **pick({}, {}, _PENALTY))

    kinds = [lambda: dense(size(20, 300, 300), activation())] * 3
    kinds += [lambda: Activation(activation()), lambda: BatchNormalization(momentum=0.8)]
    kinds += [] if plain else [lambda: Dropout(pick(0.0, 0.2, 0.7))] * 2
    first = [] if plain else pick([], [], [every_term(size(20))])
    layers = [*first, *(pick(*kinds)() for _ in range(rng.integers(7))), dense(1 + size(5, 299), "linear")]
    if loss:
        layers[-1] = dense(pick(1, size(5, 40)), "linear")
    layers += pick([], [], [BatchNormalization()], [Activation("gelu")])
    if loss and not isinstance(loss, LogLinkDeviance):
        layers += pick([], [], [Activation("sigmoid")])
    optimizer = (
        SGD(0.01 if loss else 0.1) if plain else pick(Adam(), AdamW(), RMSprop(momentum=0.5), SGD(0.01, 0.9))
    )
    shape, batch = (4 if first else size(20, 300),), size(20, 130, 700)
    rows = 2 * batch + size(batch)
    return Case(shape, layers, loss or Sparse(from_logits=True), optimizer, rows, batch, weighted=True)


def numba_digest(case, threads=1):
    """A hash of every bit that training, scoring and predicting give."""
    trainer = case.trainer("numba", threads)
    totals = [trainer.train(case.block, case.rates, 3), trainer.score(case.block)]
    weights, moments = trainer.get_weights(), trainer.get_moments()
    outputs = make_predictor("numba", case.network, weights)(case.block.x)
    arrays = [np.array(totals), *weights, *moments.first, *moments.second, outputs]
    assert all(np.isfinite(array).all() for array in arrays)
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


def all_digests():
    shared = [large_case(70), large_case(230), *map(random_case, range(12)), random_case(3, loss=Huber())]
    return [*map(numba_digest, CASES.values()), *(numba_digest(case, 3) for case in shared)]
