#' A network built step by step
#'
#' A stack of dense layers, in the words of the keras package. Like a keras model
#' it changes in place, so `b <- a` gives a second name for it, not a copy. Unlike
#' one, it can be saved with [saveRDS()] and sent to parallel workers.
#'
#' `k_clear_session()` is there for keras scripts: broodnet has no global state to clear.
#'
#' yardstick, and so tidymodels, has a `get_weights()` too. With both attached, write
#' `model$get_weights()` or `broodnet::get_weights(model)`.
#'
#' @param layers A list of [layers]. They can also be piped in afterwards.
#' @param name The model's name in its summary.
#' @param input_shape The shape of one row of input, unless the first layer gives it.
#' @param object,x A model. `get_weights()` also takes one of its `$layers`.
#' @param weights A list of arrays like the one from `get_weights()`.
#' @param ... Must be empty.
#' @return `keras_model_sequential()` gives a model, `count_params()` a number and
#'   `get_weights()` a list of arrays in Keras' order. The others return their
#'   model, or `NULL`, invisibly.
#' @seealso [fit()][fit.broodnet_sequential()], [save_brood()]
#' @examples
#' k_clear_session()
#' net <- keras_model_sequential()
#' net %>%
#'   layer_dense(units = 16, activation = "relu", input_shape = 3) %>%
#'   layer_dense(units = 3, activation = "softmax")
#' summary(net)
#' count_params(net)
#' get_weights(net$layers[[2]])
#' set_weights(net, lapply(get_weights(net), function(weights) weights / 2))
#' @export
keras_model_sequential <- function(layers = NULL, name = NULL, input_shape = NULL) {
  if (inherits(layers, c("broodnet_layer", "broodnet_normalization"))) {
    layers <- list(layers)
  }
  layers <- lapply(layers, function(layer) if (inherits(layer, "broodnet_normalization")) layer() else layer)
  if (!all(vapply(layers, inherits, NA, "broodnet_layer"))) {
    fail("`layers` must be a list of layers, such as layer_dense(units = 8).")
  }
  first <- if (!is.null(input_shape)) list(layer_input(shape = input_shape))
  as_network(core("Sequential", layers = c(first, unname(layers)), name = name))
}

as_network <- function(object) {
  structure(new_store(object), class = "broodnet_sequential")
}

# In the keras package `$` reaches the Python object. What has no counterpart must not pass in silence.
#' @export
`$.broodnet_sequential` <- function(x, name) {
  switch(name,
    metrics_names = as.character(core("network_facts", model = live(x))$metrics_names),
    stop_training = isTRUE(x[["stop_training"]]),
    get_weights = function() get_weights(x),
    layers = layers_of(x),
    fail(sprintf(
      "A model has `$layers`, `$metrics_names`, `$stop_training` and `$get_weights()`, but no `$%s`.", name
    ))
  )
}

layers_of <- function(model) {
  kinds <- as.character(core("network_facts", model = live(model))$layer_kinds)
  lapply(seq_along(kinds), function(position) {
    layer <- list(model = model, position = position, kind = kinds[position])
    structure(layer, class = "broodnet_model_layer")
  })
}

#' @export
`$.broodnet_model_layer` <- function(x, name) {
  if (name != "get_weights") {
    fail(sprintf("A model's layer has `$get_weights()`, but no `$%s`. summary() describes the layers.", name))
  }
  function() get_weights(x)
}

#' @export
print.broodnet_model_layer <- function(x, ...) {
  cat(sprintf("<%s> layer %d of a model\n", x[["kind"]], x[["position"]]))
  invisible(x)
}

#' @export
`$<-.broodnet_sequential` <- function(x, name, value) { # nolint: object_name_linter. A method.
  if (name != "stop_training") {
    fail(sprintf("Only `$stop_training` can be set, not `$%s`. Use compile() or set_weights().", name))
  }
  x[[name]] <- value
  x
}

#' @rdname keras_model_sequential
#' @export
summary.broodnet_sequential <- function(object, ...) {
  core("Sequential.summary", print_fn = function(line) writeLines(line), ..., self = live(object))
  invisible(object)
}

#' @rdname keras_model_sequential
#' @export
print.broodnet_sequential <- function(x, ...) {
  if (core("network_facts", model = live(x))$is_built) {
    return(summary(x))
  }
  cat("A sequential model whose input shape is not known yet.\n")
  invisible(x)
}

#' @rdname keras_model_sequential
#' @export
count_params <- function(object) {
  check_model(object, "broodnet_sequential")
  core("Sequential.count_params", self = live(object))
}

#' @rdname keras_model_sequential
#' @export
get_weights <- function(object, ...) {
  if (inherits(object, "broodnet_model_layer")) {
    refuse_dots(...)
    model <- object[["model"]]
    return(using(model, core("layer_weights", model = live(model), position = object[["position"]])))
  }
  remedy <- if (!inherits(object, "broodnet")) "For yardstick's function, write yardstick::get_weights()."
  check_model(object, "broodnet_sequential", remedy)
  refuse_dots(...)
  using(object, core("Sequential.get_weights", self = live(object)))
}

#' @rdname keras_model_sequential
#' @export
set_weights <- function(object, weights) {
  check_model(object, "broodnet_sequential")
  if (!is.list(weights)) {
    fail("`weights` must be a list of arrays, like the one from get_weights().")
  }
  weights <- lapply(unname(weights), as_numbers, "weights")
  using(object, core("Sequential.set_weights", weights = weights, self = live(object)), changes = TRUE)
  invisible(object)
}

#' @rdname keras_model_sequential
#' @export
k_clear_session <- function() {
  invisible(core("clear_session"))
}
