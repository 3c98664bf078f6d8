"""Models of a number. Their entries are in `classifiers.registry`."""
