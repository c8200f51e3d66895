"""Free text as hashed words and runs of letters, and a linear model of the target on those."""
