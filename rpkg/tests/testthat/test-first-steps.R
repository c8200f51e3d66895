# What a first analysis meets, with R's own types.

test_that("a model prints its classes as R spells and orders them", {
  rows <- patients()
  expect_output(print(quick(ill ~ ., rows)), "classes: 'yes', 'no'")
  model <- quick(rows[1:5], rows$ill == "yes", positive = TRUE)
  expect_output(print(model), "'FALSE', 'TRUE'.*Positive class: TRUE")
  expect_output(print(summary(model)), "Positive class: TRUE")
})

test_that("a logical column with gaps is read back as logical, unless it is to stay text", {
  path <- withr::local_tempfile(fileext = ".csv")
  rows <- transform(patients(), answer = c("true", "maybe", NA))
  utils::write.csv(rows, path)
  expect_identical(read_table(path)[c("smokes", "answer")], rows[c("smokes", "answer")])
  expect_type(read_table(path, text = "smokes")$smokes, "character")
  expect_same_model(quick(ill ~ . - answer, read_table(path)), quick(ill ~ . - answer, path))
})

test_that("a column can be named without quotes, but a variable comes first", {
  rows <- transform(patients(), class = town %in% "Ash")
  split <- function(...) split_data(rows, ..., seed = 1)
  expect_identical(split(stratify = ill), split(stratify = "ill"))
  expect_identical(split(stratify = class), split(stratify = "class"))
  town <- "ill"
  expect_identical(split(stratify = town), split(stratify = "ill"))
  expect_refusal(split("ill"), 'stratify = "ill"')
  model <- quick(ill ~ ., rows)
  expect_identical(partial_dependence(model, rows, age), partial_dependence(model, rows, "age"))
})

test_that("partial dependence keeps logicals, and the order of an ordered factor", {
  rows <- transform(patients(), grade = ordered(c(1, 2, 2, 3, 3, 3), labels = c("low", "mid", "high")))
  model <- quick(ill ~ ., rows)
  expect_identical(partial_dependence(model, rows, "smokes")$value, c(FALSE, TRUE))
  expect_identical(
    partial_dependence(model, rows, "grade"),
    partial_dependence(model, rows, "grade", values = c("low", "mid", "high"))
  )
  expect_identical(partial_dependence(model, rows, "grade", c("high", "low"))$value, c("high", "low"))
})

test_that("an evaluation has a summary, and makes a row of a data frame", {
  scores <- evaluate(quick(ill ~ ., patients()))
  expect_output(print(summary(scores)), "Sensitivity.*Reference")
  table <- rbind(as.data.frame(scores), data.frame(evaluate(quick(Species ~ ., iris))))
  expect_equal(table$n_rows, c(300, 150))
  expect_identical(table$sensitivity, c(scores$sensitivity, NA))
})

test_that("a missing table, and the arguments of lm() and plot(), get a remedy", {
  model <- quick(ill ~ ., patients())
  expect_refusal(permutation_importance(model, y = "a"), "`newdata` is missing")
  expect_refusal(partial_dependence(model, column = "age"), "`newdata` is missing")
  expect_refusal(partial_dependence(model, patients()), "`column` is missing")
  expect_refusal(write_report(model, tempfile()), "`train` is missing")
  expect_refusal(quick(ill ~ ., patients(), na.action = na.omit), "Missing values are handled")
  expect_refusal(quick(ill ~ ., patients(), subset = age > 30), "Take the rows first")
  expect_refusal(plot(model, main = "Ill"), "labs")
  expect_refusal(fitted(model, "class", 1), "`...` is not an argument")
})

test_that("under caret the table is remarked on once, and an unused column has no importance", {
  needs("caret")
  rows <- transform(patients(), id = sprintf("P%03d", 1:300), town = replace(town, 1, "Rare"))
  withr::local_seed(1)
  run <- evaluate_promise(caret::train(
    rows[-6], rows$ill,
    method = caret_broodnet(), tuneLength = 1, trControl = caret::trainControl("cv", 2), folds = 3
  ))
  expect_length(grep("identifiers", run$messages), 1)
  expect_length(grep("categories", run$warnings), 0)
  expect_warning(predict(run$result, transform(rows, town = "New")), "unseen categories")
  run$result$finalModel$importance$importance[5] <- -0.1
  expect_identical(caret::varImp(run$result)$importance["id", "Overall"], 0)
})

test_that("a workflow's variables reach the model as they are", {
  needs("parsnip", "workflows")
  specification <- parsnip::set_engine(parsnip::mlp("classification", epochs = 2), "broodnet")
  flow <- workflows::add_variables(workflows::workflow(spec = specification), ill, c(smokes, seen))
  columns <- summary(workflows::extract_fit_engine(fit(flow, patients())))$columns
  expect_identical(columns[1:2], data.frame(column = c("smokes", "seen"), role = c("number", "date")))
})
