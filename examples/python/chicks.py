"""Chick breeds from three lengths. examples/r/chicks.R gives the same numbers."""

import argparse
import sys
from pathlib import Path

import pandas as pd

import broodnet as bn
from broodnet.datasets import simulate_chicks

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "folder", nargs="?", type=Path, help="holds ch6-2_train.csv and ch6-2_test.csv; else chicks are simulated"
)
parser.add_argument("--engine", default="auto", choices=["auto", "numba", "tensorflow"])
arguments = parser.parse_args()

if arguments.folder:
    train = pd.read_csv(arguments.folder / "ch6-2_train.csv")
    test = pd.read_csv(arguments.folder / "ch6-2_test.csv")
else:
    print("These chicks are simulated.", file=sys.stderr)
    train, test = simulate_chicks()

scaler = bn.RangeScaler()
x_train = scaler.fit_transform(train.drop(columns="breeds"))
x_test = scaler.transform(test.drop(columns="breeds"))
y_train = bn.to_categorical(train["breeds"])

bn.set_random_seed(1)
model = bn.Sequential(
    [
        bn.Dense(16, activation="relu", input_shape=(3,)),
        bn.Dense(16, activation="relu"),
        bn.Dense(3, activation="softmax"),
    ]
)
model.summary()

model.compile(optimizer="adam", loss="categorical_crossentropy", metrics=["accuracy"])
history = model.fit(
    x_train, y_train, epochs=300, batch_size=16, validation_split=0.2, engine=arguments.engine
)

predicted = y_train.columns[model.predict_classes(x_test, engine=arguments.engine)]
print(bn.confusion_matrix(truth=test["breeds"], predicted=predicted))
print(f"Last validation loss: {history.history['val_loss'][-1]:.9f}")
