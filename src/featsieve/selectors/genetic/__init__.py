"""Genetic searches: one engine with its operators, and the methods that use it."""
