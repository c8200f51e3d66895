#' broodnet as an engine of tidymodels
#'
#' With broodnet loaded, before or after parsnip, `mlp()` takes `set_engine("broodnet")` in either
#' mode, and in regression gives `pred_int`. It needs no recipe: factors, missing values and
#' scaling are handled. Case weights work. Any other argument of [broodnet()] can be given
#' to `set_engine()`. `broodnet_mlp()` is the function that parsnip calls.
#'
#' | `mlp()` | `broodnet()` |
#' |---|---|
#' | `hidden_units` | `hidden` |
#' | `penalty` | `weight_decay` |
#' | `learn_rate` | `learning_rate` |
#' | `dropout`, `epochs` | the same |
#'
#' parsnip refuses `penalty` together with `dropout`: set or tune one, and the other adapts to the table.
#'
#' @param formula,data,weights,verbose,... As for [broodnet()].
#' @param activation Only `"relu"`. For another, give a `network`.
#' @return A model from [broodnet()].
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' specification <- parsnip::set_engine(parsnip::mlp("classification", hidden_units = 32), "broodnet")
#' fitted <- fit(specification, Species ~ ., data = iris)
#' predict(fitted, head(iris), type = "prob")
#' @export
broodnet_mlp <- function(formula, data, weights = NULL, ..., activation = "relu", verbose = FALSE) {
  check_choice(activation, "activation", "relu")
  # From x and y, as in any workflow, parsnip makes up a name for the labels that no later table has.
  made_up <- names(data) == "..y"
  rows <- if (any(made_up)) list(data[!made_up], data[["..y"]]) else alist(formula, data)
  # By value, or a column called `weights` would be taken instead.
  model <- rlang::inject(broodnet(!!!rows, weights = !!weights, !!!list(...), verbose = !!verbose))
  model$recipe_steps <- steps_of_calling_workflow()
  model
}

# A workflow tells its engine nothing of its recipe, so the one that is being fitted is looked up.
steps_of_calling_workflow <- function() {
  for (frame in rev(sys.frames())) {
    workflow <- if (environmentName(parent.env(frame)) == "workflows") frame[["workflow"]]
    if (inherits(workflow, "workflow")) {
      preprocessor <- workflows::extract_preprocessor(workflow)
      steps <- if (inherits(preprocessor, "recipe")) preprocessor$steps
      return(unique(unlist(lapply(steps, function(step) class(step)[1]))))
    }
  }
}

# mlp()'s arguments: broodnet's name for each, and the range to tune it in, on dials' scale.
parsnip_arguments <- list(
  hidden_units = list("hidden", range = c(16L, 128L)),
  penalty = list("weight_decay", range = c(-2.3, -0.7)),
  dropout = list("dropout", range = c(0, 0.3)),
  epochs = list("epochs", range = c(15L, 120L)),
  learn_rate = list("learning_rate", range = c(-2.5, -1.3)),
  activation = list("activation", values = "relu")
)

register_with_parsnip <- function(...) {
  if ("broodnet" %in% parsnip::get_from_env("mlp")$engine) {
    return(invisible())
  }
  for (name in names(parsnip_arguments)) {
    argument <- parsnip_arguments[[name]]
    dial <- c(list(pkg = "dials", fun = name), argument[-1])
    parsnip::set_model_arg("mlp", "broodnet", name, argument[[1]], dial, has_submodel = FALSE)
  }
  register_mode("classification", list(class = list(type = "class"), prob = list(type = "prob")))
  interval <- list(type = "interval", level = quote(level))
  register_mode("regression", list(numeric = list(type = "numeric"), pred_int = interval))
}

register_mode <- function(mode, types) {
  set <- function(setter, ...) setter(model = "mlp", eng = "broodnet", mode = mode, ...)
  set(parsnip::set_model_engine)
  set(parsnip::set_dependency, pkg = "broodnet")
  # Through a formula, since parsnip's own way from one to x and y drops rows with a missing value.
  set(parsnip::set_fit, value = list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "broodnet", fun = "broodnet_mlp"), defaults = list(mode = mode)
  ))
  set(parsnip::set_encoding, options = list(
    predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE, allow_sparse_x = FALSE
  ))
  for (type in names(types)) {
    arguments <- c(list(object = quote(object$fit), newdata = quote(new_data)), types[[type]])
    post <- if (type == "pred_int") as_parsnip_interval
    set(parsnip::set_pred, type = type, value = list(
      pre = NULL, post = post, func = c(fun = "predict"), args = arguments
    ))
  }
}

as_parsnip_interval <- function(ends, object) {
  tibble::tibble(.pred_lower = ends$lower, .pred_upper = ends$upper)
}

offer_to_parsnip <- function() {
  setHook(packageEvent("parsnip", "onLoad"), register_with_parsnip)
  if (isNamespaceLoaded("parsnip")) register_with_parsnip()
}
