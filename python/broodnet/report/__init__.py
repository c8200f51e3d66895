"""One HTML page that tells a colleague how good a classifier is."""
