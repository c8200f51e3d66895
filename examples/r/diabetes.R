# Diabetes from eight measures, with one sigmoid unit and again with two softmax units.

library(broodnet)
source("examples/r/public_data.R")

patients <- read.csv(public_file("diabetes.csv"), header = FALSE)
healthy <- patients$V9 # in this file, 1 means not diabetic
new_patient <- rbind(c(-0.34, 0.49, 0.18, -0.29, 0, 0, -0.53, -0.03))

set_random_seed(1)
parts <- split_data(patients[1:8], healthy, test_size = 0.3)

for (output in list(
  list(units = 1, activation = "sigmoid", loss = "binary_crossentropy"),
  list(units = 2, activation = "softmax", loss = "sparse_categorical_crossentropy")
)) {
  model <- keras_model_sequential() %>%
    layer_dense(64, activation = "relu", input_shape = 8) %>%
    layer_dense(32, activation = "relu") %>%
    layer_dense(output$units, activation = output$activation)
  model %>% compile(optimizer = "adam", loss = output$loss, metrics = "accuracy")
  summary(model)
  history <- model %>% fit(parts$x_train, parts$y_train, epochs = 100, validation_split = 0.2)
  print(plot(history))

  scores <- model %>% evaluate(parts$x_test, parts$y_test)
  cat(sprintf("Test loss %.9f, accuracy %.4f\n", scores[["loss"]], scores[["accuracy"]]))
  chance <- predict(model, new_patient)[1, output$units]
  cat(sprintf("The new patient is not diabetic with probability %.9f\n", chance))
}
