#' The history of a fit
#'
#' What [fit()][fit.broodnet_sequential()] returns: a list with `metrics`, which has a
#' value for each epoch that ran under each metric's name, `epoch`, their numbers
#' from 1, and `params`. In `metrics`, the short and long names of `mae` and `mse` find each other.
#'
#' @param x A history.
#' @param metrics The metrics to show, such as `"loss"`; all if `NULL`.
#' @param smooth Whether to draw the values as points, with a loess curve through them. A fit of
#'   fewer than 10 epochs is drawn as it is.
#' @param ... Must be empty for `plot()`.
#' @return `as.data.frame()` gives the columns `epoch`, `value`, `metric` and `data`
#'   (training or validation). `plot()` gives a ggplot.
#' @examples
#' net <- keras_model_sequential() %>%
#'   layer_dense(units = 3, activation = "softmax", input_shape = 4) %>%
#'   compile(optimizer_adam(0.05), "categorical_crossentropy", metrics = "accuracy")
#' history <- fit(net, iris[1:4], to_categorical(iris$Species), validation_split = 0.2, verbose = 0)
#' history$metrics$val_loss
#' head(as.data.frame(history))
#' plot(history)
#' plot(history, smooth = TRUE)
#' @name broodnet_history
NULL

#' @export
print.broodnet_history <- function(x, ...) {
  cat(sprintf("Trained for %d %s.\n", length(x$epoch), ngettext(length(x$epoch), "epoch", "epochs")))
  if (length(x$epoch)) {
    print(vapply(x$metrics, utils::tail, 0, n = 1), digits = 4)
  }
  invisible(x)
}

#' @rdname broodnet_history
#' @export
as.data.frame.broodnet_history <- function(x, ...) {
  name <- rep(as.character(names(x$metrics)), lengths(x$metrics))
  metric <- sub("^val_", "", name)
  data.frame(
    epoch = rep(as.integer(x$epoch), length(x$metrics)),
    value = as.numeric(unlist(x$metrics)),
    metric = factor(metric, unique(c(intersect("loss", metric), metric))),
    data = factor(name != metric, c(FALSE, TRUE), c("training", "validation"))
  )
}

#' @rdname broodnet_history
#' @export
plot.broodnet_history <- function(x, metrics = NULL, ..., smooth = FALSE) {
  refuse_dots(...)
  if (!rlang::is_bool(smooth)) {
    fail("`smooth` must be TRUE or FALSE.")
  }
  values <- as.data.frame(x)
  if (!all(metrics %in% values$metric)) {
    fail(sprintf("`metrics` must be among %s.", toString(dQuote(levels(values$metric), FALSE))))
  }
  values <- values[is.null(metrics) | values$metric %in% metrics, ]
  ggplot2::ggplot(values, ggplot2::aes(.data$epoch, .data$value, colour = .data$data)) +
    history_marks(length(x$epoch), smooth) +
    ggplot2::facet_grid(metric ~ ., scales = "free_y", switch = "y") +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::scale_colour_manual(values = c(training = blue, validation = orange)) +
    ggplot2::labs(x = "epoch", y = NULL, colour = NULL) +
    ggplot2::theme_minimal() +
    ggplot2::theme(
      strip.placement = "outside", strip.text = ggplot2::element_text(size = 11),
      panel.border = ggplot2::element_rect(fill = NA, colour = "grey70"),
      panel.spacing = ggplot2::unit(1, "lines")
    )
}

# loess needs about this many points.
least_smoothed_epochs <- 10

history_marks <- function(epochs, smooth) {
  if (smooth && epochs >= least_smoothed_epochs) {
    curve <- ggplot2::geom_smooth(method = "loess", formula = y ~ x, se = FALSE, linewidth = 0.5)
    return(list(ggplot2::geom_point(size = 0.8), curve))
  }
  if (epochs > 1) ggplot2::geom_line() else ggplot2::geom_point()
}
