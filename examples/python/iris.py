"""Three species of iris, with integer labels."""

import matplotlib.pyplot as plt
import pandas as pd
from public_data import public_file

import broodnet as bn

flowers = pd.read_csv(public_file("iris.data"), header=None)
codes, species = pd.factorize(flowers.pop(4), sort=True)

bn.set_random_seed(1)
x_train, x_test, y_train, y_test = bn.split_data(flowers, codes, test_size=0.3)
scaler = bn.RangeScaler().fit(x_train)
x_train, x_test = scaler.transform(x_train), scaler.transform(x_test)

model = bn.Sequential(
    [bn.Input(shape=(4,)), bn.Dense(8, activation="relu"), bn.Dense(3, activation="softmax")]
)
model.compile(optimizer=bn.Adam(0.1), loss="sparse_categorical_crossentropy", metrics=["accuracy"])
model.summary()
history = model.fit(x_train, y_train, epochs=50, validation_split=0.2)
history.plot()

truth, predicted = species[y_test], species[model.predict(x_test).argmax(axis=1)]
confusion = bn.confusion_matrix(truth=truth, predicted=predicted)
print(confusion)
bn.plot_confusion_matrix(confusion)
print(bn.classification_report(truth=truth, predicted=predicted))
loss, accuracy = model.evaluate(x_test, y_test, verbose=0)
print(f"Test loss {loss:.9f}, accuracy {accuracy:.4f}")
plt.show()
