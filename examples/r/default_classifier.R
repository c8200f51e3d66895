# Table in, model out: the default classifier on the untouched Titanic file.

library(broodnet)
source("examples/r/public_data.R")

passengers <- read.csv(public_file("titanic_train.csv"))
train <- passengers[1:700, ]
test <- passengers[-(1:700), ]

model <- broodnet(Survived ~ . - Ticket - Cabin, train, seed = 1)
model
evaluate(model, test)
cat(sprintf("%.6f", predict(model, test[1:5, ], type = "prob")[["1"]]), "\n")
cat("Most important:", permutation_importance(model, test)$column[1:3], "\n")

# Find nine survivors in ten, at the price of more false alarms.
model <- choose_threshold(model, sensitivity = 0.9)
evaluate(model, test)
write_report(model, "titanic.html", train, test)
