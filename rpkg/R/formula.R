# A formula only picks columns. model.frame() would drop rows with a missing value, and a transform would
# live in R alone: Python, given the same model, would silently use the raw column.

# The `target`, the `columns` to learn from, and those of them that factor() marks as `categories`.
read_formula <- function(formula, names) {
  if (!rlang::is_formula(formula, lhs = TRUE)) {
    fail("`formula` must be a formula with the label's column on its left, as in breeds ~ .")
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
  } else if (rlang::is_call(term, c("$", "[[", "["))) {
    name <- if (rlang::is_call(term, "[") || is.numeric(term[[3]])) "breeds" else as.character(term[[3]])
    sprintf("Write the column's name alone, as in %s, and give its table as `data`.", name[1])
  } else {
    paste(
      "A model also runs in Python and on files, where R's functions can't be applied.",
      "Make it a column of `data`, or name the raw column: numbers are scaled for you."
    )
  }
  fail(sprintf("The formula can only name columns, but it has %s. %s", deparse1(term), reason))
}
