test_that("the same seed gives the same models, and another seed others", {
  for (seed_with in list(set.seed, set_random_seed)) {
    first <- weights_after(seed_with(1))
    expect_false(identical(first[[1]], first[[2]]))
    expect_false(identical(weights_after(seed_with(2)), first))
    expect_identical(weights_after(seed_with(1)), first)
  }
})

test_that("the later of set.seed and set_random_seed decides", {
  by_r <- weights_after(set.seed(1))
  by_core <- weights_after(set_random_seed(1))
  expect_identical(weights_after(c(set_random_seed(1), set.seed(1))), by_r)
  expect_identical(weights_after(c(set.seed(1), set_random_seed(1))), by_core)
})

test_that("R's own draws don't disturb set_random_seed, which makes them repeatable too", {
  by_core <- weights_after(set_random_seed(1))
  expect_identical(weights_after(c(set_random_seed(1), sample(1000), rnorm(5000))), by_core)
  expect_identical(c(set_random_seed(2^32 - 1), runif(2)), c(set_random_seed(2^32 - 1), runif(2)))
})

test_that("a fit with its own seed leaves R's generator alone", {
  set.seed(1)
  before <- .Random.seed
  trained(seed = 5)
  expect_identical(.Random.seed, before)
})
