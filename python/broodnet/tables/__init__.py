"""Tables as users bring them: in memory, in files, and what their cells mean."""
