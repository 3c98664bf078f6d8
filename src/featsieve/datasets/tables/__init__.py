"""Data that comes as rows and columns."""
