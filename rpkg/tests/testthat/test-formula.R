test_that("a formula picks the columns that terms() would", {
  rows <- patients()
  formulas <- list(
    ill ~ ., ill ~ . - age, ill ~ age + town - 1, ill ~ . - (age + seen), ill ~ . - age + age, ill ~ 0 + town,
    ill ~ (. - town) - seen, ill ~ -1 + .
  )
  for (formula in formulas) {
    expected <- attr(stats::terms(formula, data = rows), "term.labels")
    expect_setequal(read_formula(formula, names(rows))$columns, expected)
  }
  many <- paste0("x", 1:2000)
  expect_identical(read_formula(stats::reformulate(many, "y"), c("y", many))$columns, many)
  expect_identical(lean_call(call("f", stats::reformulate(many, "y")))[[2]][[2]], quote(y))
})

test_that("no row is dropped, and a column that was taken out is not needed", {
  rows <- patients()
  model <- quick(ill ~ . - town, rows)
  expect_false(anyNA(predict(model)))
  expect_length(predict(model, rows[-4]), 300)
})

test_that("factor() gives a role, and other transforms are refused with the reason", {
  rows <- patients()
  hinted <- quick(factor(ill) ~ age + factor(visits), rows)
  expect_identical(summary(hinted)$columns$role, c("number", "category"))
  expect_refusal(quick(ill ~ log(age), rows), "log\\(age\\).*Python")
  expect_refusal(quick(ill ~ . + scale(age), rows), "scale\\(age\\)")
  expect_refusal(quick(ill ~ factor(visits, levels = 1:2), rows), "can only name columns")
  expect_refusal(quick(I(age > 50) ~ ., rows), "can only name columns")
  expect_refusal(quick(ill ~ age * town, rows), "interactions")
  expect_refusal(quick(ill ~ . - twon, rows), "Did you mean 'town'")
  expect_refusal(quick(~age, rows), "on its left")
  expect_refusal(quick(ill ~ 1, rows), "no column")
  expect_refusal(quick(ill ~ .), "`data`")
})

test_that("update() changes the formula, the data and the options", {
  rows <- patients()
  formula <- ill ~ . - seen
  model <- broodnet(formula, rows[1:200, ], epochs = 2, seed = 1)
  expect_identical(update(model, . ~ . - town)$columns, c("age", "visits", "smokes"))
  expect_identical(update(model, ~ age + town)$columns, c("age", "town"))
  expect_same_model(update(model, data = rows, epochs = 3), broodnet(formula, rows, epochs = 3, seed = 1))
})
