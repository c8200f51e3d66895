#' Predict classes, probabilities, sets, numbers or intervals
#'
#' Columns are found by name, and others are ignored. Every row gets an answer, which
#' does not depend on the other rows. `network_inputs()` gives the numbers that the
#' networks read, which is what the model from [to_keras()] takes. `fitted()` gives the
#' out-of-fold predictions, and for a number `residuals()` the targets less those.
#'
#' @param object A model from [broodnet()].
#' @param newdata A data frame or a matrix; for `predict()`, also the paths of one or more
#'   files. Leave it out for the training rows' out-of-fold predictions: each comes from
#'   networks that did not train on that row, and is `NA` for a row that was left out.
#' @param type `"class"`, `"prob"` or `"set"`. `"response"` and `"raw"` are refused, since each means
#'   classes in some packages and probabilities in others. For a number, `"numeric"` (or
#'   `"response"`) or `"interval"`. By default, the first.
#' @param level The chance that a row's true number lies in its interval, or its true class in its
#'   set. That holds for the rows of each class, however rare. A set is empty if the row is typical of no
#'   class, and a class with too few rows to tell is in every set.
#' @param ... Must be empty.
#' @param reading For paths, a list of [read_table()]'s options. For any table, it may also hold
#'   `day_first`, which says whether 01/02/2024 is in February.
#' @return A factor with the levels of the training labels, in their order; or a data frame
#'   with a column for each. A level that no training row had has the probability 0.
#'   Sets are a logical matrix with a column for each level.
#'   For a number, a vector of means, or a data frame of `lower` and `upper`.
#' @examples
#' model <- broodnet(Species ~ ., iris[1:100, ], seed = 1)
#' predict(model, iris[c(1, 51), ])
#' predict(model, iris[c(1, 51), ], type = "prob")
#' predict(model, iris[c(1, 51), ], type = "set", level = 0.95)
#' table(out_of_fold = predict(model), truth = iris$Species[1:100])
#' network_inputs(model, iris[1, ])
#' @export
predict.broodnet <- function(object, newdata, type = NULL, ..., level = 0.9, reading = NULL) {
  misnamed <- intersect(...names(), c("new_data", "data", "newx", "x"))
  if (missing(newdata) && length(misnamed)) {
    fail(sprintf("predict() takes the new rows as `newdata`, not `%s`.", misnamed[1]))
  }
  if (missing(newdata) && !is.null(reading)) {
    fail("`newdata` is missing. Give the files that go with `reading`.")
  }
  refuse_dots(...)
  if (!missing(level) && !rlang::is_string(type, c("interval", "set"))) {
    fail('`level` is that of an interval or a set. Give `type = "interval"` or `type = "set"` too.')
  }
  rows <- list(
    X = if (!missing(newdata)) new_rows(object, newdata),
    reading = as_reading(reading), progress = shows_progress("auto")
  )
  if (is_regression(object)) {
    return(predict_amounts(object, rows, type, level))
  }
  if (identical(type, "set")) predict_sets(object, rows, level) else predict_labels(object, rows, type)
}

predict_sets <- function(object, rows, level) {
  if (is.null(rows$X)) fail_without_rows("newdata", "the rows that need a set")
  found <- ask(object, "predict", !!!rows, decide = FALSE, level = level)
  sets <- matrix(FALSE, nrow(found), length(object$levels), dimnames = list(NULL, object$levels))
  sets[, match(object$classes, object$levels)] <- found[, -seq_along(object$classes)] > 0
  sets
}

predict_amounts <- function(object, rows, type, level) {
  check_choice(if (is.null(type)) "numeric" else type, "type", c("numeric", "response", "interval"))
  if (!identical(type, "interval")) {
    found <- as.vector(ask(object, "predict", !!!rows, decide = FALSE))
    return(replace(found, is.nan(found), NA))
  }
  if (is.null(rows$X)) fail_without_rows("newdata", "the rows that need an interval")
  found <- ask(object, "predict", !!!rows, decide = FALSE, level = level)
  data.frame(lower = found[, 2], upper = found[, 3])
}

predict_labels <- function(object, rows, type) {
  if (is.null(type)) type <- "class"
  if (!rlang::is_string(type, c("class", "prob"))) {
    # "response" and "raw" are classes to randomForest and caret, but probabilities to glm() and nnet.
    fail(paste(
      '`type` must be "class" for a factor of classes, or "prob" for a data frame of probabilities,',
      'or "set" for the classes that remain possible.'
    ))
  }
  found <- ask(object, "predict", !!!rows, decide = type == "class")
  if (type == "class") {
    return(as_classes(object, found))
  }
  if (is.null(rows$X)) found[is.nan(found)] <- NA
  column <- function(place) if (is.na(place)) ifelse(is.na(found[, 1]), NA_real_, 0) else found[, place]
  new_frame(stats::setNames(lapply(match(object$levels, object$classes), column), object$levels))
}

#' @rdname predict.broodnet
#' @importFrom stats fitted
#' @export
fitted.broodnet <- function(object, type = NULL, ...) {
  refuse_dots(...)
  predict(object, type = type)
}

#' @rdname predict.broodnet
#' @export
network_inputs <- function(object, newdata) {
  ask(object, "network_inputs", X = new_rows(object, newdata))
}

#' @rdname predict.broodnet
#' @importFrom stats residuals
#' @export
residuals.broodnet <- function(object, ...) {
  refuse_dots(...)
  if (!is_regression(object)) fail("This model predicts classes, which have no residuals. See evaluate().")
  found <- as.vector(ask(object, "residuals"))
  replace(found, is.nan(found), NA)
}
