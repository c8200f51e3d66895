test_that("the confusion plot has predictions in rows, from the top", {
  cells <- ggplot2::layer_data(plot(confusion_matrix(c("a", "a", "a", "b"), c("a", "b", "b", "b"))), 2)
  expect_equal(cells$label[order(-cells$y, cells$x)], c(1, 2, 0, 1))
})

test_that("class counts include unused levels and missing labels", {
  bars <- ggplot2::layer_data(plot_class_counts(factor(c("b", "b", NA), c("b", "a"))))
  expect_equal(bars$y[order(bars$x)], c(2, 0, 1))
})

test_that("an image's first row is at the top", {
  images <- array(0, c(3, 2, 4))
  images[2, 1, 4] <- 255
  pixels <- ggplot2::layer_data(plot_images(images, c("a", "b", "c"), count = 2))
  white <- pixels[pixels$fill == "#FFFFFF", ]
  expect_equal(nrow(pixels), 16)
  expect_equal(c(as.integer(white$PANEL), white$x, white$y), c(2, max(pixels$x), max(pixels$y)))
  expect_refusal(plot_images(images, "a"), "`labels`")
  expect_refusal(plot_images(1:3), "`images`")
})
