"""Data that comes as many files: documents or images, in folders or archives."""
