"""The numba engine as the training loop sees it."""

import threading

import numpy as np

from ...network.dense import DenseNetwork
from ..protocol import Block, Moments, Objective, Totals
from .instructions import padded
from .layout import Layout, aligned_zeros
from .machine import machine
from .planner import Plan
from .teamwork import new_board

# Rows that pass through the layers together when nothing is learned; they stay in the cache.
_FORWARD_BATCH = 64
# The multiply-adds that repay another thread: its part of one layer pass, and its start.
_LEAST_SHARE_OF_BATCH = 250_000
_LEAST_SHARE_OF_BLOCK = 10_000_000

_NO_VECTOR, _NO_MATRIX = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
_NO_BOARD, _NO_TOTALS = new_board(1), np.zeros(0)


class Predictor:
    def __init__(self, network: DenseNetwork, weights: list[np.ndarray]) -> None:
        self._layout, self._units = Layout(network), network.units
        self._state = aligned_zeros(self._layout.size)
        self._layout.write(self._state, weights)
        plan = Plan(network, self._layout, _FORWARD_BATCH)
        self._programs = plan.predicting("linear"), plan.predicting(network.output_activation)
        self._work_size, self._width = plan.work_size, int(self._programs[0][0]["rows"])
        self._spare_work: list[np.ndarray] = []

    def __call__(self, x: np.ndarray, activate: bool = True) -> np.ndarray:
        assert x.shape[1] == self._width
        try:
            work = self._spare_work.pop()
        except IndexError:
            work = aligned_zeros(self._work_size)
        outputs = np.empty((len(x), self._units), np.float32)
        tables = self._programs[activate], self._layout.terms, self._layout.term_starts
        block = x, _NO_MATRIX, _NO_VECTOR, np.arange(len(x))
        machine()(*tables, self._state, work, *block, _NO_VECTOR, 0, 0, outputs, _NO_TOTALS, _NO_BOARD, 1, 0)
        self._spare_work.append(work)
        return outputs


class Trainer:
    def __init__(
        self,
        network: DenseNetwork,
        weights: list[np.ndarray],
        objective: Objective,
        batch_size: int,
        threads: int,
    ) -> None:
        self._layout = layout = Layout(network)
        self._state = aligned_zeros(3 * layout.size)
        self._steps, self._threads, self._size, self._batch_size = 0, threads, network.size, batch_size
        self._programs = {}
        for learn, batch in ((objective, batch_size), (None, _FORWARD_BATCH)):
            plan = Plan(network, layout, batch, learn)
            self._programs[bool(learn)] = (
                plan.scoring(objective),
                aligned_zeros(plan.work_size),
                padded(batch),
            )
        self.set_weights(weights)

    def train(self, block: Block, rates: np.ndarray, seed: int) -> Totals:
        assert len(rates) == -(-len(block.rows) // self._batch_size)
        totals = self._run(block, rates, seed)
        self._steps += len(rates)
        return totals

    def score(self, block: Block) -> Totals:
        return self._run(block, _NO_VECTOR, 0)

    def _run(self, block: Block, rates: np.ndarray, seed: int) -> Totals:
        program, work, batch = self._programs[len(rates) > 0]
        totals, layout = np.zeros(2), self._layout
        job = program, layout.terms, layout.term_starts, self._state, work, *block, rates, self._steps, seed
        by_batch = self._size * batch // _LEAST_SHARE_OF_BATCH
        team = min(self._threads, by_batch, self._size * len(block.rows) // _LEAST_SHARE_OF_BLOCK)
        if team <= 1:
            machine()(*job, _NO_MATRIX, totals, _NO_BOARD, 1, 0)
        else:
            shared = *job, _NO_MATRIX, totals, new_board(team), team
            mates = [threading.Thread(target=machine(), args=(*shared, me)) for me in range(1, team)]
            for mate in mates:
                mate.start()
            machine()(*shared, 0)
            for mate in mates:
                mate.join()
        return Totals(*totals.tolist())

    def get_weights(self) -> list[np.ndarray]:
        return self._layout.read(self._state)

    def set_weights(self, weights: list[np.ndarray]) -> None:
        self._layout.write(self._state, weights)

    def get_moments(self) -> Moments:
        _, first, second = self._state.reshape(3, -1)
        return Moments(self._steps, self._layout.read(first), self._layout.read(second))

    def set_moments(self, moments: Moments) -> None:
        _, first, second = self._state.reshape(3, -1)
        self._steps = moments.steps
        self._layout.write(first, moments.first)
        self._layout.write(second, moments.second)
