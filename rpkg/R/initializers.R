#' First weights
#'
#' Keras' ways to draw a layer's first weights. [layer_dense()] also takes each by its name, such
#' as `"he_normal"`.
#'
#' The variance is `2 / (inputs + units)` for Glorot's, `2 / inputs` for He's and `1 / inputs` for
#' LeCun's. Their normal draws, like the truncated ones, are cut off at two standard deviations.
#'
#' @param seed Gives the same array whenever the shape is the same. With `NULL`, the model's seed
#'   decides.
#' @param minval,maxval The bounds.
#' @param mean,stddev The centre, and the standard deviation before any cut.
#' @param value The one value of all weights.
#' @return An initializer, for `kernel_initializer` or `bias_initializer` in [layer_dense()].
#' @examples
#' net <- keras_model_sequential() %>%
#'   layer_dense(
#'     units = 2, input_shape = 3,
#'     kernel_initializer = initializer_he_normal(seed = 1),
#'     bias_initializer = initializer_constant(0.1)
#'   )
#' get_weights(net)
#' @name initializers
NULL

#' @rdname initializers
#' @export
initializer_glorot_uniform <- function(seed = NULL) {
  blueprint("initializers.GlorotUniform", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_glorot_normal <- function(seed = NULL) {
  blueprint("initializers.GlorotNormal", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_he_uniform <- function(seed = NULL) {
  blueprint("initializers.HeUniform", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_he_normal <- function(seed = NULL) {
  blueprint("initializers.HeNormal", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_lecun_uniform <- function(seed = NULL) {
  blueprint("initializers.LecunUniform", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_lecun_normal <- function(seed = NULL) {
  blueprint("initializers.LecunNormal", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_random_uniform <- function(minval = -0.05, maxval = 0.05, seed = NULL) {
  blueprint("initializers.RandomUniform", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_random_normal <- function(mean = 0, stddev = 0.05, seed = NULL) {
  blueprint("initializers.RandomNormal", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_truncated_normal <- function(mean = 0, stddev = 0.05, seed = NULL) {
  blueprint("initializers.TruncatedNormal", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_constant <- function(value = 0) {
  blueprint("initializers.Constant", supplied(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_zeros <- function() {
  blueprint("initializers.Zeros", list(), "broodnet_initializer")
}

#' @rdname initializers
#' @export
initializer_ones <- function() {
  blueprint("initializers.Ones", list(), "broodnet_initializer")
}
