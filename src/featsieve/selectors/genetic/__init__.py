"""Genetic searches: one engine (search.py), shared operators, and a module for each method."""
