#' Precision, recall and F1 for each class
#'
#' scikit-learn's report, with the arguments in the order of [confusion_matrix()]:
#' predictions first.
#'
#' @param data The predicted classes.
#' @param reference The true classes.
#' @param labels The classes to report on, in this order; by default all that occur.
#' @param target_names Other names to show for them.
#' @param digits The number of decimals to print.
#' @param zero_division 0 or 1, to stand in for 0/0.
#' @return A list that prints as the report. `by_class` and `averages` are data frames
#'   of `precision`, `recall`, `f1` and `support`. `accuracy` is a number, or `NULL` if
#'   `labels` leaves a class out.
#' @examples
#' report <- classification_report(c("a", "b", "b"), c("a", "a", "b"))
#' report
#' report$by_class["a", "recall"]
#' @export
classification_report <- function(data, reference, labels = NULL, target_names = NULL, digits = 2,
                                  zero_division = 0) {
  pair <- label_pair(data, reference)
  if (is.null(labels) && !is.null(target_names)) labels <- levels_in_use(data, reference)
  if (!is.null(labels)) {
    labels <- as.list(if (is.numeric(pair$truth)) as.vector(labels) else as.character(labels))
  }
  as_report(core(
    "report_of_labels", !!!pair,
    labels = labels, target_names = if (!is.null(target_names)) as.list(as.character(target_names)),
    digits = digits, zero_division = zero_division, .spelling = caret_names
  ))
}

# In R, names go with a factor's levels in their order. scikit-learn would sort the classes first.
levels_in_use <- function(data, reference) {
  sides <- lapply(list(reference, data), single_column)
  levels <- unlist(lapply(sides, levels))
  occurring <- setdiff(unlist(lapply(sides, function(side) as.character(unique(side)))), NA)
  if (length(levels)) union(intersect(levels, occurring), sort(occurring, method = "radix"))
}

as_report <- function(report) {
  accuracy <- report$scores[["accuracy"]]
  scores <- Filter(is.list, report$scores)
  rows <- as.data.frame(do.call(rbind, lapply(scores, unlist)))
  names(rows) <- c("precision", "recall", "f1", "support")
  is_average <- names(scores) %in% c("micro avg", "macro avg", "weighted avg")
  structure(
    list(by_class = rows[!is_average, ], averages = rows[is_average, ], accuracy = accuracy),
    text = report$text,
    class = "broodnet_classification_report"
  )
}

#' @export
print.broodnet_classification_report <- function(x, ...) {
  cat(attr(x, "text"))
  invisible(x)
}
