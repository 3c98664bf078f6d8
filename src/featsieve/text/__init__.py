"""Cleaning, segmenting and counting text."""

N_HASHES = 64
SIGNATURE_WIDTH = N_HASHES + 1
"""The numbers in a text's MinHash signature: its hashes, and then how many shingles it has."""
LATEST_RULES = 4
"""The model format in which cleaning or cutting last changed. Older models keep the rules of their time."""
