"""`shell`: which programs a command line runs."""
