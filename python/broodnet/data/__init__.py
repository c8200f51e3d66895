"""Tables as users bring them, and what their cells mean."""
