#' One column for each class
#'
#' @param y Class codes from 0, as in Keras; or a factor or text. A fractional code
#'   is refused, since cutting it to a whole number would merge classes.
#' @param num_classes The number of columns for codes. Give it when these rows may
#'   lack a class.
#' @return A matrix of 0 and 1. A factor gives a named column for each level, used or
#'   not, and text one for each value, in code-point order.
#' @examples
#' to_categorical(c(0, 2), num_classes = 4)
#' to_categorical(factor(c("hen", "chick", "hen")))
#' @export
to_categorical <- function(y, num_classes = NULL) {
  encoded <- core(
    "to_categorical",
    x = as_labels(y, "y"), num_classes = num_classes, .spelling = c(x = "y")
  )
  if (!is.null(encoded$levels)) colnames(encoded$matrix) <- encoded$levels
  encoded$matrix
}

#' Split rows into training and test rows
#'
#' The classes stay in proportion, and each keeps a training row. With the same
#' seed, Python's `split_data` picks the same rows.
#'
#' @param x A data frame, matrix, array or vector.
#' @param y Labels to split alike: a vector, factor or one-hot matrix.
#' @param test_size,train_size Fractions, or numbers of rows. By default a quarter of
#'   the rows is for testing.
#' @param stratify `TRUE` for the classes in `y`, the name of a column of `x`, other
#'   labels, or `FALSE`.
#' @param shuffle `FALSE` takes the last rows for testing, and needs `stratify = FALSE`.
#' @param seed By default, [set.seed()] or [set_random_seed()] decides.
#' @return A list of `x_train`, `x_test`, `y_train` and `y_test`; or, without `y`, of
#'   `train` and `test`.
#' @examples
#' parts <- split_data(iris[1:4], iris$Species, test_size = 0.3, seed = 1)
#' table(parts$y_test)
#' nrow(split_data(iris, stratify = "Species")$train)
#' @export
split_data <- function(x, y = NULL, test_size = NULL, train_size = NULL, stratify = TRUE, shuffle = TRUE,
                       seed = NULL) {
  stratify <- name_or_value(rlang::enquo(stratify), colnames(x))
  if (rlang::is_string(y) && y %in% colnames(x)) {
    fail(sprintf('`y` takes the labels themselves. To split by a column, write `stratify = "%s"`.', y))
  }
  if (!is.null(y) && NROW(y) != NROW(x)) {
    fail(sprintf("`x` has %d rows and `y` has %d. Give one label for each row.", NROW(x), NROW(y)))
  }
  rows <- core(
    "split_rows",
    rows = NROW(x), test_size = test_size, train_size = train_size, stratify = strata(x, y, stratify),
    shuffle = shuffle, random_state = seed
  )
  parts <- function(data) lapply(rows, function(chosen) take_rows(data, as.vector(chosen)))
  if (is.null(y)) {
    stats::setNames(parts(x), c("train", "test"))
  } else {
    stats::setNames(c(parts(x), parts(y)), c("x_train", "x_test", "y_train", "y_test"))
  }
}

strata <- function(x, y, stratify) {
  if (is.null(stratify) || isFALSE(stratify)) {
    return(FALSE)
  }
  if (isTRUE(stratify)) {
    if (is.null(y) && length(dim(x)) > 1) {
      fail("Give the labels as `y`, or name their column in `stratify`, or set `stratify = FALSE`.")
    }
    stratify <- if (is.null(y)) x else y
  } else if (rlang::is_string(stratify)) {
    if (!stratify %in% colnames(x)) fail(sprintf("`stratify` names no column of `x`: '%s'.", stratify))
    stratify <- if (is.matrix(x)) x[, stratify] else x[[stratify]]
  }
  if (NCOL(stratify) > 1) as_numbers(stratify, "stratify") else as_labels(stratify, "stratify")
}

take_rows <- function(x, rows) {
  if (is.null(dim(x))) {
    return(x[rows])
  }
  others <- rep(list(rlang::missing_arg()), length(dim(x)) - 1)
  rlang::inject(x[rows, !!!others, drop = FALSE])
}

#' Simulated chicks
#'
#' Three lengths for chicks of three breeds, drawn from normal distributions that
#' overlap. No bird was measured.
#'
#' @param seed Fixes the draw. Python's `simulate_chicks` gives the same rows.
#' @return A list of two data frames, `train` with 240 rows and `test` with 60, each
#'   sorted by breed. Their columns are `wing_length`, `tail_length`, `comb_height`
#'   and `breeds`.
#' @examples
#' head(simulate_chicks()$train)
#' @export
simulate_chicks <- function(seed = 0) {
  tables <- core("simulate_chicks", seed = seed)
  stats::setNames(lapply(tables, as.data.frame), c("train", "test"))
}

#' Simulated clinic visits
#'
#' Patients who come one to five times, and a rare outcome. No person was measured.
#'
#' @param seed Fixes the draw. Python's `simulate_visits` gives the same rows.
#' @return A list of two data frames: `train`, of 1,500 patients, and `test`, of 750 later ones, who are
#'   older. Their columns are `patient`, `age`, `sex`, `smoker`, `marker`, `pressure` and `admitted`.
#' @examples
#' head(simulate_visits()$train)
#' @export
simulate_visits <- function(seed = 0) {
  stats::setNames(lapply(core("simulate_visits", seed = seed), as_frame), c("train", "test"))
}
