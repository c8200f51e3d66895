"""What a table regressor asks of the engines: the deviance, a network for one amount, and the blend."""

import keras
import numpy as np
import pytest
from engine_cases import CASES, NO_WEIGHTS, Case
from numpy.testing import assert_allclose
from sklearn.metrics import mean_tweedie_deviance

import broodnet as bn
from broodnet.engines import make_predictor, make_trainer
from broodnet.engines.protocol import Block, Objective
from broodnet.engines.tensorflow import blend_to_keras, describe_keras, initial_weights, save_keras
from broodnet.ensemble.recipe import Recipe
from broodnet.ensemble.training import Job, Workers, train_members
from broodnet.network.dense import DenseNetwork
from broodnet.network.encoding import TERM, Encoding
from broodnet.network.final_form import Amounts
from broodnet.network.keras_network import KerasNetwork
from broodnet.network.losses import LogLinkDeviance
from broodnet.validation.split import Split

ENGINES = "numba", "tensorflow"
ONE = np.ones((1, 1), np.float32)


def deviance_and_slope(engine, power):
    """A function of one output and one target. The output is a bias, which one step moves by the slope."""
    network = DenseNetwork((1,), [bn.Dense(1)])
    trainer = make_trainer(engine, network, [ONE, ONE[0]], Objective(LogLinkDeviance(power), bn.SGD()), 1, 1)

    def measure(output, target):
        trainer.set_weights([0 * ONE, output * ONE[0]])
        loss = trainer.train(Block(ONE, target * ONE, NO_WEIGHTS, np.arange(1)), ONE[0], 0).loss
        return loss, -trainer.get_weights()[0].item()

    return measure


@pytest.mark.parametrize("power", [1, 1.00001, 1.5, 1.99999, 2])
def test_the_deviance_is_scikit_learns(power):
    measure, loss = deviance_and_slope("numba", power), LogLinkDeviance(power)
    for output in -12.0, 0.5, 14.0:
        for target in [2.0**-20, 1.0, 2.0**21] + [0.0] * (power < 1.9):
            mean = np.exp(output)
            expected = mean_tweedie_deviance([target], [mean], power=power)
            assert_allclose(
                measure(output, target), [expected, 2 * (mean - target) * mean ** (1 - power)], 1e-5
            )
            assert_allclose(loss.row_losses(target * ONE, output * ONE), expected, 1e-7)


@pytest.mark.parametrize("power", [1, 1.5, 2])
def test_wild_outputs_and_zeros_leave_the_deviance_finite_and_pulling_back(power):
    ours, theirs = (deviance_and_slope(engine, power) for engine in ENGINES)
    for output, target in (500.0, 0.0), (500.0, 3.0), (-500.0, 3.0), (-5.0, 0.0):
        loss, slope = ours(output, target)
        assert np.isfinite(np.float32([loss, slope**2])).all()
        assert np.sign(slope) == (1 if output > 0 or not target else -1)
        assert_allclose(theirs(output, target), [loss, slope], 1e-5)
    assert np.isnan(ours(np.nan, 1.0)[0])


@pytest.mark.parametrize("power", [0.5, 2.5, "1"])
def test_the_power_lies_between_poisson_and_gamma(power):
    with pytest.raises(bn.InputError, match="`power`"):
        LogLinkDeviance(power)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_member_learns_the_means_of_costs_that_are_mostly_zero(engine):
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=4000)
    costs = np.float32(rng.exponential(4.0**groups) * (rng.random(4000) < 0.3))
    network = DenseNetwork((1,), [Encoding(np.array([(0, 0, 3, 0, 0, 0, 0)], TERM)), bn.Dense(1)])
    recipe = Recipe(
        "", network, Objective(LogLinkDeviance(1.5), bn.Adam(0.05)), network.initial_weights, 20, 200
    )
    held = np.arange(4000) < 400
    examples = Block(np.float32(groups[:, None]), costs[:, None], NO_WEIGHTS, np.arange(4000))
    (member,) = train_members([Job(recipe, Split(~held, held, 0, 0), (1,), examples)], Workers(engine))
    means = np.array([costs[~held & (groups == group)].mean() for group in range(3)])
    assert_allclose(np.exp(member.outputs[:, 0]), means[groups[held]], rtol=0.03)


@pytest.mark.parametrize(
    ("form", "finish"),
    [
        (Amounts(), lambda z: z),
        (Amounts(1e6, 2e5, 0.0), lambda z: np.maximum(z * 1e6 + 2e5, 0)),
    ],
)
def test_a_blend_ends_in_the_form_that_it_is_given(form, finish, tmp_path):
    cases = CASES["deviance of power 1"], Case((4,), [bn.Dense(1)])
    x = cases[0].block.x
    outputs = [make_predictor("numba", case.network, case.weights)(x) for case in cases]
    blended = 0.3 * outputs[0] + 0.6 * outputs[1]
    offset = -np.median(blended)
    expected = finish(blended + offset)
    assert form.lower_bound is None or 0 < np.mean(expected == form.lower_bound) < 1
    blend = blend_to_keras([(case.network, case.weights) for case in cases], [0.3, 0.6], offset, form)
    save_keras(blend, tmp_path / "blend.keras")
    found = keras.saving.load_model(tmp_path / "blend.keras")(x)
    assert_allclose(found, expected, rtol=1e-5, atol=1e-6 * form.scale)


def own(units=1, activation=None):
    layers = keras.layers.LayerNormalization(), keras.layers.Dense(units, activation)
    return keras.Sequential([keras.Input((5,)), *layers])


def test_an_own_network_for_one_amount_keeps_its_loss_and_steps_as_in_keras():
    model, block = own(), CASES["mse"].block
    model.compile(keras.optimizers.SGD(0.1), keras.losses.Huber(0.5))
    described = describe_keras(model, 5, 1)
    network = KerasNetwork.from_dict(described.to_dict())
    assert (network.units, network.output_activation, network.loss) == (1, "linear", bn.Huber(0.5))
    objective = Objective(network.loss, network.optimizer)
    trainer = make_trainer("auto", network, initial_weights(described, 0), objective, len(block.rows), 1)
    trainer.train(block, np.float32([0.1]), 0)
    model.train_on_batch(*(each[block.rows] for each in block[:3]))
    assert_allclose(
        make_predictor("auto", network, trainer.get_weights())(block.x), model(block.x), atol=1e-5
    )


@pytest.mark.parametrize(("options", "named"), [((2,), "one amount"), ((1, "sigmoid"), "last `activation`")])
def test_an_own_network_for_an_amount_ends_in_one_linear_unit(options, named):
    with pytest.raises(bn.InputError, match=named):
        describe_keras(own(*options), 5, 1)


def test_a_classifier_refuses_a_network_that_is_compiled_for_amounts():
    network = bn.Sequential([bn.Dense(1, "sigmoid")])
    network.compile("adam", "mse")
    with pytest.raises(bn.InputError, match="not for classes"):
        bn.Classifier(network=network).fit(CASES["mse"].block.x, np.arange(26) % 2)
