# The R face of a model from broodnet(). Unlike a step-by-step network, it never changes in place.

as_model <- function(object, y = NULL) {
  facts <- core("facts", model = object)
  model <- list(
    store = new_store(object), mode = facts$mode, target = facts$target, tensorflow = facts$tensorflow,
    seed = facts$seed, by_row = as.character(facts$by_row),
    columns = if (!is.null(facts$columns)) as.character(facts$columns)
  )
  structure(c(model, if (!is_regression(model)) class_fields(facts, y)), class = "broodnet")
}

is_regression <- function(object) {
  identical(object[["mode"]], "regression")
}

# `classes` names the core's classes in its order; `levels` has them in the order of the labels `y`.
class_fields <- function(facts, y) {
  classes <- unlist(facts$classes)
  if (is.double(y) && is.numeric(classes)) classes <- as.double(classes)
  if (is.factor(y) || is.character(y)) {
    # The user's own strings: in the C locale, the same text marked as UTF-8 would not equal them.
    spellings <- setdiff(if (is.factor(y)) levels(y) else y, NA)
    places <- match(classes, as_utf8(spellings, "`y`"))
    if (!anyNA(places)) classes <- spellings[places]
  }
  in_order <- if (is.null(facts$places)) classes else classes[order(facts$places)]
  levels <- if (is.factor(y)) spellings else as.character(in_order)
  list(
    threshold = as_threshold(facts$threshold, as.character(classes), levels),
    classes = as.character(classes), levels = levels, ordered = is.ordered(y) || facts$ordered,
    positive = if (!is.null(facts$positive)) as.character(classes)[facts$positive]
  )
}

# Calls the core with the model's Python object as `model`.
ask <- function(.object, .name, ...) {
  check_model(.object, "broodnet")
  if (.object$tensorflow) need_tensorflow()
  spelling <- c(X = "newdata", model = "object", sample_weight = "weights", label = "class")
  staying_unseeded(core(.name, model = live(.object$store), ..., .spelling = spelling))
}

as_classes <- function(object, numbers) {
  codes <- c(NA, match(object$classes, object$levels))[as.vector(numbers) + 1L]
  structure(codes, levels = object$levels, class = c(if (object$ordered) "ordered", "factor"))
}

# Lets the core name and order the classes as R's levels do.
class_spelling <- function(object) {
  list(names = object$classes, places = match(object$classes, object$levels) - 1L, ordered = object$ordered)
}
