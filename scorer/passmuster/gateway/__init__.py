"""The gateway that comes with passmuster: a config for Envoy, and what runs beside it."""
