"""Between R and Python. The R package enters through `bridge`."""
