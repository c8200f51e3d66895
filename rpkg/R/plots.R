blue <- "#0072B2"
orange <- "#D55E00"

#' Look at the data
#'
#' `plot_class_counts()` draws a bar for each class. `plot_images()` shows the first
#' few images the right way up: `images[i, 1, 1]` is the top left pixel of the i-th.
#'
#' @param labels A class for each row or image.
#' @param images An array of image, row and column, with or without a last dimension
#'   for 1 or 3 colour channels; or a matrix that is one image.
#' @param count How many images to show at most.
#' @return A ggplot.
#' @examples
#' plot_class_counts(iris$Species[1:120])
#' plot_images(array(volcano, c(1, dim(volcano))), labels = "Maunga Whau")
#' @importFrom rlang .data
#' @export
plot_class_counts <- function(labels) {
  labels <- single_column(labels)
  if (!is.atomic(labels) || NCOL(labels) != 1 || !length(labels)) {
    fail("`labels` must be a vector or factor with a class for each row.")
  }
  counts <- as.data.frame(table(class = labels, useNA = "ifany"), responseName = "rows")
  ggplot2::ggplot(counts, ggplot2::aes(.data$class, .data$rows)) +
    ggplot2::geom_col(fill = blue) +
    ggplot2::geom_text(ggplot2::aes(label = .data$rows), vjust = -0.4, size = min(3.5, 50 / nrow(counts))) +
    ggplot2::scale_x_discrete(guide = class_axis(levels(counts$class))) +
    ggplot2::scale_y_continuous(breaks = whole_breaks, expand = ggplot2::expansion(c(0, 0.08))) +
    ggplot2::theme_minimal() +
    ggplot2::theme(panel.grid.major.x = ggplot2::element_blank())
}

#' @rdname plot_class_counts
#' @export
plot_images <- function(images, labels = NULL, count = 25) {
  images <- first_images(images, labels, count)
  shape <- dim(images)
  titles <- as.character(if (is.null(labels)) seq_len(shape[1]) else labels[seq_len(shape[1])])
  pixels <- expand.grid(image = seq_len(shape[1]), row = seq_len(shape[2]), column = seq_len(shape[3]))
  pixels$colour <- pixel_colours(images)
  ggplot2::ggplot(pixels, ggplot2::aes(.data$column, .data$row, fill = I(.data$colour))) +
    ggplot2::geom_raster() +
    ggplot2::facet_wrap("image", labeller = ggplot2::as_labeller(function(i) titles[as.integer(i)])) +
    ggplot2::scale_y_reverse() +
    ggplot2::coord_fixed(expand = FALSE) +
    ggplot2::theme_void() +
    ggplot2::theme(strip.text = ggplot2::element_text(margin = ggplot2::margin(4, 0, 2, 0)))
}

# An array of image, row, column and channel.
first_images <- function(images, labels, count) {
  shape <- if (is.matrix(images)) c(1, dim(images)) else dim(images)
  if (length(shape) == 3) shape <- c(shape, 1)
  if (!is.numeric(images) || length(shape) != 4 || !all(shape > 0, shape[4] %in% c(1, 3))) {
    fail("`images` must be a numeric array of image, row and column, and perhaps 1 or 3 channels.")
  }
  if (!length(labels) %in% c(0, shape[1])) {
    fail(sprintf("`labels` has %d values for %d images.", length(labels), shape[1]))
  }
  if (!rlang::is_scalar_integerish(count, finite = TRUE) || count < 1) {
    fail("`count` must be a whole number of at least 1.")
  }
  shape[1] <- min(count, shape[1])
  array(if (is.matrix(images)) images else take_rows(images, seq_len(shape[1])), shape)
}

pixel_colours <- function(images) {
  if (!all(is.finite(images))) {
    fail("`images` has a missing or infinite value.")
  }
  bounds <- range(images, 0, 1)
  channels <- matrix((images - bounds[1]) / diff(bounds), ncol = dim(images)[4])
  if (ncol(channels) == 3) grDevices::rgb(channels) else grDevices::grey(channels[, 1])
}

whole_breaks <- function(limits) {
  unique(round(pretty(limits)))
}

class_axis <- function(classes) {
  ggplot2::guide_axis(angle = if (length(classes) * max(nchar(classes, "width")) > 50) 45 else 0)
}
