as_caret <- function(confusion) structure(confusion, class = "confusionMatrix", prevalence = NULL)

test_that("the object is caret's, with NA and NaN in the same places", {
  needs("caret", "e1071")
  truth <- factor(c("z", "z", "a", "a", "a", "m"), c("z", "a", "m"))
  never_m <- factor(c("z", "a", "a", "a", "z", "a"), levels(truth))
  two <- list(droplevels(never_m[1:5]), droplevels(truth[1:5]))
  cases <- list(
    list(never_m, truth),
    list(never_m, truth, mode = "everything", dnn = c("said", "was")),
    list(never_m, truth, prevalence = c(z = 0.1, a = 0.2, m = 0.7)),
    list(table(said = never_m, was = truth)),
    list(table(said = two[[1]], was = two[[2]]), "a"),
    two,
    c(two, positive = "a", prevalence = 0.1, mode = "prec_recall")
  )
  for (case in cases) {
    ours <- do.call(confusion_matrix, case)
    theirs <- do.call(caret::confusionMatrix, case)
    expect_equal(as_caret(ours), theirs, tolerance = 1e-10)
    expect_identical(is.nan(ours$byClass), is.nan(theirs$byClass))
    expect_identical(is.nan(ours$overall), is.nan(theirs$overall))
    expect_identical(capture.output(print(travelled(ours)))[-(3:7)], capture.output(print(theirs))[-(3:7)])
  }
})

test_that("labels of different types are compared as R would", {
  counts <- function(data, reference) unname(unclass(confusion_matrix(data, reference)$table))
  expected <- rbind(1:0, c(1L, 1L))
  expect_equal(counts(c(0, 1, 1), factor(c(0, 1, 0))), expected)
  expect_equal(counts(cbind(c(FALSE, TRUE, TRUE)), c(0L, 1L, 0L)), expected)
  expect_equal(counts(c(FALSE, TRUE, TRUE), c(FALSE, TRUE, FALSE)), expected)
  expect_equal(counts(factor(c("a", "b", "b"), c("b", "a")), factor(c("a", "b", "a"))), expected)
  expect_equal(counts(c("b", "a", "a"), addNA(factor(c("a", "b", "a"), c("b", "a")))), rbind(0:1, c(1L, 1L)))
  expect_equal(confusion_matrix(c(2, 10), c(2, 10), positive = 10)$positive, "10")
})

test_that("messages use R's argument names", {
  expect_refusal(confusion_matrix(1:2, 1:3), "`reference` has 3 labels and `data` has 2")
  expect_refusal(confusion_matrix(1:3), "`reference`")
  expect_warning(confusion_matrix(c("a", "b", NA), c("a", "b", "b")), "`data`", class = "broodnet_warning")
})

test_that("the classification report takes the predictions first", {
  report <- classification_report(c(0, 1, 1, 1), c(0, 0, 0, 1), target_names = c("hen", "cock"))
  expect_equal(unlist(report$by_class["hen", ]), c(precision = 1, recall = 1 / 3, f1 = 0.5, support = 3))
  expect_equal(report$averages["macro avg", "recall"], 2 / 3)
  expect_equal(report$accuracy, 0.5)
  expect_output(print(report), "hen +1.00 +0.33 +0.50 +3")
  sizes <- factor(c("low", "high", "high"), c("low", "unused", "high"))
  named <- classification_report(sizes, sizes, target_names = c("L", "H"))
  expect_equal(named$by_class[c("L", "H"), "support"], c(1, 2))
  expect_equal(named$accuracy, 1)
  expect_equal(rownames(classification_report(factor(1:2), 1:2, labels = 2)$by_class), "2")
})
