# What users bring along from base R, the tidyverse and keras.

test_that("data can be piped in, and is evaluated once", {
  rows <- transform(patients(), w = rep(1:2, 150))
  expected <- broodnet(ill ~ . - town, rows, weights = w, epochs = 2, seed = 1)
  calls <- 0
  counted <- function() {
    calls <<- calls + 1
    rows
  }
  piped <- counted() |> broodnet(weights = w, ill ~ . - town, epochs = 2, seed = 1)
  expect_identical(calls, 1)
  expect_same_model(piped, expected)
  expect_same_model(rows %>% broodnet(ill ~ . - town, weights = w, epochs = 2, seed = 1), expected)
  expect_same_model(update(piped, . ~ . - seen), update(expected, . ~ . - seen))
})

test_that("other ways to write a call are answered with the way that works", {
  rows <- patients()
  expect_refusal(quick(rows$ill ~ ., rows), "name alone, as in ill")
  expect_refusal(quick(ill ~ rows[["age"]], rows), "name alone, as in age")
  expect_refusal(quick(rows[, 6] ~ ., rows), "name alone")
  expect_refusal(quick("ill ~ .", rows), "without quotes")
  expect_refusal(quick(formula = "ill ~ .", data = rows), "`formula` must be a formula")
  expect_refusal(quick(iris_x, iris_y), "max.col")
  model <- quick(iris_x, iris$Species)
  expect_refusal(predict(model, iris_x[1, ]), "drop = FALSE")
  expect_refusal(update(model, epochs = 2), "Give it to update\\(\\) again")
  expect_identical(evaluate(model, x = iris_x, y = iris$Species), evaluate(model, iris_x, iris$Species))
})

test_that("the wrong kind of model is told where to go", {
  model <- quick(ill ~ ., patients())
  expect_refusal(predict_classes(model, patients()), "not one from broodnet.*predict\\(\\) gives")
  expect_refusal(choose_threshold(iris_net(), 0.9), "not one from keras_model_sequential")
  expect_refusal(save_brood(iris, tempfile()), "broodnet\\(\\) or keras_model_sequential.*data.frame")
})

test_that("a call meant for readr's or yardstick's function of the same name says so", {
  expect_refusal(read_table("a.txt", col_names = FALSE), "readr::read_table")
  expect_refusal(read_table(file = "a.txt"), "readr::read_table")
  expect_refusal(read_table("a.txt", FALSE), "readr::read_table")
  expect_refusal(read_table(I("a b\n1 2")), "readr::read_table")
  expect_refusal(get_weights(table(1:2, 1:2), "macro"), "yardstick::get_weights")
  net <- trained()
  expect_identical(net$get_weights(), get_weights(net))
})

test_that("a CSV file that was split at spaces, as by readr's read_table(), is recognised", {
  path <- withr::local_tempfile()
  utils::write.csv(iris, path, row.names = FALSE, quote = FALSE)
  unsplit <- utils::read.table(path, header = TRUE, check.names = FALSE)
  model <- quick(Species ~ ., iris)
  expect_refusal(quick(Species ~ ., unsplit), "not split.*broodnet::read_table")
  expect_refusal(quick(unsplit, "Species"), "not split")
  expect_refusal(predict(model, unsplit), "not split")
  expect_refusal(evaluate(model, unsplit), "not split")
  # A name that holds a comma is still a name.
  commas <- stats::setNames(iris, c("a", "a,b c", "c", "d", "Species"))
  expect_length(predict(quick(Species ~ ., commas), data.frame(commas)), 150)
})

test_that("`$` on a network refuses what only the keras package has", {
  net <- iris_net()
  expect_false(net$stop_training)
  expect_refusal(net$optimizer, "no `\\$optimizer`")
  expect_refusal(net$optimizer$learning_rate <- 0.1, "no `\\$optimizer`")
  expect_refusal(net$trainable <- FALSE, "not `\\$trainable`")
  expect_length(fit_iris(net, view_metrics = "auto")$epoch, 5)
  expect_refusal(fit_iris(net, view_metrics = TRUE), "`view_metrics`")
})

test_that("no name of the user's is taken for one of the bridge's tags", {
  x <- data.frame(.new = 1:3, maker = 3:1, items = c(0, 5, 10), callback = 2:4)
  expect_equal(predict(range_scaler(x), x)[2, ], x[2, ] * 0 + 0.5)
  y <- c("maker", ".new", "callback")[iris$Species]
  weighted <- quick(iris[1:4], y, class_weight = c(maker = 1, .new = 1e6, callback = 1))
  expect_gt(mean(fitted(weighted) == ".new"), 0.6)
})

test_that("64-bit integers are read as their values, or not at all", {
  # The bits of 1 to 150, as data.table::fread() gives them, whether or not bit64 is loaded.
  bits <- readBin(writeBin(c(rbind(1:150 %% 7L, 0L)), raw(), endian = "little"), 0, 150, endian = "little")
  rows <- plain <- transform(iris, count = 1:150 %% 7)
  rows$count <- structure(bits, class = "integer64")
  same <- function(use) {
    if (nzchar(system.file(package = "bit64"))) {
      expect_equal(use(rows), use(plain))
    } else {
      expect_refusal(use(rows), "bit64")
    }
  }
  net <- trained()
  same(function(rows) predict(net, rows[c(1:3, 6)]))
  same(function(rows) range_scaler(rows)$maximum)
  same(function(rows) fitted(quick(Species ~ ., rows), "prob"))
})
