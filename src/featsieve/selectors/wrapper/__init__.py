"""Cross-validated accuracy of a subset of features: the fitness of every wrapper method."""
