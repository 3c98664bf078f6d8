"""Cleaning, segmenting and counting text."""
