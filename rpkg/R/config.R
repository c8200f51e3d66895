#' Which Python does broodnet use?
#'
#' broodnet starts Python when it is first needed. Unless you chose a Python, with
#' `RETICULATE_PYTHON`, [reticulate::use_virtualenv()] or the like, reticulate
#' provides one with the right packages, and fetches TensorFlow or onnx only when a call
#' needs it. Nothing is ever installed into a Python that you chose.
#'
#' @return A list that prints as a report: `python` (its path), `version`,
#'   `managed` (whether reticulate provides it), `core` (the folder of broodnet's
#'   Python code) and `packages`, a data frame of each `requirement`, the version
#'   `installed`, and whether it is `met`.
#' @examples
#' broodnet_config()
#' @export
broodnet_config <- function() {
  package <- import_core()
  python <- reticulate::py_config()
  wanted <- c(requirements(), requirements(extras_on_demand))
  found <- core_function("installed_versions")(wanted)
  structure(
    list(
      python = python$python,
      version = as.character(python$version),
      managed = isTRUE(python$ephemeral),
      core = dirname(package$`__file__`),
      packages = data.frame(
        requirement = vapply(found, `[[`, "", "requirement"),
        installed = vapply(found, `[[`, "", "installed"),
        met = vapply(found, `[[`, NA, "met")
      )
    ),
    class = "broodnet_config"
  )
}

#' @export
print.broodnet_config <- function(x, ...) {
  origin <- if (x$managed) "provided by reticulate" else "chosen by you or your environment"
  writeLines(c(sprintf("Python %s, %s: %s", x$version, origin, x$python), paste("Core:", x$core), ""))
  print(x$packages, row.names = FALSE, right = FALSE)
  lacking <- x$packages$requirement[!x$packages$met]
  if (any(lacking %in% requirements("tensorflow"))) {
    cat("\nTensorFlow and Keras are needed only for that engine, and for Keras models and files.\n")
  }
  if (any(lacking %in% requirements("onnx"))) {
    cat("\nonnx is needed only to save a model in that format.\n")
  }
  if (length(lacking) && !x$managed) {
    cat("\nTo install what is missing, run:\n ", install_command(x$python, lacking), "\n")
  }
  invisible(x)
}
