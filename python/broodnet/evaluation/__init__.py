"""How good predictions are: confusion statistics, reports, scores and thresholds."""
