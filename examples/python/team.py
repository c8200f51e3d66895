"""Python's side of examples/r/team.R, which runs first. It needs rpy2 and the R package."""

import broodnet as bn
from broodnet.r import caret_confusion_matrix, read_rds, write_rds

chicks = read_rds("new_chicks.rds")
theirs = bn.load("from_r.brood")  # This needs no R.
print(f"R's model: log loss {theirs.evaluate(chicks).log_loss:.10f}")

ours = bn.Classifier(hidden=32, random_state=2).fit(bn.simulate_chicks()[0], "breeds")
print(f"Python's model: log loss {ours.evaluate(chicks).log_loss:.10f}")
write_rds(ours, "from_python.rds")

print(caret_confusion_matrix(truth=chicks["breeds"], predicted=ours.predict(chicks))["text"])
