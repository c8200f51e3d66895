test_that("fitted() has the user's levels, and NA for each row that was left out", {
  rows <- transform(patients(), ill = ordered(ill, c("yes", "unsure", "no")), w = rep(c(0, 1), c(2, 298)))
  rows$ill[5] <- NA
  model <- suppressMessages(quick(ill ~ ., rows, weights = w))
  classes <- fitted(model)
  shares <- fitted(model, type = "prob")
  expect_identical(attributes(classes)[c("levels", "class")], attributes(rows$ill)[c("levels", "class")])
  expect_named(shares, levels(rows$ill))
  for (column in c(list(classes), shares)) expect_identical(which(is.na(column)), c(1L, 2L, 5L))
  expect_equal(rowSums(shares[-c(1, 2, 5), ]), rep(1, 297), tolerance = 1e-6, ignore_attr = TRUE)
  expect_identical(classes == "yes", shares$yes > shares$no)
  expect_equal(mean(classes == rows$ill, na.rm = TRUE), evaluate(model)$accuracy)
  expect_identical(stats::fitted.values(model), predict(model))
  expect_refusal(fitted(model, newdata = rows), "`newdata`")
  expect_refusal(fitted(model, type = "response"), '"prob" for')
})

test_that("fitted() is out of fold, and so knows nothing of labels that are noise", {
  withr::local_seed(1)
  x <- matrix(stats::rnorm(200 * 60), 200)
  y <- factor(sample(c("a", "b"), 200, TRUE))
  model <- suppressWarnings(broodnet(x, y, hidden = 64, epochs = 60, dropout = 0, seed = 1))
  expect_lt(mean(fitted(model) == y), 0.65)
})

test_that("fitted() follows the threshold, and survives saving", {
  model <- choose_threshold(quick(ill ~ ., patients()), sensitivity = 0.95)
  expect_identical(fitted(model) == "yes", fitted(model, "prob")$yes >= model$threshold$value)
  expect_false(identical(fitted(model) == "yes", fitted(model, "prob")$yes > 0.5))
  path <- save_brood(model, withr::local_tempfile(fileext = ".brood"))
  for (copy in list(travelled(model), load_brood(path))) {
    expect_identical(fitted(copy), fitted(model))
    expect_identical(fitted(copy, "prob"), fitted(model, "prob"))
  }
})
