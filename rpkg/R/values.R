# R's data as the plain arrays that cross to Python. reticulate keeps an array's indices as they are.

as_numbers <- function(x, name) {
  if (is.null(x) || inherits(x, "python.builtin.object")) {
    return(x)
  }
  if (is.data.frame(x)) {
    other <- names(x)[!vapply(x, function(column) is.numeric(column) || is.logical(column), NA)]
    if (length(other)) {
      fail(sprintf(
        "`%s` must hold numbers, but its column '%s' does not. Leave it out, or use to_categorical() on it.",
        name, other[1]
      ))
    }
    x <- as.matrix(x)
  }
  if (is.factor(x) || is.character(x)) {
    fail(sprintf("`%s` must hold numbers, not text or a factor. to_categorical() encodes labels.", name))
  }
  if (!is.numeric(x) && !is.logical(x)) {
    fail(sprintf("`%s` must be a numeric matrix, array or data frame, not a %s.", name, class(x)[1]))
  }
  # Doubles carry NA across as NaN. But it is a signalling NaN, which trips NumPy, until a sum quiets it.
  if (!is.double(x)) storage.mode(x) <- "double"
  if (anyNA(x)) x <- x + 0
  if (!is.array(x)) dim(x) <- length(x)
  x
}

# Numbers stay numbers. Text crosses as codes and levels, which is faster and keeps NA.
as_labels <- function(x, name) {
  x <- single_column(x)
  if (is.numeric(x) || is.logical(x)) {
    return(as_numbers(x, name))
  }
  if (!(is.factor(x) || is.character(x)) || NCOL(x) != 1) {
    fail(sprintf("`%s` must be a factor, or a vector of text or numbers, not a %s.", name, class(x)[1]))
  }
  levels <- if (is.factor(x)) levels(x) else unique(as.vector(x))
  levels <- levels[!is.na(levels)]
  codes <- array(match(x, levels, nomatch = 0L))
  kind <- if (is.factor(x)) "r.values.factor" else "r.values.strings"
  levels <- as.list(as_utf8(levels, sprintf("`%s`", name)))
  blueprint(kind, list(codes = codes, levels = levels), "broodnet_labels")
}

single_column <- function(x) {
  if (is.data.frame(x) && length(x) == 1) x[[1]] else x
}
