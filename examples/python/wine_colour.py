"""Red or white, from a wine's chemistry and its quality score."""

import matplotlib.pyplot as plt
import pandas as pd
from public_data import public_file

import broodnet as bn

red = pd.read_csv(public_file("winequality-red.csv"), sep=";")
white = pd.read_csv(public_file("winequality-white.csv"), sep=";")
wine = pd.concat([red.assign(colour="red"), white.assign(colour="white")], ignore_index=True)
colour = wine.pop("colour")
bn.plot_class_counts(colour)

bn.set_random_seed(1)
x_train, x_test, y_train, y_test = bn.split_data(wine, bn.to_categorical(colour), test_size=0.2)
scaler = bn.RangeScaler().fit(x_train)

model = bn.Sequential(
    [
        bn.Dense(units=48, activation="relu", input_shape=(12,)),
        bn.Dense(units=24, activation="relu"),
        bn.Dense(units=12, activation="relu"),
        bn.Dense(units=2, activation="softmax"),
    ]
)
model.compile(optimizer=bn.Adam(lr=0.07), loss="categorical_crossentropy", metrics=["accuracy"])
model.summary()
history = model.fit(scaler.transform(x_train), y_train, epochs=25, batch_size=32, validation_split=0.25)
history.plot()

loss, accuracy = model.evaluate(scaler.transform(x_test), y_test, verbose=0)
print(f"Test loss {loss:.9f}, accuracy {accuracy:.4f}")
plt.show()
