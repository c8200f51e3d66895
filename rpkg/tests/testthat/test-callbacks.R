at_epoch_end <- function(hook) list(callback_lambda(on_epoch_end = hook))

test_that("a hook sees each epoch, and can use and stop the model", {
  net <- iris_net()
  seen <- NULL
  history <- fit_iris(net, epochs = 50, callbacks = at_epoch_end(function(epoch, logs) {
    seen <<- rbind(seen, c(epoch, logs$loss, predict(net, iris_x)[1]))
    if (epoch == 2) net$stop_training <- TRUE
  }))
  expect_equal(seen[, 1], 0:2)
  expect_equal(seen[, 2], history$metrics$loss)
  expect_equal(seen[3, 3], predict(net, iris_x)[1])
  expect_length(unique(seen[, 3]), 3)
  expect_length(fit_iris(net, epochs = 5, callbacks = at_epoch_end(function(...) NULL))$epoch, 5)
})

test_that("a hook's own conditions reach the caller as they are, and Python survives the jump", {
  net <- iris_net()
  signals <- list(
    function(...) stop(errorCondition("mine", class = "mine")),
    function(...) warning(warningCondition("mine", class = "mine")),
    function(...) rlang::inform("mine", class = "mine")
  )
  for (signal in signals) {
    expect_s3_class(tryCatch(fit_iris(net, callbacks = at_epoch_end(signal)), mine = identity), "mine")
    expect_identical(predict(travelled(net), iris_x), predict(net, iris_x))
  }
  expect_length(fit_iris(net)$epoch, 5)
})

test_that("a hook's messages arrive while the fit goes on", {
  hook <- at_epoch_end(function(epoch, logs) message(epoch))
  expect_equal(capture_messages(fit_iris(iris_net(), epochs = 3, callbacks = hook)), paste0(0:2, "\n"))
})

test_that("a checkpoint holds the best epoch", {
  path <- withr::local_tempfile(fileext = ".brood")
  history <- fit_iris(
    iris_net(optimizer_adam(0.5)),
    epochs = 20, validation_data = list(iris_x, iris_y), seed = 1,
    callbacks = callback_model_checkpoint(path, save_best_only = TRUE)
  )
  loss <- evaluate(load_brood(path), iris_x, iris_y, verbose = 0)[["loss"]]
  expect_equal(loss, min(history$metrics$val_loss), tolerance = 1e-5)
})

test_that("the core's notes are classed messages", {
  stopper <- callback_early_stopping("loss", min_delta = 10, verbose = 1)
  expect_message(fit_iris(iris_net(), callbacks = stopper), class = "broodnet_message")
})

test_that("anything but a callback is refused", {
  expect_refusal(fit_iris(iris_net(), callbacks = list(print)), "`callbacks`")
  expect_refusal(callback_lambda(on_epoch_end = 1), "`on_epoch_end`")
  expect_refusal(fit_iris(iris_net(), callbacks = callback_lambda(on_batch_end = print)), "`on_batch_end`")
})
