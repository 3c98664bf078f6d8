"""Splits, classifiers, metrics and statistics."""
