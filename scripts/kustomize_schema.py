"""The OpenAPI document that makes kustomize merge a policy's lists item by item, where it would replace them whole."""

import json
from typing import Any

from passmuster.cluster.config import EXCEPTION
from passmuster.policy.resources import API_VERSION, GROUP, TEMPLATE
from passmuster_operator.resources.kinds import CLUSTER_SCOPED, WATCHED

_POLICY_LISTS = {"assertions": "name", "include": "template"}
_MERGE_KEYS = {
    "QualityPolicy": _POLICY_LISTS,
    "ClusterQualityPolicy": _POLICY_LISTS,
    TEMPLATE: {"assertions": "name"},
    EXCEPTION: {},
}


def generated() -> dict[str, str]:
    version = API_VERSION.partition("/")[2]
    document: dict[str, Any] = {"swagger": "2.0", "info": {"title": "passmuster", "version": version}}
    document |= {"paths": {}, "definitions": {}}
    for kind, lists in _MERGE_KEYS.items():
        identity = {"group": GROUP, "version": version, "kind": kind}
        # From the paths, kustomize learns which kinds take no namespace.
        scope = "" if kind in CLUSTER_SCOPED else "namespaces/{namespace}/"
        path = f"/apis/{API_VERSION}/{scope}{WATCHED[kind][1]}"
        document["paths"][path] = {"get": {"x-kubernetes-group-version-kind": identity}}
        spec = {"type": "object", "properties": {name: _merged_by(key) for name, key in lists.items()}}
        document["definitions"][f"dev.passmuster.{version}.{kind}"] = {
            "type": "object",
            "x-kubernetes-group-version-kind": [identity],
            "properties": {"spec": spec},
        }
    return {"examples/gitops/base/passmuster-schema.json": json.dumps(document, indent=1) + "\n"}


def _merged_by(key: str) -> dict[str, Any]:
    return {
        "type": "array",
        "items": {"type": "object"},
        "x-kubernetes-patch-strategy": "merge",
        "x-kubernetes-patch-merge-key": key,
    }
