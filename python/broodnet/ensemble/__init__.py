"""Small networks that are trained on splits, and blended by how they do on the held-out rows."""
