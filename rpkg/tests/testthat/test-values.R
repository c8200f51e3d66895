set.seed(1)
u <- runif(120)
label <- factor(ifelse(u > 0.5, "hi", "lo"))
rows_of <- function(x) replace(data.frame(y = label), "x", list(x))
learned <- function(x, ...) suppressMessages(quick(y ~ ., rows_of(x), ...)) # nolint: object_usage_linter.
inputs <- function(model, x) network_inputs(model, rows_of(x))
role_of <- function(x) summary(learned(x))$columns$role

through_csv <- function(x) {
  path <- withr::local_tempfile(fileext = ".csv", .local_envir = parent.frame())
  utils::write.csv(rows_of(x), path, row.names = FALSE)
  path
}

test_that("a factor is a category and keeps each level, where text is looked into", {
  site <- rep(1:6, 20)
  expect_equal(c(role_of(factor(site)), role_of(as.character(site))), c("category", "number"))
  sex <- c("MALE", rep(c("male", "female"), length.out = 119))
  expect_length(unique(inputs(learned(factor(sex)), factor(sex))[, 1]), 3)
  expect_length(unique(inputs(learned(sex), sex)[, 1]), 2)
})

test_that("the text NA is a class, and classes of text have one order in every locale", {
  region <- c("EU", "NA", "apac")[1 + (u > 0.3) + (u > 0.6)]
  if (capabilities("ICU")) {
    icuSetCollate(locale = "en_US")
    withr::defer(icuSetCollate(locale = "default"))
  }
  expect_message(model <- quick(data.frame(u), region), "'NA' is a class")
  expect_equal(levels(fitted(model)), c("EU", "NA", "apac"))
})

test_that("a list column may be ignored", {
  rows <- transform(rows_of(u), shape = I(as.list(u)))
  expect_equal(fitted(quick(y ~ ., rows, roles = c(shape = "ignore")), "prob"), fitted(learned(u), "prob"))
  expect_refusal(quick(y ~ ., rows), "Column 'shape'")
})

test_that("times keep their zone, and durations their unit, through write.csv()", {
  zoned <- as.POSIXct("2024-01-01", tz = "America/New_York") + round(u * 250 * 86400)
  for (x in list(zoned, as.difftime(round(u * 50), units = "days"))) {
    model <- learned(x)
    expect_equal(predict(model, through_csv(x), "prob"), predict(model, rows_of(x), "prob"))
  }
  model <- learned(zoned)
  expect_equal(inputs(model, structure(zoned, tzone = "Asia/Seoul")), inputs(model, zoned))
  model <- learned(format(zoned))
  expect_equal(inputs(model, zoned), inputs(model, format(zoned)))
})

test_that("the order of day and month can be stated", {
  model <- learned(as.Date("2024-01-01") + round(u * 300))
  expect_refusal(predict(model, data.frame(x = "01/02/2024")), "`day_first`")
  expect_equal(
    predict(model, data.frame(x = "01/02/2024"), "prob", reading = list(day_first = TRUE)),
    predict(model, data.frame(x = as.Date("2024-02-01")), "prob")
  )
})

test_that("SPSS's codes for missing are missing, and labelled codes are categories", {
  skip_if_not_installed("haven")
  age <- round(20 + 60 * u)
  coded <- haven::labelled_spss(replace(age, 1:20, 999), c(Refused = 999), na_range = c(900, 999))
  plain <- replace(age, 1:20, NA)
  expect_equal(inputs(learned(coded), coded), inputs(learned(plain), plain))
  expect_equal(range_scaler(rows_of(coded)["x"])$maximum, range_scaler(data.frame(x = plain))$maximum)
  party <- haven::labelled_spss(rep(c(1, 2, 3, 9), 30), c(Red = 1, Blue = 2, Green = 3), na_values = 9)
  expect_equal(role_of(party), "category")
  expect_equal(levels(fitted(suppressMessages(quick(data.frame(u), party)))), c("1", "2", "3"))
})

test_that("lubridate's lengths of time are seconds", {
  skip_if_not_installed("lubridate")
  seconds <- round(u * 2e5)
  model <- learned(as.difftime(seconds / 60, units = "mins"))
  start <- as.POSIXct("2024-01-01", tz = "UTC")
  period <- lubridate::seconds_to_period(seconds)
  interval <- lubridate::interval(start, start + seconds)
  spans <- list(period, format(period), lubridate::dseconds(seconds), interval)
  for (x in spans) expect_equal(inputs(model, x), inputs(model, seconds / 60), tolerance = 1e-6)
})

test_that("a column with units is converted to those of training, or refused", {
  skip_if_not_installed("units")
  metres <- units::set_units(u * 5000, "m", mode = "standard")
  model <- learned(metres)
  km <- units::set_units(metres, "km", mode = "standard")
  expect_equal(inputs(model, km), inputs(model, metres), tolerance = 1e-6)
  expect_refusal(inputs(model, units::set_units(u, "kg", mode = "standard")), "'x' is in kg, but was in m")
})

test_that("an odd row is named", {
  model <- learned(round(20 + 60 * u))
  expect_warning(predict(model, data.frame(x = c(30, 999))), "'x' \\(999\\) in row 2")
  expect_warning(predict(model, data.frame(x = NA)), "empty.*'x' in row 1", class = "broodnet_warning")
})
