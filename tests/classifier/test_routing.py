import numpy as np
import pytest
import sklearn
from sklearn.model_selection import GroupKFold, cross_validate

import broodnet as bn


@pytest.mark.parametrize(("kind", "target"), [(bn.Classifier, "breeds"), (bn.Regressor, "wing_length")])
def test_routed_groups_reach_the_splitter_and_the_fit(kind, target):
    train, _ = bn.simulate_chicks(1)
    X, y = train.drop(columns=target), train[target]
    groups = np.arange(len(X)) // 4
    model = kind(random_state=1, epochs=2)
    with sklearn.config_context(enable_metadata_routing=True):
        done = cross_validate(
            model,
            X,
            y,
            cv=GroupKFold(2),
            params={"groups": groups},
            return_estimator=True,
            return_indices=True,
        )
    rows = done["indices"]["train"][0]
    routed = done["estimator"][0].predict(X)
    assert np.array_equal(routed, model.fit(X.iloc[rows], y.iloc[rows], groups=groups[rows]).predict(X))
    assert not np.array_equal(routed, model.fit(X.iloc[rows], y.iloc[rows]).predict(X))
