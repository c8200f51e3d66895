# Refusals that several functions share.

model_makers <- c(broodnet = "broodnet()", broodnet_sequential = "keras_model_sequential()")

check_model <- function(object, kinds = names(model_makers), remedy = NULL) {
  if (inherits(object, kinds)) {
    return(invisible())
  }
  if (inherits(object, c("workflow", "model_fit"))) remedy <- "Take the model out with extract_fit_engine()."
  if (inherits(object, "train")) remedy <- "Take the model out with `$finalModel`."
  maker <- model_makers[intersect(class(object), names(model_makers))]
  found <- if (length(maker)) paste("one from", maker) else paste("a", class(object)[1])
  wanted <- paste(model_makers[kinds], collapse = " or ")
  fail(paste(c(sprintf("`object` must be a model from %s, not %s.", wanted, found), remedy), collapse = " "))
}

check_choice <- function(value, name, choices) {
  if (!rlang::is_string(value, choices)) {
    fail(sprintf("`%s` must be one of %s.", name, toString(dQuote(choices, FALSE))))
  }
}

refuse_dots <- function(...) {
  if (...length()) {
    # Not evaluated: `subset = age > 30` would fail first, for want of `age`.
    name <- dot_names(...)[1]
    if (!nzchar(name)) name <- "..."
    refusal <- sprintf("`%s` is not an argument that broodnet supports here.", name)
    fail(paste(c(refusal, habit_remedies[names(habit_remedies) == name]), collapse = " "))
  }
}

habit_remedies <- c(
  na.action = "Missing values are handled, so leave it out.",
  subset = "Take the rows first, as with subset().",
  rlang::rep_named(c("main", "xlab", "ylab"), "The plot is a ggplot: add ggplot2::labs() to it.")
)

# "" for an argument without a name. ...names() gives NULL or NA for it, depending on R's version.
dot_names <- function(...) {
  names <- as.character(...names())[seq_len(...length())]
  replace(names, is.na(names), "")
}

fail_without_rows <- function(name, wanted) {
  fail(sprintf("`%s` is missing. A model keeps no rows, so give %s.", name, wanted))
}

named_list <- function(x, name, example) {
  if (!is.null(x) && (!rlang::is_named(x) || anyDuplicated(names(x)))) {
    fail(sprintf("Each item of `%s` needs a name of its own, as in %s.", name, example))
  }
  if (!is.null(x)) stats::setNames(as.list(x), as_utf8(names(x), sprintf("`%s`", name)))
}
