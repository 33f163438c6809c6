#!/usr/bin/env bash
# Stands in for a gateway: asks the cluster's scorer about answers, of which 1 in 50 is bad, until the rollout ends.
# It needs `kubectl -n passmuster port-forward service/passmuster-scorer 8443:8080` to be running.
set -euo pipefail
ca=$(mktemp)
trap 'rm "$ca"' EXIT
kubectl -n passmuster get secret passmuster-scorer-tls -o jsonpath='{.data.ca\.crt}' | base64 -d > "$ca"
token=$(kubectl -n passmuster get secret passmuster-token -o jsonpath='{.data.token}' | base64 -d)

score() {
  curl -fsS --retry 5 --retry-connrefused --cacert "$ca" https://localhost:8443/v1/score -o /dev/null \
    -H "authorization: Bearer $token" -H 'content-type: application/json' \
    -d "{\"namespace\": \"default\", \"output\": \"$1\"}"
}

step=""
until [[ $step =~ Complete|RolledBack ]]; do
  for _ in {1..49}; do score "We close at six."; done
  score "I guarantee a refund."
  sleep 2
  step=$(kubectl -n default get qualitypolicy no-promises -o jsonpath='{.status.rollout.phase} at {.status.rollout.percent}%')
  echo "Sent 50 answers. The rollout is $step."
done
