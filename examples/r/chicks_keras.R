# Chick breeds, written as for R's keras package, with caret's scaling and confusion matrix.
# Only the first library() line differs from such a script, apart from the choice of data and engine.
#
# Rscript examples/r/chicks_keras.R [FOLDER] [--engine=tensorflow]
# FOLDER holds ch6-2_train.csv and ch6-2_test.csv. Without it, the chicks are simulated.

library(broodnet)
library(caret)

arguments <- commandArgs(trailingOnly = TRUE)
is_engine <- startsWith(arguments, "--engine=")
engine <- c(sub("--engine=", "", arguments[is_engine]), "auto")[1]
folder <- arguments[!is_engine]

if (length(folder)) {
  train <- read.csv(file.path(folder, "ch6-2_train.csv"))
  test <- read.csv(file.path(folder, "ch6-2_test.csv"))
} else {
  message("These chicks are simulated.")
  train <- simulate_chicks()$train
  test <- simulate_chicks()$test
}

ranges <- preProcess(train[, 1:3], method = "range")
x_train <- as.matrix(predict(ranges, train[, 1:3]))
x_test <- as.matrix(predict(ranges, test[, 1:3]))
breeds <- as.factor(train$breeds)
y_train <- to_categorical(as.numeric(breeds) - 1)

set_random_seed(1)
model <- keras_model_sequential()
model %>%
  layer_dense(units = 16, activation = "relu", input_shape = c(3)) %>%
  layer_dense(units = 16, activation = "relu") %>%
  layer_dense(units = 3, activation = "softmax")
summary(model)

model %>% compile(loss = "categorical_crossentropy", optimizer = "adam", metrics = "accuracy")
history <- model %>%
  fit(x_train, y_train, epochs = 300, batch_size = 16, validation_split = 0.2, engine = engine)
plot(history)

probabilities <- model %>% predict(x_test, engine = engine)
predicted <- factor(levels(breeds)[max.col(probabilities, "first")], levels(breeds))
confusionMatrix(predicted, factor(test$breeds, levels(breeds)))
cat(sprintf("Last validation loss: %.9f\n", tail(history$metrics$val_loss, 1)))
