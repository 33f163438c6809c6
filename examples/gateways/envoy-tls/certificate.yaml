# Envoy reads the files that are named here again when their Secret changes. Written by `make generate`.
resources:
- '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret
  name: certificate
  tls_certificate:
    certificate_chain: {filename: /etc/passmuster/tls.crt}
    private_key: {filename: /etc/passmuster/tls.key}
    watched_directory: {path: /etc/passmuster}
