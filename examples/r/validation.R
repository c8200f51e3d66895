# From simulated visits, with repeated patients and a rare outcome, to a finished validation.

library(broodnet)

visits <- simulate_visits()
train <- visits$train
later <- visits$test

# A patient's visits share a fold, and count together in every interval.
model <- broodnet(admitted ~ ., train, groups = patient, seed = 1)
model <- choose_threshold(model, value = 0.1)
evaluate(model, by = train$sex)
cat("Most important:", permutation_importance(model)$column[1:3], "\n")

# Later patients: how they differ, and whether the model holds for them.
changes <- drift(model, later)
cat("Drifted:", changes$column[changes$drifted], "\n")
scores <- evaluate(model, later, by = sex)
scores
curve <- subset(scores$decision_curve, threshold %in% c(0.05, 0.1, 0.2))
writeLines(sprintf(
  "Net benefit at %.2f: %.6f, against %.6f for acting on all",
  curve$threshold, curve$net_benefit, curve$treat_all
))
admissions <- subset(later, admitted == "yes")
sets <- predict(model, admissions, type = "set")
cat(sprintf("90%% sets hold %.6f of the admissions\n", mean(sets[, "yes"])))

# The reasons for one of them.
why <- contributions(model, admissions[1, ])
cat(sprintf("%s %+.6f", names(why), unlist(why)), "\n")

plot(scores, "calibration")
plot(scores, "decision_curve")
plot(why, admissions[1, ])
write_report(model, "visits.html", train, later, by = sex)
