"""Reading what other programs have logged of model calls."""
