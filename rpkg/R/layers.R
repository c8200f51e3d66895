#' Layers
#'
#' Each adds a layer to a model in place, as in the keras package, so the result of
#' a pipe need not be assigned. Without `object`, it returns the layer, for
#' `keras_model_sequential(layers = )`. Piped after `layer_input()`, layers make a chain for
#' [keras_model()].
#'
#' @param object A model from [keras_model_sequential()], or a chain of layers.
#' @param units The number of outputs.
#' @param activation One of `"relu"`, `"softmax"`, `"sigmoid"`, `"tanh"`, `"elu"`,
#'   `"selu"`, `"gelu"`, `"swish"`, `"leaky_relu"` and `"linear"`. `NULL` means linear.
#' @param input_shape,shape The shape of one row of input, such as `3` or `c(28, 28)`.
#'   Only the first layer takes it.
#' @param kernel_regularizer A penalty on the weights; see [regularizer_l2()].
#' @param negative_slope The factor on what is below zero. The leaky layer also takes it
#'   as `alpha`.
#' @param rate The share of inputs that is dropped in training.
#' @param momentum How slowly the moving mean and variance change.
#' @param epsilon Added to the variance before dividing by its root.
#' @param ... Further arguments under Keras' names, such as `name`, `use_bias` or
#'   `kernel_initializer` (see [initializers]). One that broodnet does not support is an error.
#' @return The model, invisibly; or the longer chain; or the layer.
#' @seealso [layer_normalization()]
#' @examples
#' net <- keras_model_sequential()
#' net %>%
#'   layer_input(shape = c(4, 4)) %>%
#'   layer_flatten() %>%
#'   layer_dense(units = 8) %>%
#'   layer_batch_normalization() %>%
#'   layer_activation("relu") %>%
#'   layer_dropout(rate = 0.2) %>%
#'   layer_dense(units = 8) %>%
#'   layer_activation_leaky_relu(0.1) %>%
#'   layer_dense(units = 8) %>%
#'   layer_activation_relu() %>%
#'   layer_dense(units = 3, activation = "softmax")
#' net
#' @name layers
NULL

#' @rdname layers
#' @export
layer_dense <- function(object, units, activation = NULL, ..., kernel_regularizer = NULL,
                        input_shape = NULL) {
  add_layer(object, "Dense", supplied(except = "object"))
}

#' @rdname layers
#' @export
layer_dropout <- function(object, rate, ...) {
  add_layer(object, "Dropout", supplied(except = "object"))
}

#' @rdname layers
#' @export
layer_flatten <- function(object, ..., input_shape = NULL) {
  add_layer(object, "Flatten", supplied(except = "object"))
}

#' @rdname layers
#' @export
layer_activation <- function(object, activation, ...) {
  add_layer(object, "Activation", supplied(except = "object"))
}

#' @rdname layers
#' @export
layer_activation_relu <- function(object, ..., negative_slope = 0) {
  add_layer(object, "ReLU", supplied(except = "object"))
}

#' @rdname layers
#' @export
layer_activation_leaky_relu <- function(object, negative_slope = 0.3, ...) {
  add_layer(object, "LeakyReLU", supplied(except = "object"))
}

#' @rdname layers
#' @export
layer_batch_normalization <- function(object, ..., momentum = 0.99, epsilon = 0.001) {
  add_layer(object, "BatchNormalization", supplied(except = "object"))
}

#' @rdname layers
#' @export
layer_input <- function(object, shape, ...) {
  # In the keras package, the shape comes first.
  if (!missing(object) && missing(shape) && is.numeric(object)) {
    return(layer_input(shape = object, ...))
  }
  add_layer(object, "Input", supplied(except = "object"))
}

add_layer <- function(object, kind, arguments) {
  shapes <- rlang::names2(arguments) %in% c("shape", "input_shape") & lengths(arguments) > 0
  arguments[shapes] <- lapply(arguments[shapes], function(shape) unname(as.list(shape)))
  layer <- blueprint(kind, arguments, "broodnet_layer")
  if (missing(object)) {
    return(layer)
  }
  if (is_chain(object) || are_branches(object)) {
    return(link(as_chain(object, "object"), layer))
  }
  check_model(object, "broodnet_sequential", "Without a model, name the arguments.")
  using(object, core("Sequential.add", layer = layer, self = live(object)), changes = TRUE)
  invisible(object)
}

#' Penalties on weights
#'
#' @param l1 The factor on the sum of absolute values.
#' @param l2 The factor on the sum of squares.
#' @return A penalty, for `kernel_regularizer` in [layer_dense()].
#' @examples
#' keras_model_sequential() %>%
#'   layer_dense(units = 8, input_shape = 3, kernel_regularizer = regularizer_l1(0.001)) %>%
#'   layer_dense(units = 8, kernel_regularizer = regularizer_l2(0.001)) %>%
#'   layer_dense(units = 3, kernel_regularizer = regularizer_l1_l2(0.001, 0.01))
#' @name regularizers
NULL

#' @rdname regularizers
#' @export
regularizer_l1 <- function(l1 = 0.01) {
  blueprint("l1", supplied(), "broodnet_regularizer")
}

#' @rdname regularizers
#' @export
regularizer_l2 <- function(l2 = 0.01) {
  blueprint("l2", supplied(), "broodnet_regularizer")
}

#' @rdname regularizers
#' @export
regularizer_l1_l2 <- function(l1 = 0.01, l2 = 0.01) {
  # The keras package's defaults differ from Python's here.
  blueprint("l1_l2", list(l1 = l1, l2 = l2), "broodnet_regularizer")
}
