# Three species of iris, with integer labels.

library(broodnet)
source("examples/r/public_data.R")

flowers <- read.csv(public_file("iris.data"), header = FALSE, stringsAsFactors = TRUE)
species <- levels(flowers$V5)

set_random_seed(1)
parts <- split_data(flowers[1:4], as.integer(flowers$V5) - 1, test_size = 0.3)
scaler <- range_scaler(parts$x_train)
x_train <- predict(scaler, parts$x_train)
x_test <- predict(scaler, parts$x_test)

model <- keras_model_sequential(input_shape = 4) %>%
  layer_dense(8, activation = "relu") %>%
  layer_dense(3, activation = "softmax")
model %>% compile(optimizer_adam(0.1), loss = "sparse_categorical_crossentropy", metrics = "accuracy")
summary(model)
history <- model %>% fit(x_train, parts$y_train, epochs = 50, validation_split = 0.2)
plot(history)

truth <- species[parts$y_test + 1]
predicted <- species[max.col(predict(model, x_test), "first")]
confusion <- confusion_matrix(predicted, truth)
confusion
plot(confusion)
classification_report(predicted, truth)
scores <- model %>% evaluate(x_test, parts$y_test)
cat(sprintf("Test loss %.9f, accuracy %.4f\n", scores[["loss"]], scores[["accuracy"]]))
