"""Single cells: missing values, numbers and dates."""
