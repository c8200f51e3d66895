#' Score a step-by-step network
#'
#' Call it as in the keras package: `evaluate(model, x, y)`. It also works when the
#' tensorflow package is attached and its `evaluate()` masks this one.
#'
#' @param x A compiled model from [keras_model_sequential()].
#' @param ... The rows and their labels or amounts, as for [fit()][fit.broodnet_sequential()], and
#'   then by name `sample_weight`, `batch_size`, `verbose` or `engine`.
#' @return The loss and the metrics, as a named vector that also answers to `$`, as in `$loss`.
#' @examples
#' y <- to_categorical(iris$Species)
#' net <- keras_model_sequential() %>%
#'   layer_dense(units = 3, activation = "softmax", input_shape = 4) %>%
#'   compile(optimizer_adam(0.05), "categorical_crossentropy", metrics = "accuracy")
#' fit(net, iris[1:4], y, epochs = 30, verbose = 0)
#' scores <- evaluate(net, iris[1:4], y)
#' scores$accuracy
#' @rawNamespace S3method(tensorflow::evaluate, broodnet_sequential, evaluate_network)
#' @rawNamespace S3method(evaluate, array, evaluate_named_rows)
#' @rawNamespace S3method(evaluate, data.frame, evaluate_named_rows)
#' @export
evaluate.broodnet_sequential <- function(x, ...) {
  evaluate_network(x, ...)
}

# The generic calls its first argument `x`, so `evaluate(model, x = rows, y = labels)` dispatches on the rows.
evaluate_named_rows <- function(x, ...) {
  if (!...length() || !inherits(..1, names(model_makers))) {
    fail("The first argument of evaluate() must be a model.")
  }
  if (inherits(..1, "broodnet")) evaluate_model(..., newdata = x) else evaluate_network(..., x = x)
}

evaluate_network <- function(object, x, y, ..., sample_weight = NULL, engine = "auto") {
  prepare_engine(engine)
  scores <- using(object, core(
    "Sequential.evaluate",
    x = as_numbers(x, "x"), y = as_numbers(y, "y"),
    sample_weight = as_numbers(sample_weight, "sample_weight"),
    engine = engine, return_dict = TRUE, ..., self = live(object)
  ))
  as_history_metrics(unlist(scores))
}
