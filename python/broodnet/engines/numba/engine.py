"""The numba engine as the training loop sees it."""

import threading
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from ...network.dense import DenseNetwork
from ...network.losses import RegressionLoss
from ...network.optimizers import Nadam
from ..protocol import Block, Moments, Objective, Totals
from .instructions import SUMS, padded
from .layout import Layout, aligned_zeros
from .machine import machine
from .planner import Plan
from .teamwork import new_board
from .updates import with_nadam_paces

# Rows that pass through the layers together when nothing is learned; they stay in the cache.
_FORWARD_BATCH = 256
# The multiply-adds that repay another thread: its part of one layer pass, and its start.
_LEAST_SHARE_OF_BATCH = 250_000
_LEAST_SHARE_OF_BLOCK = 10_000_000
# One such part of a block runs alone and one in a team, and the faster way takes the rest.
_TRIAL_PARTS = 24
# Fewer steps are too few to time, and mostly so large that a team pays.
_LEAST_STEPS_FOR_TRIAL = 96

_NO_VECTOR, _NO_MATRIX = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
_NO_BOARD, _NO_TOTALS = new_board(1), np.zeros(0)


class Predictor:
    def __init__(self, network: DenseNetwork, weights: list[np.ndarray]) -> None:
        self._layout, self._units = Layout(network), network.units
        self._state = self._layout.new_state(1)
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


def _side_by_side(work: Callable[[int], object], threads: int) -> None:
    mates = [threading.Thread(target=work, args=(me,)) for me in range(1, threads)]
    for mate in mates:
        mate.start()
    work(0)
    for mate in mates:
        mate.join()


class Trainer:
    def __init__(
        self,
        network: DenseNetwork,
        weights: list[np.ndarray],
        objective: Objective,
        batch_size: int,
        threads: int,
    ) -> None:
        self.loss = objective.loss
        self.output_activation = network.output_activation
        self.logits = _NO_MATRIX
        self._keeps_logits = objective.keeps_logits
        self._units = network.units
        self._nadam = objective.optimizer if isinstance(objective.optimizer, Nadam) else None
        self._layout = layout = Layout(network)
        self._state = layout.new_state(3)
        self._tables = layout.terms, layout.term_starts, self._state
        self.steps, self._threads, self._size, self._batch_size = 0, threads, network.size, batch_size
        self._team = min(threads, network.size * padded(batch_size) // _LEAST_SHARE_OF_BATCH)
        activate = isinstance(self.loss, RegressionLoss)
        plan = Plan(network, layout, batch_size, objective, activate)
        self._alone = plan.scoring(objective)
        self._together = plan.scoring(objective, self._team) if self._team > 1 else self._alone
        self._work = aligned_zeros(plan.work_size)
        plan = Plan(network, layout, _FORWARD_BATCH, activate=activate)
        self._scoring = plan.scoring(objective)
        self._scoring_work = [aligned_zeros(plan.work_size)]
        self._piece_length = (_LEAST_SHARE_OF_BLOCK * 4 // self._size // _FORWARD_BATCH + 1) * _FORWARD_BATCH
        self.set_weights(weights)

    def train(self, block: Block, rates: np.ndarray, seed: int) -> Totals:
        assert len(rates) == -(-len(block.rows) // self._batch_size)
        totals = np.zeros(SUMS)
        if self._keeps_logits:
            self._make_room(block)
        if self._team < 2 or self._size * len(block.rows) < self._team * _LEAST_SHARE_OF_BLOCK:
            self._take_steps(block, rates, seed, totals, 1, self.logits)
            return Totals._make(totals.tolist())

        def seconds(first: int, stop: int, team: int) -> float:
            rows, start = block.rows[first * self._batch_size : stop * self._batch_size], time.perf_counter()
            logits = self.logits[first * self._batch_size :]
            self._take_steps(block._replace(rows=rows), rates[first:stop], seed, totals, team, logits)
            return time.perf_counter() - start

        # Whether a team pays depends on how near the cores are, and how busy. The result is the same.
        trial = len(rates) // _TRIAL_PARTS if len(rates) >= _LEAST_STEPS_FOR_TRIAL else 0
        pays = not trial or seconds(0, trial, 1) > seconds(trial, 2 * trial, self._team)
        seconds(2 * trial, len(rates), self._team if pays else 1)
        return Totals._make(totals.tolist())

    def _take_steps(
        self, block: Block, rates: np.ndarray, seed: int, totals: np.ndarray, team: int, logits: np.ndarray
    ) -> None:
        paces = with_nadam_paces(self._nadam, rates, self.steps) if self._nadam else rates
        job = *self._tables, self._work, *block, paces, self.steps, seed, logits, totals
        if team == 1:
            machine()(self._alone, *job, _NO_BOARD, 1, 0)
        else:
            _side_by_side(partial(machine(), self._together, *job, new_board(team), team), team)
        self.steps += len(rates)

    def score(self, block: Block) -> Totals:
        """Threads take fixed pieces of the rows, so that the sums don't depend on their number."""
        length = self._piece_length
        if self._keeps_logits:
            self._make_room(block)
        if len(block.rows) <= length:
            return Totals._make(self._score(block, 0, self.logits).tolist())
        pieces = np.split(block.rows, range(length, len(block.rows), length))
        threads, sums, work = (
            min(self._threads, len(pieces)),
            np.zeros((len(pieces), SUMS)),
            self._scoring_work,
        )
        work += [aligned_zeros(len(work[0])) for _ in range(len(work), threads)]

        def score_share(me: int) -> None:
            for piece in range(me, len(pieces), threads):
                logits = self.logits[piece * length :]
                sums[piece] = self._score(block._replace(rows=pieces[piece]), me, logits)

        _side_by_side(score_share, threads)
        return Totals._make(sums.sum(axis=0).tolist())

    def _make_room(self, block: Block) -> None:
        self.logits = np.empty((len(block.rows), self._units), np.float32)

    def _score(self, block: Block, me: int, logits: np.ndarray) -> np.ndarray:
        totals = np.zeros(SUMS)
        rest = _NO_VECTOR, 0, 0, logits, totals, _NO_BOARD, 1, 0
        machine()(self._scoring, *self._tables, self._scoring_work[me], *block, *rest)
        return totals

    def get_weights(self) -> list[np.ndarray]:
        return self._layout.read(self._state)

    def set_weights(self, weights: list[np.ndarray]) -> None:
        self._layout.write(self._state, weights)

    def get_moments(self) -> Moments:
        _, first, second = self._state.reshape(3, -1)
        return Moments(self.steps, self._layout.read(first), self._layout.read(second))

    def set_moments(self, moments: Moments) -> None:
        _, first, second = self._state.reshape(3, -1)
        self.steps = moments.steps
        self._layout.write(first, moments.first)
        self._layout.write(second, moments.second)
