# The steps of workflow() in test_same_numbers.py.
workflow <- function(engine) {
  chicks <- broodnet::simulate_chicks()
  broodnet::set_random_seed(7)
  scaler <- broodnet::range_scaler(chicks$train[1:3])
  parts <- broodnet::split_data(
    predict(scaler, chicks$train[1:3]), broodnet::to_categorical(chicks$train$breeds),
    test_size = 0.1
  )
  penalty <- broodnet::regularizer_l2(0.001)
  model <- broodnet::keras_model_sequential() |>
    broodnet::layer_dense(16, "relu", input_shape = 3, kernel_regularizer = penalty) |>
    broodnet::layer_batch_normalization() |>
    broodnet::layer_dropout(0.3) |>
    broodnet::layer_dense(3, "softmax") |>
    broodnet::compile(broodnet::optimizer_adam(0.01), "categorical_crossentropy", metrics = "accuracy")
  train <- function(...) {
    broodnet::fit(model, parts$x_train, parts$y_train, batch_size = 16, verbose = 0, engine = engine, ...)
  }
  first <- train(epochs = 8, validation_split = 0.2)
  sample(100) # R's own draws must not matter
  second <- train(epochs = 3, validation_data = parts[c("x_test", "y_test")], class_weight = list("1" = 2))
  probabilities <- predict(model, predict(scaler, chicks$test[1:3]), engine = engine)
  unlist(list(broodnet::get_weights(model), first$metrics, second$metrics, probabilities), use.names = FALSE)
}
