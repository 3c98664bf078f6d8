"""Models of a number. Each module is an entry of `classifiers.registry`."""
