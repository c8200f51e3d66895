"""What each effort trains, on simulated tables."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import broodnet as bn
from broodnet.ensemble.seats import seats
from broodnet.trees.forest import Forest


def steps(n_rows, seed=0):
    """A sharp interaction of two numbers, beside noise and a category."""
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.random((n_rows, 4)), columns=list("abcd")).assign(e=rng.choice(list("uvw"), n_rows))
    return x, ((x.a > 0.3) & (x.b > 0.6)) ^ (x.e == "u") ^ (rng.random(n_rows) < 0.02)


def has_trees(model):
    return any(isinstance(member.network, Forest) for member in model.model_.ensemble.all_members)


@pytest.mark.parametrize("effort", ["fast", "normal", "best"])
@pytest.mark.parametrize("kind", [bn.Classifier, bn.Regressor])
def test_each_effort_learns_is_stored_whole_and_ignores_threads(kind, effort):
    (x, y), (new, new_y) = steps(600), steps(1000, 1)
    one, two = (kind(effort=effort, random_state=1, n_jobs=n).fit(x, y * 1.0) for n in (1, 2))
    predict = kind.predict_proba if kind is bn.Classifier else kind.predict
    assert np.mean((one.predict(new) > 0.5) == new_y) > 0.9
    assert has_trees(one) == (effort == "best") == (" trees." in str(one))
    assert sum(one.model_.ensemble.kind_shares().values()) == pytest.approx(1)
    for other in (two, pickle.loads(pickle.dumps(one))):
        assert other.effort == effort
        np.testing.assert_array_equal(predict(other, new), predict(one, new))
    np.testing.assert_array_equal(predict(one, new[:1]), predict(one, new)[:1])


def test_crosses_learn_pairs_of_levels_that_hidden_layers_miss():
    rng = np.random.default_rng(0)
    a, b = rng.integers(40, size=(2, 9000))
    x = pd.DataFrame({"a": pd.Categorical(a), "b": pd.Categorical(b)})
    y = rng.random((40, 40))[a, b] > 0.5
    model = bn.Classifier(random_state=1, folds=np.arange(6000) % 5).fit(x[:6000], y[:6000])
    assert next(iter(model.model_.ensemble.kind_shares())) == "crosses"
    assert roc_auc_score(y[6000:], model.predict_proba(x[6000:])[:, 1]) > 0.95


def test_on_noise_the_best_effort_does_not_flatter_itself():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(300, 60)), rng.random(300) < 0.5
    assert bn.Classifier(effort="best", random_state=1).fit(x, y).oof_.roc_auc < 0.58


def test_without_hidden_layers_no_member_has_interactions():
    x, y = steps(300)
    model = bn.Regressor(effort="best", hidden=[], random_state=1).fit(x[["a", "b"]], x.a * x.b - y)
    corners = model.predict({"a": [0.2, 0.2, 0.8, 0.8], "b": [0.2, 0.8, 0.2, 0.8]})
    assert corners @ [1, -1, -1, 1] == pytest.approx(0, abs=1e-5)


def test_a_large_table_trains_weak_kinds_only_once(monkeypatch):
    from broodnet.ensemble import candidates

    kinds = []
    train = candidates.train_members
    monkeypatch.setattr(
        candidates,
        "train_members",
        lambda jobs, workers: kinds.extend(x.recipe.kind for x in jobs) or train(jobs, workers),
    )
    model = bn.Classifier(random_state=1, epochs=3).fit(*steps(8000))
    counts = pd.Series(kinds).value_counts()
    assert set(counts) == {1, 5} and (counts[list(model.model_.ensemble.kind_shares())] == 5).all()
    assert len(model.model_.held_out.leading.scored) == 8000


def test_reserves_hand_their_shares_to_the_members_that_predict():
    ensemble = bn.Classifier(effort="fast", random_state=1).fit(*steps(600)).model_.ensemble
    assert len(ensemble.voters) == 7 < len(ensemble.members)
    for kind in ensemble.kind_shares():
        every, voting = (
            sum(x.share for x in some if x.kind == kind) for some in (ensemble.members, ensemble.voters)
        )
        assert voting == pytest.approx(every)
    assert {member.split for member in ensemble.voters} == set(ensemble.splits)


def test_seats_follow_the_shares():
    assert seats(np.array([0.6, 0.3, 0.1]), 9, 5).tolist() == [5, 3, 1]
    assert seats(np.array([0.9, 0.1]), 16, 5).tolist() == [5, 5]
    assert seats(np.array([0.5, 0.3, 0.2]), 2, 5).tolist() == [1, 1, 1]


def test_memory_stays_a_few_times_that_of_the_predictions_for_many_classes():
    rng = np.random.default_rng(0)
    y = np.arange(3000) % 1000
    x = rng.normal(size=(1000, 5))[y] + rng.normal(size=(3000, 5)) / 10
    tracemalloc.start()
    bn.Classifier(epochs=1, hidden=16, random_state=1).fit(x, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * 3000 * 1000 * 8


def test_what_effort_cannot_do_is_refused():
    x, y = steps(600)
    with pytest.raises(bn.InputError, match="`effort` must be"):
        bn.Classifier(effort="high").fit(x, y)
    with pytest.raises(bn.InputError, match="Leave it out with `network`"):
        bn.Classifier(effort="best", network=bn.Sequential([bn.Dense(2)])).fit(x, y)
    with pytest.raises(bn.InputError, match="Keras has no trees"):
        bn.Classifier(effort="best", random_state=1).fit(x, y).to_keras()
