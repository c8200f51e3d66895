"""Three species of iris, with early stopping and a checkpoint of the best epoch."""

from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import pandas as pd
from public_data import public_file

import broodnet as bn

flowers = pd.read_csv(public_file("iris.data"), header=None)
species = bn.to_categorical(flowers.pop(4))

bn.set_random_seed(1)
x_train, x_test, y_train, y_test = bn.split_data(flowers, species, test_size=0.1)

model = bn.Sequential()
model.add(bn.Dense(256, activation="relu", input_shape=(4,)))
model.add(bn.Dense(128, activation="relu"))
model.add(bn.Dense(32, activation="relu"))
model.add(bn.Dense(3, activation="softmax"))
model.compile(optimizer="adam", loss="categorical_crossentropy", metrics=["acc"])
model.summary()

with TemporaryDirectory() as folder:
    path = Path(folder, "best.brood")  # a name in .keras or .h5 gives a file for Keras
    callbacks = [bn.EarlyStopping(patience=3), bn.ModelCheckpoint(path, save_best_only=True)]
    history = model.fit(x_train, y_train, epochs=50, validation_split=0.1, callbacks=callbacks)
    best = bn.load(path)
history.plot()

print("Predicted:", *species.columns[best.predict_classes(x_test)])
loss, accuracy = best.evaluate(x_test, y_test, verbose=0)
print(f"Test loss {loss:.9f}, accuracy {accuracy:.4f}, after {len(history.epoch)} epochs")
plt.show()
