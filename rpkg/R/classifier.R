# The R face of a fitted Classifier. Unlike a step-by-step network, it never changes in place.

# `classes` names the core's classes in its order; `levels` has them in the order of the labels `y`.
as_classifier <- function(object, y = NULL) {
  facts <- core("r.classifier.facts", model = object)
  classes <- unlist(facts$classes)
  if (is.double(y) && is.numeric(classes)) classes <- as.double(classes)
  if (is.factor(y) || is.character(y)) {
    # The user's own strings: in the C locale, the same text marked as UTF-8 would not equal them.
    spellings <- setdiff(if (is.factor(y)) levels(y) else y, NA)
    places <- match(classes, as_utf8(spellings, "`y`"))
    if (!anyNA(places)) classes <- spellings[places]
  }
  levels <- if (is.factor(y)) spellings else as.character(sort(classes))
  model <- list(
    store = new_store(object), target = facts$target, tensorflow = facts$tensorflow, seed = facts$seed,
    columns = if (!is.null(facts$columns)) as.character(facts$columns),
    threshold = as_threshold(facts$threshold),
    classes = as.character(classes), levels = levels, ordered = is.ordered(y),
    positive = if (!is.null(facts$positive)) as.character(classes)[facts$positive]
  )
  structure(model, class = "broodnet")
}

check_classifier <- function(object) {
  if (!inherits(object, "broodnet")) {
    fail(sprintf("`object` must be a model from broodnet(), not a %s.", class(object)[1]))
  }
}

# Calls the core with the model's Python object as `model`.
ask <- function(.object, .name, ...) {
  check_classifier(.object)
  if (.object$tensorflow) need_tensorflow()
  spelling <- c(X = "newdata", model = "object")
  staying_unseeded(core(.name, model = live(.object$store), ..., .spelling = spelling))
}

save_classifier <- function(object, path) {
  labels <- lapply(object[c("classes", "levels")], function(text) as.list(as_utf8(text, "`object`")))
  ask(object, "r.classifier.save", path = path, labels = c(labels, object["ordered"]))
}

# A file that R wrote has the factor's levels in it.
loaded_classifier <- function(object, path) {
  model <- as_classifier(object)
  saved <- core("r.classifier.saved_labels", path = path)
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

# Columns that the model has no use for stay in R, whatever they hold.
new_rows <- function(object, newdata, also = NULL) {
  check_classifier(object)
  if (is.data.frame(newdata) && length(object$columns)) {
    names <- as_utf8(names(newdata), "The header")
    kept <- names %in% c(object$columns, also)
    # One that seems absent may have been respelled, which is for the core to find out.
    if (!all(c(object$columns, also) %in% names)) kept <- kept | vapply(newdata, is_plain_column, NA)
    newdata <- list2DF(as.list(newdata)[kept], nrow(newdata))
  }
  as_table(newdata, "newdata")
}

# `X` and `y` for the core. `y` is the labels, their column's name, or NULL for that of training.
labelled_rows <- function(object, newdata, y) {
  check_classifier(object)
  y <- single_column(if (is.null(y)) object$target else y)
  if (is.null(y)) {
    fail("The model does not know the name of its label column. Give the labels as `y`.")
  }
  is_only_label <- identical(nrow(newdata), 1L) && !any(y %in% c(colnames(newdata), object$target))
  if (rlang::is_string(y) && !is_only_label) {
    if (is.matrix(newdata)) newdata <- as.data.frame(newdata)
    return(list(X = new_rows(object, newdata, y), y = y))
  }
  list(X = new_rows(object, newdata), y = as_outcome(y))
}

as_classes <- function(object, numbers) {
  codes <- c(NA, match(object$classes, object$levels))[as.vector(numbers) + 1L]
  structure(codes, levels = object$levels, class = c(if (object$ordered) "ordered", "factor"))
}

#' Predict classes or probabilities
#'
#' Columns are found by name, and others are ignored. Every row gets an answer, which
#' does not depend on the other rows. `network_inputs()` gives the numbers that the
#' networks read, which is what the model from [to_keras()] takes. `fitted()` gives the
#' out-of-fold predictions.
#'
#' @param object A model from [broodnet()].
#' @param newdata A data frame or a matrix; for `predict()`, also the paths of one or more
#'   files. Leave it out for the training rows' out-of-fold predictions: each comes from
#'   networks that did not train on that row, and is `NA` for a row that was left out.
#' @param type `"class"` or `"prob"`.
#' @param ... Must be empty.
#' @return A factor with the levels of the training labels, in their order; or a data frame
#'   with a column for each. A level that no training row had has the probability 0.
#' @examples
#' model <- broodnet(Species ~ ., iris[1:100, ], seed = 1)
#' predict(model, iris[c(1, 51), ])
#' predict(model, iris[c(1, 51), ], type = "prob")
#' table(out_of_fold = predict(model), truth = iris$Species[1:100])
#' network_inputs(model, iris[1, ])
#' @export
predict.broodnet <- function(object, newdata, type = "class", ...) {
  misnamed <- intersect(...names(), c("new_data", "data", "newx", "x"))
  if (missing(newdata) && length(misnamed)) {
    fail(sprintf("predict() takes the new rows as `newdata`, not `%s`.", misnamed[1]))
  }
  refuse_dots(...)
  check_choice(type, "type", c("class", "prob"))
  rows <- if (!missing(newdata)) {
    if (is_path(newdata)) lapply(unname(newdata), as_path) else new_rows(object, newdata)
  }
  if (is.list(rows) && length(rows) == 1) rows <- rows[[1]]
  found <- ask(object, "r.classifier.predict", X = rows, decide = type == "class")
  if (type == "class") {
    return(as_classes(object, found))
  }
  if (missing(newdata)) found[is.nan(found)] <- NA
  column <- function(place) if (is.na(place)) ifelse(is.na(found[, 1]), NA_real_, 0) else found[, place]
  list2DF(stats::setNames(lapply(match(object$levels, object$classes), column), object$levels))
}

#' @rdname predict.broodnet
#' @importFrom stats fitted
#' @export
fitted.broodnet <- function(object, type = "class", ...) {
  refuse_dots(...)
  predict(object, type = type)
}

#' @rdname predict.broodnet
#' @export
network_inputs <- function(object, newdata) {
  rows <- new_rows(object, newdata)
  core("network_inputs", X = rows, .receiver = live(object$store), .spelling = c(X = "newdata"))
}

check_choice <- function(value, name, choices) {
  if (!rlang::is_string(value, choices)) {
    fail(sprintf("`%s` must be one of %s.", name, toString(dQuote(choices, FALSE))))
  }
}

#' What a model did, and how well
#'
#' Printing a model tells what it did with each column and how well it did out of fold.
#' `summary()` gives the same as data, and adds the confusion table. `plot()` draws the
#' out-of-fold [evaluation][evaluate.broodnet()].
#'
#' @param object,x A model from [broodnet()].
#' @param ... For `plot()`, the `type` of plot. Otherwise unused.
#' @return `summary()` gives a list: `columns`, a data frame of each one's `role` and
#'   `treatment`; the out-of-fold `evaluation`; the `threshold`; and each training row's
#'   fold, as `folds`. `plot()` gives a ggplot.
#' @examples
#' model <- broodnet(Species ~ ., iris, seed = 1)
#' summary(model)
#' summary(model)$evaluation$accuracy
#' plot(model, "roc")
#' @export
summary.broodnet <- function(object, ...) {
  refuse_dots(...)
  details <- ask(object, "r.classifier.details")
  folds <- as.vector(details$folds)
  structure(
    list(
      columns = list2DF(details$columns), evaluation = evaluate_classifier(object),
      threshold = object$threshold, folds = replace(folds, folds == 0, NA)
    ),
    text = description(object),
    class = "broodnet_summary"
  )
}

description <- function(object) {
  core("__str__", .receiver = live(object$store))
}

#' @rdname summary.broodnet
#' @export
print.broodnet <- function(x, ...) {
  writeLines(description(x))
  invisible(x)
}

#' @export
print.broodnet_summary <- function(x, ...) {
  writeLines(c(attr(x, "text"), ""))
  print(x$evaluation$confusion$table)
  invisible(x)
}

#' @rdname summary.broodnet
#' @export
plot.broodnet <- function(x, ...) {
  plot(evaluate_classifier(x), ...)
}
