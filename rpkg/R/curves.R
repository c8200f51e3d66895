#' @rdname evaluate.broodnet
#' @export
plot.broodnet_evaluation <- function(x, type = "confusion", ...) {
  refuse_dots(...)
  check_choice(type, "type", c("confusion", "roc", "precision_recall", "calibration", "decision_curve"))
  if (type == "decision_curve" && is.null(x$positive)) {
    fail("A decision curve is about one class. Name it as `positive` in training.")
  }
  if (is.null(x[[type]])) {
    fail("These rows are all of one class, so there is no curve to draw.")
  }
  drawn <- switch(type,
    confusion = plot(x$confusion),
    roc = plot_roc(x),
    precision_recall = plot_precision_recall(x),
    calibration = plot_calibration(x),
    decision_curve = plot_decision_curve(x)
  )
  with_rows(drawn, x)
}

with_rows <- function(drawn, x) {
  count <- format(x$n_rows, big.mark = ",", decimal.mark = ".")
  drawn + ggplot2::labs(subtitle = sprintf("On %s %s", count, x$rows))
}

plot_roc <- function(x) {
  unit_square(x$roc, "False positive rate (1 - specificity)", "Sensitivity") +
    diagonal() +
    ggplot2::geom_path(ggplot2::aes(.data$false_positive_rate, .data$sensitivity, colour = .data$label)) +
    curve_legend(x$roc, "Class (area)") +
    point_in_use(1 - x$specificity, x$sensitivity)
}

plot_precision_recall <- function(x) {
  curves <- x$precision_recall
  chance <- if (nlevels(curves$label) == 1) {
    ggplot2::geom_hline(yintercept = curves$prevalence[1], colour = "grey60", linetype = "dashed")
  }
  unit_square(curves, "Recall (sensitivity)", "Precision") +
    chance +
    ggplot2::geom_path(ggplot2::aes(.data$recall, .data$precision, colour = .data$label), steps(curves)) +
    curve_legend(curves, "Class (average\nprecision)") +
    point_in_use(x$sensitivity, x$precision)
}

# Each precision holds down to the next recall. geom_step() would sort the points, and lose ties' order.
steps <- function(curves) {
  twice <- rep(seq_len(nrow(curves)), each = 2)
  corners <- curves[twice, ]
  following <- c(twice[-1], NA)
  corners$recall <- curves$recall[following]
  corners[which(curves$label[following] == corners$label), ]
}

plot_calibration <- function(x) {
  across <- paste("Predicted probability of", if (is.null(x$positive)) "the likeliest class" else x$positive)
  limits <- unlist(attr(x, "limits")$calibration)
  unit_square(x$calibration, across, "Observed share, with its 95% interval", limits) +
    diagonal() +
    ggplot2::aes(.data$predicted, .data$observed) +
    ggplot2::geom_linerange(ggplot2::aes(ymin = .data$lower, ymax = .data$upper), colour = blue) +
    ggplot2::geom_line(colour = blue, linewidth = 0.3) +
    ggplot2::geom_point(colour = blue, size = 2)
}

plot_decision_curve <- function(x) {
  curve <- x$decision_curve
  choices <- c("Act on the model", "Act on all", "Act on none")
  lines <- data.frame(
    threshold = curve$threshold, benefit = c(curve$net_benefit, curve$treat_all, numeric(nrow(curve))),
    choice = factor(rep(choices, each = nrow(curve)), choices)
  )
  limits <- lapply(attr(x, "limits")$decision_curve, unlist)
  ggplot2::ggplot(lines, ggplot2::aes(.data$threshold, .data$benefit, colour = .data$choice)) +
    ggplot2::geom_line() +
    ggplot2::scale_colour_manual(NULL, values = c(blue, orange, "grey50")) +
    ggplot2::coord_cartesian(limits[[1]], limits[[2]]) +
    ggplot2::labs(x = paste("Threshold for", x$positive), y = "Net benefit") +
    ggplot2::theme_minimal()
}

unit_square <- function(data, across, up, limits = c(0, 1)) {
  ggplot2::ggplot(data) +
    ggplot2::coord_fixed(xlim = limits, ylim = limits) +
    ggplot2::labs(x = across, y = up) +
    ggplot2::theme_minimal()
}

diagonal <- function() {
  ggplot2::geom_abline(slope = 1, intercept = 0, colour = "grey60", linetype = "dashed")
}

curve_legend <- function(curves, title) {
  first <- curves[!duplicated(curves$label), ]
  class_colours(nrow(first), title, labels = sprintf("%s (%.3f)", first$label, first$area))
}

# Colours that people with any colour vision can tell apart, as far as they go.
class_colours <- function(count, title, ...) {
  safe <- c(blue, orange, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
  colours <- if (count <= length(safe)) safe else grDevices::hcl.colors(count, "Dark 3")
  ggplot2::scale_colour_manual(title, values = colours, guide = if (count > 20) "none" else "legend", ...)
}

point_in_use <- function(x, y) {
  if (!anyNA(c(x, y))) {
    list(
      ggplot2::geom_point(ggplot2::aes(x, y, shape = "As predicted"), data.frame(x, y), size = 2.5),
      ggplot2::labs(shape = NULL)
    )
  }
}
