"""The services that an administrator declares, and posting to them."""
