#' Optimizers
#'
#' Keras' optimizers, with Keras' defaults.
#'
#' @param learning_rate The size of a step, or one of the [schedules]. Its old name `lr` works too.
#' @param beta_1,beta_2,rho How slowly the running means of the gradient and of its
#'   square change.
#' @param weight_decay How much weights shrink in a step, times the learning rate.
#' @param initial_accumulator_value Where Adagrad's sum of squared gradients starts.
#' @param momentum The share of the last step that carries over.
#' @param ... Further arguments under Keras' names, such as `epsilon`. One that
#'   broodnet does not support is an error.
#' @return An optimizer, for [compile()][compile.broodnet_sequential()].
#' @examples
#' optimizer_adam(learning_rate = 0.01)
#' optimizer_adam_w(weight_decay = 0.01)
#' optimizer_sgd(momentum = 0.9)
#' optimizer_rmsprop()
#' optimizer_nadam()
#' optimizer_adagrad(learning_rate = 0.1)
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

#' @rdname optimizers
#' @export
optimizer_nadam <- function(learning_rate = 0.001, beta_1 = 0.9, beta_2 = 0.999, ...) {
  blueprint("Nadam", supplied(), "broodnet_optimizer")
}

#' @rdname optimizers
#' @export
optimizer_adagrad <- function(learning_rate = 0.001, initial_accumulator_value = 0.1, ...) {
  blueprint("Adagrad", supplied(), "broodnet_optimizer")
}
