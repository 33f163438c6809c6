import json

import pytest

from passmuster import limits
from passmuster_operator.resources.crds import definition
from passmuster_operator.resources.kinds import PLURALS


def fields(schema, path=""):
    for name, child in schema.get("items", schema).get("properties", {}).items():
        yield f"{path}.{name}", child
        yield from fields(child, f"{path}.{name}")


@pytest.mark.parametrize("kind", PLURALS)
def test_every_field_has_text_and_none_of_a_spec_is_pruned_or_defaulted(kind):
    crd = definition(kind)
    found = dict(fields(crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]))
    assert len(found) > 20
    for path, schema in found.items():
        assert schema.get("description"), path
        assert "default" not in schema or path == ".status"
        if (inner := schema.get("items", schema)).get("type") == "object":
            assert inner["x-kubernetes-preserve-unknown-fields"], path
    # Client-side apply keeps a copy in an annotation.
    assert len(json.dumps(crd)) < 256 * limits.KIB
