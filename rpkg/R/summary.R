#' What a model did, and how well
#'
#' Printing a model tells what it did with each column and how well it did out of fold.
#' `summary()` gives the same as data, and adds the confusion table. `plot()` draws the
#' out-of-fold [evaluation][evaluate.broodnet()].
#'
#' @param object,x A model from [broodnet()].
#' @param ... For `plot()`, the `type` of plot. Otherwise unused.
#' @return `summary()` gives a list: `columns`, a data frame of each one's `role` and
#'   `treatment`; the out-of-fold `evaluation`; the `threshold`; and each training row's
#'   fold, as `folds`. `plot()` gives a ggplot.
#' @examples
#' model <- broodnet(Species ~ ., iris, seed = 1)
#' summary(model)
#' summary(model)$evaluation$accuracy
#' plot(model, "roc")
#' @export
summary.broodnet <- function(object, ...) {
  refuse_dots(...)
  details <- ask(object, "details")
  folds <- as.vector(details$folds)
  structure(
    list(
      columns = new_frame(details$columns), evaluation = evaluate_model(object),
      threshold = object$threshold, folds = replace(folds, folds == 0, NA)
    ),
    text = description(object),
    class = "broodnet_summary"
  )
}

#' @rdname summary.broodnet
#' @export
print.broodnet <- function(x, ...) {
  writeLines(description(x))
  invisible(x)
}

#' @export
print.broodnet_summary <- function(x, ...) {
  writeLines(attr(x, "text"))
  if (!is.null(x$evaluation$confusion)) {
    writeLines("")
    print(x$evaluation$confusion$table)
  }
  invisible(x)
}

#' @rdname summary.broodnet
#' @export
plot.broodnet <- function(x, ...) {
  plot(evaluate_model(x), ...)
}

description <- function(object) {
  ask(object, "description", spelling = class_spelling(object))
}
