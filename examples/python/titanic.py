"""Who survived the Titanic, with one sigmoid unit."""

import matplotlib.pyplot as plt
import pandas as pd
from public_data import public_file

import broodnet as bn

passengers = pd.read_csv(public_file("titanic_train.csv"))
# Dummies with their levels spelled out, so that any file gets the same columns. First levels are dropped.
x = passengers[["Age", "SibSp", "Parch", "Fare"]].assign(
    second=passengers["Pclass"] == 2,
    third=passengers["Pclass"] == 3,
    male=passengers["Sex"] == "male",
    queenstown=passengers["Embarked"] == "Q",
    southampton=passengers["Embarked"] == "S",
)

bn.set_random_seed(1)
x_train, x_test, y_train, y_test = bn.split_data(x.astype(float), passengers["Survived"], test_size=0.3)
# The usual age and the ranges are learned from the training rows alone.
usual = {"Age": x_train["Age"].median()}
scaler = bn.RangeScaler().fit(x_train)
x_train, x_test = scaler.transform(x_train.fillna(usual)), scaler.transform(x_test.fillna(usual))

model = bn.Sequential()
model.add(bn.Dense(4, activation="relu", input_dim=9))
model.add(bn.Dense(1, activation="sigmoid"))
model.compile(optimizer=bn.Adam(learning_rate=0.01), loss="binary_crossentropy", metrics=["accuracy"])
model.summary()
history = model.fit(x_train, y_train, epochs=50, validation_split=0.2)
history.plot()

predicted = (model.predict(x_test)[:, 0] > 0.5).astype(int)
print(bn.classification_report(truth=y_test, predicted=predicted, target_names=["died", "survived"]))
loss, accuracy = model.evaluate(x_test, y_test, verbose=0)
print(f"Test loss {loss:.9f}, accuracy {accuracy:.4f}")
plt.show()
