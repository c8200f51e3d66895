quakes_train <- datasets::quakes[1:1000 %% 3 > 0, ]
quakes_test <- datasets::quakes[1:1000 %% 3 == 0, ]
quake_model <- broodnet(mag ~ depth + stations, quakes_train, seed = 1)

test_that("the target decides the mode, or the user is asked", {
  expect_identical(quake_model$mode, "regression")
  expect_message(model <- broodnet(cyl ~ mpg, mtcars, epochs = 1), "taken as classes")
  expect_s3_class(predict(model, mtcars), "factor")
  expect_message(broodnet(depth ~ mag, quakes_train, epochs = 1), "taken as amounts")
  expect_error(broodnet(hp ~ mpg, mtcars), "Set `mode`", class = "broodnet_input_error")
  expect_type(predict(broodnet(hp ~ mpg, mtcars, mode = "regression"), mtcars), "double")
  expect_error(broodnet(mpg ~ wt, mtcars, mode = "classification"), 'mode = "regression"')
  expect_error(broodnet(Species ~ ., iris, mode = "regression"), "'setosa' in row 1")
  expect_error(choose_threshold(quake_model, sensitivity = 0.9), "predicts a number")
})

test_that("a duration is predicted in its own unit", {
  waits <- transform(quakes_train, mag = as.difftime(mag, units = "mins"))
  model <- broodnet(mag ~ depth + stations, waits, seed = 1)
  expect_identical(predict(model, quakes_test), predict(quake_model, quakes_test))
  new <- transform(quakes_test, mag = as.difftime(mag, units = "mins"))
  expect_equal(evaluate(model, new)$rmse, evaluate(quake_model, quakes_test)$rmse)
  expect_equal(residuals(model), quakes_train$mag - fitted(model))
})

test_that("scores are those of caret and yardstick", {
  predicted <- predict(quake_model, quakes_test)
  scores <- evaluate(quake_model, quakes_test)
  carets <- unname(caret::postResample(predicted, quakes_test$mag))
  expect_equal(c(scores$rmse, scores$rsq, scores$mae), carets)
  expect_equal(scores$r2, yardstick::rsq_trad_vec(quakes_test$mag, predicted))
  expect_lt(scores$intervals["rmse", "lower"], scores$rmse)
  expect_equal(evaluate(quake_model)$rmse, yardstick::rmse_vec(quakes_train$mag, fitted(quake_model)))
  expect_named(as.data.frame(scores)[1:6], c("n_rows", "rmse", "mae", "r2", "rsq", "mean_baseline"))
  expect_equal(scores$calibration_slope, coef(stats::lm(truth ~ predicted, scores$predictions))[[2]])
  expect_output(print(summary(quake_model)), "A broodnet regressor of mag")
})

test_that("intervals hold, and survive saving", {
  ends <- predict(quake_model, quakes_test, type = "interval", level = 0.8)
  expect_equal(mean(ends$lower <= quakes_test$mag & quakes_test$mag <= ends$upper), 0.8, tolerance = 0.1)
  path <- save_brood(quake_model, tempfile(fileext = ".brood"))
  for (copy in list(load_brood(path), unserialize(serialize(quake_model, NULL)))) {
    expect_identical(predict(copy, quakes_test, type = "interval", level = 0.8), ends)
  }
  expect_error(predict(quake_model, quakes_test, type = "prob"), '"interval"')
  expect_error(predict(quake_model, quakes_test, level = 0.8), '"interval"')
})

test_that("plots, explanations and the report work", {
  importance <- permutation_importance(quake_model, quakes_test)
  expect_identical(importance$column[1], "stations")
  dependence <- partial_dependence(quake_model, quakes_test, stations, c(15, 80))
  expect_gt(diff(dependence$prediction), 0.5)
  for (drawn in list(plot(quake_model), plot(quake_model, "residuals"), plot(importance), plot(dependence))) {
    expect_gt(nrow(ggplot2::layer_data(drawn)), 1)
  }
  page <- write_report(quake_model, tempfile(fileext = ".html"), quakes_train, quakes_test)
  expect_true(any(grepl("linear regression", readLines(page, warn = FALSE))))
})

test_that("caret and parsnip predict numbers", {
  tuned <- caret::train(
    quakes_train[c("depth", "mag")], as.double(quakes_train$stations),
    method = caret_broodnet(), tuneLength = 1, trControl = caret::trainControl("cv", number = 2)
  )
  expect_gt(tuned$results$Rsquared, 0.6)
  expect_identical(caret::varImp(tuned)$importance["mag", "Overall"], 100)
  specification <- parsnip::set_engine(parsnip::mlp("regression"), "broodnet", seed = 1)
  fitted <- parsnip::fit(specification, mag ~ depth + stations, quakes_train)
  expect_identical(predict(fitted, quakes_test)$.pred, predict(quake_model, quakes_test))
  expect_identical(
    predict(fitted, quakes_test, type = "pred_int", level = 0.8)$.pred_upper,
    predict(quake_model, quakes_test, type = "interval", level = 0.8)$upper
  )
})
