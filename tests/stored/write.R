# Stores a model as R does, with what it predicts. Run it with the release whose folder it is given.
library(broodnet)

chicks <- simulate_chicks()
train <- chicks$train[seq(1, 240, 4), ]
train$breeds <- factor(train$breeds, c("c", "unused", "a", "b"))
model <- broodnet(breeds ~ ., train, hidden = integer(), folds = 2, seed = 1)
rows <- chicks$test[c(1, 30, 60), ]
stored <- list(model = model, rows = rows, expected = predict(model, rows, type = "prob"))
saveRDS(stored, file.path(commandArgs(TRUE), "model.rds"))
