"""Genetic searches: one engine with its operators (search.py), and a module for each method."""
