#' Predict so as to meet a goal
#'
#' For two classes. Chooses the probability from which a row is called positive, on the
#' out-of-fold predictions. It is stored with the model, and `predict()` applies it. A
#' least rate is met with 95% confidence, so the rate on the training rows lies above it.
#'
#' @param object A model from [broodnet()].
#' @param sensitivity,precision The least rate to accept.
#' @param costs The cost of each kind of mistake: `c(false_positive = 1, false_negative = 10)`.
#' @return A new model; `object` stays as it is. Its `threshold` has the `value`, the `goal`,
#'   and the out-of-fold `rates` with their intervals.
#' @examples
#' model <- broodnet(Species ~ ., droplevels(iris[51:150, ]), positive = "virginica", seed = 1)
#' careful <- choose_threshold(model, sensitivity = 0.9)
#' careful$threshold
#' @export
choose_threshold <- function(object, sensitivity = NULL, precision = NULL, costs = NULL) {
  check_model(object, "broodnet")
  goal <- Filter(Negate(is.null), list(sensitivity = sensitivity, precision = precision, costs = costs))
  changed <- ask(object, "with_threshold", goal = as_goal(if (length(goal)) goal))
  object[c("store", "threshold")] <- as_model(changed)[c("store", "threshold")]
  if (!is.null(object$call)) object$call$threshold <- goal
  object
}

as_goal <- function(goal) {
  goal <- named_list(goal, "threshold", "list(sensitivity = 0.9)")
  if (!is.null(goal[["costs"]])) goal$costs <- as.list(goal$costs)
  goal
}

as_threshold <- function(fields) {
  if (!is.null(fields)) c(fields[c("value", "goal")], list(rates = as_rates(Filter(is.list, fields))))
}
