#' Share a model with Python or Keras
#'
#' A `.brood` file loads in R and in Python and predicts identically in both. It
#' holds no code, and is written whole or not at all. A file that ends in `.keras`
#' or `.h5` is written for Keras instead.
#'
#' `to_keras()` gives a real Keras model, as a reticulate object, with the same
#' predictions. `from_keras()` takes a dense one, or names the layer that it can't
#' take. These, and Keras' file formats, need TensorFlow. The Keras model of a
#' [broodnet()] reads [network_inputs()], and has a column for each of `object$classes`.
#'
#' @param object A broodnet model; for `from_keras()`, a Keras model.
#' @param path The file's name.
#' @return `save_brood()` gives `path`, invisibly. The others give a model.
#' @examples
#' net <- keras_model_sequential() %>% layer_dense(units = 3, activation = "softmax", input_shape = 4)
#' path <- tempfile(fileext = ".brood")
#' save_brood(net, path)
#' identical(get_weights(load_brood(path)), get_weights(net))
#' unlink(path)
#' @examplesIf interactive()
#' # Importing TensorFlow takes several seconds.
#' keras_model <- to_keras(net)
#' from_keras(keras_model)
#' @export
save_brood <- function(object, path) {
  store <- store_of(object)
  if (inherits(object, "broodnet")) {
    save_classifier(object, as_path(path))
  } else {
    using(store, core("save", path = as_path(path), .receiver = live(store)))
  }
  invisible(path)
}

#' @rdname save_brood
#' @export
load_brood <- function(path) {
  path <- as_path(path)
  object <- core("load", path = path)
  if (object$file_kind == "classifier") loaded_classifier(object, path) else as_network(object)
}

#' @rdname save_brood
#' @export
to_keras <- function(object) {
  store <- store_of(object)
  need_tensorflow()
  using(store, core("to_keras", .receiver = live(store)))
}

#' @rdname save_brood
#' @export
from_keras <- function(object) {
  if (!inherits(object, "python.builtin.object")) {
    fail(sprintf("`object` must be a Keras model, not a %s.", class(object)[1]))
  }
  need_tensorflow()
  as_network(core("from_keras", model = object))
}

as_path <- function(path) {
  if (!rlang::is_string(path)) {
    fail("`path` must be the name of one file.")
  }
  prepare_file(path)
  path.expand(path)
}

store_of <- function(object) {
  if (!inherits(object, c("broodnet", "broodnet_sequential"))) {
    fail(sprintf("`object` must be a broodnet model, not a %s.", class(object)[1]))
  }
  if (is.environment(object)) object else object$store
}
