"""Files that people write by hand, and plain accounts of their mistakes."""
