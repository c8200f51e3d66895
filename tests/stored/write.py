"""Stores models in each way, with what they predict. Run it with the release whose number it is given."""

import json
import pickle
import sys
from pathlib import Path

import joblib
import numpy as np
from sklearn.pipeline import make_pipeline

import broodnet as bn

ROWS = {
    "wing_length": [240, 218, 251],
    "tail_length": [64, 67, 73],
    "comb_height": [None, 36, 33],
    "farm": ["north", None, "south"],
    "hatched": ["2021-03-04", "2022-01-01", "2021-08-15"],
    "id": [1, 2, 3],
}


def keras_network(n_inputs, n_classes):
    import keras

    return keras.Sequential([keras.Input((n_inputs,)), keras.layers.Dense(n_classes, "softmax")])


def models():
    """On simulated chicks, with a column of each kind."""
    rng = np.random.default_rng(0)
    table = bn.simulate_chicks()[0][::4].reset_index(drop=True)
    breeds = table.pop("breeds")
    table["farm"] = rng.choice(["north", "south", "east", ""], len(table))
    table["hatched"] = np.datetime64("2021-01-01") + rng.integers(0, 500, len(table)).astype("m8[D]")
    table["id"] = range(len(table))
    numerals = breeds.map({"a": "10", "b": "2", "c": "2"})
    small = {"epochs": 20, "folds": 2, "random_state": 1}
    goal = {"threshold": {"sensitivity": 0.6}, "class_weight": {"10": 2}}
    own = bn.Sequential([bn.Dense(4, "relu"), bn.Dense(3, "softmax")])
    from_keras = bn.Classifier(network=keras_network, **small).fit(table, breeds)
    from_keras.save("keras.brood")
    return {
        "numerals": bn.Classifier(hidden=[], repeats=2, **goal, **small).fit(table, numerals),
        "pipeline": make_pipeline(bn.RangeScaler(), bn.Classifier(network=own, **small)).fit(table, breeds),
        "keras": bn.load("keras.brood"),
    }


def main(folder):
    fitted = models()
    expected = {name: model.predict_proba(ROWS).tolist() for name, model in fitted.items()}
    expected["labels"] = fitted["numerals"].predict(ROWS).tolist()
    expected["out of fold"] = fitted["numerals"].oof_.log_loss
    network = bn.Sequential([bn.Dense(2, "softmax", input_shape=(1,))])
    network.compile(bn.Adam(0.1), "sparse_categorical_crossentropy")
    history = network.fit([[0], [1]], [0, 1], epochs=30, verbose=0, seed=1)
    expected["network"] = network.predict([[0.3]]).tolist()
    others = {
        "network": network,
        "history": history,
        "scores": fitted["numerals"].oof_,
        "unfitted": bn.Classifier(epochs=3),
    }
    folder.mkdir(exist_ok=True)
    fitted["numerals"].save(folder / "numerals.brood")
    (folder / "models.pkl").write_bytes(pickle.dumps(fitted | others))
    joblib.dump(fitted["pipeline"], folder / "pipeline.joblib", compress=3)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main(Path(__file__).with_name(sys.argv[1]))
