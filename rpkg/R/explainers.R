# Methods for vip and DALEX, which R registers when those packages load.

#' @exportS3Method vip::vi_model
vi_model.broodnet <- function(object, ...) { # nolint: object_name_linter. A method.
  found <- permutation_importance(object)
  scores <- tibble::tibble(Variable = found$column, Importance = found$importance)
  structure(scores, type = "held-out permutation", class = c("vi", class(scores)))
}

# Left to itself, DALEX would take the codes of the predicted classes for numbers.
#' @exportS3Method DALEX::yhat
yhat.broodnet <- function(X.model, newdata, ...) { # nolint: object_name_linter. The generic's name.
  if (is_regression(X.model)) {
    return(predict(X.model, newdata))
  }
  probabilities <- as.matrix(predict(X.model, newdata, type = "prob"))
  class <- attr(X.model, "predict_function_target_column")
  if (is.null(class) && length(X.model$classes) == 2) class <- X.model$positive
  if (is.null(class)) probabilities else unname(probabilities[, class])
}

#' @exportS3Method DALEX::model_info
model_info.broodnet <- function(model, is_multiclass = FALSE, ...) { # nolint: object_name_linter. A method.
  has_many <- length(model$classes) > 2 && is.null(attr(model, "predict_function_target_column"))
  type <- if (is_regression(model)) "regression" else if (has_many) "multiclass" else "classification"
  version <- as.character(utils::packageVersion("broodnet"))
  structure(list(package = "broodnet", ver = version, type = type), class = "model_info")
}
