"""Turning a network into the instructions for one batch."""

import itertools
import math
from typing import Any

import numpy as np

from ...network.dense import DenseNetwork
from ...network.encoding import Encoding
from ...network.layers import BatchNormalization, Dense, Dropout
from ...network.optimizers import SGD, Adam, Optimizer, RMSprop
from ..protocol import Objective
from .instructions import INSTRUCTION, NOWHERE, Code, Function, Labels, Rule, padded, panel_stride
from .layout import Layout
from .vectors import LANES

Instruction = dict[str, Any]
_BLANK = dict.fromkeys(INSTRUCTION.names or (), 0) | {"extra": NOWHERE, "bias": NOWHERE}


def _rule(optimizer: Optimizer) -> Instruction:
    if isinstance(optimizer, Adam):
        means = {"momentum": optimizer.beta_1, "rho": optimizer.beta_2}
        return {"variant": Rule.ADAM, "epsilon": optimizer.epsilon, **means}
    if isinstance(optimizer, RMSprop):
        means = {"momentum": optimizer.momentum, "rho": optimizer.rho}
        return {"variant": Rule.RMSPROP, "epsilon": optimizer.epsilon, **means}
    assert isinstance(optimizer, SGD)
    return {"variant": Rule.NESTEROV if optimizer.nesterov else Rule.SGD, "momentum": optimizer.momentum}


class Plan:
    """Walks the layers once. With an objective to `learn`, it also notes each layer's way back.

    On the way back a matrix's gradient takes the place of its values.
    """

    def __init__(self, network: DenseNetwork, layout: Layout, batch: int, learn: Objective | None = None):
        self.network, self.layout, self.batch, self.learn = network, layout, batch, learn
        self.work_size = 0
        self.forward: list[Instruction] = []
        self.backward: list[Instruction] = []
        self.rows = math.prod(network.input_shape)
        self.values = self._matrix(self.rows, batch)
        # The current values with an example in each row, as long as such a copy is at hand.
        self.transposed: int | None = self._matrix(batch, self.rows)
        self.forward.append(self._op(Code.GATHER, extra=self.transposed))
        first_weight = 0
        for layer, weights in zip(network.layers, network.layer_weights, strict=True):
            if isinstance(layer, Encoding):
                self._encoding(layer)
            elif isinstance(layer, Dense):
                self._dense(layer, first_weight)
            elif isinstance(layer, BatchNormalization):
                self._normalization(layer, first_weight)
            first_weight += len(weights)
            rate = layer.rate if isinstance(layer, Dropout) and learn else 0.0
            self._activation(Function[network.activation_of(layer)], rate)

    def predicting(self, activation: str) -> np.ndarray:
        return self._program([*self.forward, self._op(Code.EMIT, variant=Function[activation])])

    def scoring(self, objective: Objective) -> np.ndarray:
        """The loss, followed by the way back if this plan learns."""
        places, loss = self.layout.places, objective.loss
        penalties = [
            self._op(Code.PENALTY, weights=places[i], rows=places[i + 1] - places[i], **penalty.options())
            for i, weight in enumerate(self.network.weights)
            if (penalty := weight.regularizer)
        ]
        labels = self._reserve((self.rows + 1) * LANES)
        score = self._op(Code.LOSS, variant=Labels[loss.name], rate=loss.label_smoothing, extra=labels)
        return self._program([*self.forward, *penalties, score, *self.backward])

    def for_team(self, program: np.ndarray, team: int) -> np.ndarray:
        """A version of a training program for each thread.

        Reading what another core has just written is slow. So where the inputs go straight into a dense
        layer, each thread gathers a copy of its own.
        """
        versions = np.tile(program, (team, 1))
        if program[1]["code"] == Code.DENSE:
            gather = program[0]
            update = (program["code"] == Code.UPDATE_KERNEL) & (program["extra"] == gather["extra"])
            versions["code"][:, 0] = Code.GATHER_OWN
            for own in versions[1:]:
                own["target"][0] = own["source"][1] = self._matrix(int(gather["rows"]), self.batch)
                own["extra"][0] = own["extra"][update] = self._matrix(self.batch, int(gather["rows"]))
        return versions.ravel()

    def _program(self, ops: list[Instruction]) -> np.ndarray:
        for before, op in itertools.pairwise(ops):
            op["begins_phase"] = op["code"] < Code.ACTIVATE or before["code"] == Code.LOSS
        return np.array([tuple(op.values()) for op in ops], INSTRUCTION)

    def _reserve(self, size: int) -> int:
        self.work_size += padded(size)
        return self.work_size - padded(size)

    def _matrix(self, rows: int, columns: int) -> int:
        return self._reserve(padded(columns) // LANES * panel_stride(rows))

    def _op(self, code: Code, **fields: Any) -> Instruction:
        return _BLANK | {"code": code, "rows": self.rows, "batch": self.batch, "target": self.values} | fields

    def _update(self, code: Code, index: int, **fields: Any) -> Instruction:
        assert self.learn
        optimizer, factors = self.learn.optimizer, self.learn.rate_factors
        penalty = self.network.weights[index].regularizer
        return self._op(
            code,
            weights=self.layout.places[index],
            moments=self.layout.size,
            rate=factors[index] if factors else 1.0,
            decay=optimizer.weight_decay,
            **_rule(optimizer) | (penalty.options() if penalty else {}) | fields,
        )

    def _move_on(self, rows: int) -> None:
        self.rows, self.values, self.transposed = rows, self._matrix(rows, self.batch), None

    def _encoding(self, layer: Encoding) -> None:
        inputs = {"source": self.values, "depth": self.rows}
        self._move_on(self.network.shapes[1][0])
        self.forward.append(self._op(Code.ENCODE, **inputs))
        if self.learn:
            (size,) = self.network.weights[0].shape
            gradient = self._reserve(size)
            update = self._update(Code.UPDATE_TERMS, 0, source=gradient, rows=size)
            self.backward[:0] = [self._op(Code.ENCODE_BACK, extra=gradient, **inputs), update]

    def _dense(self, layer: Dense, index: int) -> None:
        source, depth, transposed, places = self.values, self.rows, self.transposed, self.layout.places
        if self.learn and transposed is None:
            transposed = self._matrix(self.batch, depth)
            self.forward.append(self._op(Code.TRANSPOSE, source=source, target=transposed))
        self._move_on(layer.units)
        bias = places[index + 1] if layer.use_bias else NOWHERE
        self.forward.append(
            self._op(Code.DENSE, source=source, depth=depth, weights=places[index], bias=bias)
        )
        if not self.learn:
            return
        strip = self._matrix(self.rows, LANES)
        back = [
            self._update(
                Code.UPDATE_KERNEL, index, source=self.values, extra=transposed, target=strip, depth=depth
            )
        ]
        if layer.use_bias:
            gradient = self._reserve(self.rows)
            back.append(self._op(Code.SUM_ROWS, source=self.values, target=gradient))
            back.append(self._update(Code.UPDATE_VECTOR, index + 1, source=gradient))
        if self.backward:
            # The layers below get their gradient before this kernel changes.
            product = {"source": self.values, "depth": self.rows, "weights": places[index]}
            back.insert(0, self._op(Code.DENSE_BACK, target=source, rows=depth, **product))
            local = next((i for i, op in enumerate(self.backward) if op["code"] < Code.ACTIVATE), None)
            back[1:1], self.backward = (
                self.backward[:local],
                self.backward[local:] if local is not None else [],
            )
        self.backward[:0] = back

    def _normalization(self, layer: BatchNormalization, index: int) -> None:
        op = self._op(Code.NORMALIZE, weights=self.layout.places[index], epsilon=layer.epsilon)
        self.forward.append(op)
        self.transposed = None
        if self.learn:
            gap = padded(self.rows)
            op.update(momentum=layer.momentum, source=self._reserve(3 * gap))
            op.update(extra=self._matrix(self.rows, self.batch))
            updates = [
                self._update(Code.UPDATE_VECTOR, index + i, source=op["source"] + (i + 1) * gap)
                for i in (0, 1)
            ]
            self.backward[:0] = [op | {"code": Code.NORMALIZE_BACK}, *updates]

    def _activation(self, function: Function, rate: float) -> None:
        if function == Function.linear and not rate:
            return
        before, self.transposed = self.forward[-1], None
        if function == Function.linear and before["code"] == Code.ACTIVATE and not before["rate"]:
            before["rate"] = rate
            return
        slopes = self._matrix(self.rows, self.batch) if self.learn else NOWHERE
        self.forward.append(self._op(Code.ACTIVATE, variant=function, rate=rate, extra=slopes))
        if self.backward:
            self.backward.insert(0, self._op(Code.ACTIVATE_BACK, extra=slopes))
