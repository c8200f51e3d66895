"""Data frames from files, and to files."""
