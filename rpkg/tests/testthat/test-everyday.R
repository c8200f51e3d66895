hidden_layers <- function(start) {
  start %>%
    layer_dense(units = 6, kernel_initializer = initializer_he_normal()) %>%
    layer_activation_leaky_relu(alpha = 0.1) %>%
    layer_dense(units = 5, activation = "swish") %>%
    layer_activation_relu() %>%
    layer_dense(units = 3, activation = "softmax")
}

test_that("a chain of layers trains as the same stack does, and each layer has its weights", {
  inputs <- layer_input(4)
  nets <- list(keras_model(inputs, hidden_layers(inputs)), hidden_layers(keras_model_sequential()))
  for (net in nets) {
    net %<>% compile(optimizer_nadam(0.02), "categorical_crossentropy")
    fit_iris(net, seed = 1)
  }
  weights <- get_weights(nets[[2]])
  expect_identical(get_weights(nets[[1]]), weights)
  expect_identical(nets[[1]]$layers[[3]]$get_weights(), weights[3:4])
  expect_length(get_weights(nets[[1]]$layers[[2]]), 0)
  expect_refusal(nets[[1]]$layers[[1]]$kernel, "no `\\$kernel`")
})

test_that("what is no plain chain is refused, with the way through `network`", {
  inputs <- keras_input(shape = 4)
  code <- layer_dense(inputs, units = 2)
  expect_refusal(layer_concatenate(list(inputs, code)), "network = ")
  expect_refusal(code + code, "network = ")
  expect_refusal(layer_dense(list(inputs, code), units = 1), "2 branches.*network = ")
  expect_refusal(keras_model(inputs, list(code, code)), "`outputs` has 2 branches")
  expect_refusal(keras_model(layer_input(shape = 5), code), "`inputs` must be")
  expect_refusal(keras_model(inputs), "`outputs` must be")
  expect_equal(count_params(keras_model(c(inputs), c(layer_dense(code, units = 4)))), 22)
  expect_refusal(keras_model(inputs, code), "can't share weights")
})

test_that("the metrics for classes are scored, monitored and read with `$`", {
  x <- scale(mtcars[c("mpg", "hp")])
  area <- metric_auc(num_thresholds = 1e5)
  metrics <- list(area, "accuracy", metric_precision, metric_recall(thresholds = 0.6))
  net <- keras_model_sequential() %>%
    layer_dense(units = 1, activation = "sigmoid") %>%
    compile(optimizer_adagrad(0.3), "binary_crossentropy", metrics)
  stopping <- callback_early_stopping("auc", patience = 30)
  history <- fit(net, x, mtcars$am, epochs = 12, verbose = 0, seed = 1, callbacks = stopping)
  scores <- evaluate(net, x, mtcars$am, verbose = 0)
  chance <- predict(net, x)[, 1]
  manual <- mtcars$am == 1
  expect_named(scores, c("loss", "auc", "accuracy", "precision", "recall"))
  expect_equal(scores$auc, mean(sign(outer(chance[manual], chance[!manual], "-")) + 1) / 2)
  expect_equal(scores$precision, mean(manual[chance > 0.5]))
  expect_equal(scores$recall, mean(chance[manual] > 0.6))
  expect_identical(c(scores$loss, scores$acc), unname(scores[c(1, 3)]))
  expect_refusal(scores$mae, "not `\\$mae`")
  expect_named(data.frame(t(scores)), names(scores))
  expect_identical(capture.output(scores), capture.output(c(scores)))

  curve <- ggplot2::layer_data(plot(history, "loss", smooth = TRUE), 2)
  expected <- stats::loess(loss ~ epoch, data.frame(loss = history$metrics$loss, epoch = 1:12))
  expect_equal(curve$y, unname(predict(expected, data.frame(epoch = curve$x))))
})

test_that("a schedule sets the rate of each step", {
  # The absolute error's gradient is 1 here, so the bias moves by the sum of the rates.
  moved <- function(schedule) {
    net <- keras_model_sequential() %>%
      layer_dense(units = 1) %>%
      compile(optimizer_sgd(schedule), "mae")
    fit(net, matrix(0, 3), rep(100, 3), batch_size = 1, epochs = 1, verbose = 0)
    c(get_weights(net)[[2]])
  }
  expect_equal(moved(learning_rate_schedule_exponential_decay(1, 1, 0.5)), 1 + 0.5 + 0.25)
  expect_equal(moved(learning_rate_schedule_cosine_decay(1, 2)), 1 + 0.5 + 0)
})

test_that("each initializer draws what its name does, or what its options say", {
  kernel <- function(initializer) {
    set.seed(1)
    net <- keras_model_sequential(input_shape = 3)
    layer_dense(net, units = 2, kernel_initializer = initializer)
    get_weights(net)[[1]]
  }
  for (maker in grep("^initializer_", getNamespaceExports("broodnet"), value = TRUE)) {
    expect_identical(kernel(get(maker)()), kernel(sub("initializer_", "", maker)))
  }
  expect_equal(floor(kernel(initializer_random_uniform(2, 3, seed = 5))), matrix(2, 3, 2))
})

test_that("normalize() counts its axis from 1", {
  x <- rbind(c(3, 4), c(0, 0), c(1, 0))
  expect_equal(normalize(x), x / c(5, 1, 1), tolerance = 1e-6)
  expect_equal(normalize(x, axis = 1, order = 1), x / 4)
  expect_refusal(normalize(x, axis = 0), "`axis`")
})

test_that("old arguments and the HDF5 functions name their remedy", {
  expect_refusal(fit_iris(iris_net(), nb_epoch = 3), "Write `epochs` instead")
  expect_refusal(iris_net(optimizer_sgd(decay = 0.1)), "learning_rate_schedule_exponential_decay")
  path <- withr::local_tempfile(fileext = ".h5", lines = "older")
  expect_refusal(save_model_hdf5(iris_net(), "model.rds"), "must end in .h5")
  expect_refusal(save_model_hdf5(iris_net(), path, overwrite = FALSE), "there already", "file")
  expect_refusal(load_model_hdf5(path, compile = FALSE), "`compile`")
})
