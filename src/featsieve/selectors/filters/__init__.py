"""Methods that score each feature alone."""
