cars_x <- as.matrix(mtcars[c("wt", "hp")])

cars_net <- function(loss = "mse", metrics = NULL) {
  normalizer <- layer_normalization(axis = -1L)
  normalizer %>% adapt(cars_x)
  keras_model_sequential() %>%
    normalizer() %>%
    layer_dense(units = 1) %>%
    compile(optimizer_sgd(0.2), loss, metrics = metrics)
}

fit_cars <- function(net, epochs = 100, ...) {
  fit(net, cars_x, mtcars$mpg, epochs = epochs, verbose = 0, seed = 1, ...)
}

test_that("a linear unit finds the weighted least-squares line, and survives saveRDS", {
  net <- cars_net()
  fit_cars(net, sample_weight = mtcars$gear / 4)
  line <- stats::lm(mpg ~ wt + hp, mtcars, weights = gear)
  expect_equal(predict(net, cars_x)[, 1], unname(fitted(line)), tolerance = 1e-4)
  expect_identical(predict(unserialize(serialize(net, NULL)), cars_x), predict(net, cars_x))
})

test_that("losses and metrics come by name, as objects and as bare functions", {
  net <- cars_net(metrics = c("mae", "mse"))
  stopping <- callback_early_stopping("val_mae", patience = 3)
  history <- fit_cars(net, validation_split = 0.25, callbacks = stopping)
  expect_named(history$metrics, c("loss", "mae", "mse", "val_loss", "val_mae", "val_mse"))
  expect_lt(length(history$epoch), 100)
  expect_equal(nlevels(ggplot2::layer_data(plot(history, smooth = FALSE))$PANEL), 3)
  expect_refusal(plot(history, smooth = "yes"), "`smooth`")
  expect_identical(history$metrics$val_mean_absolute_error, unclass(history$metrics)$val_mae)
  expect_identical(history$metrics[["mean_squared_error"]], unclass(history$metrics)$mse)
  expect_null(history$metrics$val_accuracy)
  expect_equal(dim(as.data.frame(history$metrics)), c(length(history$epoch), 6))

  miss <- abs(predict(net, cars_x)[, 1] - mtcars$mpg)
  score <- function(...) c(evaluate(compile(net, "adam", ...), cars_x, mtcars$mpg, verbose = 0))
  errors <- list(metric_root_mean_squared_error(name = "rmse"), metric_mean_absolute_error)
  expect_equal(
    score(loss_huber(delta = 2), errors),
    c(
      loss = mean(ifelse(miss < 2, miss^2 / 2, 2 * miss - 2)),
      rmse = sqrt(mean(miss^2)), mean_absolute_error = mean(miss)
    ),
    tolerance = 1e-5
  )
  expected <- c(loss = mean(miss), mean_squared_error = mean(miss^2))
  expect_equal(score(loss_mean_absolute_error, metric_mean_squared_error()), expected, tolerance = 1e-5)
  expect_equal(score(loss_mean_squared_error()), c(loss = mean(miss^2)), tolerance = 1e-5)
})

test_that("a normalization takes one column, all columns together, or given numbers", {
  standardised <- function(layer, x) {
    net <- keras_model_sequential(list(layer, layer_dense(units = 1, kernel_initializer = "ones")))
    predict(net, x)[, 1]
  }
  z <- function(x) (x - mean(x)) / sqrt(mean((x - mean(x))^2))
  one <- adapt(layer_normalization(), mtcars["hp"])
  expect_equal(one$mean, mean(mtcars$hp))
  expect_equal(standardised(one, mtcars$hp), z(mtcars$hp), tolerance = 1e-5)
  expect_refusal(standardised(one, cars_x), "shape")
  together <- adapt(layer_normalization(axis = NULL, input_shape = 2), cars_x)
  expect_equal(standardised(together, cars_x), unname(rowSums(z(cars_x))), tolerance = 1e-5)
  expect_equal(standardised(layer_normalization(mean = c(1, 2), variance = c(4, 1)), cbind(5, 3)), 3)
  expect_equal(c(one(mtcars["hp"])), z(mtcars$hp), tolerance = 1e-5)
  expect_equal(together(cars_x), unname(z(cars_x)), tolerance = 1e-5)
  expect_output(print(one), "variance")
})

test_that("what is only for classes is refused in R's words", {
  expect_refusal(predict_classes(cars_net(), cars_x), "`predict_classes` is for classes")
  expect_refusal(fit_cars(cars_net(metrics = "accuracy")), "is for classes")
  expect_refusal(fit_cars(cars_net(), class_weight = list("0" = 2)), "`class_weight`")
  expect_refusal(cars_net(function(y_true, y_pred) 0), "`loss` can't be a function")
  expect_refusal(cars_net(loss_huber(-1)), "`delta`")
  expect_refusal(cars_net(loss_mean_squared_error(reduction = "sum")), "`reduction`")
  empty <- keras_model_sequential(input_shape = 2)
  expect_refusal(layer_normalization(empty), "`layer_normalization` has no `mean`")
  expect_refusal(layer_normalization()(cars_x), "`adapt`")
  expect_refusal(adapt(cars_net(), cars_x), "must be a layer")
})
