# A team passes models both ways, on simulated chicks. Run this, then examples/python/team.py, then this
# again. They leave their files in the working folder.

library(broodnet)

chicks <- simulate_chicks()
model <- broodnet(breeds ~ ., chicks$train, seed = 1)
save_brood(model, "from_r.brood")
saveRDS(chicks$test, "new_chicks.rds")
cat(sprintf("R's model: log loss %.10f\n", evaluate(model, chicks$test)$log_loss))

if (file.exists("from_python.rds")) {
  theirs <- readRDS("from_python.rds")
  cat(sprintf("Python's model: log loss %.10f\n", evaluate(theirs, chicks$test)$log_loss))
}
