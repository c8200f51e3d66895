# Which of a table's columns go to the core, and as what.

# Takes the columns that `given` names out of a table in memory. The core does so for a file.
training_rows <- function(x, given) {
  target <- if (is.data.frame(given$y) && length(given$y) == 1) names(given$y)
  given <- lapply(given, single_column)
  named <- Filter(rlang::is_string, given)
  if (length(named) && length(dim(x)) == 2) {
    if (!is.data.frame(x)) x <- as.data.frame(as.matrix(x))
    names <- column_names(x)
    named <- find_each(named, names)
    given[names(named)] <- as.list(x)[match(named, names)]
    if ("y" %in% names(named)) target <- named[["y"]]
    x <- new_frame(as.list(x)[!names %in% named], nrow(x))
  }
  c(list(x = without_case_weights(x), target = target, named = as.list(named)), given)
}

# tidymodels marks a column of weights. They often follow from the label, which they would give away.
without_case_weights <- function(x) {
  marked <- if (is.data.frame(x)) vapply(x, inherits, NA, "hardhat_case_weights")
  if (!any(marked)) {
    return(x)
  }
  note(sprintf(
    "Column '%s' holds case weights, so it is not learned from. Only `weights` weighs the rows.",
    names(x)[marked][1]
  ))
  new_frame(as.list(x)[!marked], nrow(x))
}

# A column with the role "ignore" need not be one that can cross. It may still give the time or the subject.
without_ignored <- function(x, roles, time) {
  if (!is.data.frame(x)) {
    return(x)
  }
  columns <- as.list(x)
  ignored <- setdiff(names(roles)[roles %in% "ignore"], if (rlang::is_string(time)) time)
  ignored <- setdiff(ignored, subject_columns(x, ignored))
  columns[names(x) %in% ignored] <- list(numeric(nrow(x)))
  new_frame(columns, nrow(x))
}

subject_columns <- function(x, among) {
  among <- intersect(among, names(x)[vapply(x, function(cells) is.factor(cells) || is_bare(cells), NA)])
  if (length(among)) as.character(core("subject_columns", names = as.list(among)))
}

is_bare <- function(cells) {
  is_plain_column(cells) && !is.object(cells)
}

# The units package converts what it can. The core names any column that is left in another unit.
in_training_units <- function(object, newdata) {
  measured <- names(newdata)[vapply(newdata, inherits, NA, "units")]
  trained <- if (length(measured)) ask(object, "column_units")
  for (name in intersect(measured, names(trained))) {
    load_methods(newdata[[name]], sprintf("Column '%s'", name))
    if (units::ud_are_convertible(unit_of(newdata[[name]]), trained[[name]])) {
      newdata[[name]] <- units::set_units(newdata[[name]], trained[[name]], mode = "standard")
    }
  }
  newdata
}

# Columns that the model has no use for stay in R, whatever they hold.
new_rows <- function(object, newdata, also = NULL, name = "newdata") {
  check_model(object, "broodnet")
  if (is.data.frame(newdata) && length(object$columns)) {
    names <- as_utf8(names(newdata), "The header")
    kept <- names %in% c(object$columns, also)
    # One that seems absent may have been respelled, which is for the core to find out.
    if (!all(c(object$columns, also) %in% names)) {
      check_split(c(object$columns, also), names)
      kept <- kept | vapply(newdata, is_plain_column, NA)
    }
    newdata <- in_training_units(object, new_frame(as.list(newdata)[kept], nrow(newdata)))
  }
  as_table(newdata, name)
}

# `X` and `y` for the core. `y` is the labels, their column's name, or NULL for that of training.
labelled_rows <- function(object, newdata, y, also = NULL) {
  check_model(object, "broodnet")
  y <- single_column(if (is.null(y)) object$target else y)
  if (is.null(y)) {
    fail("The model does not know the name of its label column. Give the labels as `y`.")
  }
  also <- c(also, intersect(object$by_row, colnames(newdata)))
  is_only_label <- identical(nrow(newdata), 1L) && !any(y %in% c(colnames(newdata), object$target))
  if (rlang::is_string(y) && !is_only_label) {
    if (is.matrix(newdata)) newdata <- as.data.frame(newdata)
    return(list(X = new_rows(object, newdata, c(y, also)), y = y))
  }
  list(X = new_rows(object, newdata, also), y = as_outcome(y))
}

# The core forgives a header that read.csv() respelled, and suggests a name for one that is absent.
find_columns <- function(wanted, names) {
  if (all(wanted %in% names)) {
    return(wanted)
  }
  check_split(wanted, names)
  names[core("find_columns", wanted = as.list(wanted), among = as.list(names)) + 1]
}

# readr's read_table() masks ours when it is attached later, and takes a line of a CSV file for one cell.
check_split <- function(wanted, names) {
  joined <- grep("[,;\t|]", names, value = TRUE)
  pieces <- gsub('"', "", unlist(strsplit(joined, "[,;\t|]")))
  if (any(setdiff(wanted, names) %in% pieces)) {
    fail(sprintf(
      paste(
        "The table was not split into its columns: one is called '%s'. Read the file with",
        "broodnet::read_table(), written in full, since readr has another function of that name."
      ),
      strtrim(joined[1], 60)
    ))
  }
}

find_each <- function(wanted, names) {
  vapply(wanted, find_columns, "", names)
}

# A column may be named without quotes, unless a variable has that name.
name_or_value <- function(given, names) {
  name <- if (rlang::quo_is_symbol(given)) rlang::as_name(given)
  variable <- if (!is.null(name)) get0(name, rlang::quo_get_env(given), ifnotfound = identity)
  if (is.function(variable) && name %in% names) name else rlang::eval_tidy(given)
}
