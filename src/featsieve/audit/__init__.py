"""What was read, and what would make its score higher than on new data.

Detectors name suspects and change nothing. `probe` scores the data with and without a suspect's cautious
reading, and `judging` is the one place that acts or asks.
"""
