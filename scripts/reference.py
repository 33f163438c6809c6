"""The reference pages and the editors' JSON Schema, from the spec and the assertion types."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_snake
from pydantic.json_schema import models_json_schema

from passmuster.checks.base import AssertionType
from passmuster.checks.catalogue import LISTED
from passmuster.policy.resources import API_VERSION
from passmuster.policy.spec import PolicySpec
from passmuster.policy.template import TemplateSpec
from passmuster.policy.waiver import WaiverSpec

Schema = dict[str, Any]

NOTICE = "<!-- Written by `make generate` from the source. -->"
LAYERS = {1: "Layer 1: deterministic", 2: "Layer 2: semantic", 3: "Layer 3: judge"}
READS = {"call": "each tool call", "answer": "the answer", "forbids": "everything", "always": "every turn"}
ASSERTIONS_INTRO = """\
Options go under `config`, in camelCase or snake_case. A score at or above the threshold passes; yes/no types
score 0 or 1. What a type reads:

- **the answer**: the answer text. It is skipped on a turn that calls tools.
- **everything**: all the text that the client would get, [normalised](../checks.md#how-text-is-compared), within
  the assertion's `scope`.
- **every turn**: it runs whether or not the turn calls tools.
- **each tool call**: it is a [rule about calls](../agents.md).

A *required* assertion must pass whatever the policy's `passPolicy` says. The fields beside `type` are in
[Policy fields](policy-fields.md#specassertions). What each type finds and misses is in
[Deterministic checks](../checks.md) for layer 1, [Detectors](../detectors.md) for layer 2 and
[Judges](../judge.md) for layer 3."""


def generated() -> dict[str, str]:
    return {
        "docs/reference/assertions.md": "\n".join(_assertions_page()) + "\n",
        "docs/reference/policy-fields.md": "\n".join(_fields_page()) + "\n",
        "schemas/qualitypolicy.schema.json": json.dumps(_editor_schema(), indent=1, ensure_ascii=False) + "\n",
    }


def _assertions_page() -> Iterator[str]:
    yield from (NOTICE, "# Assertion types", "", ASSERTIONS_INTRO, "")
    yield from ("| Type | Layer | Reads | Default threshold | Required by default |", "|---|---|---|---|---|")
    by_layer = sorted(LISTED.values(), key=lambda declared: declared.layer)
    for declared in by_layer:
        threshold = f"{declared.threshold:g}" if declared.graded else "yes/no"
        cells = (declared.layer, READS[declared.kind], threshold, "yes" if declared.required else "no")
        yield f"| [`{declared.name}`](#{declared.name}) | {' | '.join(map(str, cells))} |"
    for layer, title in LAYERS.items():
        yield from ("", f"## {title}")
        for declared in by_layer:
            if declared.layer == layer:
                yield from _type_section(declared)


def _type_section(declared: AssertionType) -> Iterator[str]:
    yield from ("", f"### {declared.name}", "", declared.doc)
    schema = declared.config.model_json_schema()
    if schema.get("properties"):
        yield from _table(schema, schema.get("$defs", {}))


def _fields_page() -> Iterator[str]:
    yield from (NOTICE, "# Policy fields", "")
    yield "Every field of a policy's `spec`, an exception's and a template's. Keys may be camelCase or snake_case."
    yield "[Writing a policy](../policies.md) shows them in use; [Assertion types](assertions.md) has each `config`."
    for title, model in (("spec", PolicySpec), ("exception", WaiverSpec), ("template", TemplateSpec)):
        schema = model.model_json_schema()
        yield from _sections(title, schema, schema.get("$defs", {}), set())


def _sections(path: str, schema: Schema, defs: Schema, seen: set[str]) -> Iterator[str]:
    yield from ("", f"## {path}")
    yield from _table(schema, defs)
    for name, field in schema["properties"].items():
        ref = _single(_single(field).get("items", field)).get("$ref", "").rpartition("/")[2]
        if ref and ref not in seen and defs[ref].get("properties"):
            seen.add(ref)
            yield from _sections(f"{path}.{name}", defs[ref], defs, seen)


def _table(schema: Schema, defs: Schema) -> Iterator[str]:
    yield from ("", "| Field | Type | Default | Meaning |", "|---|---|---|---|")
    for name, field in schema["properties"].items():
        default = field.get("default")
        shown = "" if default in (None, []) or isinstance(default, dict) else f"`{json.dumps(default)}`"
        shown = "required" if name in schema.get("required", ()) else shown.replace('"', "")
        meaning = field["description"].replace("|", "\\|").replace("\n", " ")
        yield f"| `{name}` | {_kind(field, defs)} | {shown} | {meaning} |"


def _single(field: Schema) -> Schema:
    options = [option for option in field.get("anyOf", ()) if option.get("type") != "null"]
    return options[0] if len(options) == 1 else field


def _kind(field: Schema, defs: Schema) -> str:
    field = _single(field)
    if "$ref" in field:
        field = defs[field["$ref"].rpartition("/")[2]]
    if "anyOf" in field:
        return " or ".join(_kind(option, defs) for option in field["anyOf"] if option.get("type") != "null")
    if values := field.get("enum") or ([field["const"]] if "const" in field else None):
        return ", ".join(f"`{value}`" for value in values)
    if field.get("type") == "array":
        return f"list of {_kind(field['items'], defs)}"
    if "minimum" in field and "maximum" in field:
        return f"{field['minimum']:g} to {field['maximum']:g}"
    return str(field.get("type", "any")).replace("string", "text")


def _editor_schema() -> Schema:
    models: list[type[BaseModel]] = [PolicySpec, *dict.fromkeys(declared.config for declared in LISTED.values())]
    refs, whole = models_json_schema([(model, "validation") for model in models])
    defs = whole["$defs"]
    for definition in defs.values():
        fields = definition.get("properties", {})
        fields |= {to_snake(name): field for name, field in fields.items()}
    assertion = defs["Assertion"]
    assertion["properties"]["type"]["enum"] = list(LISTED)
    assertion["properties"]["config"] = {"type": "object"}
    assertion["allOf"] = [
        {
            "if": {"properties": {"type": {"const": name}}},
            "then": {"properties": {"config": refs[declared.config, "validation"]}},
        }
        for name, declared in LISTED.items()
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "passmuster policy",
        "type": "object",
        "required": ["apiVersion", "kind", "metadata", "spec"],
        "properties": {
            "apiVersion": {"const": API_VERSION},
            "kind": {"enum": ["QualityPolicy", "ClusterQualityPolicy"]},
            "metadata": {"type": "object", "required": ["name"]},
            "spec": refs[PolicySpec, "validation"],
        },
        "$defs": defs,
    }
