# Envoy reads the files that are named here again when their Secret changes. Written by `make generate`.
resources:
- '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret
  name: authority
  validation_context:
    trusted_ca: {filename: /etc/passmuster/ca.crt}
    watched_directory: {path: /etc/passmuster}
