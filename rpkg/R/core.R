# The one way into the Python core. The other side is python/broodnet/r/bridge.py.

# Calls one of the functions that python/broodnet/r/api.py lists, with the named arguments in `...`.
# `.spelling` maps the core's argument names to R's, for messages.
core <- function(.name, ..., .spelling = NULL) {
  escape <- new.env(parent = emptyenv())
  arguments <- lapply(rlang::list2(...), encode, escape)
  if (!all(nzchar(rlang::names2(arguments)))) {
    fail("Every argument in `...` must have a name.")
  }
  listen <- function(text) note(respell(text, .spelling))
  answer <- bridge()(.name, arguments, shield(listen, escape), shield(draw_seed, escape))

  if (isTRUE(escape$pending)) {
    if (!is.null(escape$condition)) rlang::cnd_signal(escape$condition)
    fail("A callback jumped out of training. Set `model$stop_training <- TRUE` to stop it instead.")
  }
  for (text in answer$warnings) {
    caution(respell(text, .spelling))
  }
  error <- answer$error
  if (!is.null(error)) {
    if (error$kind == "import") fail_to_import(error$message)
    fail(respell(error$message, .spelling), error$kind, python_traceback = error$traceback)
  }
  answer$value
}

# A Python object described as plain data, such as a layer. The core makes it when it is passed in.
blueprint <- function(.name, arguments, .class = NULL) {
  if (!all(nzchar(rlang::names2(arguments)))) {
    fail("Every argument in `...` must have a name.")
  }
  structure(c(list(.new = .name), arguments), class = c(.class, "broodnet_blueprint"))
}

#' @export
print.broodnet_blueprint <- function(x, ...) {
  shown <- vapply(x[-1], function(value) if (is.list(value)) value$.new else rlang::as_label(value), "")
  cat(sprintf("<%s> %s\n", x$.new, paste(names(shown), shown, sep = " = ", collapse = ", ")))
  invisible(x)
}

# The arguments that the caller's caller gave, so that the core's defaults are the only ones that act.
supplied <- function(except = NULL) {
  frame <- parent.frame()
  formal <- setdiff(names(formals(sys.function(sys.parent()))), except)
  named <- Filter(function(name) !eval(call("missing", as.name(name)), frame), setdiff(formal, "..."))
  c(mget(named, frame), if ("..." %in% formal) eval(quote(list(...)), frame))
}

# Every named list is wrapped in a tag, so that no name of the user's can pass for one.
encode <- function(x, escape) {
  if (inherits(x, "python.builtin.object") || is.null(x)) {
    x
  } else if (is.function(x)) {
    list(callback = shield(x, escape))
  } else if (inherits(x, "broodnet_blueprint")) {
    list(maker = x$.new, items = lapply(unclass(x)[-1], encode, escape))
  } else if (is.list(x)) {
    items <- lapply(unclass(x), encode, escape)
    if (is.null(names(x))) items else list(items = stats::setNames(items, as_utf8(names(x), "A name")))
  } else {
    encode_vector(x)
  }
}

encode_vector <- function(x) {
  if (is.character(x)) x <- as_utf8(x, "An argument")
  if (!is.null(dim(x)) || !is.atomic(x) || !anyNA(x)) {
    return(x)
  }
  # reticulate would turn NA into TRUE, -2147483648 or "NA".
  lapply(unname(x), function(value) if (is.na(value)) NaN else value)
}

# R must not jump over Python's frames, as tryCatch(warning = ) around a callback would: Python crashes
# later. So a jump is cancelled here, Python unwinds, and core() signals the condition again.
shield <- function(callback, escape) {
  force(callback)
  function(...) {
    finished <- FALSE
    on.exit(if (!finished) {
      escape$pending <- TRUE
      return(NULL)
    })
    escape$condition <- NULL
    value <- withCallingHandlers(callback(...), condition = function(signal) escape$condition <- signal)
    # reticulate overwrites .Random.seed from R's inner state when it returns. An empty draw aligns the two.
    sample.int(1, 0)
    finished <- TRUE
    list(value = value)
  }
}
