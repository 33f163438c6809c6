"""JSON Schema validation that cannot fetch, backtrack or blow up, whoever wrote the schema."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

import jsonschema_rs

from passmuster import limits
from passmuster.checks.json.pointers import follow, join, split
from passmuster.errors import CheckError
from passmuster.exchange.jsontext import levels
from passmuster.text.pattern_width import pattern_width

# The validator holds the interpreter lock, so its work is bounded before it starts.
_MOST_STEPS = 400_000_000
# Explaining a failed `anyOf` gathers the errors of every branch, each thousands of times dearer than a step.
_MOST_ERRORS = 20_000
_DEEPEST_EXPLAINED = 32
_PATTERN_STEPS = 6
_PATTERN_MEMORY = 32 * limits.MIB
# The validator carries the metaschemas with it.
_AT_HAND = ("#", "http://json-schema.org/draft-0", "https://json-schema.org/draft/")

_SAME_VALUE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else")
_SAME_VALUE_BY_NAME = ("dependentSchemas", "dependencies")
_ONE_CHILD = ("items", "prefixItems", "additionalItems", "additionalProperties")
_ANY_CHILD = ("contains", "propertyNames", "unevaluatedItems", "unevaluatedProperties")

Node = dict[str, Any]


class Breach(NamedTuple):
    rule: str
    """In the schema's own words."""
    path: str
    """Where in the value. Its keys are the response's words."""


def compile_schema(schema: Any) -> "Schema":
    """Raises ValueError. Equal schemas share one validator."""
    return _compile(json.dumps(schema))


@lru_cache(maxsize=256)
def _compile(text: str) -> "Schema":
    try:
        return Schema(json.loads(text))
    except RecursionError:
        raise ValueError(f"with its $refs, the schema is nested deeper than the limit of {limits.JSON_DEPTH}") from None


class Schema:
    def __init__(self, schema: Any) -> None:
        self._root = schema
        nodes = list(_objects(schema))
        if len(nodes) > limits.SCHEMA_NODES:
            raise ValueError(f"the schema has more than the limit of {limits.SCHEMA_NODES:,} objects")
        refs = [node["$ref"] for node in nodes if isinstance(node.get("$ref"), str)]
        named = [node for node in nodes if isinstance(node.get("$id", node.get("id")), str)]
        if not named and (outside := [ref for ref in refs if not ref.startswith(_AT_HAND)]):
            raise ValueError(f"the $ref {outside[0]!r:.100} leaves the schema; put its target under $defs")
        self._targets = {ref: self._resolve(ref) for ref in refs}
        # References by id or anchor are left to the validator, and such a schema's failures go unexplained.
        self._traceable = None not in self._targets.values() and not (
            (refs and any(node is not schema for node in named))
            or any("$dynamicRef" in node or "$recursiveRef" in node for node in nodes)
        )
        self._branches = any("anyOf" in node or "oneOf" in node for node in nodes)
        self._fan_outs: dict[tuple[int, int], int] = {}
        self.fan_out = self._fan_out(schema, -1) if self._traceable else len(nodes)
        """How many subschemas may apply to one value."""
        if self.fan_out > limits.SCHEMA_NODES:
            raise ValueError(f"its $refs expand past the limit of {limits.SCHEMA_NODES:,} subschemas")
        patterns = [pattern for node in nodes for pattern in _patterns(node)]
        self._width = sum(map(pattern_width, patterns))
        self.cost = self.fan_out + _PATTERN_STEPS * self._width
        """Worst-case steps for each byte."""
        self.needs_exact_integers = any("multipleOf" in node or "uniqueItems" in node for node in nodes) or any(
            isinstance(item, int | float) and abs(item) >= 2**53 for level in levels(schema) for item in level
        )
        """Rounding a huge integer could change the outcome."""
        self._validator = _validator(schema, _PATTERN_MEMORY // (len(patterns) + 3))

    def accepts(self, value: Any, size: int) -> bool:
        """`size` is the length of the value's JSON text."""
        if self.cost * size > _MOST_STEPS and self.fan_out * size + self._pattern_steps(value) > _MOST_STEPS:
            raise CheckError("the schema has too many alternatives, or too wide a pattern, for JSON of this size")
        return self._validator.is_valid(value)

    def _pattern_steps(self, value: Any) -> int:
        """Short strings are cheap under any pattern, however many there are."""
        items = [item for level in levels(value) for item in level]
        keys = [key for item in items if isinstance(item, dict) for key in item]
        lengths = [len(text) for text in (*items, *keys) if isinstance(text, str)]
        return _PATTERN_STEPS * sum(length * min(self._width, length * self.fan_out) for length in lengths)

    def explain(self, value: Any) -> Breach | None:
        """The first rule that the value breaks, if that can be told at a bounded cost."""
        depth, values = _measure(value)
        if not self._traceable or depth > _DEEPEST_EXPLAINED:
            return None
        try:
            if self._fan_out(self._root, depth) * values > (_MOST_ERRORS if self._branches else _MOST_STEPS // 100):
                return None
            self._validator.validate(value)
        except RecursionError:
            self._fan_outs.clear()
        except jsonschema_rs.ValidationError as error:
            # The library's own message quotes the value.
            rule = f"`{error.kind.name}` at #{join(error.schema_path)}"
            if error.kind.name == "required":
                rule += f" needs {error.kind.as_dict()['property']!r}"
            return Breach(rule, join(error.instance_path))
        return None

    def _resolve(self, ref: str) -> Any:
        try:
            return follow(self._root, split(unquote(ref[1:]))) if ref.startswith("#") else None
        except (LookupError, ValueError):
            return None

    def _fan_out(self, node: Any, depth: int, room: int = limits.JSON_DEPTH) -> int:
        """For a value `depth` levels deep. With a depth of -1, recursion is followed once."""
        if not isinstance(node, dict):
            return 1
        if (known := self._fan_outs.get((id(node), depth))) is not None:
            return known
        if room == 0:
            raise RecursionError  # At a fixed depth, so that every process takes the same schemas.
        self._fan_outs[id(node), depth] = 1
        same = [*_listed(node, _SAME_VALUE), *_members(node, *_SAME_VALUE_BY_NAME)]
        if isinstance(ref := node.get("$ref"), str):
            same.append(self._targets[ref])
        total = 1 + sum(self._fan_out(sub, depth, room - 1) for sub in same)
        if depth != 0:
            below = max(depth - 1, -1)
            one_of = [*_listed(node, _ONE_CHILD), *_members(node, "properties")]
            total += max((self._fan_out(sub, below, room - 1) for sub in one_of), default=0)
            each_of = [*_listed(node, _ANY_CHILD), *_members(node, "patternProperties")]
            total += sum(self._fan_out(sub, below, room - 1) for sub in each_of)
        self._fan_outs[id(node), depth] = total
        return total


def _validator(schema: Any, pattern_memory: int) -> jsonschema_rs.Validator:
    options = jsonschema_rs.RegexOptions(size_limit=pattern_memory, dfa_size_limit=pattern_memory)
    try:
        return jsonschema_rs.validator_for(schema, offline=True, pattern_options=options)
    except jsonschema_rs.ValidationError as error:
        if error.kind.name in ("$ref", "referencing"):
            raise ValueError(f"a $ref or $schema cannot be resolved inside the schema: {error.message:.200}") from None
        advice = "; patterns have no look-around or back-references" if error.kind.name == "format" else ""
        raise ValueError(f"not a valid schema at #{join(error.instance_path)}: {error.message:.200}{advice}") from None


def _listed(node: Node, keywords: Sequence[str]) -> Iterator[Any]:
    for keyword in keywords:
        if keyword in node:
            yield from node[keyword] if isinstance(node[keyword], list) else [node[keyword]]


def _members(node: Node, *keywords: str) -> Iterator[Any]:
    for keyword in keywords:
        if isinstance(node.get(keyword), dict):
            yield from node[keyword].values()


def _patterns(node: Node) -> Iterator[str]:
    if isinstance(node.get("pattern"), str):
        yield node["pattern"]
    if isinstance(node.get("patternProperties"), dict):
        yield from node["patternProperties"]


def _objects(value: Any) -> Iterator[Node]:
    return (item for level in levels(value) for item in level if isinstance(item, dict))


def _measure(value: Any) -> tuple[int, int]:
    sizes = [len(level) for level in levels(value)]
    return len(sizes) - 1, sum(sizes)
