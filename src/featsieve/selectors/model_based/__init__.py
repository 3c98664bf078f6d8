"""Methods that rank by a linear model."""
