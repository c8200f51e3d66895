#' Save and load a network in Keras' HDF5 format
#'
#' The keras package's functions for a file that ends in `.h5` or `.hdf5`, which Keras reads and
#' writes too. They need TensorFlow. The optimizer's settings are saved, and its running means
#' start afresh. [save_brood()] keeps those too.
#'
#' @param object A model from [keras_model_sequential()] or [keras_model()].
#' @param filepath The file's name.
#' @param overwrite Whether a file that is there may be replaced.
#' @param include_optimizer,compile Only `TRUE` is supported.
#' @param custom_objects Only `NULL` is supported.
#' @return `save_model_hdf5()` gives `filepath`, invisibly, and `load_model_hdf5()` the model.
#' @examplesIf interactive()
#' # Importing TensorFlow takes several seconds.
#' net <- keras_model_sequential() %>% layer_dense(units = 3, activation = "softmax", input_shape = 4)
#' path <- tempfile(fileext = ".h5")
#' save_model_hdf5(net, path)
#' load_model_hdf5(path)
#' unlink(path)
#' @export
save_model_hdf5 <- function(object, filepath, overwrite = TRUE, include_optimizer = TRUE) {
  check_model(object, "broodnet_sequential", "save_brood() saves a model from broodnet().")
  check_hdf5_name(filepath)
  if (!isTRUE(include_optimizer)) {
    fail("`include_optimizer` can only be TRUE. To change the optimizer, compile() the model after loading.")
  }
  if (!isTRUE(overwrite) && file.exists(filepath)) {
    fail(paste(filepath, "is there already. Choose another `filepath`, or set `overwrite` TRUE."), "file")
  }
  save_brood(object, filepath)
}

#' @rdname save_model_hdf5
#' @export
load_model_hdf5 <- function(filepath, custom_objects = NULL, compile = TRUE) {
  check_hdf5_name(filepath)
  if (!is.null(custom_objects)) {
    fail("`custom_objects` can only be NULL. Load a model that needs them with Keras itself.")
  }
  if (!isTRUE(compile)) {
    fail("`compile` can only be TRUE. To change the loss or the optimizer, compile() the model again.")
  }
  as_network(core("from_keras", model = as_path(filepath, "filepath")))
}

check_hdf5_name <- function(filepath) {
  if (!rlang::is_string(filepath) || !grepl("[.](h5|hdf5)$", filepath, useBytes = TRUE)) {
    fail("`filepath` must end in .h5 or .hdf5. For broodnet's format, use save_brood() or load_brood().")
  }
}
