#' Which columns does a model lean on, and how?
#'
#' `permutation_importance()` measures how much the log loss rises when a column's values
#' are shuffled among the rows. Give rows that the model was not trained on: on training
#' rows, a column that it merely memorised looks important too. Columns that carry the same
#' information share the credit. Without `newdata`, it gives what the fit measured on held-out rows;
#' `std` is then a standard error.
#'
#' `partial_dependence()` gives the mean predicted probability if every row had the same
#' value in one column, for several values.
#'
#' @param object A model from [broodnet()].
#' @param newdata A data frame, a matrix or a file's path.
#' @param y The labels, or the name of their column. By default, the name in training.
#' @param repeats How often each column is shuffled.
#' @param seed The seed of the shuffles. By default, the model's own.
#' @param max_rows Of more rows than this, a sample is used.
#' @param column A column's name, with or without quotes; or its number, if the model was
#'   trained without names.
#' @param values The values to try. By default a category's commonest, or the quantiles of a
#'   number or a date from 2% to 98%.
#' @param points The most values to try by default.
#' @param x A result of either function.
#' @param count How many columns to show at most.
#' @param ... Must be empty.
#' @return Data frames, which `plot()` makes a ggplot of. Importance has `column`,
#'   `importance` and its `std` over the repeats, with the most important first. Dependence
#'   has `column`, `value`, `label` and `probability`; of two classes, only the positive one.
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., chicks$train, seed = 1)
#' importance <- permutation_importance(model, chicks$test)
#' importance
#' permutation_importance(model)
#' plot(importance)
#' plot(partial_dependence(model, chicks$test, "wing_length"))
#' @export
permutation_importance <- function(object, newdata, y = NULL, repeats = 5, seed = NULL, max_rows = 5000) {
  if (missing(newdata) && !is.null(y)) fail("`newdata` is missing. Give the rows that go with `y`.")
  rows <- if (!missing(newdata)) labelled_rows(object, newdata, y)
  found <- as_frame(ask(
    object, "permutation_importance", !!!rows,
    repeats = repeats, random_state = seed, max_rows = max_rows
  ))
  loss <- if (is_regression(object)) "RMSE" else "log loss"
  structure(found, loss = loss, class = c("broodnet_importance", "data.frame"))
}

#' @rdname permutation_importance
#' @export
partial_dependence <- function(object, newdata, column, values = NULL, points = 20, max_rows = 2000) {
  if (missing(newdata)) fail_without_rows("newdata", "the rows to average over")
  rows <- new_rows(object, newdata)
  if (missing(column)) fail("`column` is missing. Name the column whose effect you want to see.")
  column <- name_or_value(rlang::enquo(column), c(object$columns, colnames(newdata)))
  if (rlang::is_scalar_integerish(column) && is.null(object$columns)) column <- as.integer(column - 1)
  found <- as_frame(ask(
    object, "partial_dependence",
    X = rows, column = column, points = points, max_rows = max_rows,
    values = if (is.factor(values) || is.character(values)) {
      as.list(as.character(values))
    } else if (!is.null(values)) {
      as_cells(values, "`values`")
    }
  ))
  if (!is_regression(object)) {
    found$label <- as_classes(object, found$label)
    found <- found[order(match(found$value, found$value), found$label), ]
    rownames(found) <- NULL
  }
  if (is.data.frame(newdata)) found <- typed_like(found, newdata[[found$column[1]]], sort = is.null(values))
  structure(found, class = c("broodnet_dependence", "data.frame"))
}

# The core answers with 0 and 1 for a logical, and with a factor's commonest level first.
typed_like <- function(found, cells, sort) {
  if (is.logical(cells) && is.numeric(found$value) && all(found$value %in% 0:1)) {
    found$value <- found$value == 1
  } else if (is.factor(cells) && sort) {
    found <- found[order(if (is.character(found$value)) match(found$value, levels(cells)) else found$value), ]
    rownames(found) <- NULL
  }
  found
}

#' @rdname permutation_importance
#' @export
plot.broodnet_importance <- function(x, count = 20, ...) {
  refuse_dots(...)
  top <- utils::head(as.data.frame(x), count)
  top$column <- factor(top$column, rev(top$column))
  spread <- ggplot2::aes(xmin = .data$importance - .data$std, xmax = .data$importance + .data$std)
  ggplot2::ggplot(top, ggplot2::aes(.data$importance, .data$column)) +
    ggplot2::geom_col(fill = blue, width = 0.7) +
    ggplot2::geom_linerange(spread) +
    ggplot2::labs(x = paste("Rise in", attr(x, "loss"), "when the column is shuffled"), y = NULL) +
    ggplot2::theme_minimal() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}

#' @rdname permutation_importance
#' @export
plot.broodnet_dependence <- function(x, ...) {
  refuse_dots(...)
  curves <- droplevels(as.data.frame(x))
  marks <- ggplot2::geom_line()
  if (!inherits(curves$value, c("numeric", "integer", "Date", "POSIXct"))) {
    curves$value <- factor(curves$value, unique(curves$value))
    marks <- ggplot2::scale_x_discrete(guide = class_axis(levels(curves$value)))
  }
  if (!is.null(curves$prediction)) {
    return(
      ggplot2::ggplot(curves, ggplot2::aes(.data$value, .data$prediction)) +
        marks +
        ggplot2::geom_point(colour = blue) +
        ggplot2::labs(x = curves$column[1], y = "Mean prediction") +
        ggplot2::theme_minimal()
    )
  }
  ggplot2::ggplot(curves, ggplot2::aes(.data$value, .data$probability, colour = .data$label)) +
    marks +
    ggplot2::geom_point() +
    class_colours(nlevels(curves$label), "Class") +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(x = curves$column[1], y = "Mean probability") +
    ggplot2::theme_minimal()
}
