"""Whether a resource is fit to serve."""
