# Chick breeds from three lengths, with broodnet's own scaler and confusion matrix.
#
# Rscript examples/r/chicks.R [FOLDER] [--engine=tensorflow]
# FOLDER holds ch6-2_train.csv and ch6-2_test.csv. Without it, the chicks are simulated.

library(broodnet)

arguments <- commandArgs(trailingOnly = TRUE)
is_engine <- startsWith(arguments, "--engine=")
engine <- c(sub("--engine=", "", arguments[is_engine]), "auto")[1]
folder <- arguments[!is_engine]

if (length(folder)) {
  train <- read.csv(file.path(folder, "ch6-2_train.csv"))
  test <- read.csv(file.path(folder, "ch6-2_test.csv"))
} else {
  message("These chicks are simulated.")
  chicks <- simulate_chicks()
  train <- chicks$train
  test <- chicks$test
}

scaler <- range_scaler(train[1:3])
x_train <- predict(scaler, train[1:3])
x_test <- predict(scaler, test[1:3])
y_train <- to_categorical(train$breeds)

set_random_seed(1)
model <- keras_model_sequential() %>%
  layer_dense(units = 16, activation = "relu", input_shape = 3) %>%
  layer_dense(units = 16, activation = "relu") %>%
  layer_dense(units = 3, activation = "softmax")
summary(model)

model %>% compile(optimizer = "adam", loss = "categorical_crossentropy", metrics = "accuracy")
history <- model %>%
  fit(x_train, y_train, epochs = 300, batch_size = 16, validation_split = 0.2, engine = engine)
plot(history)

predicted <- colnames(y_train)[predict_classes(model, x_test, engine = engine) + 1]
confusion_matrix(predicted, test$breeds)
cat(sprintf("Last validation loss: %.9f\n", tail(history$metrics$val_loss, 1)))
