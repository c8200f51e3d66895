#' Standardise a network's inputs
#'
#' A layer that gives `(x - mean) / sqrt(variance)`, and comes before any layer that learns.
#' Give it `mean` and `variance`, or make it without a model and `adapt()` it to the training
#' rows, once. It is then a function that adds itself to a model or a chain of layers, or
#' gives the rows that it is called on standardised.
#'
#' @param object For `layer_normalization()`, a model from [keras_model_sequential()], or
#'   nothing. For `adapt()`, the layer.
#' @param axis -1, or `NULL` for one mean and variance of all columns together.
#' @param mean,variance One for each column, or one for all.
#' @param data A numeric matrix or data frame of the training rows.
#' @param ... For the layer, `input_shape` or `name`. Must be empty for `adapt()`.
#' @return `layer_normalization()` gives the model, invisibly; or the layer, which has `$mean`
#'   and `$variance`. `adapt()` changes the layer in place, and gives it invisibly.
#' @examples
#' normalizer <- layer_normalization()
#' adapt(normalizer, mtcars[c("wt", "hp")])
#' normalizer$mean
#' normalizer(mtcars[1:3, c("wt", "hp")])
#' keras_model_sequential() %>%
#'   normalizer() %>%
#'   layer_dense(units = 1)
#' @export
layer_normalization <- function(object, axis = -1, mean = NULL, variance = NULL, ...) {
  options <- supplied(except = "object")
  layer <- function(object) {
    if (!missing(object) && (is.atomic(object) || is.data.frame(object))) {
      return(core("standardized", layer = layer(), rows = as_numbers(object, "object")))
    }
    add_layer(object, "Normalization", options)
  }
  if (missing(object)) structure(layer, class = "broodnet_normalization") else layer(object)
}

#' @rdname layer_normalization
#' @export
adapt <- function(object, data, ...) {
  refuse_dots(...)
  if (!inherits(object, "broodnet_normalization")) {
    fail("`object` must be a layer from layer_normalization().")
  }
  if (missing(data)) {
    fail("`data` is missing. Give the training rows as the second argument.")
  }
  statistics <- core("adapted", layer = object(), data = as_numbers(data, "data"))
  # A list keeps the mean of a single column apart from one for all columns.
  by_column <- !is.null(object$axis)
  home <- environment(object)
  home$options[names(statistics)] <- if (by_column) lapply(statistics, as.list) else statistics
  invisible(object)
}

#' @export
`$.broodnet_normalization` <- function(x, name) {
  if (!name %in% c("axis", "mean", "variance")) {
    fail(sprintf("This layer has `$axis`, `$mean` and `$variance`, but no `$%s`.", name))
  }
  options <- environment(x)$options
  unlist(if (name %in% names(options)) options[[name]] else environment(x)[[name]])
}

#' @export
print.broodnet_normalization <- function(x, ...) {
  cat(if (is.null(x$mean)) "<Normalization> to be adapted\n" else "<Normalization>\n")
  if (!is.null(x$mean)) print(rbind(mean = x$mean, variance = x$variance))
  invisible(x)
}
