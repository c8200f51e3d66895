#' Train and use a step-by-step network
#'
#' `compile()` chooses the optimizer and the loss. `fit()` trains the model in
#' place, and a second call goes on from the first. Ctrl-C stops it and leaves the
#' model usable.
#'
#' @param object A model from [keras_model_sequential()].
#' @param optimizer One of the [optimizers], or its name, such as `"adam"`.
#' @param loss For classes, `"categorical_crossentropy"` for labels from [to_categorical()],
#'   `"sparse_categorical_crossentropy"` for codes from 0, or `"binary_crossentropy"`.
#'   For amounts, `"mse"`, `"mae"`, `"huber"` or one of the [losses].
#' @param metrics For classes, any of `"accuracy"`, `"auc"`, `"precision"` and `"recall"`, or a
#'   list with [metric_auc()] and the like. For amounts, any of `"mae"`, `"mse"` and `"rmse"`,
#'   or a list of [metrics][losses]. Keras' long names do too. A history has each under
#'   the name that is given here.
#' @param x A numeric matrix, array or data frame whose first dimension is the rows.
#' @param y The labels, in the form that the loss takes; or the amounts, with a column
#'   for each output unit.
#' @param batch_size The number of rows in a step; 32 if `NULL`.
#' @param epochs The number of passes over the rows.
#' @param verbose 0 for silence, 1 for a progress bar. By default there is one, except
#'   in knitted documents.
#' @param callbacks A list of [callbacks].
#' @param validation_split The share of rows to hold out. They are drawn at random
#'   (from each class, if there are classes), where Keras takes the last rows.
#' @param validation_data `list(x, y)`, instead of `validation_split`.
#' @param shuffle Whether to shuffle the rows in each epoch.
#' @param class_weight Weights named by class code, such as `list("0" = 1, "1" = 5)`. Not for amounts.
#' @param sample_weight A weight for each row.
#' @param initial_epoch The number of epochs that count as done already.
#' @param engine `"auto"`, `"numba"` or `"tensorflow"`.
#' @param seed Fixes this fit's split, row order and dropout, and the initial weights
#'   if none were drawn yet. By default, [set.seed()] or [set_random_seed()] decides.
#' @param ... An argument that broodnet does not support is an error.
#' @return `compile()` gives the model and `fit()` a [history][broodnet_history], both invisibly.
#'   `predict()` gives a matrix with a column for each output, and
#'   `predict_classes()` class codes from 0.
#' @seealso [evaluate()][evaluate.broodnet_sequential()]
#' @examples
#' x <- predict(range_scaler(iris[1:4]), iris[1:4])
#' y <- to_categorical(iris$Species)
#' net <- keras_model_sequential() %>%
#'   layer_dense(units = 8, activation = "relu", input_shape = 4) %>%
#'   layer_dense(units = 3, activation = "softmax")
#' net %>% compile(optimizer_adam(0.02), "categorical_crossentropy", metrics = "accuracy")
#' net %>% fit(x, y, epochs = 50, validation_split = 0.2, verbose = 0)
#' net %>% evaluate(x, y)
#' net %>% predict(x[c(1, 51, 101), ])
#' net %>% predict_classes(x[c(1, 51, 101), ])
#'
#' # A last layer without an activation predicts amounts.
#' net <- keras_model_sequential() %>%
#'   layer_dense(units = 1, input_shape = 3) %>%
#'   compile(optimizer_adam(0.05), "mse", metrics = "mae")
#' net %>% fit(x[, 1:3], iris$Petal.Width, epochs = 50, verbose = 0)
#' net %>% evaluate(x[, 1:3], iris$Petal.Width)
#' @export
fit.broodnet_sequential <- function(object, x, y, batch_size = NULL, epochs = 10,
                                    verbose = getOption("keras.fit_verbose", "auto"), callbacks = NULL,
                                    ..., validation_split = 0, validation_data = NULL, shuffle = TRUE,
                                    class_weight = NULL, sample_weight = NULL, initial_epoch = 0,
                                    engine = "auto", seed = NULL) {
  prepare_engine(engine)
  if (!is.null(validation_data) && (!is.list(validation_data) || is.data.frame(validation_data))) {
    fail("`validation_data` must be list(x, y).")
  }
  others <- list(...)
  # The keras package's "auto" draws only in RStudio, and changes no result.
  if (isFALSE(others[["view_metrics"]]) || identical(others[["view_metrics"]], "auto")) {
    others$view_metrics <- NULL
  }
  object$stop_training <- FALSE
  history <- using(object, changes = TRUE, core(
    "fit_network",
    model = live(object), x = as_numbers(x, "x"), y = as_numbers(y, "y"),
    batch_size = batch_size, epochs = epochs, verbose = verbosity(verbose),
    callbacks = prepare_callbacks(callbacks, object), validation_split = validation_split,
    validation_data = lapply(unname(validation_data), as_numbers, "validation_data"), shuffle = shuffle,
    class_weight = as_code_weights(class_weight), sample_weight = as_numbers(sample_weight, "sample_weight"),
    initial_epoch = initial_epoch, engine = engine, seed = seed, !!!others
  ))
  history$metrics <- as_history_metrics(history$metrics)
  invisible(structure(history, class = "broodnet_history"))
}

verbosity <- function(verbose) {
  if (identical(verbose, "auto")) !isTRUE(getOption("knitr.in.progress")) else verbose
}

as_code_weights <- function(weights) {
  codes <- rlang::names2(as.list(weights))
  if (!all(grepl("^(0|[1-9][0-9]*)$", codes)) || anyDuplicated(codes)) {
    fail('`class_weight` must be named by class codes from 0, each once, as in list("0" = 1, "1" = 5).')
  }
  as.list(weights)
}

#' @rdname fit.broodnet_sequential
#' @export
compile.broodnet_sequential <- function(object, optimizer = "rmsprop", loss, metrics = NULL, ...) {
  arguments <- supplied(except = c("object", "metrics"))
  if (!missing(loss)) arguments$loss <- as_measure(loss, "loss")
  if (is.function(metrics) || inherits(metrics, "broodnet_blueprint")) metrics <- list(metrics)
  metrics <- if (length(metrics)) lapply(unname(as.list(metrics)), as_measure, "metrics")
  using(object, changes = TRUE, core(
    "Sequential.compile", !!!arguments,
    metrics = metrics, self = live(object)
  ))
  invisible(object)
}

#' @rdname fit.broodnet_sequential
#' @export
predict.broodnet_sequential <- function(object, x, ..., engine = "auto") {
  apply_network(object, "Sequential.predict", x, engine, ...)
}

#' @rdname fit.broodnet_sequential
#' @export
predict_classes <- function(object, x, ..., engine = "auto") {
  check_model(object, "broodnet_sequential", "predict() gives the classes of a model from broodnet().")
  as.integer(apply_network(object, "Sequential.predict_classes", x, engine, ...))
}

apply_network <- function(object, .method, x, engine, ...) {
  if (missing(x)) {
    fail("`x` is missing. Give the rows to predict as the second argument.")
  }
  prepare_engine(engine)
  x <- as_numbers(x, "x")
  staying_unseeded(using(object, core(.method, x = x, engine = engine, ..., self = live(object))))
}
