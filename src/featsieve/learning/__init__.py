"""Encodings and solvers that selectors, evaluation and exported models share."""
