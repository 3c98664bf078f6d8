"""The files that jobs hand to each other. Each is Parquet or JSON that pandas opens as it is."""
