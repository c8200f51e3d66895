#' Learning rates that change with each step
#'
#' A step is one batch. The exponential schedule multiplies the rate by `decay_rate` over every
#' `decay_steps` steps. The cosine schedule lets it fall along half a wave in `decay_steps` steps,
#' after a straight warm-up if asked.
#'
#' @param initial_learning_rate The rate of the first step.
#' @param decay_steps,decay_rate See above.
#' @param staircase Whether the rate changes all at once after those steps, and not a little in each.
#' @param alpha The last rate, as a share of the one from which it fell.
#' @param warmup_target The rate that the warm-up reaches. `NULL` is no warm-up.
#' @param warmup_steps The number of steps in the warm-up.
#' @param ... The schedule's `name`. An argument that broodnet does not support is an error.
#' @return A schedule, for the `learning_rate` of any of the [optimizers].
#' @examples
#' optimizer_adam(learning_rate_schedule_exponential_decay(0.01, decay_steps = 100, decay_rate = 0.9))
#' optimizer_sgd(learning_rate_schedule_cosine_decay(0.1, decay_steps = 1000))
#' @name schedules
NULL

# nolint start: object_length_linter. The names are those of the keras package.

#' @rdname schedules
#' @export
learning_rate_schedule_exponential_decay <- function(initial_learning_rate, decay_steps, decay_rate,
                                                     staircase = FALSE, ...) {
  blueprint("optimizers.schedules.ExponentialDecay", supplied(), "broodnet_schedule")
}

#' @rdname schedules
#' @export
learning_rate_schedule_cosine_decay <- function(initial_learning_rate, decay_steps, alpha = 0, ...,
                                                warmup_target = NULL, warmup_steps = 0) {
  blueprint("optimizers.schedules.CosineDecay", supplied(), "broodnet_schedule")
}

# nolint end
