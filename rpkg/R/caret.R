#' broodnet as a method of caret
#'
#' Pass it as the `method` of `caret::train()`, whose other arguments go on to [broodnet()].
#' Classes and numbers, class probabilities, case weights, and grid and random search work.
#' Give `train()` `x` and `y`: with a formula, caret itself makes dummies and refuses missing values.
#'
#' `caret::varImp()` gives the [permutation_importance()] that the fit measured on held-out rows,
#' with 0 for a value below 0.
#'
#' @param tune What caret searches over, and so the columns of a `tuneGrid`: any of `"units"`
#'   (in each of two hidden layers), `"dropout"`, `"epochs"`, `"learning_rate"` and `"weight_decay"`.
#' @return A list in caret's form for a model.
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' fitted <- caret::train(
#'   iris[1:4], iris$Species,
#'   method = caret_broodnet(), tuneGrid = data.frame(units = c(16, 64), dropout = 0.1),
#'   trControl = caret::trainControl("cv", number = 2)
#' )
#' fitted$results
#' caret::varImp(fitted)
#' @export
caret_broodnet <- function(tune = c("units", "dropout")) {
  if (!length(tune) || !all(tune %in% names(search_space)) || anyDuplicated(tune)) {
    fail(sprintf("`tune` must be some of %s.", toString(dQuote(names(search_space), FALSE))))
  }
  space <- search_space[tune]
  list(
    label = "broodnet", library = "broodnet", type = c("Classification", "Regression"), loop = NULL,
    tags = c("Neural Network", "Ensemble Model", "Accepts Case Weights", "Handle Missing Predictor Data"),
    parameters = data.frame(parameter = tune, class = "numeric", label = tune),
    grid = function(x, y, len = 3, search = "grid") caret_grid(space, len, search),
    fit = caret_fit, varImp = caret_importance,
    # nolint start: object_name_linter. caret passes these by name.
    predict = function(modelFit, newdata, submodels = NULL) caret_predict(modelFit, newdata, NULL),
    prob = function(modelFit, newdata, submodels = NULL) caret_predict(modelFit, newdata, "prob"),
    # nolint end
    predictors = function(x, ...) x$columns,
    levels = function(x) x$levels,
    sort = function(x) {
      flexibility <- Map(`*`, x[tune], lapply(space, `[[`, "grows"))
      x[do.call(order, unname(flexibility)), , drop = FALSE]
    }
  )
}

# A grid of one point has the `usual` value. `grows` is 1 if a larger value makes a more flexible model.
search_space <- list(
  units = list(usual = 48, range = c(16, 128), log = TRUE, digits = 0, grows = 1),
  dropout = list(usual = 0.05, range = c(0, 0.3), log = FALSE, digits = 3, grows = -1),
  epochs = list(usual = 40, range = c(15, 120), log = TRUE, digits = 0, grows = 1),
  learning_rate = list(usual = 0.014, range = c(0.003, 0.05), log = TRUE, digits = 4, grows = 1),
  weight_decay = list(usual = 0.04, range = c(0.005, 0.2), log = TRUE, digits = 4, grows = -1)
)

caret_grid <- function(space, count, search) {
  values <- lapply(space, function(axis) {
    if (search == "grid" && count == 1) {
      return(axis$usual)
    }
    ends <- if (axis$log) log(axis$range) else axis$range
    shares <- if (search == "grid") seq(0, 1, length.out = count) else stats::runif(count)
    points <- ends[1] + diff(ends) * shares
    round(if (axis$log) exp(points) else points, axis$digits)
  })
  unique(if (search == "grid") expand.grid(values) else new_frame(values))
}

caret_fit <- function(x, y, wts, param, lev, last, classProbs, ..., # nolint: object_name_linter. caret's.
                      verbose = FALSE) {
  options <- c(as.list(param), list(..., verbose = verbose))
  options$mode <- if (is.numeric(y)) "regression" else "classification"
  if (!is.null(param[["units"]])) {
    options <- c(options[names(options) != "units"], list(hidden = rep(param$units, 2)))
  }
  if (anyDuplicated(names(options))) {
    fail(sprintf(
      "caret is searching over `%s`. Put it in `tuneGrid`, or change `tune` in caret_broodnet().",
      names(options)[anyDuplicated(names(options))]
    ))
  }
  model <- quietly(rlang::inject(broodnet(x, y, weights = wts, !!!options)), when = !last)
  model$resampled <- !last
  model
}

caret_predict <- function(model, newdata, type) {
  quietly(predict(model, newdata, type = type), when = isTRUE(model$resampled))
}

# What there is to say about the rows, the final fit says once, rather than every resample again.
quietly <- function(code, when = TRUE) {
  if (when) suppressMessages(suppressWarnings(code, classes = "broodnet_warning")) else code
}

caret_importance <- function(object, ...) {
  refuse_dots(...)
  found <- permutation_importance(object)
  columns <- union(object$xNames, found$column)
  overall <- replace(numeric(length(columns)), match(found$column, columns), found$importance)
  # caret scales the least value to 0, so one below 0 would lend importance to unused columns.
  data.frame(Overall = pmax(overall, 0), row.names = columns)
}
