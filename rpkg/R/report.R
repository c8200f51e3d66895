#' Write a report that a colleague can read
#'
#' One self-contained HTML page: how good the model is against always guessing the
#' majority and against a logistic regression, the confusion matrix, curves, important
#' columns, the most confident mistakes, and what was done to each column.
#'
#' @param object A model from [broodnet()].
#' @param path Where to write the page.
#' @param train The table that the model was trained on, or its path, with the rows in the same order.
#' @param test Other labelled rows, or their path. Without them the page uses out-of-fold predictions.
#' @param y,y_test The labels of `train` and of `test`, or the name of their column. By default,
#'   the name in training.
#' @param title The page's heading.
#' @param include_data Whether to show values from the table, such as the cells of the worst
#'   mistakes. By default the page holds none.
#' @param reading For paths, a list of [read_table()]'s options.
#' @param by The name of a column of both tables. Each of its values is named on the page, and
#'   scored on its own.
#' @return `path`, invisibly.
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., chicks$train, seed = 1)
#' path <- write_report(model, tempfile(fileext = ".html"), chicks$train, chicks$test)
#' unlink(path)
#' @export
write_report <- function(object, path, train, test = NULL, y = NULL, y_test = NULL, title = NULL,
                         include_data = FALSE, reading = NULL, by = NULL) {
  if (missing(train)) fail_without_rows("train", "the table that it was trained on")
  if (is.null(y_test) && !is.null(test) && rlang::is_string(y)) y_test <- y
  by <- name_or_value(rlang::enquo(by), colnames(train))
  if (!is.null(by) && !rlang::is_string(by)) fail("In a report, `by` must be the name of a column.")
  train <- labelled_rows(object, train, y, by)
  test <- if (is.null(test)) list(y = y_test) else labelled_rows(object, test, y_test, by)
  ask(
    object, "write_report",
    path = as_path(path), train = train$X, test = test$X, y = train$y, y_test = test$y,
    spelling = class_spelling(object), by = by, title = title, include_data = include_data,
    !!!as_reading(reading)
  )
  invisible(path)
}
