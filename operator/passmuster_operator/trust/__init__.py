"""The install's own certificates, and the Secrets that hold them."""
