rows <- patients()
model <- quick(ill ~ ., rows)
test <- patients(400, 2)

grades <- function() {
  table <- rows[1:5]
  noise <- withr::with_seed(1, stats::rnorm(300, 0, 8))
  steps <- c("low", "mid", "high", "top")
  table$grade <- cut(table$age + noise, c(-Inf, 35, 50, 65, Inf), steps, ordered_result = TRUE)
  table
}

test_that("the calibration line is glm()'s, and subgroups are pROC's and yardstick's", {
  needs("pROC", "yardstick")
  scores <- evaluate(model, test, by = town)
  is_ill <- test$ill == "yes"
  chance <- chances(model, test)$yes
  odds <- stats::qlogis(chance)
  logistic <- function(formula) unname(coef(stats::glm(formula, stats::binomial)))
  expect_equal(scores$calibration_slope, logistic(is_ill ~ odds)[2], tolerance = 1e-6)
  expect_equal(scores$calibration_intercept, logistic(is_ill ~ offset(odds)), tolerance = 1e-6)

  expect_identical(levels(scores$subgroups$subgroup), c("Ash", "Birch", "Cedar", "(missing)"))
  ash <- test$town %in% "Ash"
  curve <- pROC::roc(is_ill[ash], chance[ash], direction = "<", quiet = TRUE)
  expect_equal(scores$subgroups$roc_auc[1], as.numeric(pROC::auc(curve)))
  expect_equal(scores$subgroups$sensitivity[1], yardstick::sens_vec(test$ill[ash], predict(model, test)[ash]))
  counts <- pROC::coords(pROC::roc(is_ill, chance, direction = "<", quiet = TRUE), 0.2, ret = c("tp", "fp"))
  expect_equal(subset(scores$decision_curve, threshold == 0.2)$net_benefit, (counts$tp - counts$fp / 4) / 400)
})

test_that("subgroups keep their levels, also out of fold", {
  band <- cut(rows$age, c(0, 50, 99), c("young", "old"))
  scores <- evaluate(model, by = band)
  expect_identical(as.character(as.data.frame(scores)$subgroup), c("(all)", "young", "old"))
  expect_equal(scores$subgroups$accuracy, as.vector(tapply(predict(model) == rows$ill, band, mean)))
  expect_identical(evaluate(model, test, by = "smokes"), evaluate(model, test, by = test$smokes))
  expect_identical(levels(evaluate(model, test, by = age > 50)$subgroups$subgroup), c("FALSE", "TRUE"))
  expect_refusal(evaluate(model, by = town), "keeps no rows")
  expect_refusal(evaluate(model, test, by = twon), "town")
  amounts <- evaluate(quick(age ~ ., rows), test, by = ill)
  expect_identical(as.character(amounts$subgroups$subgroup), c("yes", "no"))
  expect_identical(nrow(as.data.frame(amounts)), 3L)
})

test_that("ordered classes have yardstick's kappa, and their order in plots, reports and files", {
  needs("yardstick")
  table <- grades()
  graded <- quick(grade ~ ., table)
  expected <- yardstick::kap_vec(table$grade, predict(graded), weighting = "quadratic")
  expect_equal(evaluate(graded)$weighted_kappa, expected)
  expect_identical(levels(evaluate(graded)$roc$label), levels(table$grade))
  towns <- transform(table, town = factor(town, c("Cedar", "Ash", "Birch")))
  curves <- partial_dependence(graded, towns, town)
  expect_identical(as.character(curves$label[1:4]), levels(table$grade))
  expect_identical(unique(curves$value), c("Cedar", "Ash", "Birch"))
  page <- readLines(write_report(graded, withr::local_tempfile(fileext = ".html"), table), warn = FALSE)
  expect_match(page, "col\"><bdi>low<.*>mid<.*>high<.*>top<", all = FALSE)
  bare <- as_model(core("revive", contents = graded$store$bytes))
  expect_identical(predict(bare, table), predict(graded, table))
  expect_named(choose_threshold(graded, best = "macro_f1")$threshold$factors, levels(table$grade))
})

test_that("contributions add up, and plot", {
  why <- contributions(model, test[1:20, ])
  expect_named(why, c(names(rows)[1:5], "baseline"))
  expect_equal(unname(rowSums(why)), chances(model, test[1:20, ])$yes)
  expect_equal(contributions(model, test[7, ], class = "no")$age, -why$age[7])
  steps <- ggplot2::ggplot_build(plot(why, test[1:20, ], row = 7))$plot$data
  expect_equal(c(steps$starts[1], utils::tail(steps$ends, 1)), c(why$baseline[7], sum(why[7, ])))
  expect_identical(plot(why[7, ])$data$ends, steps$ends)
  expect_identical(nrow(ggplot2::layer_data(ggplot2::autoplot(why, test[1:20, ]), 2)), 100L)
  expect_refusal(contributions(model, test, class = "maybe"), "`class` must name")
  expect_refusal(plot(why, test), "`newdata` has 400 rows")
})

test_that("sets, thresholds, a prevalence and drift", {
  sets <- predict(model, test, type = "set", level = 0.8)
  expect_identical(colnames(sets), c("yes", "no"))
  expect_gt(mean(sets[cbind(1:400, test$ill)]), 0.78)
  expect_lt(mean(rowSums(sets)), 1.1)
  eager <- quick(ill ~ ., rows, threshold = 0.3)
  expect_identical(predict(eager, test) == "yes", chances(model, test)$yes >= 0.3)
  rare <- set_prevalence(model, c(yes = 0.02))
  expect_true(all(chances(rare)$yes < chances(model)$yes))
  expect_same_model(rare, quick(ill ~ ., rows, prevalence = 0.02))
  changes <- drift(model, transform(test, town = "Birch"))
  expect_identical(changes$column[changes$drifted], "town")
  expect_s3_class(ggplot2::ggplot_build(ggplot2::autoplot(changes))$plot, "ggplot")
})

test_that("every result is a data frame and a ggplot", {
  scores <- evaluate(model, test)
  expect_identical(tidy(model)$term[which.max(tidy(model)$importance)], "age")
  expect_identical(glance(model)$roc_auc, evaluate(model)$roc_auc)
  expect_identical(subset(tidy(scores), metric == "roc_auc")$conf.low, scores$rates["roc_auc", "lower"])
  expect_identical(augment(model, test)$.pred_yes, chances(model, test)$yes)
  expect_identical(augment(model, data = rows)$.pred_class, fitted(model))
  amounts <- quick(age ~ ., rows)
  expect_identical(augment(amounts, new_data = test)$.resid, test$age - predict(amounts, test))
  expect_refusal(augment(model, data = test), "Give other rows as `newdata`")
  net <- iris_net()
  drawn <- list(
    model, scores, scores$confusion, permutation_importance(model), partial_dependence(model, test, age),
    fit_iris(net), evaluate(amounts)
  )
  for (result in drawn) {
    expect_s3_class(ggplot2::autoplot(result), "ggplot")
    expect_gt(nrow(tidy(result)), 0)
  }
  for (result in c(drawn, list(scores$report, summary(model), evaluate(net, iris_x, iris_y, verbose = 0)))) {
    expect_gt(nrow(as.data.frame(result)), 0)
  }
  lines <- ggplot2::layer_data(ggplot2::autoplot(scores, "decision_curve"))
  expect_identical(nrow(lines), 3L * nrow(scores$decision_curve))
})

test_that("vip and DALEX get importance and probabilities", {
  needs("vip", "DALEX")
  expect_identical(vip::vi(model)$Importance, permutation_importance(model)$importance)
  explain <- function(...) DALEX::explain(..., verbose = FALSE)
  expect_identical(explain(model, test[1:5], as.numeric(test$ill == "yes"))$y_hat, chances(model, test)$yes)
  table <- grades()
  graded <- quick(grade ~ ., table)
  several <- explain(graded, table[1:5], table$grade)
  expect_identical(several$model_info$type, "multiclass")
  expect_equal(several$y_hat, as.matrix(chances(graded, table)))
  one <- explain(graded, table[1:5], as.numeric(table$grade == "mid"), predict_function_target_column = "mid")
  expect_identical(one$y_hat, chances(graded, table)$mid)
})

test_that("a workflow's recipe is never dropped in silence", {
  needs("parsnip", "workflows", "recipes", "vip")
  specification <- parsnip::set_engine(parsnip::mlp("classification", epochs = 5), "broodnet")
  recipe <- recipes::step_log(recipes::recipe(Species ~ ., iris), Petal.Length)
  flow <- fit(workflows::workflow(recipe, specification), iris)
  path <- withr::local_tempfile(fileext = ".brood")
  expect_refusal(save_brood(flow, path), "saveRDS")
  inner <- workflows::extract_fit_engine(flow)
  expect_warning(save_brood(inner, path), "step_log", class = "broodnet_warning")
  expect_identical(predict(travelled(flow), iris), predict(flow, iris))
  expect_setequal(vip::vi(flow)$Variable, names(iris)[1:4])
  plain <- fit(workflows::workflow(Species ~ ., specification), iris)
  expect_no_warning(save_brood(workflows::extract_fit_engine(plain), path))
})
