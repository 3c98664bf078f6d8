"""Cleaning, segmenting and counting text."""

N_HASHES = 64
SIGNATURE_WIDTH = N_HASHES + 1
"""The numbers in a text's MinHash signature: its hashes, and then how many shingles it has."""
LATEST_RULES = 4
"""The model format in which cleaning or cutting last changed. Older models keep the rules of their time."""
CONTROL_CHARACTERS = r"\x00-\x1f\x7f-\x9f\u2028\u2029"
"""Those that would break a line or a file, for use inside the brackets of a regular expression."""
