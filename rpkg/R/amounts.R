# The evaluation of a model that predicts a number.

amount_score_names <- c(
  "rmse", "mae", "r2", "rsq", "mean_baseline", "calibration_slope", "calibration_intercept"
)

as_amount_scores <- function(fields) {
  ends <- vapply(fields$intervals, function(ends) vapply(ends, or_na, 0), c(lower = 0, upper = 0))
  parts <- list(
    intervals = as.data.frame(t(ends)),
    predictions = new_frame(lapply(fields$predictions, as.vector)),
    others = do.call(rbind, lapply(fields$others, as_score_row, amount_score_names))
  )
  scores <- lapply(fields[amount_score_names], or_na)
  structure(
    c(fields[c("rows", "n_rows", "scope")], scores, parts, as_estimates(fields)),
    text = fields$text,
    bins = new_frame(lapply(fields$bins, as.vector)),
    class = c("broodnet_amount_evaluation", "broodnet_evaluation")
  )
}

#' @export
plot.broodnet_amount_evaluation <- function(x, type = "predictions", ...) {
  refuse_dots(...)
  check_choice(type, "type", c("predictions", "residuals"))
  height <- c(predictions = "truth", residuals = "residual")[[type]]
  rows <- if (x$n_rows <= 2000) {
    ggplot2::geom_point(colour = blue, alpha = if (x$n_rows < 200) 0.8 else 0.35, stroke = 0, size = 2)
  } else {
    list(
      ggplot2::geom_bin2d(bins = 60),
      ggplot2::scale_fill_gradient("Rows", low = "#C9DEEE", high = "#08306B", trans = "log10")
    )
  }
  drawn <- ggplot2::ggplot(x$predictions, ggplot2::aes(.data$predicted, .data[[height]])) +
    rows +
    ggplot2::geom_abline(slope = as.double(height == "truth"), colour = "grey50", linetype = "dashed") +
    (if (nrow(attr(x, "bins")) > 2) ggplot2::geom_line(data = attr(x, "bins"), colour = orange)) +
    ggplot2::labs(x = "Predicted", y = if (height == "truth") "True" else "True less predicted") +
    ggplot2::theme_minimal()
  with_rows(drawn, x)
}
