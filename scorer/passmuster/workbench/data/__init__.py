"""Reading people's data files as score requests."""
