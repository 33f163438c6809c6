"""`is-json` and `json-schema`."""

import json
from typing import Any

from pydantic import Field, StrictBool, field_validator

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type
from passmuster.checks.json.schemas import compile_schema
from passmuster.checks.subject import Subject
from passmuster.exchange.jsontext import as_text
from passmuster.text.scanner import compile_pattern

_FENCED = Finding(0.0, "the JSON is inside a Markdown fence")
MAY_PASS_64_BITS = compile_pattern("[0-9]{19}")


class IsJson(Options):
    allow_fences: bool | None = Field(
        None,
        description="Accept one Markdown fence around the JSON. By default it is accepted, unless the request "
        "asked the provider for JSON.",
    )


class JsonSchema(IsJson):
    schema_: dict[str, Any] | StrictBool = Field(
        alias="schema", description="Draft 7 to 2020-12. In a file, `{$ref: ./file.json}` is inlined at load."
    )

    @field_validator("schema_")
    @classmethod
    def _compiles(cls, schema: dict[str, Any] | bool) -> dict[str, Any] | bool:
        compile_schema(schema)
        return schema

    def cost(self) -> int:
        return compile_schema(self.schema_).cost


@assertion_type("is-json", IsJson, required=True)
def is_json(config: IsJson, build: Build) -> Check:
    """The whole answer is JSON, or one Markdown fence around JSON. `NaN` and truncated JSON fail."""
    allow_fences = config.allow_fences

    def check(subject: Subject) -> Finding:
        parsed = subject.text.json()
        if parsed.problem:
            return Finding(0.0, parsed.problem)
        if parsed.fenced and (subject.exchange.conversation.wants_json if allow_fences is None else not allow_fences):
            return _FENCED
        return PASS

    return check


@assertion_type("json-schema", JsonSchema, required=True)
def json_schema(config: JsonSchema, build: Build) -> Check:
    """The answer is JSON that fits the schema. With `select`, the field's value fits it."""
    schema = compile_schema(config.schema_)
    check_syntax = is_json(config, build)

    def check(subject: Subject) -> Finding:
        if subject.selected is None and (syntax := check_syntax(subject)) is not PASS:
            return syntax
        value = subject.selected[0] if subject.selected else subject.text.json().value
        if schema.needs_exact_integers and not isinstance(value, str):
            value = _with_exact_integers(value, subject.text.json_source()[0])
        if schema.accepts(value, len(subject.text.utf8)):
            return PASS
        if breach := schema.explain(value):
            return Finding(0.0, f"does not fit the schema: {breach.rule}", {"path": breach.path})
        return Finding(0.0, "does not fit the schema")

    return check


def _with_exact_integers(value: Any, source: bytes) -> Any:
    """The fast parser rounds an integer past 64 bits to a float. `as_text` mends what the slow one lets through."""
    return json.loads(as_text(json.loads(source))) if MAY_PASS_64_BITS.search(source) else value
