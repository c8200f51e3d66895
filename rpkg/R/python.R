# Starting Python, and saying what it lacks.

# Those of the Python package, or of some of its extras. uv and pip read their platform markers.
requirements <- function(extras = NULL) {
  file <- system.file("python", "pyproject.toml", package = "broodnet", mustWork = TRUE)
  project <- RcppTOML::parseTOML(file)$project
  if (is.null(extras)) {
    return(project$dependencies)
  }
  unlist(project$`optional-dependencies`[extras], use.names = FALSE)
}

extras_on_demand <- c("tensorflow", "onnx")

# Asks reticulate for packages. Once Python runs, it refuses them all if one of them, or Python's version,
# is asked for again in other words, as its own bare "numpy" would be.
declare <- function(wanted) {
  if (reticulate::py_available()) {
    name <- function(requirement) sub("[^[:alnum:]._-].*", "", requirement)
    reticulate::py_require(wanted[!name(wanted) %in% name(reticulate::py_require()$packages)])
  } else {
    # The upper bound keeps TensorFlow installable later on.
    reticulate::py_require(wanted, python_version = ">=3.11,<3.14")
  }
}

install_command <- function(python, wanted) {
  paste(shQuote(python), "-m pip install", paste(vapply(wanted, shQuote, ""), collapse = " "))
}

# The core that this package carries, unless the process has imported one already, as under rpy2.
import_core <- function() {
  # conda's R needs its own OpenSSL for sockets. Were the system's loaded first, by Python, no cluster
  # could start afterwards.
  if (grepl("conda", R.version$platform)) suppressWarnings(try(libcurlVersion(), silent = TRUE))
  # reticulate would run uv to look for missing packages. fail_to_import() does so only once one is missed.
  withr::local_envvar(RETICULATE_CHECK_REQUIRED_PACKAGES = "false")
  python <- tryCatch(reticulate::py_config(), error = function(error) {
    fail(paste("Python did not start.", conditionMessage(error)), "setup")
  })
  if (python$version < "3.11") {
    fail(kind = "setup", sprintf(
      "broodnet needs Python 3.11 or later, but %s is %s. %s", python$python, python$version,
      if (isTRUE(python$ephemeral)) restart_hint else managed_hint
    ))
  }
  package <- reticulate::import_from_path("broodnet", system.file("python", package = "broodnet"))
  ours <- unname(getNamespaceVersion("broodnet"))
  theirs <- if (reticulate::py_has_attr(package, "__version__")) package$`__version__` else "unknown"
  if (theirs != ours) {
    fail(kind = "setup", sprintf(
      paste(
        "The R package broodnet is version %s, but this process has already imported version %s of the",
        "Python package, in %s. Install the same version of both, or restart R and call broodnet first."
      ),
      ours, theirs, python$python
    ))
  }
  core_function("prepare_exit")(R.home())
  package
}

core_function <- function(name) {
  reticulate::import("broodnet.r.api")$find(name)
}

managed_hint <- paste(
  "To let reticulate provide a Python instead, restart R and first run",
  'Sys.setenv(RETICULATE_PYTHON = "managed").'
)

restart_hint <- paste(
  "Restart R, and run library(broodnet) before anything starts Python,",
  "so that reticulate provides one that suits it."
)

bridge <- function() {
  if (is.null(the$bridge)) {
    import_core()
    the$bridge <- tryCatch(core_function("call"), error = function(error) {
      fail_to_import(conditionMessage(error))
    })
  }
  the$bridge
}

# Requirements are checked only after an import has failed, so that a sound Python starts sooner.
fail_to_import <- function(reason) {
  config <- broodnet_config()
  lacking <- setdiff(config$packages$requirement[!config$packages$met], requirements(extras_on_demand))
  if (length(lacking)) {
    fail_lacking(config, lacking)
  }
  problem <- sprintf("The Python in use, %s, could not import a package: %s", config$python, reason)
  fail(paste(c(problem, if (config$managed) restart_hint), collapse = "\n"), "setup")
}

fail_lacking <- function(config, lacking) {
  # What pip put into a Python of reticulate's would not last.
  if (config$managed) {
    fail(kind = "setup", sprintf(
      "reticulate could not add %s to the Python that it is running. %s Ask for them then, too:\n  %s",
      toString(lacking), restart_hint, sprintf("reticulate::py_require(%s)", deparse1(lacking))
    ))
  }
  fail(kind = "setup", sprintf(
    "The Python in use, %s, lacks packages that broodnet needs. Install them and restart R:\n  %s\n%s",
    config$python, install_command(config$python, lacking), managed_hint
  ))
}

# Call before anything that may import the extra's packages.
need_extra <- function(extra) {
  if (extra %in% the$extras) {
    return(invisible())
  }
  wanted <- requirements(extra)
  # Asked for after the start, or reticulate would warn about a chosen Python that lacks it.
  bridge()
  declare(wanted)
  config <- broodnet_config()
  lacking <- intersect(wanted, config$packages$requirement[!config$packages$met])
  if (length(lacking)) {
    fail_lacking(config, lacking)
  }
  the$extras <- c(the$extras, extra)
}

need_tensorflow <- function() {
  need_extra("tensorflow")
}

prepare_engine <- function(engine) {
  if (identical(engine, "tensorflow")) need_tensorflow()
}
