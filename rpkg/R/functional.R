#' A network as a chain of layers
#'
#' The keras package's other way to write a network: pipe layers after an input, and give both
#' ends to `keras_model()`. The model is the one that [keras_model_sequential()] makes of them.
#'
#' Only a plain chain is taken. Branches, which `layer_concatenate()` and `layer_add()` would join,
#' are errors, and so are weights that two models share. Write such a network in Keras, and give it
#' to [broodnet()] as its `network`.
#'
#' @param inputs What [layer_input()] or `keras_input()` gave.
#' @param outputs What piping layers after `inputs` gave.
#' @param name The model's name in its summary.
#' @param shape The shape of one row of input.
#' @param ... For `keras_input()`, its `name`.
#' @return `keras_model()` gives a model, and `keras_input()` the start of a chain.
#' @examples
#' inputs <- keras_input(shape = 4)
#' outputs <- inputs %>%
#'   layer_dense(units = 8, activation = "relu") %>%
#'   layer_dense(units = 3, activation = "softmax")
#' keras_model(inputs, outputs)
#' try(layer_concatenate(list(inputs, outputs)))
#' try(layer_add(list(outputs, outputs)))
#' @export
keras_model <- function(inputs, outputs, name = "functional") {
  start <- as_chain(if (!missing(inputs)) inputs, "inputs")
  chain <- as_chain(if (!missing(outputs)) outputs, "outputs")
  layers <- lapply(chain, `[[`, "layer")
  if (length(start) > 1 || !identical(start[[1]]$layer, layers[[1]])) {
    fail("`inputs` must be the layer_input() that the layers of `outputs` were piped after.")
  }
  learning <- Filter(function(step) step$layer$.new %in% c("Dense", "BatchNormalization"), chain)
  if (any(vapply(learning, `[[`, NA, "is_taken"))) {
    fail(paste(
      "`outputs` passes through a layer of another model, and models can't share weights. Pipe the layers",
      "again; or, for part of a trained model, go on in Keras with to_keras()."
    ))
  }
  model <- keras_model_sequential(layers, name)
  for (step in learning) step$is_taken <- TRUE
  model
}

#' @rdname keras_model
#' @export
keras_input <- function(shape, ...) {
  add_layer(kind = "Input", arguments = supplied())
}

#' @rdname keras_model
#' @export
layer_concatenate <- function(...) {
  refuse_branches("layer_concatenate() joins branches")
}

#' @rdname keras_model
#' @export
layer_add <- function(...) {
  refuse_branches("layer_add() joins branches")
}

#' @export
print.broodnet_chain <- function(x, ...) {
  cat(sprintf("<A chain of layers> %s\n", toString(vapply(x, function(step) step$layer$.new, ""))))
  invisible(x)
}

# Scripts write `inputs = c(input)`, which would take these lists apart.
#' @export
c.broodnet_chain <- function(...) {
  list(...)
}

#' @export
c.broodnet_layer <- c.broodnet_chain

#' @export
Ops.broodnet_chain <- function(e1, e2) {
  refuse_branches("this computes with a layer's output")
}

# A step is an environment, so that every chain which shares it sees when a model takes it.
link <- function(chain, layer) {
  step <- list2env(list(layer = layer, is_taken = FALSE), parent = emptyenv())
  structure(c(unclass(chain), step), class = "broodnet_chain")
}

is_chain <- function(x) {
  inherits(x, "broodnet_chain") || (inherits(x, "broodnet_layer") && x$.new == "Input")
}

are_branches <- function(x) {
  rlang::is_bare_list(x) && length(x) > 0 && all(vapply(x, is_chain, NA))
}

as_chain <- function(x, name) {
  if (are_branches(x)) {
    if (length(x) > 1) refuse_branches(sprintf("`%s` has %d branches", name, length(x)))
    x <- x[[1]]
  }
  if (!is_chain(x)) {
    fail(sprintf("`%s` must be a layer_input(), or what piping layers after one gave.", name))
  }
  if (inherits(x, "broodnet_chain")) x else link(list(), x)
}

refuse_branches <- function(what) {
  fail(paste0(
    "broodnet takes only a plain chain of layers, but ", what,
    ". Write any other network in Keras, and give it to `broodnet(network = )`."
  ))
}
