"""What is learned about a table's columns in training, and replayed at prediction."""
