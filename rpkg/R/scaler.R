#' Scale columns to a range
#'
#' Learns each numeric column's range on training rows, as
#' `caret::preProcess(method = "range")` does. Missing values stay missing, and new
#' values beyond the range are not clipped. Columns of other types pass through,
#' and so does one with no variation, with a warning.
#'
#' Columns that have names are matched by name, and come back with the training
#' columns first and in training order, ready for a network.
#'
#' @param x,newdata A data frame or a numeric matrix.
#' @param range_bounds What the least and the greatest training value become.
#' @param object A scaler.
#' @param inverse Whether to go from scaled values back to the original units.
#' @param ... Must be empty.
#' @return `range_scaler()` gives a list with each column's `minimum` and `maximum`
#'   (`NaN` where it is not scaled). `predict()` gives `newdata`, scaled.
#' @examples
#' scaler <- range_scaler(iris[1:100, ])
#' scaler
#' predict(scaler, iris[101:103, ])
#' @export
range_scaler <- function(x, range_bounds = c(0, 1)) {
  scaler <- core("fit_scaler", x = as_columns(x, "x"), range_bounds = range_bounds)
  structure(scaler, class = "broodnet_range_scaler")
}

#' @rdname range_scaler
#' @export
predict.broodnet_range_scaler <- function(object, newdata, inverse = FALSE, ...) {
  refuse_dots(...)
  if (!rlang::is_bool(inverse)) {
    fail("`inverse` must be TRUE or FALSE.")
  }
  state <- unclass(object)
  state["columns"] <- list(if (!is.null(object$columns)) as.list(object$columns))
  scaled <- core(
    "scale",
    scaler = state, x = as_columns(newdata, "newdata"), inverse = inverse, .spelling = c(x = "newdata")
  )
  if (is.matrix(newdata)) {
    columns <- if (is.list(scaled)) names(scaled)
    return(array(unlist(scaled, use.names = FALSE), dim(newdata), dimnames = dimnames_for(newdata, columns)))
  }
  training <- if (is.null(object$columns)) names(newdata) else object$columns
  changed <- training[!is.na(object$minimum)]
  newdata <- newdata[names(scaled)]
  newdata[changed] <- lapply(scaled[changed], as.vector)
  newdata
}

dimnames_for <- function(matrix, columns) {
  if (!is.null(dimnames(matrix))) list(rownames(matrix), columns)
}

#' @export
print.broodnet_range_scaler <- function(x, ...) {
  cat(sprintf("Range scaler onto [%s]\n", toString(x$range_bounds)))
  ranges <- data.frame(minimum = x$minimum, maximum = x$maximum, row.names = x$columns)
  print(ranges[!is.na(x$minimum), ])
  invisible(x)
}

as_columns <- function(x, name) {
  if (!is.data.frame(x) && !(is.matrix(x) && is.numeric(x))) {
    fail(sprintf("`%s` must be a data frame or a numeric matrix, not a %s.", name, class(x)[1]))
  }
  names <- colnames(x)
  if (is.null(names)) {
    return(as_numbers(x, name))
  }
  if (anyDuplicated(names) || !all(nzchar(names))) {
    fail(sprintf("Each column of `%s` must have a name of its own.", name))
  }
  columns <- if (is.matrix(x)) lapply(seq_along(names), function(j) x[, j]) else as.list(x)
  # The scaler needs to know of another column only that it holds no numbers. read.csv() makes an empty
  # column logical.
  as_column <- function(column) {
    numeric <- is.null(dim(column)) && (is.numeric(column) || (is.logical(column) && all(is.na(column))))
    if (numeric) as_numbers(column, name) else array("other", min(NROW(column), 1))
  }
  stats::setNames(lapply(columns, as_column), names)
}
