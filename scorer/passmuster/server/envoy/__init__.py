"""The scorer behind Envoy."""
