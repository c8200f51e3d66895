simulated_days <- function() {
  set.seed(1)
  rows <- data.frame(day = as.Date("2020-01-01") + 0:399, x = rnorm(400), w = rep(c(1, 2.5), 200))
  rows$y <- rows$x + rnorm(400) > 0
  rows[sample(400), ]
}

test_that("repeated patients get the score for a new one, and the other beside it", {
  visits <- survival::pbcseq[c("id", "age", "sex", "bili", "albumin")]
  visits$died <- survival::pbcseq$status == 2
  visits$id <- paste0("P", visits$id)
  scores <- evaluate(broodnet(died ~ ., visits, seed = 1))
  expect_match(scores$scope, "new 'id'")
  expect_lt(scores$roc_auc, 0.86)
  expect_gt(scores$others$roc_auc, 0.95)
  expect_lt(scores$rates["roc_auc", "lower"], scores$roc_auc - 0.03)
  shuffled <- visits[order(visits$bili), ]
  expect_match(evaluate(broodnet(died ~ bili + sex, shuffled, epochs = 1))$scope, "new 'id'")
  known <- broodnet(died ~ ., visits, groups = FALSE, seed = 1)
  expect_identical(evaluate(known)$roc_auc, scores$others$roc_auc)
})

test_that("time is a column or a vector, and need not be learned from", {
  rows <- simulated_days()
  model <- broodnet(y ~ x, rows, time = day, seed = 1)
  expect_identical(model$columns, "x")
  expect_match(evaluate(model)$scope, "later than the training rows, by 'day'")
  expect_true(all(is.na(summary(model)$folds[rows$day < "2020-06-01"])))
  by_vector <- broodnet(rows["x"], rows$y, time = rows$day, seed = 1)
  expect_identical(summary(by_vector)$folds, summary(model)$folds)
})

test_that("folds come from rsample, a vector or a column", {
  rows <- simulated_days()
  folds <- rsample::vfold_cv(rows, 3)
  found <- summary(broodnet(y ~ x, rows, folds = folds, seed = 1))$folds
  expect_identical(which(found == 2), rsample::complement(folds$splits[[2]]))
  rows$part <- found
  expect_identical(summary(broodnet(y ~ x, rows, folds = part, seed = 1))$folds, found)
  expect_identical(summary(broodnet(rows["x"], rows$y, folds = letters[found], seed = 1))$folds, found)
  expect_s3_class(broodnet(y ~ x, rows, folds = rsample::bootstraps(rows, 2), epochs = 1), "broodnet")
  expect_error(broodnet(y ~ x, rows, folds = list(1:3, 4:6)), "rsample", class = "broodnet_error")
})

test_that("weights count in the scores, also of new rows", {
  rows <- simulated_days()
  model <- broodnet(y ~ x, rows[1:300, ], weights = w, seed = 1)
  new <- rows[301:400, ]
  expected <- weighted.mean(predict(model, new) == new$y, new$w)
  expect_equal(evaluate(model, new)$accuracy, expected)
  expect_equal(evaluate(model, new[c("x", "y")], weights = new$w)$accuracy, expected)
  expect_output(print(evaluate(model)$confusion), "Reference")
  expect_warning(evaluate(model, rows), "training rows")
})

test_that("sentences are learned from, as characters or as a factor", {
  set.seed(1)
  liked <- rep(c(TRUE, FALSE), 150)
  filler <- replicate(300, paste(sample(c(month.name, state.name), 8), collapse = " "))
  rows <- data.frame(note = paste(filler, ifelse(liked, "\uc88b\uc544\uc694", "\ubcc4\ub85c")), liked)
  model <- broodnet(liked ~ note, rows, seed = 1)
  expect_identical(summary(model)$columns$role, "text")
  expect_gt(evaluate(model)$roc_auc, 0.95)
  rows$note <- factor(rows$note)
  chosen <- broodnet(liked ~ note, rows, roles = c(note = "text"), seed = 1)
  expect_identical(predict(chosen, rows, type = "prob"), predict(model, rows, type = "prob"))
})
