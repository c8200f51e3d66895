#' @section Conditions:
#' Every error has the class `broodnet_error`, and one of these before it:
#'
#' * `broodnet_input_error`: an argument, column or row is not usable.
#' * `broodnet_divergence_error`: training left the range of finite numbers.
#' * `broodnet_model_file_error`: a model file can't be read.
#' * `broodnet_file_error`, `broodnet_memory_error`: the system refused something.
#' * `broodnet_setup_error`: Python or one of its packages is lacking; see [broodnet_config()].
#' * `broodnet_internal_error`: a fault of broodnet's. Please report it with the
#'   condition's `python_traceback` field.
#'
#' Warnings have the class `broodnet_warning`, and notes `broodnet_message`.
#'
#' @section Saving and parallel work:
#' A model holds its own file's bytes, so [saveRDS()], [save()], knitr's cache and
#' parallel workers need nothing special. TensorFlow does not survive a fork:
#' with `engine = "tensorflow"`, use a socket cluster instead of `mclapply()`.
#' @keywords internal
#' @importFrom stats predict
"_PACKAGE"

# The state of this R process.
the <- new.env(parent = emptyenv())
the$seeds_drawn <- 0

.onLoad <- function(libname, pkgname) {
  declare(requirements())
  offer_to_parsnip()
}

#' @importFrom generics compile
#' @export
generics::compile

#' @importFrom generics fit
#' @export
generics::fit

#' @importFrom generics evaluate
#' @export
generics::evaluate

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom magrittr %>%
#' @export
magrittr::`%>%`

#' @importFrom magrittr %<>%
#' @export
magrittr::`%<>%`

#' @importFrom reticulate array_reshape
#' @export
reticulate::array_reshape
