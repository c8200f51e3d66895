library(testthat)
library(broodnet)

test_check("broodnet")
