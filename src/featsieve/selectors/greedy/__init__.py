"""Methods that add one feature at a time, by information or correlation."""
