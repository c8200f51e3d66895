#' Predict so as to meet a goal
#'
#' `choose_threshold()` chooses the probability from which a row is called positive, on the
#' out-of-fold predictions. It is stored with the model, and `predict()` applies it. A
#' least rate is met with 95% confidence, so the rate on the training rows lies above it.
#'
#' `set_prevalence()` moves the probabilities to a population in which the classes have other
#' shares than in training. Out-of-fold scores and a threshold's goal are then for that population too.
#'
#' @param object A model from [broodnet()].
#' @param sensitivity,precision The least rate to accept.
#' @param costs The cost of each kind of mistake: `c(false_positive = 1, false_negative = 10)`.
#' @param value A plain threshold, such as 0.3.
#' @param best The score to make the best of: `"f1"`, `"macro_f1"` or `"balanced_accuracy"`. The last
#'   two serve any number of classes. All other goals are about the positive class.
#' @param prevalence The positive class's share, or shares named by class. Classes that are left out
#'   share the rest.
#' @return A new model; `object` stays as it is. Its `threshold` has the `value`, the `goal`,
#'   and the out-of-fold `rates` with their intervals. For a goal about more than two classes, it has
#'   the `factors` on their probabilities, the `goal` and the out-of-fold `score`.
#' @examples
#' model <- broodnet(Species ~ ., droplevels(iris[51:150, ]), positive = "virginica", seed = 1)
#' careful <- choose_threshold(model, sensitivity = 0.9)
#' careful$threshold
#' choose_threshold(model, best = "f1")$threshold$value
#' predict(set_prevalence(model, 0.02), iris[c(71, 120), ], type = "prob")
#' @export
choose_threshold <- function(object, sensitivity = NULL, precision = NULL, costs = NULL, value = NULL,
                             best = NULL) {
  check_model(object, "broodnet")
  goals <- list(sensitivity = sensitivity, precision = precision, costs = costs, value = value, best = best)
  goal <- Filter(Negate(is.null), goals)
  object <- changed_to(object, ask(object, "with_threshold", goal = as_goal(if (length(goal)) goal)))
  if (!is.null(object$call)) object$call$threshold <- goal
  object
}

#' @rdname choose_threshold
#' @export
set_prevalence <- function(object, prevalence) {
  if (missing(prevalence)) fail("`prevalence` is missing. Give the positive class's share, such as 0.02.")
  object <- changed_to(object, ask(object, "with_prevalence", prevalence = as_shares(prevalence)))
  if (!is.null(object$call)) object$call$prevalence <- prevalence
  object
}

changed_to <- function(object, changed) {
  threshold <- as_threshold(core("facts", model = changed)$threshold, object$classes, object$levels)
  object[c("store", "threshold")] <- list(new_store(changed), threshold)
  object
}

as_goal <- function(goal) {
  if (rlang::is_scalar_atomic(goal) && is.null(names(goal))) {
    return(goal)
  }
  goal <- named_list(goal, "threshold", "list(sensitivity = 0.9)")
  if (!is.null(goal[["costs"]])) goal$costs <- as.list(goal$costs)
  goal
}

as_shares <- function(shares) {
  is_one <- length(shares) == 1 && is.null(names(shares))
  if (is_one) shares else named_list(shares, "prevalence", "c(mild = 0.1, severe = 0.02)")
}

as_threshold <- function(fields, classes, levels) {
  if (!is.null(fields[["values"]])) {
    factors <- stats::setNames(unlist(fields$values), classes)[intersect(levels, classes)]
    c(list(factors = factors), fields[c("goal", "score")])
  } else if (!is.null(fields)) {
    c(fields[c("value", "goal")], list(rates = as_rates(Filter(is.list, fields))))
  }
}
