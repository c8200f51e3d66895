#' Are new rows like those of training?
#'
#' Compares them column by column, and ranks the changes by their effect on the predictions. It needs
#' no labels. Of more than a few thousand rows, a sample is used.
#'
#' @inheritParams contributions
#' @param newdata A data frame, a matrix, or the paths of one or more files.
#' @param x A result of `drift()`.
#' @return A data frame with a row for each `column` in use. `effect` is how far its change alone moves
#'   the predictions, in probability or in the target's unit. `change` is the share of rows that have
#'   moved, and `drifted` whether that is a tenth or more, and beyond chance. `training` and `new` describe
#'   it in words. Columns that drifted come first, and larger effects before smaller ones. `plot()` gives
#'   a ggplot.
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., chicks$train, seed = 1)
#' changes <- drift(model, transform(chicks$test, tail_length = tail_length + 8))
#' changes
#' plot(changes)
#' @export
drift <- function(object, newdata, reference = NULL, reading = NULL) {
  if (missing(newdata)) fail_without_rows("newdata", "the new rows")
  fields <- ask(object, "drift", !!!compared_rows(object, newdata, reference), reading = as_reading(reading))
  structure(as_frame(fields), class = c("broodnet_drift", "data.frame"))
}

#' @rdname drift
#' @export
plot.broodnet_drift <- function(x, count = 20, ...) {
  refuse_dots(...)
  top <- utils::head(as.data.frame(x), count)
  top$column <- factor(top$column, rev(top$column))
  top$verdict <- factor(top$drifted, c(TRUE, FALSE), c("Drifted", "Slight, or chance"))
  ggplot2::ggplot(top, ggplot2::aes(.data$effect, .data$column, fill = .data$verdict)) +
    ggplot2::geom_col(width = 0.7, show.legend = TRUE) +
    ggplot2::scale_fill_manual(NULL, values = c(orange, "grey70"), drop = FALSE) +
    ggplot2::labs(
      x = "How far the column's change moves predictions", y = NULL,
      subtitle = sprintf("Columns that have drifted: %d of %d", sum(x$drifted), nrow(x))
    ) +
    ggplot2::theme_minimal() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}
