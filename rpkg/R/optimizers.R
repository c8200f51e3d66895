#' Optimizers
#'
#' Keras' optimizers, with Keras' defaults.
#'
#' @param learning_rate The size of a step. Its old name `lr` works too.
#' @param beta_1,beta_2,rho How slowly the running means of the gradient and of its
#'   square change.
#' @param weight_decay How much weights shrink in a step, times the learning rate.
#' @param momentum The share of the last step that carries over.
#' @param ... Further arguments under Keras' names, such as `epsilon`. One that
#'   broodnet does not support is an error.
#' @return An optimizer, for [compile()][compile.broodnet_sequential()].
#' @examples
#' optimizer_adam(learning_rate = 0.01)
#' optimizer_adam_w(weight_decay = 0.01)
#' optimizer_sgd(momentum = 0.9)
#' optimizer_rmsprop()
#' @name optimizers
NULL

#' @rdname optimizers
#' @export
optimizer_adam <- function(learning_rate = 0.001, beta_1 = 0.9, beta_2 = 0.999, ...) {
  blueprint("Adam", supplied(), "broodnet_optimizer")
}

#' @rdname optimizers
#' @export
optimizer_adam_w <- function(learning_rate = 0.001, weight_decay = 0.004, beta_1 = 0.9, beta_2 = 0.999, ...) {
  blueprint("AdamW", supplied(), "broodnet_optimizer")
}

#' @rdname optimizers
#' @export
optimizer_sgd <- function(learning_rate = 0.01, momentum = 0, ...) {
  blueprint("SGD", supplied(), "broodnet_optimizer")
}

#' @rdname optimizers
#' @export
optimizer_rmsprop <- function(learning_rate = 0.001, rho = 0.9, momentum = 0, ...) {
  blueprint("RMSprop", supplied(), "broodnet_optimizer")
}
