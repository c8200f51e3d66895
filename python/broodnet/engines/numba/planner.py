"""Turning a network into the instructions for one batch."""

import math
from typing import Any

import numpy as np

from ...network.crosses import Crosses
from ...network.dense import DenseNetwork
from ...network.encoding import Encoding
from ...network.layers import BatchNormalization, Dense, Dropout
from ...network.losses import Crossentropy, Huber, LogLinkDeviance, Loss
from ...network.normalization import Normalization
from ...network.optimizers import SGD, Adagrad, Adam, Nadam, Optimizer, RMSprop, from_zero
from ...network.rectifiers import negative_slope
from ..protocol import Objective
from .instructions import (
    INSTRUCTION,
    NOWHERE,
    SUMS,
    Code,
    Distance,
    Function,
    Labels,
    Rule,
    padded,
    panel_stride,
)
from .layout import Layout
from .products import SCRATCH_SIZE
from .sharing import Instruction, program, suits_examples
from .vectors import LANES

_BLANK = dict.fromkeys(INSTRUCTION.names or (), 0) | {"extra": NOWHERE, "bias": NOWHERE}


def _rule(optimizer: Optimizer) -> Instruction:
    if isinstance(optimizer, Adam):
        means = {"momentum": optimizer.beta_1, "rho": optimizer.beta_2}
        rule = Rule.NADAM if isinstance(optimizer, Nadam) else Rule.ADAM
        return {"variant": rule, "epsilon": optimizer.epsilon, **means}
    if isinstance(optimizer, Adagrad):
        return {"variant": Rule.ADAGRAD, "epsilon": from_zero(optimizer).epsilon, "rho": 1.0}
    if isinstance(optimizer, RMSprop):
        means = {"momentum": optimizer.momentum, "rho": optimizer.rho}
        return {"variant": Rule.RMSPROP, "epsilon": optimizer.epsilon, **means}
    assert isinstance(optimizer, SGD)
    return {"variant": Rule.NESTEROV if optimizer.nesterov else Rule.SGD, "momentum": optimizer.momentum}


def _criterion(loss: Loss) -> Instruction:
    if isinstance(loss, Crossentropy):
        return {"code": Code.LOSS, "variant": Labels[loss.name], "rate": loss.label_smoothing}
    fields = {"code": Code.REGRESSION_LOSS, "variant": Distance[loss.name]}
    if isinstance(loss, Huber):
        return fields | {"rate": loss.delta}
    if isinstance(loss, LogLinkDeviance):
        return fields | {"rate": loss.power}
    return fields


class Plan:
    """Walks the layers once. With an objective to `learn`, it also notes each layer's way back.

    On the way back a matrix's gradient takes the place of its values. The updates come after all that.
    The walk ends at the logits, unless it is to `activate` them.
    """

    def __init__(
        self,
        network: DenseNetwork,
        layout: Layout,
        batch: int,
        learn: Objective | None = None,
        activate: bool = False,
    ):
        self.network, self.layout, self.batch, self.learn = network, layout, batch, learn
        self.work_size = 0
        self.forward: list[Instruction] = []
        self.backward: list[Instruction] = []
        self.updates: list[Instruction] = []
        self.rows = math.prod(network.input_shape)
        self.values = self._matrix(self.rows, batch)
        # The current values with an example in each row, as long as such a copy is at hand.
        self.transposed: int | None = self._matrix(batch, self.rows)
        self.forward.append(self._op(Code.GATHER, extra=self.transposed))
        first_weight = 0
        for position, layer in enumerate(network.layers):
            if isinstance(layer, Encoding):
                self._encoding(layer)
            elif isinstance(layer, Crosses):
                self._crosses(layer)
            elif isinstance(layer, Dense):
                self._dense(layer, first_weight)
            elif isinstance(layer, BatchNormalization):
                self._normalization(layer, first_weight)
            elif isinstance(layer, Normalization):
                self.forward.append(self._op(Code.NORMALIZE, weights=layout.constant_places[position]))
                self.transposed = None
            first_weight += len(network.layer_weights[position])
            rate = layer.rate if isinstance(layer, Dropout) and learn else 0.0
            self._activation(Function[network.activation_of(layer)], rate, negative_slope(layer))
        if activate:
            self._activation(Function[network.output_activation], 0.0)

    def predicting(self, activation: str) -> np.ndarray:
        ops = [*self.forward, self._op(Code.EMIT, variant=Function[activation])]
        return program([self._with_scratch(ops)])

    def scoring(self, objective: Objective, team: int = 1) -> np.ndarray:
        """The loss, followed by the way back if this plan learns."""
        places = self.layout.places
        penalties = [
            self._op(Code.PENALTY, weights=places[i], rows=places[i + 1] - places[i], **penalty.options())
            for i, weight in enumerate(self.network.weights)
            if (penalty := weight.regularizer)
        ]
        sums = self._reserve(SUMS * padded(self.batch) // LANES)
        score = self._op(**_criterion(objective.loss), extra=sums)
        emits = [self._op(Code.EMIT, variant=Function.linear)] if objective.keeps_logits else []
        ops = [
            *self.forward,
            *emits,
            score,
            *self.backward,
            *penalties,
            self._op(Code.TALLY, extra=sums),
            *self.updates,
        ]
        by_examples = team == 1 or suits_examples(ops, team)
        versions = [self._with_scratch(ops) for _ in range(team)]
        if not by_examples and ops[1]["code"] == Code.DENSE:
            for version in versions:
                self._gather_own(version)
        return program(versions, by_examples)

    def _with_scratch(self, ops: list[Instruction]) -> list[Instruction]:
        """One thread's copy of the instructions. Until `program` shares them out, it has all the work."""
        scratch = self._reserve(max(SCRATCH_SIZE, (self.rows + 1) * LANES))
        return [op | {"scratch": scratch, "stop": op["rows"], "last": self.batch} for op in ops]

    def _gather_own(self, ops: list[Instruction]) -> None:
        """Give one thread a copy of the inputs, since gathering costs less than reading from another core."""
        gather, first_layer, *_ = ops
        (update,) = (op for op in ops if op["code"] == Code.UPDATE_KERNEL and op["extra"] == gather["extra"])
        gather["code"] = Code.GATHER_OWN
        gather["target"] = first_layer["source"] = self._matrix(gather["rows"], self.batch)
        gather["extra"] = update["extra"] = self._matrix(self.batch, gather["rows"])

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
            self.updates += [self._op(Code.ENCODE_BACK, extra=gradient, **inputs), update]

    def _crosses(self, layer: Crosses) -> None:
        inputs = {"source": self.values, "depth": self.rows}
        self._move_on(layer.units)
        sizes = {"crosses": layer.count, "cuts": layer.depth, "cells": layer.cells}
        table, cuts, *_ = self.layout.places
        hashes = self._matrix(layer.count, self.batch)
        op = self._op(Code.LOOK_UP, weights=cuts, bias=table, extra=hashes, **inputs, **sizes)
        self.forward.append(op)
        if self.learn:
            (size,) = self.network.weights[0].shape
            gradient = self._reserve(size)
            update = self._update(Code.UPDATE_TERMS, 0, source=gradient, rows=size)
            self.updates += [op | {"code": Code.LOOK_UP_BACK, "source": gradient}, update]

    def _dense(self, layer: Dense, index: int) -> None:
        source, depth, transposed, places = self.values, self.rows, self.transposed, self.layout.places
        if self.learn and transposed is None:
            transposed = self._matrix(self.batch, depth)
            self.forward.append(self._op(Code.TRANSPOSE, source=source, target=transposed))
        self._move_on(layer.units)
        self.forward.append(self._op(Code.DENSE, source=source, depth=depth, weights=places[index]))
        if layer.use_bias:
            self.forward.append(self._op(Code.ACTIVATE, variant=Function.linear, bias=places[index + 1]))
        if not self.learn:
            return
        gradient = self._matrix(self.batch, self.rows)
        back = [self._op(Code.TRANSPOSE, source=self.values, target=gradient)]
        if self.updates:  # Some layer below learns too.
            product = {"source": self.values, "depth": self.rows, "weights": places[index]}
            back.append(self._op(Code.DENSE_BACK, target=source, rows=depth, **product))
        self.backward[:0] = back
        self.updates.insert(
            0, self._update(Code.UPDATE_KERNEL, index, source=gradient, extra=transposed, depth=depth)
        )
        if layer.use_bias:
            sums = self._reserve(self.rows)
            self.updates[:0] = [
                self._op(Code.SUM_EXAMPLES, source=gradient, target=sums),
                self._update(Code.UPDATE_VECTOR, index + 1, source=sums),
            ]

    def _normalization(self, layer: BatchNormalization, index: int) -> None:
        op = self._op(Code.NORMALIZE, weights=self.layout.places[index], epsilon=layer.epsilon)
        self.forward.append(op)
        self.transposed = None
        if self.learn:
            gap = padded(self.rows)
            op.update(momentum=layer.momentum, source=self._reserve(3 * gap))
            op.update(extra=self._matrix(self.rows, self.batch))
            self.backward.insert(0, op | {"code": Code.NORMALIZE_BACK})
            self.updates[:0] = [
                self._update(Code.UPDATE_VECTOR, index + i, source=op["source"] + (i + 1) * gap)
                for i in (0, 1)
            ]

    def _activation(self, function: Function, rate: float, leak: float = 0.0) -> None:
        if function == Function.linear and not rate:
            return
        self.transposed, op = None, self.forward[-1]
        # One instruction adds a bias, activates and drops out, in that order.
        if op["code"] != Code.ACTIVATE or op["rate"] or Function.linear not in (function, op["variant"]):
            self.forward.append(op := self._op(Code.ACTIVATE, variant=Function.linear))
        op.update(variant=max(function, op["variant"]), rate=rate)
        if function == Function.leaky_relu:
            op["leak"] = leak
        if self.learn and op["extra"] == NOWHERE:
            op["extra"] = self._matrix(self.rows, self.batch)
            if self.updates:
                self.backward.insert(0, self._op(Code.ACTIVATE_BACK, extra=op["extra"]))
