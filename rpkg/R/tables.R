# Tables on their way to the core. The other side is python/broodnet/r/values.py.

is_path <- function(x) {
  is.character(x) && is.null(dim(x)) && length(x) > 0 && !anyNA(x)
}

as_table <- function(x, name) {
  if (inherits(x, "broodnet.data.dataset.Dataset")) {
    return(x)
  }
  if (is_path(x)) {
    return(if (length(x) == 1) as_path(x) else lapply(unname(x), as_path))
  }
  if (!is.data.frame(x) && length(dim(x)) < 2) {
    fail(paste0(
      sprintf("`%s` must be a data frame, a matrix or a file's path, not a %s.", name, class(x)[1]),
      if (is.numeric(x)) " Keep a single row or column a table with `drop = FALSE`."
    ))
  }
  names <- column_names(x)
  if (is.matrix(x) && is.character(x)) {
    x <- as.data.frame(x)
  }
  if (is.data.frame(x)) {
    columns <- Map(as_cells, unname(as.list(x)), sprintf("Column '%s'", names(x)))
    return(blueprint("table", list(names = names, columns = columns, n_rows = nrow(x))))
  }
  matrix <- if (inherits(x, "sparseMatrix")) as_sparse(x) else as_numbers(x, name)
  if (is.null(names)) matrix else blueprint("named_matrix", list(names = names, matrix = matrix))
}

# reticulate converts only some of Matrix's classes.
as_sparse <- function(x) {
  for (class in c("CsparseMatrix", "generalMatrix", "dMatrix")) x <- methods::as(x, class)
  parts <- list(values = as_numbers(x@x, "x"), rows = array(x@i, length(x@i)), starts = array(x@p))
  blueprint("sparse", c(parts, list(shape = dim(x))))
}

column_names <- function(x) {
  if (length(dim(x)) != 2 || is.null(colnames(x))) {
    return(NULL)
  }
  names <- as_utf8(colnames(x), "The header")
  names[is.na(names)] <- "NA"
  if (anyDuplicated(names)) {
    fail(sprintf("More than one column is called '%s'. Give each its own name.", names[anyDuplicated(names)]))
  }
  names
}

is_plain_column <- function(x) {
  inherits(x, "POSIXlt") || (is.atomic(x) && NCOL(x) == 1 && !is.complex(x) && !is.raw(x))
}

# One column, in the form that pandas would give it.
as_cells <- function(x, owner) {
  if (!is_plain_column(x)) {
    fail(paste(owner, "must hold one number, text, logical or date a row. Split it, or leave it out."))
  }
  if (is.object(x) && !is.factor(x)) {
    object_cells(x, owner)
  } else if (is.numeric(x)) {
    as_numbers(as.double(x), owner)
  } else {
    as_coded(x, owner)
  }
}

# Whole numbers go as integers, so that Python and the command line call the class 1, and not 1.0.
as_outcome <- function(y, name = NULL) {
  if (NCOL(y) > 1) {
    fail("`y` must be one label a row, such as a factor. max.col() gives that for one-hot rows.")
  }
  if (inherits(y, c("Date", "POSIXt"))) y <- as.character(y)
  if (inherits(y, "difftime") || are_long_amounts(y)) y <- as.double(as_plain_numbers(y, "y"))
  if (inherits(y, "haven_labelled")) y <- without_value_labels(y, "`y`")
  whole <- is.numeric(y) && !is.object(y) && all(y == trunc(y) & abs(y) < 2^31, na.rm = TRUE)
  cells <- if (whole) as_coded(as.integer(y), "`y`") else as_cells(y, "`y`")
  blueprint("labels", list(cells = cells, name = name, ordered = is.ordered(y)))
}

# A few different 64-bit integers are classes, whose digits must all be kept.
are_long_amounts <- function(y) {
  inherits(y, "integer64") && length(unique(unclass(y))) > 20
}

as_reading <- function(reading) {
  if (!length(reading)) {
    return(NULL)
  }
  reading <- named_list(reading, "reading", 'list(separator = ";")')
  if (!is.null(reading$text)) reading$text <- as.list(reading$text)
  reading
}
