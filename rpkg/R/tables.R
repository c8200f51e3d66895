# Tables on their way to the core and back. The other side is python/broodnet/r/frames.py.

is_path <- function(x) {
  is.character(x) && is.null(dim(x)) && length(x) > 0 && !anyNA(x)
}

as_table <- function(x, name) {
  if (is_path(x) && length(x) == 1) {
    return(as_path(x))
  }
  if (!is.data.frame(x) && length(dim(x)) < 2) {
    fail(sprintf("`%s` must be a data frame, a matrix or a file's path, not a %s.", name, class(x)[1]))
  }
  names <- column_names(x)
  if (is.matrix(x) && is.character(x)) {
    x <- as.data.frame(x)
  }
  if (is.data.frame(x)) {
    columns <- Map(as_cells, unname(as.list(x)), sprintf("Column '%s'", names(x)))
    return(list(.new = "r.frames.table", names = names, columns = columns))
  }
  matrix <- if (inherits(x, "dgCMatrix")) x else as_numbers(unclass(x), name)
  if (is.null(names)) matrix else list(.new = "r.frames.named_matrix", names = names, matrix = matrix)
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

as_utf8 <- function(text, owner) {
  # Where the locale is C, R can't tell that a file was UTF-8, and would escape its bytes.
  if (!l10n_info()[["UTF-8"]]) Encoding(text)[Encoding(text) == "unknown" & validUTF8(text)] <- "UTF-8"
  if (!all(validEnc(text))) {
    fail(paste(owner, "has text in another encoding than R was told. Read the file with read_table()."))
  }
  enc2utf8(text)
}

is_plain_column <- function(x) {
  inherits(x, "POSIXlt") || (is.atomic(x) && NCOL(x) == 1 && !is.complex(x) && !is.raw(x))
}

# One column, in the form that pandas would give it.
as_cells <- function(x, owner) {
  if (!is_plain_column(x)) {
    fail(paste(owner, "must hold one number, text, logical or date a row. Split it, or leave it out."))
  }
  if (inherits(x, c("Date", "POSIXt"))) {
    list(.new = "r.frames.moments", seconds = as_numbers(as.double(as.POSIXct(x)), owner))
  } else if (inherits(x, "difftime")) {
    as_numbers(as.double(x, units = "secs"), owner)
  } else if (inherits(x, "integer64")) {
    as_coded(as.character(x), owner)
  } else if (is.factor(x) || is.character(x) || is.logical(x)) {
    as_coded(x, owner)
  } else {
    as_numbers(as.double(unclass(x)), owner)
  }
}

as_coded <- function(x, owner) {
  if (is.factor(x) && !anyNA(levels(x))) {
    levels <- levels(x)
    codes <- as.integer(x)
    if (anyNA(codes)) codes[is.na(codes)] <- 0L
  } else {
    x <- as.vector(x)
    # Most columns show all their values early, which saves hashing every row twice.
    levels <- setdiff(x[seq_len(min(length(x), 1000))], NA)
    codes <- match(x, c(levels, NA))
    if (anyNA(codes)) {
      levels <- c(levels, unique(x[is.na(codes)]))
      codes <- match(x, levels, nomatch = 0L)
    } else if (anyNA(x)) {
      codes[codes > length(levels)] <- 0L
    }
  }
  if (is.character(levels)) levels <- as_utf8(levels, owner)
  dim(codes) <- length(codes)
  list(.new = "r.frames.coded", codes = codes, levels = levels)
}

# Whole numbers go as integers, so that Python and the command line call the class 1, and not 1.0.
as_outcome <- function(y, name = NULL) {
  if (inherits(y, c("Date", "POSIXt"))) y <- as.character(y)
  whole <- is.numeric(y) && !is.object(y) && NCOL(y) == 1 && all(y == trunc(y) & abs(y) < 2^31, na.rm = TRUE)
  cells <- if (whole) as_coded(as.integer(y), "`y`") else as_cells(y, "`y`")
  list(.new = "r.frames.labels", cells = cells, name = name)
}

as_reading <- function(reading) {
  if (!length(reading)) {
    return(NULL)
  }
  reading <- named_list(reading, "reading", 'list(separator = ";")')
  if (!is.null(reading$text)) reading$text <- as.list(reading$text)
  reading
}

named_list <- function(x, name, example) {
  if (!is.null(x) && (!rlang::is_named(x) || anyDuplicated(names(x)))) {
    fail(sprintf("Each item of `%s` needs a name of its own, as in %s.", name, example))
  }
  if (!is.null(x)) stats::setNames(as.list(x), as_utf8(names(x), sprintf("`%s`", name)))
}

as_frame <- function(fields) {
  list2DF(stats::setNames(lapply(fields$columns, as_vector), as.character(fields$names)))
}

as_vector <- function(column) {
  values <- as.vector(column$values)
  values[is.nan(values) | (!is.null(column$levels) & values == 0)] <- NA
  switch(column$kind,
    date = .Date(values / 86400),
    time = .POSIXct(values, "UTC"),
    duration = .difftime(values, "secs"),
    factor = ,
    ordered = structure(values, levels = as.character(column$levels), class = union(column$kind, "factor")),
    character = as.character(column$levels)[values],
    as.vector(values, column$kind)
  )
}
