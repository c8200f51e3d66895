test_that("layers and compile change the model in place", {
  net <- keras_model_sequential()
  expect_output(print(net), "not known yet")
  net %>%
    layer_dense(units = 16, activation = "relu", input_shape = 3) %>%
    layer_dense(units = 16, activation = "relu") %>%
    layer_dense(units = 3, activation = "softmax")
  net %>% compile(optimizer = "adam", loss = "categorical_crossentropy", metrics = c("accuracy"))
  expect_equal(count_params(net), 387)
  expect_output(summary(net), "387")
  expect_output(print(net), "387")
  expect_equal(net$metrics_names, c("loss", "accuracy"))
})

test_that("each way to give the input shape builds the same network", {
  nets <- list(
    keras_model_sequential(input_shape = 4) %>% layer_dense(3),
    keras_model_sequential() %>% layer_input(shape = 4L) %>% layer_dense(3),
    keras_model_sequential() %>% layer_dense(3, input_dim = 4),
    keras_model_sequential(list(layer_dense(units = 3, input_shape = list(4))))
  )
  expect_equal(vapply(nets, count_params, 0), rep(15, 4))
})

test_that("images keep their orientation", {
  net <- keras_model_sequential() %>%
    layer_flatten(input_shape = c(2, 3)) %>%
    layer_dense(units = 6)
  set_weights(net, list(diag(6), numeric(6)))
  images <- array(1:24, c(4, 2, 3))
  expect_equal(predict(net, images)[2, ], c(images[2, 1, ], images[2, 2, ]))
  expect_equal(predict(net, images), array_reshape(images, c(4, 6)))
})

test_that("weights come and go in Keras' layout", {
  net <- keras_model_sequential() %>% layer_dense(units = 2, input_shape = 3)
  kernel <- matrix(1:6, 3, 2)
  set_weights(net, list(kernel, c(10, 20)))
  expect_equal(get_weights(net), list(kernel, array(c(10, 20))))
  expect_equal(predict(net, rbind(c(1, 0, 2))), c(1, 0, 2) %*% kernel + c(10, 20))
})

test_that("the defaults on the help pages are the core's", {
  makers <- list(
    layer_batch_normalization, regularizer_l1, regularizer_l2, optimizer_adam, optimizer_adam_w,
    optimizer_sgd, optimizer_rmsprop, callback_early_stopping, callback_reduce_lr_on_plateau
  )
  bridge()
  describe <- function(blueprint) {
    made <- do.call(core, c(list(blueprint$.new), blueprint[-1]))
    reticulate::import("pickle")$dumps(made)$hex()
  }
  for (maker in makers) {
    shown <- Filter(Negate(is.symbol), as.list(formals(maker)))
    expect_identical(describe(do.call(maker, shown)), describe(maker()))
  }
})

test_that("bad arguments are refused by name, and leave the model as it was", {
  net <- iris_net()
  expect_refusal(layer_dense(net, units = 2.5), "`units`")
  expect_refusal(layer_dense(net, units = NA), "`units`")
  expect_refusal(layer_dense(net), "`units`")
  expect_refusal(layer_dense(net, 3, activation = "rlu"), "`activation`")
  expect_refusal(layer_dense(net, 3, kernel_constraint = "x"), "`kernel_constraint`")
  expect_refusal(layer_dense(16), "`object`")
  expect_refusal(layer_dropout(net, rate = 1.5), "`rate`")
  expect_refusal(keras_model_sequential(3), "`layers`")
  expect_refusal(compile(net, optimizer_adam(-1), "binary_crossentropy"), "`learning_rate`")
  expect_equal(count_params(net), 67)
})
