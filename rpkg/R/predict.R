#' Predict classes or probabilities
#'
#' Columns are found by name, and others are ignored. Every row gets an answer, which
#' does not depend on the other rows. `network_inputs()` gives the numbers that the
#' networks read, which is what the model from [to_keras()] takes. `fitted()` gives the
#' out-of-fold predictions.
#'
#' @param object A model from [broodnet()].
#' @param newdata A data frame or a matrix; for `predict()`, also the paths of one or more
#'   files. Leave it out for the training rows' out-of-fold predictions: each comes from
#'   networks that did not train on that row, and is `NA` for a row that was left out.
#' @param type `"class"` or `"prob"`. `"response"` and `"raw"` are refused, since each means
#'   classes in some packages and probabilities in others.
#' @param ... Must be empty.
#' @param reading For paths, a list of [read_table()]'s options. For any table, it may also hold
#'   `day_first`, which says whether 01/02/2024 is in February.
#' @return A factor with the levels of the training labels, in their order; or a data frame
#'   with a column for each. A level that no training row had has the probability 0.
#' @examples
#' model <- broodnet(Species ~ ., iris[1:100, ], seed = 1)
#' predict(model, iris[c(1, 51), ])
#' predict(model, iris[c(1, 51), ], type = "prob")
#' table(out_of_fold = predict(model), truth = iris$Species[1:100])
#' network_inputs(model, iris[1, ])
#' @export
predict.broodnet <- function(object, newdata, type = "class", ..., reading = NULL) {
  misnamed <- intersect(...names(), c("new_data", "data", "newx", "x"))
  if (missing(newdata) && length(misnamed)) {
    fail(sprintf("predict() takes the new rows as `newdata`, not `%s`.", misnamed[1]))
  }
  if (missing(newdata) && !is.null(reading)) {
    fail("`newdata` is missing. Give the files that go with `reading`.")
  }
  refuse_dots(...)
  if (!rlang::is_string(type, c("class", "prob"))) {
    # "response" and "raw" are classes to randomForest and caret, but probabilities to glm() and nnet.
    fail('`type` must be "class" for a factor of classes, or "prob" for a data frame of probabilities.')
  }
  found <- ask(
    object, "predict",
    X = if (!missing(newdata)) new_rows(object, newdata), reading = as_reading(reading),
    progress = shows_progress("auto"), decide = type == "class"
  )
  if (type == "class") {
    return(as_classes(object, found))
  }
  if (missing(newdata)) found[is.nan(found)] <- NA
  column <- function(place) if (is.na(place)) ifelse(is.na(found[, 1]), NA_real_, 0) else found[, place]
  new_frame(stats::setNames(lapply(match(object$levels, object$classes), column), object$levels))
}

#' @rdname predict.broodnet
#' @importFrom stats fitted
#' @export
fitted.broodnet <- function(object, type = "class", ...) {
  refuse_dots(...)
  predict(object, type = type)
}

#' @rdname predict.broodnet
#' @export
network_inputs <- function(object, newdata) {
  ask(object, "network_inputs", X = new_rows(object, newdata))
}
