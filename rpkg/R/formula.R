# A formula only picks columns. model.frame() would drop rows with a missing value, and a transform would
# live in R alone: Python, given the same model, would silently use the raw column.

# The `target`, the `columns` to learn from, and those of them that factor() marks as `categories`.
read_formula <- function(formula, names) {
  if (length(formula) != 3) {
    fail("The formula needs the label's column on its left, as in breeds ~ .")
  }
  target <- find_columns(term_column(formula[[2]]), names)
  found <- read_terms(formula[[3]], names, setdiff(names, target))
  columns <- intersect(names, setdiff(found$columns, target))
  if (!length(columns)) {
    fail("The formula leaves no column to learn from.")
  }
  list(target = target, columns = columns, categories = intersect(found$categories, columns))
}

read_terms <- function(terms, names, dot) {
  # A loop, since a formula of a thousand terms is nested a thousand deep on its left.
  steps <- list()
  while (rlang::is_call(terms, c("+", "-"))) {
    steps[[length(steps) + 1]] <- list(adds = rlang::is_call(terms, "+"), term = terms[[length(terms)]])
    terms <- if (length(terms) == 3) terms[[2]] else 1
  }
  found <- read_term(terms, names, dot)
  for (step in rev(steps)) {
    part <- read_term(step$term, names, dot)
    found$columns <- if (step$adds) c(found$columns, part$columns) else setdiff(found$columns, part$columns)
    if (step$adds) found$categories <- c(found$categories, part$categories)
  }
  found
}

read_term <- function(term, names, dot) {
  if (identical(term, quote(.))) {
    list(columns = dot)
  } else if (identical(term, 0) || identical(term, 1)) {
    list()
  } else if (rlang::is_call(term, "(")) {
    read_terms(term[[2]], names, dot)
  } else {
    column <- find_columns(term_column(term), names)
    list(columns = column, categories = if (is.call(term)) column)
  }
}

term_column <- function(term) {
  column <- if (rlang::is_call(term, c("factor", "as.factor"), n = 1)) term[[2]] else term
  if (is.name(column)) {
    return(as_utf8(as.character(column), "The formula"))
  }
  reason <- if (rlang::is_call(term, c(":", "*", "^", "/", "%in%"))) {
    "The networks find interactions themselves: join the columns with +."
  } else {
    paste(
      "A model also runs in Python and on files, where R's functions can't be applied.",
      "Make it a column of `data`, or name the raw column: numbers are scaled for you."
    )
  }
  fail(sprintf("The formula can only name columns, but it has %s. %s", deparse1(term), reason))
}

# The core forgives a header that read.csv() respelled, and suggests a name for one that is absent.
find_columns <- function(wanted, names) {
  if (all(wanted %in% names)) {
    return(wanted)
  }
  names[core("tables.names.find_columns", wanted = as.list(wanted), names = as.list(names)) + 1]
}

# A call that carries no data: do.call() puts whole tables in it, and a formula brings its environment.
lean_call <- function(call) {
  call[[1]] <- quote(broodnet)
  by_row <- rlang::names2(call) %in% c("x", "y", "data", "weights", "groups")
  as.call(Map(lean, as.list(call), ifelse(by_row, 1, 20)))
}

lean <- function(value, most) {
  if (rlang::is_call(value, c("~", "function"))) {
    return(as.call(utils::head(as.list(unclass(value)), 3)))
  }
  if (is.call(value)) {
    return(as.call(lapply(as.list(value), lean, most)))
  }
  if (is.name(value) || is_small(value, most)) value else as.name(sprintf("<%s>", class(value)[1]))
}

is_small <- function(value, most) {
  plain <- is.null(value) || (is.vector(value) && length(value) <= most)
  plain && (!is.list(value) || all(vapply(value, is_small, NA, most)))
}

#' @rdname broodnet
#' @param object A model from `broodnet()`.
#' @param formula. Changes to the formula, such as `. ~ . - Age`.
#' @export
update.broodnet <- function(object, formula., ...) { # nolint: object_name_linter. The generic's name.
  call <- object$call
  if (is.null(call)) {
    fail("This model was loaded from a file, which keeps no call. Call broodnet() instead.")
  }
  if (!missing(formula.)) {
    if (is.null(call$formula)) fail("This model was not fitted with a formula. Give other `x` instead.")
    call$formula <- updated_formula(call$formula, stats::as.formula(formula.))
  }
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  call[names(named_list(if (length(changes)) changes, "...", "epochs = 10"))] <- changes
  lost <- names(call)[vapply(as.list(call), function(value) any(grepl("^<.+>$", all.names(value))), NA)]
  if (length(lost)) {
    fail(sprintf("A model keeps no copy of its `%s`. Give it to update() again.", lost[1]))
  }
  call[[1]] <- quote(broodnet::broodnet)
  eval(call, parent.frame())
}

# update.formula() can't take a formula with a dot in it.
updated_formula <- function(old, new) {
  fill <- function(side, dot) do.call(substitute, list(side, list(. = dot)))
  left <- if (length(new) == 3) fill(new[[2]], old[[2]]) else old[[2]]
  call("~", left, fill(new[[length(new)]], call("(", old[[3]])))
}
