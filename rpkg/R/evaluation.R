#' Score a model from broodnet()
#'
#' `evaluate(model, test)` scores labelled rows. `evaluate(model)` scores the training
#' rows out of fold. Rates and the ROC AUC have 95% intervals, which allow for weights and
#' groups. A warning says so if `newdata` holds rows that the model learned from. Of two classes
#' the model's own positive one counts, which need not be caret's first level.
#'
#' @param x A model from [broodnet()]; for `plot()`, an evaluation.
#' @param newdata A data frame, a matrix, or the paths of one or more files.
#' @param y The labels, or the name of their column. By default, the name in training.
#' @param ... Must be empty.
#' @param weights,groups As for [broodnet()]. By default the columns of training, if `newdata` has them.
#' @param reading For a path, a list of [read_table()]'s options.
#' @param type `"confusion"`, `"roc"`, `"precision_recall"` or `"calibration"`. For a number,
#'   `"predictions"` or `"residuals"`.
#' @return A list that prints as a short report:
#'
#' * `accuracy`, `balanced_accuracy`, `majority_baseline`, `log_loss`, `brier`, `roc_auc`,
#'   `average_precision`, and the `positive` class's `sensitivity`, `specificity` and
#'   `precision`. What is undefined is `NA`.
#' * `rates`: a data frame of `value`, `lower` and `upper`.
#' * Out of fold, `scope`: the kind of new row that the scores are for; and `others`: a data
#'   frame of the scores for other kinds.
#' * `confusion`, as from [confusion_matrix()], and `report`, as from [classification_report()].
#' * `roc`, `precision_recall` and `calibration`: the curves, as data frames.
#'
#' For a number: `rmse`, `mae`, `r2` (yardstick's `rsq_trad`), `rsq` (caret's `Rsquared`) and
#' `mean_baseline`; their 95% `intervals`; each row's `predictions`; and `scope` and `others`.
#'
#' `plot()` gives a ggplot. `summary()` adds the confusion table to the report. `as.data.frame()`
#' gives the scores as one row, so that `rbind()` compares models.
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., chicks$train, seed = 1)
#' scores <- evaluate(model, chicks$test)
#' scores
#' scores$confusion$byClass[, "Sensitivity"]
#' plot(scores, "precision_recall")
#' @rawNamespace S3method(tensorflow::evaluate, broodnet, evaluate_model)
#' @export
evaluate.broodnet <- function(x, newdata, y = NULL, ..., weights = NULL, groups = NULL, reading = NULL) {
  evaluate_model(x, newdata, y, ..., weights = weights, groups = groups, reading = reading)
}

evaluate_model <- function(object, newdata, y = NULL, ..., weights = NULL, groups = NULL, reading = NULL) {
  refuse_dots(...)
  if (missing(newdata) && length(c(y, weights, groups, reading))) {
    fail("`newdata` is missing. Give the rows that go with `y`, `weights`, `groups` or `reading`.")
  }
  named <- unlist(Filter(rlang::is_string, list(weights, groups)))
  rows <- if (missing(newdata)) list(X = NULL) else labelled_rows(object, newdata, y, named)
  fields <- ask(
    object, "evaluate", !!!rows, !!!class_spelling(object),
    sample_weight = as_by_row(weights, "`weights`"), groups = as_by_row(groups, "`groups`"),
    reading = as_reading(reading), progress = shows_progress("auto")
  )
  if (is_regression(object)) {
    return(as_amount_scores(fields))
  }
  parts <- list(
    others = do.call(rbind, lapply(fields$others, as_score_row, score_names)),
    rates = as_rates(fields$rates), confusion = as_confusion(fields$confusion),
    report = as_report(fields$report), roc = as_curves(fields$roc),
    precision_recall = as_curves(fields$precision_recall),
    calibration = new_frame(lapply(fields$calibration[names(fields$calibration) != "label"], as.vector))
  )
  scores <- lapply(fields[score_names], or_na)
  structure(
    c(fields[c("rows", "n_rows", "scope", "positive", "threshold")], scores, parts),
    text = fields$text,
    class = "broodnet_evaluation"
  )
}

score_names <- c(
  "accuracy", "balanced_accuracy", "majority_baseline", "log_loss", "brier", "roc_auc", "average_precision",
  "sensitivity", "specificity", "precision"
)

as_score_row <- function(fields, names) {
  new_frame(c(fields[c("scope", "n_rows")], lapply(fields[names], or_na)))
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

#' @export
summary.broodnet_evaluation <- function(object, ...) {
  refuse_dots(...)
  structure(list(evaluation = object), text = attr(object, "text"), class = "broodnet_summary")
}

#' @export
as.data.frame.broodnet_evaluation <- function(x, ...) {
  as.data.frame(unclass(x)[intersect(c("n_rows", score_names, amount_score_names), names(x))], ...)
}
