#' Callbacks
#'
#' Pass them in a list to [fit()][fit.broodnet_sequential()].
#'
#' @param monitor The name of the metric to watch.
#' @param min_delta The least change that counts as an improvement.
#' @param patience How many epochs may pass without an improvement.
#' @param restore_best_weights Whether to end with the weights of the best epoch.
#' @param filepath A file that ends in `.brood`, `.keras` or `.h5`.
#' @param save_best_only Whether to save only after an improvement.
#' @param factor What the learning rate is multiplied by.
#' @param on_epoch_begin,on_epoch_end Functions of `epoch`, which counts from 0 as in
#'   the keras package, and `logs`, a named list of metrics. To end training, set
#'   `model$stop_training <- TRUE`.
#' @param on_train_begin,on_train_end Functions of `logs`.
#' @param ... Further arguments under Keras' names, such as `mode` or `verbose`. One
#'   that broodnet does not support is an error.
#' @return A callback.
#' @examples
#' net <- keras_model_sequential() %>%
#'   layer_dense(units = 3, activation = "softmax", input_shape = 4) %>%
#'   compile(optimizer = optimizer_adam(0.05), loss = "categorical_crossentropy")
#' best <- tempfile(fileext = ".brood")
#' history <- fit(
#'   net, iris[1:4], to_categorical(iris$Species),
#'   epochs = 100, validation_split = 0.2, verbose = 0,
#'   callbacks = list(
#'     callback_early_stopping(patience = 5),
#'     callback_model_checkpoint(best, save_best_only = TRUE),
#'     callback_reduce_lr_on_plateau(patience = 3),
#'     callback_lambda(on_epoch_end = function(epoch, logs) {
#'       if (logs$val_loss < 0.3) net$stop_training <- TRUE
#'     })
#'   )
#' )
#' history
#' unlink(best)
#' @name callbacks
NULL

#' @rdname callbacks
#' @export
callback_early_stopping <- function(monitor = "val_loss", min_delta = 0, patience = 0, ...,
                                    restore_best_weights = FALSE) {
  blueprint("EarlyStopping", supplied(), "broodnet_callback")
}

#' @rdname callbacks
#' @export
callback_model_checkpoint <- function(filepath, monitor = "val_loss", ..., save_best_only = FALSE) {
  blueprint("ModelCheckpoint", supplied(), "broodnet_callback")
}

#' @rdname callbacks
#' @export
callback_reduce_lr_on_plateau <- function(monitor = "val_loss", factor = 0.1, patience = 10, ...) {
  blueprint("ReduceLROnPlateau", supplied(), "broodnet_callback")
}

#' @rdname callbacks
#' @export
callback_lambda <- function(on_epoch_begin = NULL, on_epoch_end = NULL, on_train_begin = NULL,
                            on_train_end = NULL, ...) {
  hooks <- Filter(Negate(is.null), supplied())
  for (name in names(hooks)) {
    if (!is.function(hooks[[name]])) fail(sprintf("`%s` must be a function.", name))
  }
  blueprint("LambdaCallback", hooks, "broodnet_callback")
}

prepare_callbacks <- function(callbacks, model) {
  if (inherits(callbacks, "broodnet_callback")) {
    callbacks <- list(callbacks)
  }
  lapply(unname(callbacks), function(callback) {
    if (!inherits(callback, "broodnet_callback")) {
      fail("`callbacks` must be a list of callbacks, such as callback_early_stopping() or callback_lambda().")
    }
    if (!is.null(callback$filepath)) callback$filepath <- as_path(callback$filepath, "filepath")
    hooks <- vapply(callback, is.function, NA)
    callback[hooks] <- lapply(callback[hooks], as_hook, model)
    callback
  })
}

as_hook <- function(hook, model) {
  force(hook)
  function(...) {
    # The hook may save the model, and saveRDS() sees only the bytes.
    refresh(model)
    hook(...)
    if (model$stop_training) core("stop_training", model = live(model))
    NULL
  }
}
