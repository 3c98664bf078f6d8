"""The study as jobs: their graph, what makes one out of date, and how it runs."""
