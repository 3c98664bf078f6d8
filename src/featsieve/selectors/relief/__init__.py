"""ReliefF, which weighs features by near rows of each class."""
