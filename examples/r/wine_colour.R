# Red or white, from a wine's chemistry and its quality score.

library(broodnet)
source("examples/r/public_data.R")

red <- read.csv(public_file("winequality-red.csv"), sep = ";")
white <- read.csv(public_file("winequality-white.csv"), sep = ";")
wine <- rbind(red, white)
colour <- rep(c("red", "white"), c(nrow(red), nrow(white)))
plot_class_counts(colour)

set_random_seed(1)
parts <- split_data(wine, to_categorical(colour), test_size = 0.2)
scaler <- range_scaler(parts$x_train)

model <- keras_model_sequential() %>%
  layer_dense(units = 48, activation = "relu", input_shape = 12) %>%
  layer_dense(units = 24, activation = "relu") %>%
  layer_dense(units = 12, activation = "relu") %>%
  layer_dense(units = 2, activation = "softmax")
model %>% compile(optimizer_adam(lr = 0.07), loss = "categorical_crossentropy", metrics = "accuracy")
summary(model)
history <- model %>%
  fit(predict(scaler, parts$x_train), parts$y_train, epochs = 25, batch_size = 32, validation_split = 0.25)
plot(history)

scores <- model %>% evaluate(predict(scaler, parts$x_test), parts$y_test)
cat(sprintf("Test loss %.9f, accuracy %.4f\n", scores[["loss"]], scores[["accuracy"]]))
