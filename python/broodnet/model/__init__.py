"""Table in, model out: the one fitted model under the estimators, R and the command line."""
