"""Why a model predicts what it does, in the user's own columns; and how new rows differ from training."""
