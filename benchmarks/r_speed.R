# What R costs over Python, and caret::train against nnet. Times are medians, after one run to warm up.
#   Rscript benchmarks/r_speed.R [--rows=100000] [--runs=5] [FOLDER]
# FOLDER holds ch6-2_train.csv; without it the chicks are simulated.

library(broodnet)

arguments <- commandArgs(trailingOnly = TRUE)
option <- function(name, default) {
  given <- grep(sprintf("^--%s=", name), arguments, value = TRUE)
  if (length(given)) as.numeric(sub(".*=", "", given)) else default
}
rows <- option("rows", 1e5)
runs <- option("runs", 5)
folder <- grep("^--", arguments, value = TRUE, invert = TRUE)

seconds <- function(work, runs) {
  work()
  median(replicate(runs, system.time(work(), gcFirst = FALSE)[["elapsed"]]))
}

# Simulated: eight measurements, two counts, two logicals, three factors, three texts and a date.
mixed_rows <- function(rows) {
  gaps <- function(x) replace(x, runif(rows) < 0.05, NA)
  words <- function(count) gaps(sample(sprintf("level %d", seq_len(count)), rows, TRUE))
  table <- data.frame(
    size = replicate(8, gaps(round(rnorm(rows), 3))),
    count = replicate(2, gaps(rpois(rows, 4))),
    flag = replicate(2, gaps(runif(rows) < 0.3)),
    group = lapply(c(a = 3, b = 10, c = 40), function(count) factor(words(count))),
    text = lapply(c(a = 3, b = 10, c = 40), words),
    day = as.Date("2020-01-01") + sample(1000, rows, TRUE)
  )
  signal <- rowSums(cbind(table$size.1 * table$size.2, table$size.3, table$text.a == "level 1"), na.rm = TRUE)
  table$target <- cut(signal + rnorm(rows), c(-Inf, -0.5, 1, Inf), c("low", "middle", "high"))
  table
}

# A process of its own, with the table as pandas holds it.
python <- r"(
import statistics, sys, timeit
import pandas as pd
import broodnet as bn

kinds = {f"group.{name}": "category" for name in "abc"} | {"target": "category"}
table, runs = pd.read_csv(sys.argv[1], dtype=kinds, parse_dates=["day"]), int(sys.argv[2])
model = bn.Classifier(random_state=1, verbose=False)
for work, times in [
    (lambda: model.fit(table, "target"), runs),
    (lambda: model.predict(table), 3 * runs),
    (lambda: model.predict_proba(table), 3 * runs),
]:
    print(statistics.median(timeit.repeat(work, number=1, repeat=times + 1)[1:]))
)"

set.seed(1)
table <- mixed_rows(rows)
path <- tempfile(fileext = ".csv")
write.csv(table, path, row.names = FALSE)
in_python <- system2(broodnet_config()$python, c("-", shQuote(path), runs), input = python, stdout = TRUE)
model <- NULL
times <- data.frame(
  work = c("fit", "predict classes", "predict probabilities"),
  R = c(
    seconds(function() model <<- broodnet(target ~ ., table, seed = 1, verbose = FALSE), runs),
    seconds(function() predict(model, table), 3 * runs),
    seconds(function() predict(model, table, type = "prob"), 3 * runs)
  ),
  Python = as.numeric(in_python)
)
times$ratio <- times$R / times$Python
cat(sprintf("Seconds on %s simulated mixed rows\n", format(nrow(table), big.mark = ",")))
print(times, digits = 3, row.names = FALSE)

chicks <- if (length(folder)) read.csv(file.path(folder, "ch6-2_train.csv")) else simulate_chicks()$train
breeds <- factor(chicks$breeds)
contest <- function(seed, ...) {
  set.seed(seed)
  control <- caret::trainControl("cv", index = caret::createFolds(breeds, 10, returnTrain = TRUE))
  fitted <- caret::train(chicks[1:3], breeds, trControl = control, ...)
  c(accuracy = max(fitted$results$Accuracy), seconds = fitted$times$everything[["elapsed"]])
}
results <- list(
  broodnet = sapply(0:runs, contest, method = caret_broodnet()),
  nnet = sapply(0:runs, contest, method = "nnet", preProcess = "range", trace = FALSE)
)
cat(sprintf(
  "\nTen-fold caret::train on %s chicks, nine candidates each, on the same %d sets of folds\n",
  if (length(folder)) "the real" else "simulated", runs
))
print(t(sapply(results, function(found) {
  c(mean_accuracy = mean(found["accuracy", -1]), seconds = median(found["seconds", -1]))
})), digits = 4)
