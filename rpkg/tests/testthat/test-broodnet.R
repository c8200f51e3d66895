test_that("the default model learns, and answers in the user's levels", {
  model <- broodnet(ill ~ ., patients(), seed = 1)
  new <- patients(500, 2)
  predicted <- predict(model, new)
  expect_identical(levels(predicted), c("yes", "no"))
  expect_gt(mean(predicted == new$ill), 0.8)
  expect_named(chances(model), c("yes", "no"))
  expect_identical(predicted == "yes", chances(model, new)$yes > 0.5)
  expect_identical(model$positive, "yes")
})

test_that("every way to give the same table fits the same model", {
  needs("tibble", "data.table")
  rows <- patients()
  model <- quick(ill ~ ., rows)
  expect_same_model(quick(rows[1:5], rows$ill), model)
  expect_same_model(quick(rows, "ill"), model)
  expect_same_model(quick(data = rows, formula = ill ~ .), model)
  expect_same_model(quick(rows[5:1], rows["ill"], n_jobs = 1), model)
  expect_same_model(quick(ill ~ ., tibble::as_tibble(rows)), model)
  expect_same_model(quick(ill ~ ., data.table::as.data.table(rows)), model)
  expect_identical(chances(model, data.table::as.data.table(patients(50, 2))), chances(model))
  retyped <- transform(
    rows,
    town = addNA(factor(town, c("Unused", "Cedar", "Birch", "Ash"))), visits = as.double(visits),
    seen = as.character(seen), smokes = as.character(smokes), age = I(matrix(age))
  )
  expect_same_model(quick(ill ~ ., retyped), model)
  rows$seen <- as.POSIXlt(rows$seen)
  expect_same_model(quick(ill ~ ., rows), model)
})

test_that("a file gives the model of its table", {
  rows <- transform(patients(), ill = as.character(ill), weight = rep(1:3, 100))
  path <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv2(rows, path, row.names = FALSE)
  for (formula in list(ill ~ . - town, ill ~ age + factor(visits))) {
    model <- quick(formula, path, weights = weight, reading = list(separator = ";"))
    expect_same_model(model, quick(formula, rows, weights = weight))
  }
  expect_same_model(quick(path, "ill"), quick(rows, "ill"))
  expect_same_model(quick(ill ~ . - town, c(path, path)), quick(ill ~ . - town, rbind(rows, rows)))
  expect_identical(rescore(model, c(path, path))$n_rows, 600L)
  expect_identical(predict(model, path, reading = list(decimal = ",")), predict(model, rows))
  expect_refusal(predict(model, path, reading = list(separator = "|")), "lacks")
  expect_refusal(predict(model, rows, reading = list(separator = ";")), "`reading`")
  expect_refusal(predict(model, reading = list(separator = ";")), "`newdata`")
  expect_identical(chances(model, path), chances(model, rows))
  expect_identical(predict(model, c(path, path)), rep(predict(model, rows), 2))
  expect_identical(rescore(model, path)$log_loss, rescore(model, rows)$log_loss)
})

test_that("matrices are matched by name if they have names, else by position", {
  x <- as.matrix(iris[1:4])
  model <- quick(x, iris$Species)
  expect_same_model(quick(iris[1:4], iris$Species), model)
  expect_identical(chances(model, x[, 4:1]), chances(model, iris))
  codes <- as.integer(iris$Species)
  expect_warning(leaky <- quick(cbind(x, codes), codes), "'codes' holds the labels")
  expect_identical(leaky$columns, colnames(x))
  unnamed <- quick(unname(x), iris$Species)
  expect_identical(chances(unnamed, unname(x)), chances(unnamed, iris[1:4]))
  expect_refusal(predict(unnamed, x[, 1:3]), "position")
  images <- array(x, c(150, 2, 2))
  expect_length(predict(quick(images, iris$Species), images), 150)
})

test_that("each of Matrix's classes gives the model of the plain matrix", {
  needs("Matrix")
  x <- pmax(as.matrix(iris[1:4]) - 2, 0)
  x[1:10, 1] <- NA
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  model <- quick(x, iris$Species)
  kinds <- list(sparse, as(sparse, "TsparseMatrix"), as(sparse, "RsparseMatrix"), as(sparse, "denseMatrix"))
  for (kind in kinds) {
    expect_same_model(quick(kind, iris$Species), model)
    expect_equal(chances(model, kind[, 4:1]), chances(model, x))
  }
  unnamed <- Matrix::Matrix(unname(x), sparse = TRUE)
  expect_same_model(quick(unnamed, iris$Species), quick(unname(x), iris$Species))
  codes <- as.integer(iris$Species)
  expect_warning(quick(cbind(sparse, codes = codes), codes), "'codes' holds the labels")
  expect_same_model(quick(sparse > 1, iris$Species), quick((x > 1) + 0, iris$Species))
  net <- trained()
  expect_identical(predict(net, sparse[-(1:10), ]), predict(net, x[-(1:10), ]))
})

test_that("labels of any type come back as factor() would have them", {
  rows <- patients()
  ill <- rows$ill == "yes"
  kinds <- list(
    ill, ill + 0L, ifelse(ill, 1e5, 2), ifelse(ill, "a", "B"), ifelse(ill, "\ud569\uaca9", "x y"),
    ordered(ill, c(TRUE, FALSE), c("2", "10"))
  )
  path <- withr::local_tempfile(fileext = ".brood")
  for (y in kinds) {
    model <- quick(rows[1:5], y)
    predicted <- predict(model, rows)
    expect_identical(attributes(predicted)[c("levels", "class")], attributes(factor(y))[c("levels", "class")])
    expect_gt(mean(predicted == factor(y)), 0.7)
    expect_equal(rescore(model, rows, y)$accuracy, mean(predicted == factor(y)))
    save_brood(model, path)
    expect_identical(predict(load_brood(path), rows), predicted)
    expect_identical(load_brood(path)$positive, model$positive)
  }
  expect_refusal(quick(rows[2:5], rows$age, mode = "classification"), "continuous")
})

test_that("an unused level stays, with probability 0", {
  model <- quick(Species ~ ., iris[1:100, ])
  expect_identical(levels(predict(model, iris)), levels(iris$Species))
  expect_identical(chances(model, iris)$virginica, numeric(150))
  expect_equal(rowSums(chances(model, iris)), rep(1, 150), tolerance = 1e-6)
})

test_that("NA is missing in every type of column, and in the labels", {
  rows <- patients()
  rows$ill[1:3] <- NA
  expect_message(model <- quick(ill ~ ., rows), "Left out 3 of 300", class = "broodnet_message")
  expect_identical(which(is.na(predict(model))), 1:3)
  expect_identical(which(is.na(summary(model)$folds)), 1:3)
  expect_match(summary(model)$columns$treatment[2:4], "[Mm]issing")
  typed <- rows[NA_integer_, ]
  as_read <- as.data.frame(lapply(typed, function(column) NA))
  expect_warning(found <- chances(model, typed), "empty")
  expect_identical(suppressWarnings(chances(model, as_read)), found)
  expect_false(anyNA(found))
})

test_that("a row's answer depends on no other row", {
  rows <- patients()
  model <- quick(ill ~ ., rows)
  alone <- vapply(1:30, function(i) chances(model, rows[i, ])$yes, 0)
  expect_equal(alone, chances(model, rows)$yes[1:30], tolerance = 1e-5)
  expect_identical(dim(chances(model, rows[0, ])), c(0L, 2L))
  expect_length(predict(model, rows[0, ]), 0)
  expect_identical(rescore(model, rows[1, ], as.character(rows$ill[1]))$n_rows, 1L)
})

test_that("text that first shows up late in a column is kept", {
  rows <- patients(1500)
  rows$town[1400:1500] <- c(rep("Late", 100), NA)
  expect_same_model(quick(ill ~ ., rows), quick(ill ~ ., transform(rows, town = factor(town))))
})

test_that("names with spaces or in Korean work, and unusable columns are named", {
  rows <- stats::setNames(patients(), c("age in years", "\ubc29\ubb38", "smokes", "town", "seen", "\ubcd1"))
  formula <- stats::as.formula(call("~", as.name("\ubcd1"), quote(`age in years` + .)))
  model <- quick(formula, rows)
  expect_identical(model$columns, names(rows)[1:5])
  rows$notes <- as.list(1:300)
  expect_identical(chances(model, data.frame(rows[1:5])), chances(model, rows))
  expect_refusal(quick(formula, rows), "Column 'notes' must hold one")
  expect_refusal(predict(model, rows[-4]), "lacks the column 'town'")
  expect_refusal(predict(model, cbind(rows, town = 1)), "More than one column is called 'town'")
  rows$town[1] <- "\xc7\xd5"
  if (l10n_info()[["UTF-8"]]) expect_refusal(predict(model, rows), "Column 'town' has text in another")
})

test_that("what changed since training draws one warning that names the column", {
  rows <- transform(patients(), same = 1)
  model <- quick(ill ~ ., rows)
  expect_true(all(is.finite(chances(model, transform(rows, same = 1:300))$yes)))
  expect_warning(predict(model, transform(rows, age = age * 100)), "'age'", class = "broodnet_warning")
  rows$town[1:2] <- "Oak"
  warned <- capture_warnings(predict(model, rows))
  expect_length(warned, 1)
  expect_match(warned, "'town'.*'Oak'")
})

test_that("weights and groups are vectors or columns, and such a column is not learned from", {
  rows <- transform(patients(), w = rep(0:2, 100), family = rep(letters[1:20], 15))
  model <- broodnet(ill ~ ., rows, weights = w, groups = family, epochs = 3, seed = 1)
  expect_identical(model$columns, names(rows)[1:5])
  expect_same_model(update(model, weights = "w", groups = "family"), model)
  expect_same_model(update(model, . ~ . - w, weights = w * 1), model)
  by_value <- broodnet(rows[1:5], rows$ill, weights = rows$w, groups = rows$family, epochs = 3, seed = 1)
  expect_same_model(by_value, model)
  folds <- summary(model)$folds
  expect_identical(is.na(folds), rows$w == 0)
  expect_true(all(rowSums(table(rows$family, folds) > 0) == 1))
  expect_refusal(update(model, weights = -w), "`weights`")
  expect_refusal(update(model, weights = town), "`weights` must be numbers")
})

test_that("options reach the core, and wrong ones are refused in R's words", {
  rows <- patients()
  tilted <- quick(ill ~ ., rows, class_weight = c(yes = 20), positive = "no", roles = c(town = "ignore"))
  expect_gt(sum(predict(tilted) == "yes"), sum(predict(quick(ill ~ ., rows)) == "yes"))
  expect_identical(tilted$positive, "no")
  expect_false("town" %in% tilted$columns)
  expect_refusal(broodnet(ill ~ ., rows, epochs = 2.5), "`epochs`")
  expect_refusal(broodnet(ill ~ ., rows, seed = -1), "`seed`")
  expect_refusal(broodnet(ill ~ ., rows, subset = 1:9), "`subset` is not an argument")
  expect_refusal(broodnet(ill ~ ., rows, class_weight = c(1, 5)), "`class_weight` needs a name")
  expect_refusal(broodnet(ill ~ ., rows, verbose = "loud"), "`verbose`")
  expect_refusal(broodnet(rows[1:5], rows$ill[-1]), "300 rows.*299 labels")
  expect_refusal(broodnet(rows), "labels `y`")
  expect_refusal(broodnet(ill ~ ., rows, learning_rate = 1e30), "diverged", "divergence")
  expect_refusal(predict(tilted, new_data = rows), "`new_data`")
  expect_refusal(predict(tilted, NULL), "`newdata` must be a data frame")
  expect_refusal(predict(tilted, rows, type = "raw"), '"class" for a factor.*"prob" for')
})

test_that("a step-by-step network can be the member", {
  net <- keras_model_sequential() |>
    layer_dense(units = 8, activation = "relu") |>
    layer_dense(units = 3, activation = "softmax") |>
    compile(optimizer_adam(0.03), "categorical_crossentropy")
  model <- broodnet(Species ~ ., iris, network = net, epochs = 30, seed = 1)
  expect_gt(evaluate(model)$accuracy, 0.85)
  expect_identical(chances(travelled(model), iris), chances(model, iris))
})

test_that("set.seed() decides the model", {
  fitted <- function(seed) withr::with_seed(seed, chances(broodnet(Species ~ ., iris, epochs = 2), iris))
  expect_identical(fitted(1), fitted(1))
  expect_false(identical(fitted(1), fitted(2)))
})

test_that("no training row is kept, through a formula's environment or in the call", {
  beyond_bytes <- function(model) length(serialize(model, NULL)) - length(model$store$bytes)
  rows <- patients(2000)
  expect_lt(beyond_bytes(broodnet(ill ~ ., rows, epochs = 1)), 2000)
  expect_lt(beyond_bytes(do.call(broodnet, list(ill ~ ., rows, weights = rows$age, epochs = 1))), 2000)
  model <- do.call(broodnet, list(rows[1:5], rows$ill, epochs = 1, hidden = c(4, 4), seed = 1))
  expect_lt(beyond_bytes(model), 2000)
  expect_refusal(update(model, epochs = 2), "no copy of its `x`")
  expect_same_model(update(model, x = rows[1:5], y = rows$ill), model)
})

test_that("a model travels by serialisation, forks, clusters and futures", {
  needs("future")
  skip_on_os("windows")
  rows <- patients()
  model <- quick(ill ~ ., rows)
  expected <- chances(model, rows)
  path <- withr::local_tempfile()
  save(model, file = path)
  expect_identical(chances(get(load(path)), rows), expected)
  work <- function(i) list(chances(model, rows), quick(ill ~ ., rows))
  forked <- parallel::mclapply(1:2, work, mc.cores = 2)
  expect_identical(forked[[1]][[1]], expected)
  expect_identical(chances(forked[[2]][[2]], rows), expected)
  cluster <- parallel::makePSOCKcluster(1)
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  expect_identical(parallel::clusterCall(cluster, stats::predict, model, rows, "prob")[[1]], expected)
  previous <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(previous))
  expect_identical(expect_silent(future::value(future::future(predict(model, rows, "prob")))), expected)
})

test_that("print and summary tell the columns and the score", {
  model <- quick(ill ~ ., patients())
  expect_output(print(model), "classifier of ill.*town +category.*out of fold")
  expect_output(print(summary(model)), "Prediction +yes +no")
  expect_identical(summary(model)$columns$role[c(1, 4, 5)], c("number", "category", "date"))
})

test_that("other packages' arguments are refused by name, without being evaluated", {
  rows <- patients()
  expect_error(quick(ill ~ ., rows, subset = absent > 30), "`subset` is not", class = "broodnet_error")
  model <- quick(ill ~ ., rows)
  expect_error(predict(model, rows, "class", absent), "`...` is not", class = "broodnet_error")
  expect_error(predict(model, new_data = rows), "as `newdata`", class = "broodnet_error")
  expect_error(predict(model, data = rows), "as `newdata`", class = "broodnet_error")
})
