#' Why does a row get its prediction?
#'
#' Splits each row's prediction among the columns, by their Shapley values. They are exact up to
#' eight columns, and estimated beyond. No row's depend on the other rows.
#'
#' @param object A model from [broodnet()].
#' @param newdata A data frame, a matrix, or the paths of one or more files. For `plot()`, the same
#'   rows again: a waterfall then names their values, and the dots are coloured by them.
#' @param class The class whose probability is explained. By default the positive one, or without
#'   one, each row's predicted class.
#' @param reference The rows to compare with. By default, the model's summary of its training rows.
#' @param reading For paths, a list of [read_table()]'s options.
#' @param x A result of `contributions()`.
#' @param row Which of many rows to draw the waterfall for.
#' @param count How many columns to show at most.
#' @param ... Must be empty.
#' @return A data frame with a column for each of training's, and last `baseline`: the mean prediction
#'   for the reference. Each row adds up to its prediction. If a column is called so already, the last
#'   is `baseline_`. `plot()` gives a ggplot: a waterfall for one row, and for many a dot for each
#'   contribution.
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., chicks$train, seed = 1)
#' why <- contributions(model, chicks$test, class = "b")
#' head(why)
#' plot(why, chicks$test, row = 1)
#' plot(why, chicks$test)
#' @export
contributions <- function(object, newdata, class = NULL, reference = NULL, reading = NULL) {
  if (missing(newdata)) fail_without_rows("newdata", "the rows to explain")
  fields <- ask(
    object, "contributions", !!!compared_rows(object, newdata, reference),
    label = as_class_name(class), reading = as_reading(reading)
  )
  found <- as_frame(fields)
  if (is.data.frame(newdata) && .row_names_info(newdata) > 0) rownames(found) <- rownames(newdata)
  of <- if (is_regression(object)) {
    "the prediction"
  } else if (length(fields$outputs) == 1) {
    paste("the probability of", object$classes[fields$outputs])
  } else {
    "the probability of the predicted class"
  }
  structure(found, of = of, class = c("broodnet_contributions", "data.frame"))
}

compared_rows <- function(object, newdata, reference) {
  list(X = new_rows(object, newdata), reference = if (!is.null(reference)) new_rows(object, reference))
}

#' @rdname contributions
#' @export
plot.broodnet_contributions <- function(x, newdata = NULL, ..., row = NULL, count = 10) {
  refuse_dots(...)
  if (!nrow(x) || !any(grepl("^baseline_*$", utils::tail(names(x), 1)))) {
    fail("`x` must be the result of contributions(), with its baseline and at least one row.")
  }
  if (is_path(newdata)) newdata <- read_table(newdata)
  if (is.data.frame(newdata)) {
    newdata <- new_frame(Filter(is_plain_column, lapply(newdata, spelled_out)), nrow(newdata))
  }
  if (nrow(x) == 1 && is.null(row)) row <- 1
  marks <- core(
    "contribution_marks",
    names = as.list(utils::head(names(x), -1)), values = as_numbers(as.data.frame(x), "x"),
    X = if (!is.null(newdata)) as_table(newdata, "newdata"), row = row, count = count,
    .spelling = c(X = "newdata")
  )
  of <- if (is.null(attr(x, "of"))) "the prediction" else attr(x, "of")
  drawn <- if (is.null(row)) plot_swarm(marks, of) else plot_waterfall(marks, of)
  drawn +
    ggplot2::scale_y_reverse(NULL, breaks = seq_along(marks$names) - 1, labels = unlist(marks$names)) +
    ggplot2::theme_minimal() +
    ggplot2::theme(panel.grid.major.y = ggplot2::element_blank(), panel.grid.minor = ggplot2::element_blank())
}

# Python would write True.
spelled_out <- function(cells) {
  if (is.logical(cells) && is.null(dim(cells))) factor(cells) else cells
}

plot_waterfall <- function(marks, of) {
  steps <- new_frame(lapply(marks[c("starts", "ends", "texts")], as.vector))
  steps$place <- seq_len(nrow(steps)) - 1
  bars <- ggplot2::aes(
    xmin = .data$starts, xmax = .data$ends, ymin = .data$place - 0.35, ymax = .data$place + 0.35,
    fill = I(ifelse(.data$ends > .data$starts, orange, blue))
  )
  links <- ggplot2::aes(.data$ends, .data$place, xend = .data$ends, yend = .data$place + 1)
  texts <- ggplot2::aes(pmax(.data$starts, .data$ends), .data$place, label = .data$texts)
  ggplot2::ggplot(steps) +
    ggplot2::geom_vline(xintercept = steps$starts[1], colour = "grey60", linetype = "dashed") +
    ggplot2::geom_segment(links, utils::head(steps, -1), colour = "grey50", linewidth = 0.3) +
    ggplot2::geom_rect(bars) +
    ggplot2::geom_text(texts, hjust = -0.15, size = 3.2) +
    ggplot2::scale_x_continuous(sub("^t", "T", of), expand = ggplot2::expansion(c(0.05, 0.2))) +
    ggplot2::labs(subtitle = marks$title)
}

plot_swarm <- function(marks, of) {
  dots <- new_frame(lapply(marks[c("across", "up", "ranks")], as.vector))
  points <- if (all(is.na(dots$ranks))) {
    ggplot2::geom_point(colour = blue, size = 1, alpha = 0.7)
  } else {
    list(
      ggplot2::geom_point(ggplot2::aes(colour = .data$ranks), size = 1),
      ggplot2::scale_colour_gradientn(
        "The row's\nvalue",
        colours = c(blue, "#CC79A7", orange), limits = 0:1, breaks = 0:1, labels = c("Low", "High")
      )
    )
  }
  ggplot2::ggplot(dots, ggplot2::aes(.data$across, .data$up)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    points +
    ggplot2::labs(x = paste("Contribution to", of))
}
