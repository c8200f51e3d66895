#' Losses and metrics for amounts
#'
#' For [compile()][compile.broodnet_sequential()], which also takes them by name, or as
#' the bare function. Sample weights count in the loss, but not in the metrics.
#'
#' A network that is trained on the squared error predicts means, and one that is trained on
#' the absolute error medians. The Huber loss is half the squared error up to `delta`, and a
#' straight line beyond, so that outliers pull less.
#'
#' @param delta The size of error, in the target's unit, at which the line begins.
#' @param name The metric's name in a history, and for a callback's `monitor`.
#' @param ... An argument that broodnet does not support is an error.
#' @return A loss or a metric.
#' @examples
#' x <- scale(mtcars[c("wt", "hp")])
#' net <- keras_model_sequential() %>% layer_dense(units = 1, input_shape = 2)
#' errors <- list(metric_mean_absolute_error(), metric_root_mean_squared_error(name = "rmse"))
#' net %>% compile(optimizer_adam(0.5), loss_huber(delta = 3), metrics = errors)
#' net %>% fit(x, mtcars$mpg, epochs = 100, verbose = 0)
#' net %>% evaluate(x, mtcars$mpg)
#'
#' net %>% compile("adam", loss_mean_absolute_error(), metrics = metric_mean_squared_error())
#' net %>% compile("adam", loss_mean_squared_error())
#' @name losses
NULL

#' @rdname losses
#' @export
loss_mean_squared_error <- function(...) {
  blueprint("MeanSquaredError", supplied(), "broodnet_loss")
}

#' @rdname losses
#' @export
loss_mean_absolute_error <- function(...) {
  blueprint("MeanAbsoluteError", supplied(), "broodnet_loss")
}

#' @rdname losses
#' @export
loss_huber <- function(delta = 1, ...) {
  blueprint("Huber", supplied(), "broodnet_loss")
}

#' @rdname losses
#' @export
metric_mean_squared_error <- function(..., name = "mean_squared_error") {
  blueprint("metrics.MeanSquaredError", supplied(), "broodnet_metric")
}

#' @rdname losses
#' @export
metric_mean_absolute_error <- function(..., name = "mean_absolute_error") {
  blueprint("metrics.MeanAbsoluteError", supplied(), "broodnet_metric")
}

#' @rdname losses
#' @export
metric_root_mean_squared_error <- function(..., name = "root_mean_squared_error") {
  blueprint("metrics.RootMeanSquaredError", supplied(), "broodnet_metric")
}

# Scripts for the keras package also pass these functions without calling them.
as_measure <- function(value, name) {
  if (!is.function(value)) {
    return(value)
  }
  makers <- c(
    loss_mean_squared_error, loss_mean_absolute_error, loss_huber,
    metric_mean_squared_error, metric_mean_absolute_error, metric_root_mean_squared_error,
    metric_auc, metric_precision, metric_recall
  )
  if (!any(vapply(makers, identical, NA, value))) {
    fail(sprintf('`%s` can\'t be a function of your own. Give a name, such as "mse".', name))
  }
  value()
}
