#' A confusion matrix with caret's statistics
#'
#' Takes the arguments of `caret::confusionMatrix()` in the same order, and gives an
#' object of its class, with its fields and numbers. caret need not be installed.
#' The labels need not be factors, and rows that lack one are left out with a warning.
#'
#' @param data The predicted classes; or a square table of counts, with predictions in rows.
#' @param reference The true classes. A factor's levels give the order of the classes. After
#'   a table, as in caret, this place is that of `positive`.
#' @param positive The positive one of two classes. As in caret, the first by default.
#' @param dnn The names of the table's two dimensions.
#' @param prevalence Class shares to use in the predictive values instead of the
#'   observed ones: one number for two classes, else a vector named by class.
#' @param mode Which statistics to print: `"sens_spec"`, `"prec_recall"` or `"everything"`.
#' @param x A confusion matrix.
#' @param ... Must be empty for `plot()`.
#' @return A `confusionMatrix`: a list with `table`, `overall`, `byClass`, `positive`
#'   and `mode`. `plot()` gives a ggplot.
#' @examples
#' truth <- c("a", "a", "a", "b", "b", "c", "c", "c")
#' predicted <- c("a", "a", "b", "b", "b", "c", "c", "b")
#' confusion <- confusion_matrix(predicted, truth)
#' confusion
#' confusion$overall[["Kappa"]]
#' plot(confusion)
#' @export
confusion_matrix <- function(data, reference, positive = NULL, dnn = c("Prediction", "Reference"),
                             prevalence = NULL, mode = "sens_spec") {
  if (!is.character(dnn) || length(dnn) != 2) {
    fail("`dnn` must be two names.")
  }
  # caret's method for a table takes `positive` second.
  if (is.table(data) && !missing(reference) && is.null(positive)) {
    positive <- reference
    reference <- rlang::missing_arg()
  }
  options <- list(positive = as_class_name(positive), prevalence = as_prevalence(prevalence), mode = mode)
  fields <- if (rlang::is_missing(reference)) {
    if (missing(dnn) && !is.null(names(dimnames(data)))) dnn <- names(dimnames(data))
    core("confusion_of_table", !!!as_counts(data), !!!options, .spelling = c(table = "data"))
  } else {
    spelling <- c(caret_names, labels = "levels(reference)")
    core("confusion_of_labels", !!!label_pair(data, reference), !!!options, .spelling = spelling)
  }
  structure(as_confusion(fields, dnn), prevalence = prevalence)
}

caret_names <- c(predicted = "data", truth = "reference")

label_pair <- function(data, reference) {
  pair <- lapply(list(predicted = data, truth = reference), single_column)
  # Beside a factor or text, R takes 1 and "1" for the same label.
  numbers <- vapply(pair, is.numeric, NA)
  if (!any(numbers) || !all(numbers | vapply(pair, is.logical, NA))) {
    pair <- lapply(pair, as_text_labels)
  }
  Map(as_labels, pair, c("data", "reference"))
}

as_text_labels <- function(x) {
  if (is.logical(x) && NCOL(x) == 1) {
    factor(x, c(FALSE, TRUE))
  } else if (is.numeric(x) && NCOL(x) == 1) {
    as.character(x)
  } else {
    x
  }
}

as_class_name <- function(positive) {
  if (!is.null(positive)) as.character(positive)
}

as_prevalence <- function(prevalence) {
  if (length(prevalence) > 1 && !is.null(names(prevalence))) as.list(prevalence) else prevalence
}

as_counts <- function(table) {
  if (!is.matrix(table) || nrow(table) != ncol(table)) {
    fail("Give the true classes as `reference`, or a square table of counts as `data`.")
  }
  if (!identical(rownames(table), colnames(table))) {
    fail("The rows and columns of `data` must name the same classes in the same order.")
  }
  labels <- if (is.null(rownames(table))) as.character(seq_len(nrow(table))) else rownames(table)
  list(table = as_numbers(unclass(table), "data"), labels = as.list(labels))
}

as_confusion <- function(fields, dnn = c("Prediction", "Reference")) {
  counts <- fields$table
  if (all(counts == trunc(counts) & counts <= .Machine$integer.max)) storage.mode(counts) <- "integer"
  dimnames(counts) <- stats::setNames(list(fields$labels, fields$labels), dnn)
  if (length(fields$labels) == 2) {
    by_class <- unlist(fields$by_class)
  } else {
    by_class <- do.call(cbind, fields$by_class)
    rownames(by_class) <- paste("Class:", fields$labels)
  }
  structure(
    list(
      positive = fields$positive, table = as.table(counts), overall = unlist(fields$overall),
      byClass = by_class, mode = fields$mode, dots = list()
    ),
    effective_rows = fields$effective_rows,
    class = c("broodnet_confusion", "confusionMatrix")
  )
}

#' @rdname confusion_matrix
#' @export
print.broodnet_confusion <- function(x, mode = x$mode, ...) {
  writeLines(core(
    "confusion_text", !!!as_counts(x$table),
    positive = x$positive, prevalence = as_prevalence(attr(x, "prevalence")), mode = mode,
    effective_rows = attr(x, "effective_rows")
  ))
  invisible(x)
}

#' @rdname confusion_matrix
#' @export
plot.broodnet_confusion <- function(x, ...) {
  refuse_dots(...)
  cells <- stats::setNames(as.data.frame(x$table), c("predicted", "truth", "count"))
  cells$share <- as.vector(prop.table(x$table, 2))
  cells$label <- ifelse(cells$count < 100, signif(cells$count, 3), round(cells$count))
  cells$ink <- ifelse(cells$count > 0 & cells$share > 0.6, "white", "black")
  ggplot2::ggplot(cells, ggplot2::aes(.data$truth, .data$predicted)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$share), colour = "white") +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label, colour = I(.data$ink)),
      size = min(4, 40 / nrow(x$table))
    ) +
    ggplot2::scale_fill_gradient(low = "#F4F8FB", high = blue, na.value = "#F4F8FB", limits = c(0, 1)) +
    ggplot2::scale_x_discrete(guide = class_axis(colnames(x$table))) +
    ggplot2::scale_y_discrete(limits = rev) +
    ggplot2::coord_fixed() +
    ggplot2::labs(x = "Reference", y = "Prediction", fill = "Share of the\ntrue class") +
    ggplot2::theme_minimal() +
    ggplot2::theme(panel.grid = ggplot2::element_blank())
}
