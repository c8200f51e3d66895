#' Table in, model out
#'
#' Fits a small ensemble of neural networks to a raw table, to predict a class or a number. Text,
#' factors, logicals,
#' dates, missing values, scaling, validation and calibration are handled. With the
#' same table and `seed`, the model is the one that Python's `Classifier` or `Regressor` fits.
#'
#' A formula picks columns, with `.`, `+` and `-`, and drops no row. `factor(x)` makes
#' a column a category. Other functions of a column are refused, since Python could
#' not apply them to new rows.
#'
#' A column's role follows from its values, and not from its R type, so that every way
#' of reading a file gives one model: a factor of `"1"`, `"2"` and `"3"` counts as
#' numbers unless `roles` or the formula says otherwise. Identifiers are set aside,
#' with a message. Date-times are taken in UTC.
#'
#' The model keeps each training row's label, fold and out-of-fold probabilities, but
#' not the rows. `update()` therefore looks for the data where it is called.
#'
#' @param x,data A data frame or a matrix; an array of images; or the paths of one or more
#'   CSV, Excel, Parquet, Feather or JSON Lines files.
#'   CSV and Parquet files may be larger than memory.
#' @param y The class or the number of each row, or the name of their column. Rows without one are left out.
#' @param formula Such as `Survived ~ . - Name`. It may follow piped data.
#' @param mode `"classification"` or `"regression"`. By default, factors, text, logicals and up to
#'   20 different whole numbers are classes. From 21 to 100 need a `mode`. Other numbers are amounts.
#' @param weights A weight for each row, or the name of their column. With a formula the
#'   name needs no quotes. Such a column is not learned from.
#' @param groups Given like `weights`. The rows of a group, such as a patient, stay in one fold.
#'   By default, repeated subjects are looked for. `FALSE` says that new rows are about known subjects.
#' @param time Each row's date or number in time, or the name of that column, which stays an input.
#'   Later rows are then scored by networks that learned from earlier ones. By default, so are
#'   rows in the order of a date column. `FALSE` says that new rows are not later.
#' @param ... The arguments of the default method; for `update()`, those to change.
#' @param effort `"fast"`, `"normal"` or `"best"`: trades time for accuracy. The first two train
#'   networks alone, and `"best"` adds trees.
#' @param hidden The units of each hidden layer, such as `c(128, 64)`. This and the next
#'   six adapt to the table when left out.
#' @param epochs,dropout,learning_rate,weight_decay,batch_size How each network is trained.
#' @param folds Each network trains without one fold, and so gives out-of-fold predictions for it.
#'   A number of folds, or your own: an rsample object, a fold for each row, or their column.
#' @param repeats Trains it all this many times, on other folds: slower, and a little more accurate.
#' @param roles `"number"`, `"category"`, `"date"`, `"text"`, `"code"`, `"subject"` or
#'   `"ignore"` by column, as in `c(zip = "category")`.
#' @param positive The class that sensitivity, curves and thresholds are about. By default
#'   1, `TRUE` or yes, and else the rarer of two.
#' @param class_weight `"balanced"`, or weights named by class. They move the predicted
#'   classes; the probabilities stay calibrated.
#' @param threshold A probability such as 0.3; a score to make the best of, such as `"macro_f1"`; or a
#'   goal, as a list of [choose_threshold()]'s arguments.
#' @param prevalence The classes' shares where the model will be used, as for [set_prevalence()].
#' @param network A model from [keras_model_sequential()], or a function of the numbers of
#'   inputs and of classes that builds a Keras model, to train in each fold.
#' @param reading For a path, a list of [read_table()]'s options.
#' @param engine `"auto"`, `"numba"` or `"tensorflow"`.
#' @param n_jobs How many threads; by default one for each core. It never changes the result.
#' @param seed A whole number. By default one is drawn from R's generator, so [set.seed()] works.
#' @param verbose Whether to show a progress bar. `"auto"` shows one in a console.
#' @return A model of class `broodnet`: a list with its `mode`, the classes as `levels`, those that
#'   occurred in Python's order as `classes`, the `positive` one, the `columns` that it needs,
#'   its `threshold`, `seed` and `call`.
#' @seealso [predict()][predict.broodnet()], [evaluate()][evaluate.broodnet()],
#'   [summary()][summary.broodnet()], [contributions()], [permutation_importance()], [drift()],
#'   [write_report()], [save_brood()]
#' @examples
#' chicks <- simulate_chicks()
#' model <- broodnet(breeds ~ ., data = chicks$train, seed = 1)
#' model
#' predict(model, head(chicks$test))
#' update(model, . ~ . - comb_height)$columns
#'
#' iris |> broodnet(Species ~ .) |> evaluate()
#' broodnet(iris[1:4], iris$Species, hidden = 32)$levels
#'
#' broodnet(mpg ~ wt + hp, mtcars, seed = 1) |> predict(head(mtcars), type = "interval")
#' @export
broodnet <- function(x, ...) {
  # The formula need not come first: it may be named, or follow piped data.
  second <- match("", dot_names(...))
  has_formula <- "formula" %in% ...names() || (!is.na(second) && rlang::is_formula(...elt(second)))
  UseMethod("broodnet", if (has_formula) ~. else if (!missing(x)) x)
}

#' @rdname broodnet
#' @export
broodnet.formula <- function(formula, data, ..., weights = NULL, groups = NULL, time = NULL,
                             folds = NULL, roles = NULL, reading = NULL) {
  call <- match.call()
  if (!missing(data) && rlang::is_formula(data)) {
    piped <- formula
    formula <- data
    data <- piped
    call$data <- call$formula
  }
  if (missing(data) || !(is.data.frame(data) || is.matrix(data) || is_path(data))) {
    fail("`data` must be a data frame or a file's path.")
  }
  if (is.matrix(data)) data <- as.data.frame(data)
  files <- if (is_path(data)) open_files(data, reading, ...)
  names <- if (is.null(files)) column_names(data) else as.character(files$names)
  terms <- read_formula(formula, names)
  by_row <- rlang::enquos(weights = weights, groups = groups, time = time, folds = folds)
  by_row <- lapply(by_row, in_data, data, names)
  named <- find_each(Filter(rlang::is_string, by_row), names)
  kept <- names %in% c(terms$target, terms$columns, named)

  hints <- rlang::rep_named(setdiff(terms$categories, named[names(named) != "time"]), "category")
  roles <- named_list(roles, "roles", 'c(zip = "category")')
  roles <- c(roles, hints[setdiff(names(hints), names(roles))])
  roles[setdiff(named[names(named) == "time"], terms$columns)] <- "ignore"
  if (!is.null(files)) {
    roles[names[!kept]] <- "ignore"
    data <- files$dataset
    reading <- NULL
  } else {
    ids <- if (is.null(by_row$groups)) subject_columns(data, names[!kept])
    roles[ids] <- "ignore"
    kept <- kept | names %in% ids
    data <- new_frame(as.list(data)[kept], nrow(data))
    roles <- roles[!names(roles) %in% names[!kept]]
  }
  model <- broodnet.default(
    data, terms$target, ...,
    weights = by_row$weights, groups = by_row$groups, time = by_row$time, folds = by_row$folds,
    roles = if (length(roles)) roles, reading = reading
  )
  model$call <- lean_call(replace(call, "formula", list(formula)))
  model
}

open_files <- function(paths, reading, ..., verbose = "auto") {
  core(
    "open_files",
    paths = lapply(unname(paths), as_path), reading = as_reading(reading),
    progress = shows_progress(verbose)
  )
}

# As in lm(), a column of `data` comes before a variable of the same name.
in_data <- function(given, data, names) {
  if (rlang::quo_is_symbol(given) && rlang::as_name(given) %in% names) {
    return(rlang::as_name(given))
  }
  rlang::eval_tidy(given, if (is.data.frame(data)) as.list(data)[nzchar(names)])
}

#' @rdname broodnet
#' @export
broodnet.default <- function(x, y, ..., mode = NULL, weights = NULL, groups = NULL, time = NULL,
                             effort = "normal", hidden = NULL, epochs = NULL, dropout = NULL,
                             learning_rate = NULL, weight_decay = NULL, batch_size = NULL, folds = NULL,
                             repeats = 1, roles = NULL, positive = NULL, class_weight = NULL,
                             threshold = NULL, prevalence = NULL, network = NULL,
                             reading = NULL, engine = "auto", n_jobs = NULL, seed = NULL, verbose = "auto") {
  if (missing(x) || missing(y) || is.null(y) || rlang::is_formula(y) || (is_path(x) && NCOL(y) > 1)) {
    fail("Give a formula, without quotes, and `data`; or a table `x` and its labels `y`.")
  }
  refuse_dots(...)
  prepare_engine(engine)
  options <- list(
    hidden = if (!is.null(hidden)) as.list(unname(hidden)), epochs = epochs, dropout = dropout,
    learning_rate = learning_rate, weight_decay = weight_decay, batch_size = batch_size,
    folds = as_folds(folds), effort = effort,
    repeats = repeats, roles = named_list(roles, "roles", 'c(zip = "category")'),
    positive = as_class_name(positive), class_weight = as_class_weights(class_weight),
    threshold = as_goal(threshold), prevalence = as_shares(prevalence),
    network = as_own_network(network), engine = engine, n_jobs = n_jobs,
    random_state = seed, verbose = shows_progress(verbose)
  )
  rows <- training_rows(x, list(y = y, weights = weights, groups = groups))
  if (is.factor(rows$weights) || (is.character(rows$weights) && length(rows$weights) > 1)) {
    fail("`weights` must be numbers, or the name of a column of numbers.")
  }
  object <- core(
    "fit",
    mode = mode, options = options, X = as_table(without_ignored(rows$x, options$roles, time), "x"),
    y = if (rlang::is_string(rows$y)) rows$y else as_outcome(rows$y, rows$target),
    sample_weight = as_by_row(rows$weights, "`weights`", rows$named$weights),
    groups = as_by_row(rows$groups, "`groups`", rows$named$groups), time = as_by_row(time, "`time`"),
    reading = as_reading(reading), .spelling = c(X = "x", sample_weight = "weights")
  )
  model <- as_model(object, if (!rlang::is_string(rows$y)) rows$y)
  model$call <- lean_call(match.call())
  model
}

as_by_row <- function(values, owner, name = NULL) {
  if (is.null(values) || rlang::is_string(values) || isFALSE(values)) {
    return(values)
  }
  cells <- as_cells(single_column(values), owner)
  if (is.null(name)) cells else blueprint("labels", list(cells = cells, name = name))
}

as_folds <- function(folds) {
  if (inherits(folds, "rsplit")) folds <- list(splits = list(folds))
  if (is.list(folds) && inherits(folds[["splits"]][[1]], "rsplit")) {
    rows <- function(part) lapply(folds$splits, function(split) array(as.integer(split, data = part)))
    rlang::check_installed("rsample")
    return(blueprint("row_pairs", list(training = rows("analysis"), held_out = rows("assessment"))))
  }
  if (is.list(folds)) {
    fail("`folds` must be a number, an rsample object, a fold for each row, or the name of that column.")
  }
  if (length(folds) > 1) as_cells(folds, "`folds`") else folds
}

as_class_weights <- function(weights) {
  if (rlang::is_string(weights)) weights else named_list(weights, "class_weight", "c(no = 1, yes = 5)")
}

as_own_network <- function(network) {
  if (inherits(network, "broodnet_sequential")) {
    return(live(network))
  }
  if (!is.function(network)) {
    return(network)
  }
  need_tensorflow()
  formal <- if (!inherits(network, "python.builtin.object")) formals(network)
  wants_sizes <- any(vapply(formal[names(formal) != "..."], rlang::is_missing, NA))
  if (wants_sizes) blueprint("sized", list(build = network)) else network
}

shows_progress <- function(verbose) {
  if (identical(verbose, "auto")) {
    return(verbosity(verbose) && (interactive() || isatty(stderr())))
  }
  if (length(verbose) != 1 || !verbose %in% 0:2 && !rlang::is_bool(verbose)) {
    fail('`verbose` must be TRUE, FALSE or "auto".')
  }
  verbose > 0
}
