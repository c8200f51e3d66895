test_that("caret trains with probabilities, weights and both searches, and ranks the columns", {
  needs("caret")
  rows <- patients()
  train <- function(..., search = "grid") {
    control <- caret::trainControl(
      "cv", 2,
      classProbs = TRUE, summaryFunction = caret::twoClassSummary, search = search
    )
    withr::local_seed(1)
    caret::train(rows[1:5], rows$ill, metric = "ROC", trControl = control, folds = 3, ...)
  }
  fitted <- train(method = caret_broodnet(), tuneLength = 2)
  expect_identical(nrow(fitted$results), 4L)
  expect_gt(max(fitted$results$ROC), 0.85)
  expect_identical(predict(fitted, rows, type = "prob")$yes, chances(fitted$finalModel, rows)$yes)
  expect_identical(predict(travelled(fitted), rows), predict(fitted$finalModel, rows))
  importance <- caret::varImp(fitted)$importance
  expect_identical(rownames(importance)[order(-importance$Overall)[1:2]], c("age", "smokes"))

  weighted <- train(
    method = caret_broodnet("epochs"), tuneLength = 2, search = "random",
    weights = ifelse(rows$ill == "yes", 30, 1)
  )
  expect_length(unique(weighted$results$epochs), 2)
  expect_gt(mean(predict(weighted, rows) == "yes"), mean(predict(fitted, rows) == "yes") + 0.05)
  expect_refusal(caret_broodnet("size"), "`tune`")
})

test_that("caret takes a formula, and its own preprocessing", {
  needs("caret")
  fitted <- caret::train(
    Species ~ ., iris,
    method = caret_broodnet(), preProcess = "range", tuneLength = 1, trControl = caret::trainControl("none")
  )
  expect_gt(mean(predict(fitted, iris) == iris$Species), 0.9)
  expect_setequal(caret::predictors(fitted), names(iris)[1:4])
})

engine <- function(...) {
  parsnip::set_engine(parsnip::mlp("classification", ...), "broodnet", folds = 2, seed = 1)
}

test_that("parsnip gives broodnet's own model, by formula, by x and y, and in a workflow", {
  needs("parsnip", "workflows")
  rows <- transform(patients(), weights = age %% 2)
  weights <- parsnip::importance_weights(rep(1:3, 100))
  expected <- chances(quick(ill ~ ., rows, weights = rep(1:3, 100), dropout = 0.1), rows)
  specification <- engine(hidden_units = 16, epochs = 10, dropout = 0.1)
  flow <- workflows::workflow(workflows::workflow_variables(ill, names(rows)[-6]), specification) |>
    workflows::add_case_weights(w)
  fits <- list(
    fit(specification, ill ~ ., rows, case_weights = weights),
    parsnip::fit_xy(specification, rows[-6], rows$ill, case_weights = weights),
    fit(flow, replace(rows, "w", list(weights)))
  )
  for (fitted in fits) {
    expect_identical(c(predict(fitted, rows, "prob")), with(expected, list(.pred_yes = yes, .pred_no = no)))
    expect_identical(predict(fitted, rows)$.pred_class == "yes", expected$yes > 0.5)
  }
  skip_if(utils::packageVersion("parsnip") == "1.1.0", "this parsnip fails on any `activation`")
  expect_refusal(fit(engine(activation = "tanh"), ill ~ ., rows), "`activation`")
})

test_that("tune resamples and searches in ranges that suit", {
  needs("parsnip", "workflows", "tune", "rsample", "dials")
  withr::local_seed(1)
  folds <- rsample::vfold_cv(patients(), 2)
  area <- function(results) max(subset(tune::collect_metrics(results), .metric == "roc_auc")$mean)
  expect_gt(area(tune::fit_resamples(engine(), ill ~ ., folds)), 0.85)
  open <- engine(hidden_units = tune::tune(), learn_rate = tune::tune(), penalty = tune::tune())
  results <- tune::tune_grid(workflows::workflow(ill ~ ., open), folds, grid = 2)
  expect_gt(area(results), 0.85)
  expect_gte(min(tune::collect_metrics(results)$learn_rate), 0.003)
})

test_that("the model inside a workflow or a caret fit is one like any other", {
  needs("parsnip", "workflows", "caret", "Matrix")
  flow <- fit(workflows::workflow(Species ~ ., engine(epochs = 5)), iris)
  expect_refusal(permutation_importance(flow, iris), "extract_fit_engine")
  inner <- workflows::extract_fit_engine(flow)
  expect_refusal(evaluate(inner, iris), "Give the labels as `y`")
  expect_equal(evaluate(inner, iris, "Species")$accuracy, mean(predict(flow, iris)[[1]] == iris$Species))
  fitted <- caret::train(
    Matrix::Matrix(as.matrix(iris[1:4]), sparse = TRUE), iris$Species,
    method = caret_broodnet(), tuneLength = 1, trControl = caret::trainControl("cv", 2), folds = 2
  )
  expect_gt(fitted$results$Accuracy, 0.8)
  expect_refusal(save_brood(fitted, tempfile()), "finalModel")
})

test_that("a column of case weights is never learned from", {
  needs("parsnip")
  rows <- patients()
  rows$w <- parsnip::importance_weights(ifelse(rows$ill == "yes", 3, 1))
  expected <- quick(ill ~ ., rows, weights = w)
  expect_identical(expected$columns, names(rows)[1:5])
  specification <- engine(hidden_units = 16, epochs = 10)
  expect_message(fitted <- fit(specification, ill ~ ., rows, case_weights = rows$w), "'w' holds case weights")
  expect_same_model(fitted$fit, expected)
})
