#!/usr/bin/env bash
# Runs a stand-in model, a scorer and Envoy on loopback until Ctrl-C. The scorer takes up each edit of policy.yaml.
set -eu
cd "$(dirname "$0")"
hash passmuster envoy curl
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT

python3 model.py &
passmuster serve --policy policy.yaml --grpc 50051 --http 8080 &
envoy --config-path envoy.yaml --disable-hot-restart --log-level error &

until curl -sf -o /dev/null 127.0.0.1:8080/readyz && curl -s -o /dev/null 127.0.0.1:10000; do
  if [ "$(jobs -pr | wc -l)" -lt 3 ]; then
    echo "One of the three did not start; its error is above." >&2
    exit 1
  fi
  sleep 0.2
done
echo "Ready. Through Envoy: http://127.0.0.1:10000/v1. The model alone: http://127.0.0.1:8001/v1."
wait
