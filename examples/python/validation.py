"""From simulated visits, with repeated patients and a rare outcome, to a finished validation."""

import broodnet as bn

train, later = bn.simulate_visits()

# A patient's visits share a fold, and count together in every interval.
model = bn.Classifier(random_state=1).fit(train, "admitted", groups="patient")
model.choose_threshold(0.1)
print(model.evaluate(by=train["sex"]))
print("Most important:", *bn.permutation_importance(model)["column"][:3])

# Later patients: how they differ, and whether the model holds for them.
changes = model.drift(later)
print("Drifted:", *changes["column"][changes["drifted"]])
scores = model.evaluate(later, by="sex")
print(scores)
curve = scores.decision_curve
for threshold, benefit, of_all in zip(*curve.values(), strict=True):
    if threshold in (0.05, 0.1, 0.2):
        print(f"Net benefit at {threshold:.2f}: {benefit:.6f}, against {of_all:.6f} for acting on all")
admissions = later[later["admitted"] == "yes"]
print(f"90% sets hold {model.predict_sets(admissions)[:, 1].mean():.6f} of the admissions")

# The reasons for one of them.
why = model.contributions(admissions[:1])
print(*(f"{name} {value:+.6f}" for name, value in why.iloc[0].items()))

bn.plot_calibration(scores)
bn.plot_decision_curve(scores)
bn.plot_contributions(why, admissions[:1])
bn.write_report(model, "visits.html", train, later, by="sex")
