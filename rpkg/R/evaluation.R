#' Score a model from broodnet()
#'
#' `evaluate(model, test)` scores labelled rows. `evaluate(model)` scores the training
#' rows out of fold. Rates have exact 95% intervals. Of two classes the model's own
#' positive one counts, which need not be caret's first level.
#'
#' @param x A model from [broodnet()]; for `plot()`, an evaluation.
#' @param newdata A data frame, a matrix or a file's path.
#' @param y The labels, or the name of their column. By default, the name in training.
#' @param ... Must be empty.
#' @param reading For a path, a list of [read_table()]'s options.
#' @param type `"confusion"`, `"roc"`, `"precision_recall"` or `"calibration"`.
#' @return A list that prints as a short report:
#'
#' * `accuracy`, `balanced_accuracy`, `majority_baseline`, `log_loss`, `brier`, `roc_auc`,
#'   `average_precision`, and the `positive` class's `sensitivity`, `specificity` and
#'   `precision`. What is undefined is `NA`.
#' * `rates`: a data frame of `value`, `lower` and `upper`.
#' * `confusion`, as from [confusion_matrix()], and `report`, as from [classification_report()].
#' * `roc`, `precision_recall` and `calibration`: the curves, as data frames.
#'
#' `plot()` gives a ggplot.
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., chicks$train, seed = 1)
#' scores <- evaluate(model, chicks$test)
#' scores
#' scores$confusion$byClass[, "Sensitivity"]
#' plot(scores, "precision_recall")
#' @rawNamespace S3method(tensorflow::evaluate, broodnet, evaluate_classifier)
#' @export
evaluate.broodnet <- function(x, newdata, y = NULL, ..., reading = NULL) {
  evaluate_classifier(x, newdata, y, ..., reading = reading)
}

evaluate_classifier <- function(object, newdata, y = NULL, ..., reading = NULL) {
  refuse_dots(...)
  if (missing(newdata) && !(is.null(y) && is.null(reading))) {
    fail("`newdata` is missing. Give the rows that go with `y` or `reading`.")
  }
  rows <- if (missing(newdata)) list(X = NULL) else labelled_rows(object, newdata, y)
  fields <- ask(
    object, "r.classifier.evaluate", !!!rows,
    reading = as_reading(reading), names = as_utf8(object$classes, "`object`"),
    order = order(match(object$classes, object$levels)) - 1L
  )
  scores <- c(
    "accuracy", "balanced_accuracy", "majority_baseline", "log_loss", "brier", "roc_auc", "average_precision",
    "sensitivity", "specificity", "precision"
  )
  parts <- list(
    rates = as_rates(fields$rates), confusion = as_confusion(fields$confusion),
    report = as_report(fields$report), roc = as_curves(fields$roc),
    precision_recall = as_curves(fields$precision_recall),
    calibration = list2DF(lapply(fields$calibration[names(fields$calibration) != "label"], as.vector))
  )
  structure(
    c(fields[c("rows", "n_rows", "positive", "threshold")], lapply(fields[scores], or_na), parts),
    text = fields$text,
    class = "broodnet_evaluation"
  )
}

or_na <- function(number) {
  if (is.null(number)) NA_real_ else number
}

as_rates <- function(rates) {
  as.data.frame(t(vapply(rates, function(rate) vapply(rate, or_na, 0), numeric(3))))
}

as_curves <- function(curves) {
  frames <- lapply(curves, function(curve) as.data.frame(lapply(curve, as.vector)))
  stacked <- do.call(rbind, frames)
  if (!is.null(stacked)) stacked$label <- factor(stacked$label, unique(stacked$label))
  stacked
}

#' @export
print.broodnet_evaluation <- function(x, ...) {
  writeLines(attr(x, "text"))
  invisible(x)
}

#' Predict so as to meet a goal
#'
#' For two classes. Chooses the probability from which a row is called positive, on the
#' out-of-fold predictions. It is stored with the model, and `predict()` applies it. A
#' least rate is met with 95% confidence, so the rate on the training rows lies above it.
#'
#' @param object A model from [broodnet()].
#' @param sensitivity,precision The least rate to accept.
#' @param costs The cost of each kind of mistake: `c(false_positive = 1, false_negative = 10)`.
#' @return A new model; `object` stays as it is. Its `threshold` has the `value`, the `goal`,
#'   and the out-of-fold `rates` with their intervals.
#' @examples
#' model <- broodnet(Species ~ ., droplevels(iris[51:150, ]), positive = "virginica", seed = 1)
#' careful <- choose_threshold(model, sensitivity = 0.9)
#' careful$threshold
#' @export
choose_threshold <- function(object, sensitivity = NULL, precision = NULL, costs = NULL) {
  check_classifier(object)
  goal <- Filter(Negate(is.null), list(sensitivity = sensitivity, precision = precision, costs = costs))
  copy <- core("r.bridge.revive", contents = object$store$bytes)
  core("choose_threshold", !!!as_goal(if (length(goal)) goal), .receiver = copy)
  object[c("store", "threshold")] <- as_classifier(copy)[c("store", "threshold")]
  if (!is.null(object$call)) object$call$threshold <- goal
  object
}

as_goal <- function(goal) {
  goal <- named_list(goal, "threshold", "list(sensitivity = 0.9)")
  if (!is.null(goal[["costs"]])) goal$costs <- as.list(goal$costs)
  goal
}

as_threshold <- function(fields) {
  if (!is.null(fields)) c(fields[c("value", "goal")], list(rates = as_rates(Filter(is.list, fields))))
}
