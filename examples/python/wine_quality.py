"""A wine's quality in three grades, from its chemistry and colour."""

import matplotlib.pyplot as plt
import pandas as pd
from public_data import public_file

import broodnet as bn

red = pd.read_csv(public_file("winequality-red.csv"), sep=";")
white = pd.read_csv(public_file("winequality-white.csv"), sep=";")
wine = pd.concat([red.assign(white=0), white.assign(white=1)], ignore_index=True)
# Scaled with the features, the grades would be 0, 0.5 and 1. Keras cuts 0.5 to 0, merges two grades, and
# reports a two-class accuracy of about 0.81. Here the label stays apart, and all three are scored.
grade = wine.pop("quality").clip(5, 7) - 5
grades = ["5 or less", "6", "7 or more"]
bn.plot_class_counts([grades[code] for code in grade])

bn.set_random_seed(1)
x_train, x_test, y_train, y_test = bn.split_data(wine, grade, test_size=0.2)
scaler = bn.RangeScaler().fit(x_train)
x_train, x_test = scaler.transform(x_train), scaler.transform(x_test)

model = bn.Sequential(
    [
        bn.Dense(48, activation="relu", input_shape=(12,)),
        bn.Dense(24, activation="relu"),
        bn.Dense(12, activation="relu"),
        bn.Dense(3, activation="softmax"),
    ]
)
# At this high rate some seeds kill the network. `fit` then warns that it learned nothing.
model.compile(optimizer=bn.Adam(learning_rate=0.07), loss="categorical_crossentropy", metrics=["accuracy"])
model.summary()
history = model.fit(x_train, bn.to_categorical(y_train, 3), epochs=25, validation_split=0.25)
history.plot()

print(bn.classification_report(truth=y_test, predicted=model.predict_classes(x_test), target_names=grades))
loss, accuracy = model.evaluate(x_test, bn.to_categorical(y_test, 3), verbose=0)
print(f"Test loss {loss:.9f}, accuracy {accuracy:.4f}")
plt.show()
