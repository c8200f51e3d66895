#' Models and results as data frames and ggplots
#'
#' `tidy()` of a model has a row for each column, and of an evaluation a row for each score. `glance()`
#' gives the scores as one row; for a model, those out of fold. `augment()` adds predictions to a table,
#' under tidymodels' names. `autoplot()` is `plot()`, and `as.data.frame()` takes every result.
#'
#' @param x,object A model from [broodnet()], or a result of one.
#' @param newdata,new_data The rows to predict, under broom's name or tidymodels'.
#' @param data In their place, the training table, which gets the out-of-fold predictions.
#' @param ... For `autoplot()`, the arguments of `plot()`. Otherwise unused.
#' @return A data frame, which is a tibble if tibble is installed; or a ggplot.
#'
#' * `tidy()` of a model: `term`, `role`, `treatment`, and the held-out `importance` with its `std.error`.
#' * `tidy()` of an evaluation: `metric`, `estimate`, `conf.low` and `conf.high`, for each `subgroup` if any.
#' * `augment()`: `.pred_class` and a `.pred_` column for each level; or `.pred`, and `.resid` if the table
#'   has the target.
#' @examples
#' model <- broodnet(Species ~ ., iris, seed = 1)
#' tidy(model)
#' glance(model)
#' augment(model, head(iris))
#' tidy(evaluate(model))
#' ggplot2::autoplot(model, "roc")
#' @name tidiers
#' @export
tidy.broodnet <- function(x, ...) {
  as_tidy(as.data.frame(x))
}

#' @rdname tidiers
#' @export
tidy.broodnet_evaluation <- function(x, ...) {
  as_tidy(x$estimates)
}

#' @rdname tidiers
#' @export
glance.broodnet <- function(x, ...) {
  glance(evaluate_model(x))
}

#' @rdname tidiers
#' @export
glance.broodnet_evaluation <- function(x, ...) {
  x$subgroups <- NULL
  as_tidy(as.data.frame(x))
}

#' @rdname tidiers
#' @export
augment.broodnet <- function(x, newdata = new_data, ..., new_data = NULL, data = NULL) {
  refuse_dots(...)
  rows <- if (is.null(newdata)) data else newdata
  if (is.null(rows)) fail_without_rows("newdata", "the rows to add predictions to")
  rows <- if (is_path(rows)) read_table(rows) else rows
  predicted <- function(type) if (is.null(newdata)) fitted(x, type) else predict(x, rows, type)
  added <- if (is_regression(x)) {
    list(.pred = predicted("numeric"))
  } else {
    c(list(.pred_class = predicted("class")), stats::setNames(predicted("prob"), paste0(".pred_", x$levels)))
  }
  if (length(added[[1]]) != nrow(rows)) {
    fail("`data` must be the table that the model was trained on. Give other rows as `newdata`.")
  }
  if (!is.data.frame(rows)) rows <- as.data.frame(as.matrix(rows))
  truth <- if (is_regression(x) && !is.null(x$target)) rows[[x$target]]
  if (is.numeric(truth)) added$.resid <- as.double(truth) - added$.pred
  as_tidy(new_frame(c(as.list(rows)[!names(rows) %in% names(added)], added), nrow(rows)))
}

# nolint start: object_name_linter, object_length_linter. Methods, registered only once ggplot2 is loaded.
#' @rdname tidiers
#' @exportS3Method ggplot2::autoplot
autoplot.broodnet <- function(object, ...) {
  plot(object, ...)
}

#' @exportS3Method ggplot2::autoplot
autoplot.broodnet_evaluation <- autoplot.broodnet

#' @exportS3Method ggplot2::autoplot
autoplot.broodnet_confusion <- autoplot.broodnet

#' @exportS3Method ggplot2::autoplot
autoplot.broodnet_importance <- autoplot.broodnet

#' @exportS3Method ggplot2::autoplot
autoplot.broodnet_dependence <- autoplot.broodnet

#' @exportS3Method ggplot2::autoplot
autoplot.broodnet_contributions <- autoplot.broodnet

#' @exportS3Method ggplot2::autoplot
autoplot.broodnet_drift <- autoplot.broodnet

#' @exportS3Method ggplot2::autoplot
autoplot.broodnet_history <- autoplot.broodnet
# nolint end

#' @export
tidy.broodnet_confusion <- tidy.broodnet

#' @export
tidy.broodnet_classification_report <- tidy.broodnet

#' @export
tidy.broodnet_history <- tidy.broodnet

#' @export
tidy.broodnet_importance <- tidy.broodnet

#' @export
tidy.broodnet_dependence <- tidy.broodnet

#' @export
tidy.broodnet_contributions <- tidy.broodnet

#' @export
tidy.broodnet_drift <- tidy.broodnet

as_tidy <- function(frame) {
  has_tibble <- requireNamespace("tibble", quietly = TRUE)
  if (has_tibble) tibble::as_tibble(frame, .name_repair = "minimal") else frame
}

#' @export
as.data.frame.broodnet <- function(x, ...) {
  details <- ask(x, "details")
  columns <- new_frame(details$columns)
  measured <- function(name) if (is.null(details[[name]])) NA_real_ else as.vector(details[[name]])
  names(columns)[1] <- "term"
  cbind(columns, importance = measured("rises"), std.error = measured("errors"))
}

#' @export
as.data.frame.broodnet_summary <- function(x, ...) {
  as.data.frame(x$evaluation, ...)
}

#' @export
as.data.frame.broodnet_confusion <- function(x, ...) {
  as.data.frame(x$table, ...)
}

#' @export
as.data.frame.broodnet_classification_report <- function(x, ...) {
  rows <- rbind(x$by_class, x$averages)
  data.frame(class = factor(rownames(rows), rownames(rows)), rows, row.names = NULL)
}

#' @export
as.data.frame.broodnet_measures <- function(x, ...) {
  as.data.frame(as.list(unclass(x)), ...)
}
