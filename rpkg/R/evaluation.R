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
#' @param by Each row's subgroup, or the name of that column, with or without quotes. Out of fold, give
#'   the training table's column itself.
#' @param reading For a path, a list of [read_table()]'s options.
#' @param type `"confusion"`, `"roc"`, `"precision_recall"`, `"calibration"` or `"decision_curve"`.
#'   For a number, `"predictions"` or `"residuals"`.
#' @return A list that prints as a short report:
#'
#' * `accuracy`, `balanced_accuracy`, `majority_baseline`, `log_loss`, `brier`, `roc_auc`,
#'   `average_precision`, and the `positive` class's `sensitivity`, `specificity` and
#'   `precision`. What is undefined is `NA`.
#' * `calibration_slope`, which is below 1 if the probabilities are too bold; `calibration_intercept`,
#'   which holds the slope at 1 and is above 0 if they are too low; and for ordered classes
#'   `weighted_kappa`, with quadratic weights.
#' * `estimates`: a data frame of each `metric`, its `estimate` and its interval, for all rows and
#'   for each `subgroup`. With `by`, `subgroups` has the scores with a row for each.
#' * `rates`: a data frame of `value`, `lower` and `upper`.
#' * Out of fold, `scope`: the kind of new row that the scores are for; and `others`: a data
#'   frame of the scores for other kinds.
#' * `confusion`, as from [confusion_matrix()], and `report`, as from [classification_report()].
#' * `roc`, `precision_recall`, `calibration` and `decision_curve`: the curves, as data frames.
#'
#' For a number: `rmse`, `mae`, `r2` (yardstick's `rsq_trad`), `rsq` (caret's `Rsquared`) and
#' `mean_baseline`; the calibration's slope and intercept; their 95% `intervals`; each row's
#' `predictions`; and `estimates`, `subgroups`, `scope` and `others`.
#'
#' `plot()` gives a ggplot. `summary()` adds the confusion table to the report. `as.data.frame()`
#' gives the scores as one row, so that `rbind()` compares models; with `by`, a row for each subgroup follows.
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., chicks$train, seed = 1)
#' scores <- evaluate(model, chicks$test)
#' scores
#' scores$confusion$byClass[, "Sensitivity"]
#' plot(scores, "precision_recall")
#' evaluate(model, by = chicks$train$wing_length > 235)$subgroups
#' @rawNamespace S3method(tensorflow::evaluate, broodnet, evaluate_model)
#' @export
evaluate.broodnet <- function(x, newdata, y = NULL, ..., weights = NULL, groups = NULL, by = NULL,
                              reading = NULL) {
  evaluate_model(x, newdata, y, ..., weights = weights, groups = groups, by = {{ by }}, reading = reading)
}

evaluate_model <- function(object, newdata, y = NULL, ..., weights = NULL, groups = NULL, by = NULL,
                           reading = NULL) {
  refuse_dots(...)
  if (missing(newdata) && length(c(y, weights, groups, reading))) {
    fail("`newdata` is missing. Give the rows that go with `y`, `weights`, `groups` or `reading`.")
  }
  by <- subgroup_column(rlang::enquo(by), if (!missing(newdata)) newdata)
  named <- unlist(Filter(rlang::is_string, list(weights, groups, by)))
  rows <- if (missing(newdata)) list(X = NULL) else labelled_rows(object, newdata, y, named)
  fields <- ask(
    object, "evaluate", !!!rows, spelling = class_spelling(object), by = as_subgroups(by),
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
    calibration = new_frame(lapply(fields$calibration[names(fields$calibration) != "label"], as.vector)),
    decision_curve = if (!is.null(fields$decision_curve)) new_frame(lapply(fields$decision_curve, as.vector))
  )
  scores <- lapply(fields[score_names], or_na)
  structure(
    c(fields[c("rows", "n_rows", "scope", "positive", "threshold")], scores, parts, as_estimates(fields)),
    text = fields$text, limits = fields$limits,
    class = "broodnet_evaluation"
  )
}

score_names <- c(
  "accuracy", "balanced_accuracy", "majority_baseline", "log_loss", "brier", "roc_auc", "average_precision",
  "sensitivity", "specificity", "precision", "calibration_slope", "calibration_intercept", "weighted_kappa"
)

# A column of a data frame goes as its cells, so that it keeps its levels.
subgroup_column <- function(given, newdata) {
  name <- if (rlang::quo_is_symbol(given)) rlang::as_name(given)
  is_column <- !is.null(name) && (name %in% colnames(newdata) || !exists(name, rlang::quo_get_env(given)))
  by <- if (is_column) name else rlang::eval_tidy(given, if (is.data.frame(newdata)) newdata)
  if (rlang::is_string(by, as.character(names(newdata)))) newdata[by] else by
}

as_subgroups <- function(by) {
  if (is.null(by) || rlang::is_string(by)) {
    return(by)
  }
  by <- single_column(by)
  as_cells(if (is.logical(by)) factor(by) else by, "`by`")
}

as_estimates <- function(fields) {
  long <- function(estimates) {
    ends <- as_rates(estimates)
    data.frame(metric = rownames(ends), estimate = ends$value, conf.low = ends$lower, conf.high = ends$upper)
  }
  if (!length(fields$subgroups)) {
    return(list(estimates = long(fields$estimates), subgroups = NULL))
  }
  names <- vapply(fields$subgroups, `[[`, "", "name")
  wide <- lapply(fields$subgroups, function(each) {
    values <- lapply(each$estimates, function(estimate) or_na(estimate$value))
    new_frame(c(each[startsWith(names(each), "n_")], values))
  })
  stacked <- lapply(c(list(fields), fields$subgroups), function(each) long(each$estimates))
  subgroup <- rep(c("(all)", names), each = length(fields$estimates))
  list(
    estimates = cbind(subgroup = factor(subgroup, unique(subgroup)), do.call(rbind, stacked)),
    subgroups = cbind(subgroup = factor(names, names), do.call(rbind, wide))
  )
}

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
  known <- if (inherits(x, "broodnet_amount_evaluation")) amount_score_names else score_names
  whole <- as.data.frame(unclass(x)[intersect(c("n_rows", known), names(x))], ...)
  if (is.null(x$subgroups)) {
    return(whole)
  }
  parts <- x$subgroups
  parts[setdiff(names(whole), names(parts))] <- NA_real_
  cbind(subgroup = unique(x$estimates$subgroup), rbind(whole, parts[names(whole)]))
}
