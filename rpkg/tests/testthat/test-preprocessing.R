test_that("the scaler gives caret's numbers, with NA and other types of column", {
  needs("caret")
  train <- data.frame(count = c(1L, NA, 5L), text = c("a", NA, "c"), size = c(2, 4, 8))
  train$flag <- c(TRUE, NA, FALSE)
  new <- data.frame(count = c(9L, NA), text = "z", size = c(0, 3), flag = TRUE)
  expect_equal(predict(range_scaler(train), new), predict(caret::preProcess(train, method = "range"), new))
})

test_that("the scaler matches columns by name, and keeps the kind of table", {
  needs("tibble")
  train <- stats::setNames(data.frame(c(0, 10), c(0, 100)), c("wing length", "\uaf2c\ub9ac"))
  scaler <- travelled(range_scaler(train))
  expected <- train / rep(c(10, 100), each = 2)
  expect_equal(predict(scaler, train[2:1]), expected)
  expect_equal(predict(scaler, tibble::as_tibble(train[2:1])), tibble::as_tibble(expected))
  expect_equal(predict(scaler, as.matrix(train[2:1])), as.matrix(expected))
  expect_equal(predict(scaler, unname(as.matrix(train))), unname(as.matrix(expected)))
  expect_equal(predict(scaler, expected, inverse = TRUE), train)
  expect_equal(predict(range_scaler(train[1]), train)[[1]], c(0, 1))
  expect_refusal(predict(scaler, train[2]), "`newdata` lacks column 'wing length'")
})

test_that("a constant column draws a classed warning and stays as it is", {
  expect_warning(scaler <- range_scaler(data.frame(a = 1:2, b = 7)), "'b'", class = "broodnet_warning")
  expect_equal(predict(scaler, data.frame(a = 3, b = 8)), data.frame(a = 2, b = 8))
})

test_that("to_categorical gives a named column for each level", {
  expect_equal(to_categorical(factor("z", c("z", "a"))), cbind(z = 1, a = 0))
  expect_equal(to_categorical(c("b", "B", "b")), cbind(B = c(0, 1, 0), b = c(1, 0, 1)))
  expect_equal(to_categorical(1L, num_classes = 3), rbind(c(0, 1, 0)))
  expect_equal(to_categorical(c(TRUE, FALSE)), rbind(0:1, 1:0))
})

test_that("to_categorical refuses scaled and missing labels", {
  expect_refusal(to_categorical(c(0, 0.5, 1)), "`y` has the fractional code 0.5")
  for (labels in list(c(1L, NA), c(TRUE, NA), c("a", NA), factor(c("a", NA)))) {
    expect_refusal(to_categorical(labels), "missing .* position 2")
  }
})

test_that("split_data keeps rows together and classes in proportion", {
  parts <- split_data(iris, iris$Species, test_size = 0.2, seed = 1)
  expect_equal(as.vector(table(parts$y_test)), c(10, 10, 10))
  expect_identical(parts$x_train$Species, parts$y_train)
  expect_setequal(c(rownames(parts$x_train), rownames(parts$x_test)), rownames(iris))
  expect_identical(split_data(iris, stratify = "Species", test_size = 0.2, seed = 1)$test, parts$x_test)
  expect_identical(split_data(iris, iris_y, test_size = 0.2, seed = 1)$x_test, parts$x_test)

  images <- split_data(array(1:8, c(8, 2, 3)), 1:8, stratify = FALSE)
  expect_identical(images$x_test, array(images$y_test, c(2, 2, 3)))
  expect_identical(withr::with_seed(1, split_data(iris_codes)), withr::with_seed(1, split_data(iris_codes)))
  expect_refusal(split_data(iris), "`stratify`")
  expect_refusal(split_data(iris_codes, seed = -1), "`seed`")
})
