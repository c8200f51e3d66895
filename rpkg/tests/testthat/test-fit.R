test_that("a fit learns, and evaluate, predict and predict_classes agree", {
  set.seed(1)
  net <- trained(epochs = 40)
  probabilities <- predict(net, iris_x)
  score <- evaluate(net, iris_x, iris_y, verbose = 0)
  expect_gt(score[["accuracy"]], 0.9)
  expect_identical(predict_classes(net, iris_x), max.col(probabilities, "first") - 1L)
  expect_equal(score[["loss"]], -mean(log(rowSums(probabilities * iris_y))), tolerance = 1e-4)
  expect_equal(score[["accuracy"]], mean(predict_classes(net, iris_x) == iris_codes), tolerance = 1e-6)
  expect_identical(predict(net, as.data.frame(iris_x)), probabilities)
})

test_that("evaluate takes its data by name too, through either generic", {
  needs("tensorflow")
  net <- trained()
  score <- evaluate(net, iris_x, iris_y)
  for (generic in list(generics::evaluate, tensorflow::evaluate)) {
    # From outside the namespace, where only registered methods are found.
    call <- function(...) do.call(generic, list(net, ...), envir = globalenv())
    expect_identical(call(iris_x, iris_y), score)
    expect_identical(call(y = iris_y, x = iris_x), score)
    expect_identical(call(x = as.data.frame(iris_x), iris_y), score)
  }
  expect_refusal(evaluate(iris_x), "must be a model")
})

test_that("codes and one-hot labels train alike", {
  sparse <- iris_net(loss = "sparse_categorical_crossentropy")
  fit(sparse, iris_x, iris_codes, epochs = 5, verbose = 0, seed = 3)
  expect_equal(get_weights(sparse), get_weights(trained(seed = 3)), tolerance = 1e-4)
})

test_that("class weights are matched by name", {
  by_row <- get_weights(trained(sample_weight = c(1, 5, 2)[iris_codes + 1], seed = 1))
  expect_equal(get_weights(trained(class_weight = list("2" = 2, "0" = 1, "1" = 5), seed = 1)), by_row)
  expect_equal(get_weights(trained(class_weight = c("1" = 5, "0" = 1, "2" = 2), seed = 1)), by_row)
  expect_refusal(trained(class_weight = c(1, 5, 2)), "`class_weight`")
})

test_that("the history has a value for each epoch, and plots after early stopping", {
  history <- fit_iris(
    iris_net(),
    epochs = 50, validation_data = list(iris_x, iris_y),
    callbacks = list(callback_early_stopping(min_delta = 10, patience = 2))
  )
  expect_named(history$metrics, c("loss", "accuracy", "val_loss", "val_accuracy"), ignore.order = TRUE)
  expect_equal(history$epoch, 1:3)
  rows <- as.data.frame(history)
  expect_equal(rows$value[rows$metric == "loss" & rows$data == "validation"], history$metrics$val_loss)
  expect_equal(nrow(ggplot2::layer_data(plot(history))), 12)
  expect_equal(nrow(ggplot2::layer_data(plot(history, metrics = "loss"))), 6)
  expect_equal(nrow(ggplot2::layer_data(plot(fit_iris(iris_net(), epochs = 1)))), 2)
  expect_output(print(history), "3 epochs")
})

test_that("bad input is refused in R's words", {
  net <- iris_net()
  expect_refusal(fit_iris(net, epochs = 2.5), "`epochs`")
  expect_refusal(fit_iris(net, shuffle = NA), "`shuffle`")
  expect_refusal(fit_iris(net, steps_per_epoch = 3), "`steps_per_epoch`")
  expect_refusal(fit_iris(net, validation_data = iris_x), "`validation_data`")
  expect_refusal(fit(net, iris, iris_y), "'Species'")
  expect_refusal(fit(net, iris_x, iris$Species), "to_categorical")
  expect_refusal(fit(net, iris_x, to_categorical(iris_codes + 1)), "4")
  expect_refusal(predict(net, iris_x[, 1:3]), "`x`")
  expect_refusal(predict(net, newdata = iris_x), "`x`")
})

test_that("NA is missing in any type of column", {
  net <- iris_net()
  for (row in list(c(1, NA, 1, 1), c(1L, NA, 1L, 1L), c(TRUE, NA, TRUE, TRUE))) {
    expect_refusal(predict(net, rbind(row)), "NaN|missing")
  }
})

test_that("divergence is an error of its own class", {
  net <- iris_net(optimizer_sgd(1e30))
  expect_refusal(fit(net, iris_x * 1e10, iris_y, verbose = 0, seed = 1), "diverged", "divergence")
})

test_that("a network that learned nothing draws a classed warning, and is kept", {
  net <- iris_net(optimizer_sgd(1e-9))
  caught <- tryCatch(fit(net, iris_x * 0, iris_y, epochs = 30, verbose = 0), warning = identity)
  expect_s3_class(caught, "broodnet_warning")
  expect_identical(get_weights(travelled(net)), get_weights(net))
})
