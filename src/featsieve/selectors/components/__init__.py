"""Methods that output linear components in place of input columns."""
