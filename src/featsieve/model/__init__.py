"""Exporting the chosen model, and predicting with it."""
