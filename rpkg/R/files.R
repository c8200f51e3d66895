#' Share a model with Python, Keras or ONNX
#'
#' A `.brood` file loads in R and in Python and predicts identically in both. It
#' holds no code, and is written whole or not at all. A file that ends in `.keras`
#' or `.h5` is written for Keras instead. Neither holds a recipe: save a tidymodels workflow with
#' [saveRDS()]. A model that was taken out of one with a recipe is saved with a warning.
#'
#' A file that ends in `.onnx` runs on onnxruntime, without R or Python. It has an input for each
#' column that the model uses, by its name: doubles with NaN for missing, and categories and
#' ISO dates as strings with `""` for missing. Its outputs are `probabilities`, with a column for
#' each of `object$classes`, and `prediction`. A column of free text is refused. The file spells out
#' rare categories and subjects, which a `.brood` file has only as hashes.
#'
#' `to_keras()` gives a real Keras model, as a reticulate object, with the same
#' predictions. `from_keras()` takes a dense one, or names the layer that it can't
#' take. These, and Keras' file formats, need TensorFlow. The Keras model of a
#' [broodnet()] reads [network_inputs()], and has a column for each of `object$classes`.
#'
#' @param object A broodnet model; for `from_keras()`, a Keras model.
#' @param path The file's name.
#' @param data For `.onnx` only: the training table. A model with rare categories or subjects needs it
#'   once it has been saved and loaded.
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
#'
#' # The Python package onnx is fetched when it is first needed.
#' save_brood(broodnet(Species ~ ., iris), tempfile(fileext = ".onnx"))
#' @export
save_brood <- function(object, path, data = NULL) {
  if (inherits(object, "workflow")) {
    fail(paste(
      "A `.brood` file can't hold a workflow's recipe or formula. Save the whole workflow with saveRDS().",
      "extract_fit_engine() gives the model alone, which needs rows that have been through those."
    ))
  }
  check_model(object)
  warn_of_recipe(object)
  file <- as_path(path)
  if (grepl("[.]onnx$", path, ignore.case = TRUE, useBytes = TRUE)) need_extra("onnx")
  if (inherits(object, "broodnet")) {
    labels <- if (!is_regression(object)) {
      c(lapply(object[c("classes", "levels")], as.list), object["ordered"])
    }
    rows <- if (!is.null(data)) new_rows(object, data, name = "data")
    ask(object, "save_model", path = file, labels = labels, data = rows)
  } else {
    if (!is.null(data)) fail("A step-by-step network has no categories. Leave out `data`.")
    using(object, core("Sequential.save", path = file, self = live(object)))
  }
  invisible(path)
}

#' @rdname save_brood
#' @export
load_brood <- function(path) {
  loaded <- core("load", path = as_path(path))
  if (loaded$is_network) as_network(loaded$model) else loaded_model(loaded$model, loaded$labels, path)
}

warn_of_recipe <- function(object) {
  steps <- if (inherits(object, "broodnet")) object[["recipe_steps"]]
  if (length(steps)) {
    caution(paste(
      sprintf("This model was fitted after a recipe (%s), which does not go with it.", toString(steps)),
      "It predicts wrongly from rows that were not baked. To keep both, save the workflow with saveRDS()."
    ))
  }
}

# A file that R wrote has the factor's levels in it.
loaded_model <- function(object, saved, path) {
  model <- as_model(object)
  if (is.null(saved)) {
    return(model)
  }
  if (!are_labels_for(saved, model)) {
    fail(sprintf("%s is damaged: its levels are not those of its classes.", path), "model_file")
  }
  if (!is.null(model$positive)) model$positive <- saved$classes[match(model$positive, model$classes)]
  utils::modifyList(model, saved[c("classes", "levels", "ordered")])
}

are_labels_for <- function(saved, model) {
  is.list(saved) && all(
    is.character(saved$classes), is.character(saved$levels), rlang::is_bool(saved$ordered),
    length(saved$classes) == length(model$classes), saved$classes %in% saved$levels,
    !anyDuplicated(saved$classes), !anyDuplicated(saved$levels)
  )
}

#' @rdname save_brood
#' @export
to_keras <- function(object) {
  check_model(object)
  warn_of_recipe(object)
  need_tensorflow()
  if (inherits(object, "broodnet")) {
    return(ask(object, "model_to_keras"))
  }
  using(object, core("Sequential.to_keras", self = live(object)))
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

as_path <- function(path, name = "path") {
  if (!rlang::is_string(path)) {
    fail(sprintf("`%s` must be the name of one file.", name))
  }
  if (grepl("[.](keras|h5|hdf5)$", path, ignore.case = TRUE, useBytes = TRUE)) need_tensorflow()
  # As the bytes that the system knows: in the C locale, Python could not spell the same name from text.
  blueprint("path", list(native = charToRaw(path.expand(enc2native(path)))))
}
