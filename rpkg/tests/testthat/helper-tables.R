# Simulated patients, with each kind of column. `ill` follows from age and smoking.
patients <- function(rows = 300, seed = 1) {
  withr::with_seed(seed, {
    table <- data.frame(
      age = round(stats::runif(rows, 20, 80), 1),
      visits = sample(c(0:5, NA), rows, TRUE),
      smokes = sample(c(TRUE, FALSE, NA), rows, TRUE, c(4, 5, 1)),
      town = sample(c("Ash", "Birch", "Cedar", NA), rows, TRUE),
      seen = as.Date("2020-01-01") + sample(c(0:999, NA), rows, TRUE)
    )
    table$seen[seq_len(rows) %% 25 == 0] <- NA
    risk <- stats::plogis((table$age - 60) / 4 + 3 * (table$smokes %in% TRUE) - 1)
    table$ill <- factor(stats::runif(rows) < risk, c(TRUE, FALSE), c("yes", "no"))
    table
  })
}

quick <- function(...) {
  broodnet(..., hidden = 16, epochs = 10, folds = 2, seed = 1)
}

chances <- function(model, rows = patients(50, 2)) {
  predict(model, rows, type = "prob")
}

expect_same_model <- function(model, other) {
  testthat::expect_identical(predict(model, type = "prob"), predict(other, type = "prob"))
}
