test_that("a copy goes on exactly as its original, from any state", {
  net <- travelled(keras_model_sequential())
  layer_dense(net, units = 3, activation = "softmax")
  net <- travelled(net)
  compile(net, optimizer_adam(0.1), "categorical_crossentropy")
  net <- travelled(net)
  fit_iris(net)
  copy <- travelled(net)
  fit_iris(net, seed = 2)
  fit_iris(copy, seed = 2)
  expect_identical(get_weights(copy), get_weights(net))
})

test_that("weights that a prediction drew are kept", {
  net <- iris_net()
  probabilities <- predict(net, iris_x)
  expect_identical(predict(travelled(net), iris_x), probabilities)
})

test_that("a model keeps no training rows", {
  net <- iris_net()
  rows <- rep(1:150, 200)
  fit(net, iris_x[rows, ], iris_y[rows, ], epochs = 1, verbose = 0, callbacks = callback_lambda(\(...) NULL))
  expect_lt(length(serialize(net, NULL)), 20000)
})

test_that("save and load, and the model file, keep the probabilities", {
  net <- trained()
  path <- withr::local_tempfile(fileext = ".brood")
  save(net, file = path)
  restored <- new.env()
  load(path, restored)
  expect_identical(predict(restored$net, iris_x), predict(net, iris_x))
  expect_refusal(load_brood(path), "model", "model_file")
  save_brood(net, path)
  expect_identical(predict(load_brood(path), iris_x), predict(net, iris_x))
})

test_that("forks predict and fit after a fit in the parent", {
  skip_on_os("windows")
  net <- trained()
  work <- function(seed) list(predict(net, iris_x), trained(seed = seed))
  results <- parallel::mclapply(1:2, work, mc.cores = 2)
  expect_identical(results[[1]][[1]], predict(net, iris_x))
  expect_identical(get_weights(results[[2]][[2]]), get_weights(trained(seed = 2)))
})

test_that("socket clusters, doParallel and future take a model", {
  needs("doParallel", "foreach", "future")
  net <- trained()
  x <- iris_x
  expected <- predict(net, x)
  cluster <- parallel::makePSOCKcluster(1)
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))

  # Nothing loads broodnet on the worker but the model itself.
  expect_identical(parallel::clusterCall(cluster, stats::predict, net, x)[[1]], expected)

  withr::defer(foreach::registerDoSEQ())
  for (workers in list(cluster, 2)) {
    doParallel::registerDoParallel(workers)
    expect_identical(foreach::`%dopar%`(foreach::foreach(i = 1:2), predict(net, x))[[2]], expected)
  }

  previous <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(previous))
  expect_identical(future::value(future::future(predict(net, x))), expected)
})
