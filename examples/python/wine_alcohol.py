"""A number from a table: the alcohol of red wines, with an interval for each."""

import matplotlib.pyplot as plt
from public_data import public_file

import broodnet as bn

wines = bn.read_table(public_file("winequality-red.csv"))
train, test = wines[:1200], wines[1200:]

model = bn.Regressor(random_state=1).fit(train, "alcohol")
print(model)

scores = model.evaluate(test)
print(scores)
bn.plot_predictions(scores)

for mean, (low, high) in zip(model.predict(test[:3]), model.predict_interval(test[:3], 0.9), strict=True):
    print(f"{mean:.9f}, and nine times in ten from {low:.9f} to {high:.9f}")
plt.show()
