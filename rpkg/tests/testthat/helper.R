iris_x <- scale(as.matrix(iris[1:4]))
iris_codes <- as.integer(iris$Species) - 1
iris_y <- diag(3)[iris_codes + 1, ]

iris_net <- function(optimizer = optimizer_adam(0.02), loss = "categorical_crossentropy") {
  keras_model_sequential() |>
    layer_dense(units = 8, activation = "relu", input_shape = 4) |>
    layer_dropout(rate = 0.1) |>
    layer_dense(units = 3, activation = "softmax") |>
    compile(optimizer = optimizer, loss = loss, metrics = "accuracy")
}

fit_iris <- function(net, epochs = 5, ...) {
  fit(net, iris_x, iris_y, epochs = epochs, verbose = 0, ...)
}

trained <- function(...) {
  net <- iris_net()
  fit_iris(net, ...)
  net
}

weights_after <- function(seeding) {
  force(seeding)
  list(get_weights(trained(validation_split = 0.2)), get_weights(trained()))
}

# What another process would get.
travelled <- function(x) {
  unserialize(serialize(x, NULL))
}

expect_refusal <- function(code, message, kind = "input") {
  error <- testthat::expect_error(code, message, class = sprintf("broodnet_%s_error", kind))
  testthat::expect_s3_class(error, "broodnet_error")
  testthat::expect_no_match(conditionMessage(error), "Traceback|py_last_error")
}

# In CI, a missing package fails.
needs <- function(...) {
  for (package in c(...)) {
    if (nzchar(Sys.getenv("CI"))) loadNamespace(package) else testthat::skip_if_not_installed(package)
  }
}

# Scores rows that the model learned from.
rescore <- function(...) {
  testthat::expect_warning(scores <- evaluate(...), "training rows")
  scores
}
