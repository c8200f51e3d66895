# The R face of a fitted Classifier. Unlike a step-by-step network, it never changes in place.

# `classes` names the core's classes in its order; `levels` has them in the order of the labels `y`.
as_classifier <- function(object, y = NULL) {
  facts <- core("facts", model = object)
  classes <- unlist(facts$classes)
  if (is.double(y) && is.numeric(classes)) classes <- as.double(classes)
  if (is.factor(y) || is.character(y)) {
    # The user's own strings: in the C locale, the same text marked as UTF-8 would not equal them.
    spellings <- setdiff(if (is.factor(y)) levels(y) else y, NA)
    places <- match(classes, as_utf8(spellings, "`y`"))
    if (!anyNA(places)) classes <- spellings[places]
  }
  levels <- if (is.factor(y)) spellings else as.character(classes)
  model <- list(
    store = new_store(object), target = facts$target, tensorflow = facts$tensorflow, seed = facts$seed,
    columns = if (!is.null(facts$columns)) as.character(facts$columns),
    threshold = as_threshold(facts$threshold),
    classes = as.character(classes), levels = levels, ordered = is.ordered(y),
    positive = if (!is.null(facts$positive)) as.character(classes)[facts$positive]
  )
  structure(model, class = "broodnet")
}

# Calls the core with the model's Python object as `model`.
ask <- function(.object, .name, ...) {
  check_model(.object, "broodnet")
  if (.object$tensorflow) need_tensorflow()
  spelling <- c(X = "newdata", model = "object")
  staying_unseeded(core(.name, model = live(.object$store), ..., .spelling = spelling))
}

as_classes <- function(object, numbers) {
  codes <- c(NA, match(object$classes, object$levels))[as.vector(numbers) + 1L]
  structure(codes, levels = object$levels, class = c(if (object$ordered) "ordered", "factor"))
}

# Lets the core name and order the classes as R's levels do.
class_spelling <- function(object) {
  list(names = object$classes, order = order(match(object$classes, object$levels)) - 1L)
}
