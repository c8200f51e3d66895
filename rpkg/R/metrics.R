#' Metrics for classes
#'
#' For [compile()][compile.broodnet_sequential()], which also takes them as `"auc"`, `"precision"`
#' and `"recall"`, or as the bare function. A callback can `monitor` them.
#'
#' As in Keras, each output unit of each row counts as one case, sample weights play no part, and
#' a metric with nothing to divide by is 0.
#'
#' @param num_thresholds The area comes from this many evenly spaced thresholds. More come closer
#'   to the exact area.
#' @param curve `"ROC"`, or `"PR"` for precision against recall.
#' @param from_logits Whether the network ends without an activation.
#' @param thresholds One number: an output above it is called positive. `NULL` is 0.5. For logits,
#'   give 0.
#' @param class_id The only output unit to count, from 0.
#' @param name The metric's name in a history, and for a callback's `monitor`.
#' @param ... An argument that broodnet does not support is an error.
#' @return A metric.
#' @examples
#' x <- scale(mtcars[c("wt", "hp")])
#' net <- keras_model_sequential() %>% layer_dense(units = 1, activation = "sigmoid", input_shape = 2)
#' metrics <- list(metric_auc(), metric_precision(), metric_recall(thresholds = 0.3))
#' net %>% compile(optimizer_adam(0.1), "binary_crossentropy", metrics = metrics)
#' net %>% fit(x, mtcars$am, epochs = 50, verbose = 0)
#' net %>% evaluate(x, mtcars$am)
#' @export
metric_auc <- function(..., num_thresholds = 200, curve = "ROC", from_logits = FALSE, name = "auc") {
  blueprint("metrics.AUC", supplied(), "broodnet_metric")
}

#' @rdname metric_auc
#' @export
metric_precision <- function(..., thresholds = NULL, class_id = NULL, name = "precision") {
  blueprint("metrics.Precision", supplied(), "broodnet_metric")
}

#' @rdname metric_auc
#' @export
metric_recall <- function(..., thresholds = NULL, class_id = NULL, name = "recall") {
  blueprint("metrics.Recall", supplied(), "broodnet_metric")
}
