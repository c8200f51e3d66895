"""Diabetes from eight measures, with one sigmoid unit and again with two softmax units."""

import matplotlib.pyplot as plt
import pandas as pd
from public_data import public_file

import broodnet as bn

patients = pd.read_csv(public_file("diabetes.csv"), header=None)
healthy = patients.pop(8)  # in this file, 1 means not diabetic
new_patient = [[-0.34, 0.49, 0.18, -0.29, 0, 0, -0.53, -0.03]]

bn.set_random_seed(1)
x_train, x_test, y_train, y_test = bn.split_data(patients, healthy, test_size=0.3)

for output, loss_name in [
    (bn.Dense(1, activation="sigmoid"), "binary_crossentropy"),
    (bn.Dense(2, activation="softmax"), "sparse_categorical_crossentropy"),
]:
    model = bn.Sequential(
        [bn.Dense(64, activation="relu", input_dim=8), bn.Dense(32, activation="relu"), output]
    )
    model.compile(optimizer="adam", loss=loss_name, metrics=["accuracy"])
    model.summary()
    history = model.fit(x_train, y_train, epochs=100, validation_split=0.2)
    history.plot()

    loss, accuracy = model.evaluate(x_test, y_test, verbose=0)
    print(f"Test loss {loss:.9f}, accuracy {accuracy:.4f}")
    print(f"The new patient is not diabetic with probability {model.predict(new_patient)[0, -1]:.9f}")
plt.show()
