"""Which rows are learned from, and which are held out to be scored."""
