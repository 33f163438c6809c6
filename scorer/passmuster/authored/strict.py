"""The base of everything that users write by hand, and plain-words accounts of their mistakes."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

KeyPath = tuple[str | int, ...]


class StrictModel(BaseModel):
    """Takes camelCase and snake_case keys, refuses unknown ones, and writes camelCase."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @classmethod
    def spellings(cls) -> dict[str, str]:
        """Each accepted spelling, with the spelling that is written out."""
        aliases = {name: field.alias or name for name, field in cls.model_fields.items()}
        return {alias: alias for alias in aliases.values()} | aliases

    @classmethod
    def advice_for(cls, key: str, data: Mapping[Any, Any]) -> str:
        """What to do about an unknown key."""
        return suggest(key, dict.fromkeys(cls.spellings().values()))

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        keys = cls.spellings()
        problems = []
        for key in data:
            if key not in keys:
                problems.append(Problem((str(key),), f"unknown key; {cls.advice_for(str(key), data)}"))
            elif keys[key] != key and keys[key] in data:
                problems.append(Problem((key,), f"the same setting as {keys[key]!r}; keep one of them"))
        if problems:
            raise invalid(*problems)
        # `key:` with nothing after it means "not set", as it does to Kubernetes.
        return {key: value for key, value in data.items() if value is not None}

    def to_document(self) -> dict[str, Any]:
        """What the author set, as JSON values under camelCase keys."""
        return self.model_dump(mode="json", exclude_unset=True)


@dataclass(frozen=True)
class Problem:
    """One mistake in a document."""

    path: KeyPath
    message: str

    def under(self, *prefix: str | int) -> "Problem":
        return Problem((*prefix, *self.path), self.message)

    def __str__(self) -> str:
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return f"{path.removeprefix('.')}: {self.message}" if path else self.message


def invalid(*problems: Problem) -> ValidationError:
    """An error for a validator to raise when the mistake lies deeper than the value that it validates."""
    details = [
        InitErrorDetails(type=PydanticCustomError("problem", "{text}", {"text": p.message}), loc=p.path, input=None)
        for p in problems
    ]
    return ValidationError.from_exception_data("document", details)


def suggest(word: str, valid: Iterable[str]) -> str:
    """Name the nearest valid word, or all of them when none is near."""
    by_shape = {_shape(option): option for option in valid}
    if near := difflib.get_close_matches(_shape(word[:100]), by_shape, n=1):
        return f"did you mean {by_shape[near[0]]!r}?"
    return f"use one of: {', '.join(by_shape.values())}" if by_shape else "none is accepted here"


def _shape(word: str) -> str:
    return re.sub("[-_ ]", "", word.casefold())


def problems_in(error: ValidationError) -> list[Problem]:
    details = (detail for detail in error.errors(include_url=False) if not _short_of_valid_items(detail))
    return [Problem(tuple(detail["loc"]), _explain(detail)) for detail in details]


def _short_of_valid_items(detail: ErrorDetails) -> bool:
    """Pydantic calls a tuple too short when its items are wrong, which it has reported already."""
    return detail["type"] == "too_short" and len(detail["input"]) >= detail["ctx"]["min_length"]


def _explain(detail: ErrorDetails) -> str:
    given = detail["input"]
    match detail["type"]:
        case "missing":
            return "this key is required"
        case "literal_error":
            valid = re.findall("'([^']*)'", detail["ctx"]["expected"])
            return f"{given!r:.80} is not valid; {suggest(str(given), valid)}"
        case "string_type" if isinstance(given, bool | int | float):
            return f"YAML read this as {given!r}, not as text; put it in quotes"
        case "string_type" if isinstance(given, dict):
            return "must be text; put a value that starts with '{' or holds ': ' in quotes"
        case "model_type" | "dict_type":
            return "must be a mapping of keys to values"
        case "list_type" | "tuple_type":
            return "must be a list, such as [a, b]"
        case "too_short" | "string_too_short" if not given:
            return "must not be empty"
    return detail["msg"].removeprefix("Value error, ").replace("Input should", "must", 1)


def describe(problems: Sequence[object]) -> str:
    """One problem a line, within a bound."""
    lines = [str(problem) for problem in problems[:20]]
    if len(problems) > len(lines):
        lines.append(f"and {len(problems) - len(lines)} more")
    return "\n".join(lines)
