# Extracted from test-first-steps.R:53

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "broodnet", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
model <- quick(ill ~ ., patients())
expect_refusal(permutation_importance(model), "`newdata` is missing.*not trained on")
