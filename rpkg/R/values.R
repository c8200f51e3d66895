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
    x <- as.matrix(new_frame(lapply(x, as_plain_numbers, name), nrow(x)))
  }
  x <- if (inherits(x, "Matrix")) as.matrix(x) else as_plain_numbers(x, name)
  if (is.factor(x) || is.character(x)) {
    fail(sprintf("`%s` must hold numbers, not text or a factor. to_categorical() encodes labels.", name))
  }
  if (!is.numeric(x) && !is.logical(x)) {
    fail(sprintf("`%s` must be a numeric matrix, array or data frame, not a %s.", name, class(x)[1]))
  }
  if (is.object(x)) x <- unclass(x)
  # Doubles carry NA across as NaN. But it is a signalling NaN, which trips NumPy, until a sum quiets it.
  if (!is.double(x)) storage.mode(x) <- "double"
  if (anyNA(x)) x <- x + 0
  if (!is.array(x)) dim(x) <- length(x)
  x
}

as_labels <- function(x, name) {
  x <- single_column(x)
  if (is.numeric(x) || is.logical(x)) {
    return(as_numbers(x, name))
  }
  if (!(is.factor(x) || is.character(x)) || NCOL(x) != 1) {
    fail(sprintf("`%s` must be a factor, or a vector of text or numbers, not a %s.", name, class(x)[1]))
  }
  as_coded(x, sprintf("`%s`", name), if (is.factor(x)) "categorical" else "strings")
}

# Text crosses as codes and levels, which is faster and keeps NA. `text_as` names what is made of them.
as_coded <- function(x, owner, text_as = "column", is_declared = is.factor(x)) {
  declared <- if (text_as == "column") list(is_declared = is_declared)
  if (is.factor(x) && !anyNA(levels(x))) {
    levels <- levels(x)
    codes <- as.integer(x)
    if (anyNA(codes)) codes[is.na(codes)] <- 0L
  } else {
    # Most columns show all their values early, which saves hashing every row twice.
    levels <- setdiff(if (is.factor(x)) levels(x) else x[seq_len(min(length(x), 1000))], NA)
    x <- as.vector(x)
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
  blueprint(text_as, c(list(codes = codes, levels = levels), declared))
}

as_utf8 <- function(text, owner) {
  # Where the locale is C, R can't tell that a file was UTF-8, and would escape its bytes.
  if (length(text) && !l10n_info()[["UTF-8"]]) {
    Encoding(text)[Encoding(text) == "unknown" & validUTF8(text)] <- "UTF-8"
  }
  if (!all(validEnc(text))) {
    fail(paste(owner, "has text in another encoding than R was told. Read it with broodnet::read_table()."))
  }
  enc2utf8(text)
}

as_plain_numbers <- function(x, name) {
  if (!is.object(x)) {
    return(x)
  }
  owner <- sprintf("`%s`", name)
  load_methods(x, owner)
  if (is.numeric(x)) structure(own_numbers(x, owner), dim = dim(x), dimnames = dimnames(x)) else x
}

single_column <- function(x) {
  if (is.data.frame(x) && length(x) == 1) x[[1]] else x
}
