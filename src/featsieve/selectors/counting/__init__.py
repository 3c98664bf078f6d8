"""The counts, bins and information measures that the families share."""
