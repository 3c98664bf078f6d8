"""Methods that drop features while the rest still tell the rows apart, or still span them."""
