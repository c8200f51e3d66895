"""Stores a regressor with what it predicts. Run it with the release whose number it is given."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import broodnet as bn

ROWS = {"patient_id": [3, 999], "dose": [1.5, 9.0], "note": ["sore head and a cough", "fine"]}


def visits():
    """Simulated, with a subject, a straight number, a text and a skewed target."""
    rng = np.random.default_rng(0)
    patient = np.arange(30).repeat(4)
    words = ["sore", "head", "and", "a", "cough", "no", "fever", "slept", "well"]
    notes = pd.Series([" ".join(row) for row in rng.choice(words, (120, 8))])
    dose = rng.exponential(size=120)
    cost = 20 * dose + 5 * notes.str.count("cough") + rng.uniform(0, 10, 30)[patient]
    return pd.DataFrame({"patient_id": patient, "dose": dose, "note": notes, "cost": cost})


def main(folder):
    model = bn.Regressor(hidden=2, folds=2, random_state=1).fit(visits(), "cost")
    expected = {"means": model.predict(ROWS).tolist(), "ends": model.predict_interval(ROWS).tolist()}
    folder.mkdir(exist_ok=True)
    model.save(folder / "regressor.brood")
    (folder / "regressor.json").write_text(json.dumps(expected | {"rmse": model.oof_.rmse}) + "\n")


if __name__ == "__main__":
    main(Path(__file__).with_name(sys.argv[1]))
