# A fit's or an evaluation's values by name. Older scripts ask for "mae" and read "mean_absolute_error".

as_history_metrics <- function(values) {
  structure(values, class = c("broodnet_measures", class(values)))
}

# The name under which `x` has the measure, or else `name` itself.
measure_name <- function(x, name) {
  if (name %in% names(x)) {
    return(name)
  }
  other <- core("other_name", metric = name)
  if (other %in% names(x)) other else name
}

#' @export
`$.broodnet_measures` <- function(x, name) {
  value <- as.list(unclass(x))[[measure_name(x, name), exact = FALSE]]
  # A history's values are a list, and scripts test for NULL in it.
  if (is.null(value) && !is.list(x)) {
    fail(sprintf("The scores are %s, but not `$%s`. compile() chooses them.", toString(names(x)), name))
  }
  value
}

#' @export
`[[.broodnet_measures` <- function(x, i, ...) {
  unclass(x)[[if (rlang::is_string(i)) measure_name(x, i) else i, ...]]
}

# With the class, as.data.frame() would take the row for a vector.
#' @export
t.broodnet_measures <- function(x) {
  t(unclass(x))
}

#' @export
print.broodnet_measures <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}
