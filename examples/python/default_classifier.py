"""Table in, model out: the default classifier on the untouched Titanic file."""

from public_data import public_file

import broodnet as bn

passengers = bn.read_table(public_file("titanic_train.csv")).drop(columns=["Ticket", "Cabin"])
train, test = passengers[:700], passengers[700:]

model = bn.Classifier(random_state=1).fit(train, "Survived")
print(model)
print(model.evaluate(test))
print(*(f"{chance:.6f}" for chance in model.predict_proba(test[:5])[:, 1]))
print("Most important:", *bn.permutation_importance(model, test)["column"][:3])

# Find nine survivors in ten, at the price of more false alarms.
model.choose_threshold(sensitivity=0.9)
print(model.evaluate(test))
bn.write_report(model, "titanic.html", train, test)
