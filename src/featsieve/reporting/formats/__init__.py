"""One writer for each format of table."""
