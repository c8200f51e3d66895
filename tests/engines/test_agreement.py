"""The two engines against each other, and against Keras' own `fit`."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from engine_cases import CASES, NO_WEIGHTS, Case, softmax

from broodnet.engines import make_predictor, make_trainer, tensorflow_engine
from broodnet.engines.protocol import Block, Objective
from broodnet.network.dense import DenseNetwork
from broodnet.network.layers import Dense, Dropout
from broodnet.network.losses import BinaryCrossentropy
from broodnet.network.optimizers import SGD

ENGINES = "numba", "tensorflow"


def assert_close(ours, theirs, tolerance=3e-6):
    for mine, other in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, other, rtol=1e-5, atol=tolerance, strict=True)


@pytest.mark.parametrize("name", CASES)
def test_engines_agree_on_loss_update_and_moments(name):
    case = CASES[name]
    ours, theirs = (case.trainer(engine) for engine in ENGINES)
    rates = case.rates * np.linspace(1, 0.5, len(case.rates), dtype=np.float32)
    assert_close(ours.train(case.block, rates, 0), theirs.train(case.block, rates, 0))
    assert_close(ours.get_weights(), theirs.get_weights())
    assert_close(ours.score(case.block), theirs.score(case.block))
    assert np.abs(ours.get_weights()[0] - case.weights[0]).max() > 1e-3
    mine, other = ours.get_moments(), theirs.get_moments()
    assert mine.steps == other.steps == len(rates)
    assert_close(mine.second, other.second)
    if getattr(case.optimizer, "momentum", True):
        assert_close(mine.first, other.first)


@pytest.mark.parametrize("name", ["encoding", "crosses", "flatten, no bias", "normalization last", "binary"])
def test_engines_agree_on_predictions(name):
    case = CASES[name]
    ours, theirs = (make_predictor(engine, case.network, case.weights) for engine in ENGINES)
    for x in np.tile(case.block.x, (90, 1)), case.block.x[:1], case.block.x[:0]:
        assert_close([ours(x), ours(x, activate=False)], [theirs(x), theirs(x, activate=False)])


@pytest.mark.parametrize(
    "name", ["adam", "normalization between, short batch", "penalties, batch of one left", "binary"]
)
def test_two_epochs_match_keras_fit(name):
    case, rows = CASES[name], CASES[name].block.rows
    model = tensorflow_engine().to_keras(case.network, case.weights, case.loss, case.optimizer, ["accuracy"])
    history = model.fit(
        case.block.x[rows],
        case.block.labels[rows],
        sample_weight=case.block.weights[rows] if case.weighted else None,
        batch_size=case.batch,
        epochs=2,
        shuffle=False,
        verbose=0,
    ).history
    trainer = case.trainer("numba")
    means = np.array([trainer.train(case.block, case.rates, 0) for _ in range(2)]).T[:2] / len(rows)
    assert_close(means, np.array([history["loss"], history["accuracy"]]))
    assert_close(trainer.get_weights(), model.get_weights())


@pytest.mark.parametrize("name", ["encoding, rate factors", "rmsprop with momentum"])
def test_a_fit_goes_on_across_engines_and_block_lengths(name):
    case = CASES[name]
    unbroken, ours, theirs = (case.trainer(engine) for engine in ("numba", *ENGINES))
    before = ours
    for trainer, steps in (ours, 2), (theirs, 3), (theirs, 1), (ours, 2):
        trainer.set_weights(before.get_weights())
        trainer.set_moments(before.get_moments())
        for each in trainer, unbroken:
            each.train(case.block._replace(rows=case.block.rows[: steps * case.batch]), case.rates[:steps], 0)
        before = trainer
    assert_close(ours.get_weights(), unbroken.get_weights())


@pytest.mark.parametrize("engine", ENGINES)
def test_dropout_keeps_its_rate_and_scale_and_follows_the_seed(engine):
    width, rate = 20_000, 0.3
    network = DenseNetwork((width,), [Dropout(rate), Dense(1, "sigmoid", use_bias=False)])
    zero = [np.zeros((width, 1), np.float32)]
    block = Block(np.ones((2, width), np.float32), np.ones((2, 1), np.float32), NO_WEIGHTS, np.arange(2))
    trainer = make_trainer(engine, network, zero, Objective(BinaryCrossentropy(), SGD()), 2, 1)
    start = trainer.get_moments()

    def times_kept(seed, rates, restart=True):
        """From zero weights, a step at rate 4 sums what the layer saw of the two rows."""
        trainer.set_weights(zero)
        if restart:
            trainer.set_moments(start)
        trainer.train(block._replace(rows=np.tile(block.rows, len(rates))), np.float32(rates), seed)
        return trainer.get_weights()[0][:, 0] * (1 - rate)

    kept = times_kept(1, [4, 0])
    np.testing.assert_allclose(kept, kept.round(), atol=1e-5)
    shares = np.bincount(kept.round().astype(int)) / width
    np.testing.assert_allclose(shares, [rate**2, 2 * rate * (1 - rate), (1 - rate) ** 2], atol=0.015)
    others = (
        times_kept(1, [4, 0], restart=False),
        times_kept(2, [4, 0]),
        times_kept(1, [0, 4]),
        np.roll(kept, 1),
    )
    assert all(abs(np.corrcoef(kept, other)[0, 1]) < 0.035 for other in others)
    assert np.array_equal(kept, times_kept(1, [4, 0]))
    trainer.set_weights([np.full((width, 1), 2.0**-14, np.float32)])
    assert trainer.score(block).loss == pytest.approx(2 * np.log1p(np.exp(-width / 2**14)), rel=1e-5)


def test_the_way_back_uses_the_same_dropout_mask():
    """With a fixed seed the loss is a plain function of the weights, so differences give its gradient."""
    case = Case((4,), [Dense(20, "tanh"), Dropout(0.4), Dense(9), Dropout(0.2), Dropout(0.1), softmax()])

    def step(weights):
        trainer = case.trainer("numba")
        trainer.set_weights(weights)
        return trainer.train(case.block, case.rates, 5).loss / case.rows, trainer.get_weights()

    for place, (before, after) in enumerate(zip(case.weights, step(case.weights)[1], strict=True)):
        size = np.linalg.norm(before - after)
        nudge = 0.01 * (before - after) / size
        up, down = (
            step([*case.weights[:place], moved, *case.weights[place + 1 :]])[0]
            for moved in (before + nudge, before - nudge)
        )
        assert (up - down) / 0.02 == pytest.approx(size, rel=2e-3)


def test_tensorflow_repeats_its_bits_and_leaves_global_randomness_alone():
    case = Case((4,), [Dense(20, "relu"), Dropout(0.4), softmax()], optimizer=SGD(0.1), rows=21, batch=7)
    tensorflow_engine()
    results = []
    for global_seed in 1, 2:
        random.seed(global_seed)
        np.random.seed(global_seed)
        trainer = case.trainer("tensorflow")
        results.append(
            (trainer.train(case.block, case.rates, 9), [w.tobytes() for w in trainer.get_weights()])
        )
        assert random.random() == random.Random(global_seed).random()
        assert np.random.random() == np.random.RandomState(global_seed).random()
    assert results[0] == results[1]


@pytest.mark.parametrize("engine", ENGINES)
def test_divergence_shows_in_the_loss(engine):
    case = Case((6,), [Dense(18, "relu"), Dense(18, "relu"), softmax()], optimizer=SGD(1e30), batch=7)
    assert not np.isfinite(case.trainer(engine).train(case.block, case.rates, 0).loss)


def test_tensorflow_trainers_on_threads_do_not_disturb_each_other():
    case = Case((4,), [Dense(20, "relu"), Dropout(0.4), softmax()], optimizer=SGD(0.1), rows=21, batch=7)

    def fit(_):
        trainer = case.trainer("tensorflow")
        trainer.train(case.block, case.rates, 9)
        return make_predictor("tensorflow", case.network, trainer.get_weights())(case.block.x).tobytes()

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(fit, range(2))) == {fit(0)}


def test_crosses_add_up_the_cells_that_their_cuts_name():
    case = CASES["crosses"]
    table, cuts, kernel, bias = case.weights
    expected = np.zeros((len(case.block.x), 3))
    for row, x in enumerate(case.block.x):
        for cross, own in enumerate(cuts.reshape(19, 7, 5)):
            cell = sum(
                step + slope * x[int(at)] for at, low, high, step, slope in own if low < x[int(at)] < high
            )
            expected[row] += table.reshape(19, 3, 32)[cross, :, int(cell) % 32]
    logits = make_predictor("numba", case.network, case.weights)(case.block.x, activate=False)
    np.testing.assert_allclose(logits, expected @ kernel + bias, atol=1e-5)


def test_predictors_that_share_a_graph_keep_their_own_weights():
    case = CASES["binary"]
    sets = [case.weights, [-array for array in case.weights]]
    predictors = [make_predictor("tensorflow", case.network, weights) for weights in sets]
    for number in (0, 1, 0):
        expected = make_predictor("numba", case.network, sets[number])(case.block.x)
        assert_close([predictors[number](case.block.x)], [expected])
