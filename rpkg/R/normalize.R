#' Divide each row by its length
#'
#' The keras package's `normalize()`. A row of zeros stays as it is. This does not bring columns
#' to one scale: [layer_normalization()] and [range_scaler()] do that.
#'
#' @param x A numeric matrix, array or data frame.
#' @param axis The dimension along which lengths are taken, from 1; or -1 for the last. With 1, each
#'   column is divided by its length.
#' @param order The norm: 2 for the usual length, 1 for the sum of sizes, `Inf` for the largest size.
#' @return An array in the shape of `x`, without names.
#' @examples
#' normalize(rbind(c(3, 4), c(0, 0)))
#' @export
normalize <- function(x, axis = -1, order = 2) {
  x <- as_numbers(x, "x")
  if (!rlang::is_scalar_integerish(axis) || !abs(axis) %in% seq_along(dim(x))) {
    fail("`axis` must be one of the dimensions of `x`, counting from 1, or -1 for the last.")
  }
  core("normalize", x = x, axis = if (axis > 0) axis - 1 else axis, order = order)
}
