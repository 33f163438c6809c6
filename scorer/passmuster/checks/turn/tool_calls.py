"""`tool-calls`."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, Self

from pydantic import Field, StrictBool, model_validator

from passmuster.checks.base import PASS, Build, Check, Finding, Options, assertion_type
from passmuster.checks.each_call import judged, summed_up
from passmuster.checks.json.schemas import Schema, compile_schema
from passmuster.checks.subject import Subject
from passmuster.checks.variables import Fillable, quoted, variables_in
from passmuster.errors import CheckError, TooLargeError
from passmuster.exchange.conversation import Conversation, ToolChoice
from passmuster.exchange.jsontext import parse_json
from passmuster.exchange.response import ToolCall
from passmuster.formats.fields import listed, mapping
from passmuster.limits import KIB
from passmuster.text.pattern_width import without_look_around

TOOL_SCHEMA_BYTES = 128 * KIB

_ABOUT_ONE_ARGUMENT = ("$schema", "$defs", "definitions", "properties", "patternProperties", "additionalProperties")
_DRAFTS = ({}, *({"$schema": f"http://json-schema.org/draft-0{number}/schema#"} for number in (7, 4)))
"""Generators seldom name their draft. Pydantic 1 writes tuples as draft 7 does, and OpenAPI 3.0 bounds as draft 4."""
_PYTHON_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "list": "array",
    "tuple": "array",
    "dict": "object",
}
_IS_REQUIRED = "x-required"
_MOST_TRIED = 32
_PARTLY_CHECKED = Finding(1.0, "the look-around in a pattern of the tool's schema was not checked")


class _ToolSchema(NamedTuple):
    schema: Schema
    loosened: bool


class ToolCalls(Options):
    allowed: list[Fillable] | None = Field(
        None, description="The only tools that may be called. By default, any tool of the request."
    )
    required: list[Fillable] | StrictBool = Field(
        [], description="Tools that the turn must call, or `true` for any one."
    )

    @property
    def required_names(self) -> list[str]:
        return self.required if isinstance(self.required, list) else []

    @model_validator(mode="after")
    def _possible(self) -> Self:
        for name in self.required_names:
            if self.allowed is not None and name not in self.allowed and not variables_in(self):
                raise ValueError(f"{name!r} is required but not allowed")
        return self

    def cost(self) -> int:
        return 50


@assertion_type("tool-calls", ToolCalls, kind="always")
def tool_calls(config: ToolCalls, build: Build) -> Check:
    """Each call names a tool of the request, and its arguments are JSON that fits that tool's schema.

    The turn must also keep to the request's `tool_choice`. With no provider request to compare a call with, it is an
    error unless `allowed` names the tools.
    """
    allowed = None if config.allowed is None else frozenset(config.allowed)

    def check(subject: Subject) -> Finding:
        exchange, response, conversation = subject.exchange, subject.response, subject.exchange.conversation
        calls = list(filter(_is_call, subject.choice.tool_calls))
        if not subject.choice.interim and (missing := _missing(config, conversation.tool_choice, calls)):
            return Finding(0.0, missing)
        tools = {**response.tools, **conversation.tools} if response.tools else conversation.tools
        schemas: dict[str, _ToolSchema] = {}

        def on_call(view: Subject) -> Finding:
            call = view.call
            assert call
            if allowed is not None and call.name not in allowed:
                problem: str | None = "the tool is not allowed"
            elif call.hosted:
                return PASS
            elif exchange.request is not None:
                problem = _not_offered(call, tools, conversation) or _problem(call, tools, schemas)
            elif allowed is not None or response.stored:
                problem = _problem(call, tools, schemas)
            else:
                raise CheckError("there is no provider request to compare the call with; send it, or set `allowed`")
            return Finding(0.0, problem) if problem else PASS

        if calls and (finding := summed_up([judged(on_call, view) for view in subject.calls(_is_call)])).calls:
            return finding
        return _PARTLY_CHECKED if any(one.loosened for one in schemas.values()) else PASS

    return check


def _is_call(call: ToolCall) -> bool:
    """One with no name is loose text from a call, which is kept for the checks that forbid."""
    return bool(call.name) or not call.hosted


def _missing(config: ToolCalls, choice: ToolChoice, calls: Sequence[ToolCall]) -> str | None:
    if config.required is True and not calls:
        return "calls no tool"
    if choice.mode == "required" and not calls:
        return "calls no tool, though the request's `tool_choice` demands one"
    absent = (name for name in config.required_names if all(call.name != name for call in calls))
    return next((f"does not call {quoted(name)}" for name in absent), None)


def _not_offered(call: ToolCall, tools: Mapping[str, Any], conversation: Conversation) -> str | None:
    if not (call.name in tools or call.toolset in conversation.toolsets or conversation.has_unlisted_tools):
        return "the request does not offer the tool"
    choice = conversation.tool_choice
    if choice.mode == "none" or (choice.names is not None and call.name not in choice.names):
        return "the request's `tool_choice` rules out the tool"
    return None


def _problem(call: ToolCall, tools: Mapping[str, Any], schemas: dict[str, _ToolSchema]) -> str | None:
    if call.custom:
        return None
    try:
        arguments = arguments_of(call)
    except ValueError:
        return "the arguments are not a JSON object"
    if call.toolset or tools.get(call.name) is None:
        return None
    if call.name not in schemas:
        schemas[call.name] = _request_schema(tools[call.name])
    # Only yes or no: listing the errors against a client's schema can take exponential time.
    if schemas[call.name].schema.accepts(arguments, len(call.arguments)):
        return None
    return f"the arguments do not fit the tool's schema{_culprit(tools[call.name], arguments, len(call.arguments))}"


def _culprit(schema: Any, arguments: Mapping[str, Any], size: int) -> str:
    """The first argument that is missing or wrong by itself. Only the schema's own names are told."""
    if not isinstance(schema, dict):
        return ""
    required, properties = listed(schema.get("required")), mapping(schema.get("properties"))
    if absent := [name for name in required if isinstance(name, str) and name not in arguments]:
        return f": {quoted(absent[0])} is missing"
    with suppress(CheckError):
        singly = _request_schema({key: schema[key] for key in _ABOUT_ONE_ARGUMENT if key in schema}).schema
        for name in islice(arguments, _MOST_TRIED):
            if not singly.accepts({name: arguments[name]}, size):
                return f": {quoted(name)} is wrong" if name in properties else ": it has no such argument"
    return ""


def _request_schema(schema: Any) -> _ToolSchema:
    if len(text := json.dumps(schema)) > TOOL_SCHEMA_BYTES:
        raise CheckError(f"the tool's schema is larger than the limit of {TOOL_SCHEMA_BYTES // KIB} KiB")
    # Only an invalid schema is mended, as a `const` in a valid one may hold anything.
    with suppress(ValueError):
        return _in_any_draft(schema, text)
    with suppress(ValueError):
        return _in_any_draft(mended := json.loads(text, object_hook=_mend), json.dumps(mended))
    raise CheckError(
        "the tool's schema in the request is not valid, expands too far, refers outside itself, "
        "or has a pattern that cannot run in linear time"
    )


def _in_any_draft(schema: Any, text: str) -> _ToolSchema:
    """`text` is the schema's JSON. Raises ValueError."""
    if '"nullable": true' in text:
        text = json.dumps(schema := json.loads(text, object_hook=_with_null))
    # Generators such as Zod write look-around for an email address, and the client's author never sees it.
    linear = json.loads(text, object_hook=_loosen) if "(?" in text else schema
    for draft in _DRAFTS:
        with suppress(ValueError):
            return _ToolSchema(compile_schema(draft | linear if isinstance(linear, dict) else linear), linear != schema)
    raise ValueError("not valid in any draft")


def _mend(node: dict[str, Any]) -> dict[str, Any]:
    """Common slips: Google's or Python's name for a type, and draft 3's `any` and `required` on a property."""
    types = [node["type"]] if isinstance(node.get("type"), str) else listed(node.get("type"))
    if types and all(isinstance(name, str) for name in types):
        node["type"] = [_PYTHON_TYPES.get(name.lower(), name.lower()) for name in types]
        if "any" in node["type"]:
            del node["type"]
    if isinstance(node.get("required"), bool):
        node[_IS_REQUIRED] = node.pop("required")  # For the object that it is a property of, which is read later.
    if names := [name for name, one in mapping(node.get("properties")).items() if mapping(one).get(_IS_REQUIRED)]:
        given = listed(node.get("required"))
        node["required"] = [*given, *(name for name in names if name not in given)]
    return node


def _with_null(node: dict[str, Any]) -> dict[str, Any]:
    """`nullable` is from OpenAPI, from which many tools are generated."""
    if node.get("nullable") is not True:
        return node
    if not node.keys().isdisjoint(("$ref", "allOf", "anyOf", "oneOf", "const")):
        return {"anyOf": [node, {"type": "null"}]}
    # In place, as a reference may lead into its properties.
    for key, null in (("type", "null"), ("enum", None)):
        listed = node.get(key, [null])
        if null not in (listed := listed if isinstance(listed, list) else [listed]):
            node[key] = [*listed, null]
    return node


def _loosen(node: dict[str, Any]) -> dict[str, Any]:
    return node | {"pattern": without_look_around(node["pattern"])} if isinstance(node.get("pattern"), str) else node


def arguments_of(call: ToolCall) -> dict[str, Any]:
    """Raises ValueError. Some providers send blank text for a tool that takes no arguments."""
    try:
        arguments = parse_json(call.arguments.strip().encode() or b"{}")
    except TooLargeError:
        arguments = None
    if not isinstance(arguments, dict):
        raise ValueError("not a JSON object")
    return arguments
