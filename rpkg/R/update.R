# A call that carries no data: do.call() puts whole tables in it, and a formula brings its environment.
lean_call <- function(call) {
  call[[1]] <- quote(broodnet)
  by_row <- rlang::names2(call) %in% c("x", "y", "data", "weights", "groups", "time", "folds")
  as.call(Map(lean, as.list(call), ifelse(by_row, 1, 20)))
}

lean <- function(value, most) {
  if (rlang::is_call(value, c("~", "function"))) {
    return(as.call(utils::head(as.list(unclass(value)), 3)))
  }
  if (is.call(value)) {
    return(as.call(lapply(as.list(value), lean, most)))
  }
  if (is.name(value) || is_small(value, most)) value else as.name(sprintf("<%s>", class(value)[1]))
}

is_small <- function(value, most) {
  is_short <- is.null(value) || (is.vector(value) && length(value) <= most)
  is_short && (!is.list(value) || all(vapply(value, is_small, NA, most)))
}

#' @rdname broodnet
#' @param object A model from `broodnet()`.
#' @param formula. Changes to the formula, such as `. ~ . - Age`.
#' @export
update.broodnet <- function(object, formula., ...) { # nolint: object_name_linter. The generic's name.
  call <- object$call
  if (is.null(call)) {
    fail("This model was loaded from a file, which keeps no call. Call broodnet() instead.")
  }
  if (!missing(formula.)) {
    if (is.null(call$formula)) fail("This model was not fitted with a formula. Give other `x` instead.")
    call$formula <- updated_formula(call$formula, stats::as.formula(formula.))
  }
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  call[names(named_list(if (length(changes)) changes, "...", "epochs = 10"))] <- changes
  lost <- names(call)[vapply(as.list(call), is_lost, NA)]
  if (length(lost)) {
    fail(sprintf("A model keeps no copy of its `%s`. Give it to update() again.", lost[1]))
  }
  call[[1]] <- quote(broodnet::broodnet)
  eval(call, parent.frame())
}

# Left out by lean_call(), or handed on through the `...` of a function that has returned.
is_lost <- function(value) {
  any(grepl("^(<.+>|[.][.][0-9]+)$", all.names(value)))
}

# update.formula() can't take a formula with a dot in it.
updated_formula <- function(old, new) {
  fill <- function(side, dot) do.call(substitute, list(side, list(. = dot)))
  left <- if (length(new) == 3) fill(new[[2]], old[[2]]) else old[[2]]
  call("~", left, fill(new[[length(new)]], call("(", old[[3]])))
}
