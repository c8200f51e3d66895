# A wine's quality in three grades, from its chemistry and colour.

library(broodnet)
source("examples/r/public_data.R")

red <- read.csv(public_file("winequality-red.csv"), sep = ";")
white <- read.csv(public_file("winequality-white.csv"), sep = ";")
wine <- rbind(cbind(red, white = 0), cbind(white, white = 1))
# Scaled with the features, the grades would be 0, 0.5 and 1. Keras cuts 0.5 to 0, merges two grades, and
# reports a two-class accuracy of about 0.81. Here the label stays apart, and all three are scored.
grade <- findInterval(wine$quality, c(6, 7))
wine$quality <- NULL
grades <- c("5 or less", "6", "7 or more")
plot_class_counts(grades[grade + 1])

set_random_seed(1)
parts <- split_data(wine, grade, test_size = 0.2)
scaler <- range_scaler(parts$x_train)
x_train <- predict(scaler, parts$x_train)
x_test <- predict(scaler, parts$x_test)

model <- keras_model_sequential() %>%
  layer_dense(48, activation = "relu", input_shape = 12) %>%
  layer_dense(24, activation = "relu") %>%
  layer_dense(12, activation = "relu") %>%
  layer_dense(3, activation = "softmax")
# At this high rate some seeds kill the network. fit() then warns that it learned nothing.
model %>% compile(optimizer_adam(0.07), loss = "categorical_crossentropy", metrics = "accuracy")
summary(model)
history <- model %>% fit(x_train, to_categorical(parts$y_train, 3), epochs = 25, validation_split = 0.25)
plot(history)

classification_report(predict_classes(model, x_test), parts$y_test, target_names = grades)
scores <- model %>% evaluate(x_test, to_categorical(parts$y_test, 3))
cat(sprintf("Test loss %.9f, accuracy %.4f\n", scores[["loss"]], scores[["accuracy"]]))
