"""`{{name}}` in an option: filled from the request, once, as plain text."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache, partial
from itertools import product
from typing import Annotated, Any, TypeVar, get_args

import re2
from pydantic import BaseModel

from passmuster.checks.subject import Subject
from passmuster.errors import CheckError
from passmuster.exchange.jsontext import as_text
from passmuster.text.normalise import normalise
from passmuster.text.scanner import NEVER

PLACEHOLDER = re.compile(r"\{\{\s*([^\W\d][\w.-]*)\s*\}\}")
_MOST_ITEMS = 10_000

M = TypeVar("M", bound=BaseModel)


class Variables(Enum):
    """In an option's type, it says that the option takes variables, and how they are put in."""

    AS_TEXT = 1
    AS_PATTERN = 2


Fillable = Annotated[str, Variables.AS_TEXT]
"""The type of a text option. In a list of them, a variable that is a list gives one entry for each item."""


class _Listed(str):
    """A variable that is a list: its JSON, and the text of each item that is not blank."""

    items: Sequence[str]


class Filled(str):
    """Text that holds a request's values, and so must never be quoted in a message."""

    written: str
    values: Mapping[str, str]


def each_item(option: str) -> list[str]:
    """An option once for each item of the lists that were put in it. Without a list, that is just the option."""
    if not isinstance(option, Filled):
        return [option]
    used = {name: option.values[name] for name in PLACEHOLDER.findall(option.written)}
    choices = [_items(value) for value in used.values()]
    if math.prod(map(len, choices)) > _MOST_ITEMS:
        raise CheckError(f"the variables give more than the limit of {_MOST_ITEMS:,} phrases")
    return [_filled(option.written, dict(zip(used, chosen, strict=True))) for chosen in product(*choices)]


def quoted(option: str) -> str:
    """An option as the author wrote it, for a message."""
    written = option.written if isinstance(option, Filled) else option
    return f'"{written}"' if len(written) <= 80 else f'"{written[:79]}…"'


def variables_in(config: BaseModel) -> tuple[str, ...]:
    texts = (text for option in _fillable_options(type(config)) for text in _strings(getattr(config, option)))
    return tuple(dict.fromkeys(name for text in texts for name in PLACEHOLDER.findall(text)))


@cache
def _fillable_options(options: type[BaseModel]) -> dict[str, Variables]:
    """The options that take variables."""

    def mark(*hints: Any) -> Variables | None:
        marks = (hint if isinstance(hint, Variables) else mark(*get_args(hint)) for hint in hints)
        return next(filter(None, marks), None)

    fields = options.model_fields.items()
    return {name: how for name, field in fields if (how := mark(field.annotation, *field.metadata))}


def value_of(name: str, subject: Subject) -> str:
    value = subject.vars.get(name)
    if value is None:
        match name:
            case "question":
                value = subject.question
            case "reference":
                value = subject.exchange.reference
            case "context":
                value = "\n\n".join(document.content for document in subject.documents)
    text = as_text(value)
    if not normalise(text).strip():
        raise CheckError(f"the variable {name!r} is missing or empty")
    if not isinstance(value, list):
        return text
    listed = _Listed(text)
    listed.items = [item for item in map(as_text, value) if normalise(item).strip()]
    return listed


def fill(config: M, values: Mapping[str, str]) -> M:
    filled = {}
    for option, how in _fillable_options(type(config)).items():
        given = values if how is Variables.AS_TEXT else {name: _as_pattern(value) for name, value in values.items()}
        value = _map_strings(getattr(config, option), partial(_filled, values=given))
        filled[option] = [item for entry in value for item in each_item(entry)] if isinstance(value, list) else value
    return config.model_copy(update=filled)


def _filled(written: str, values: Mapping[str, str]) -> str:
    text = Filled(PLACEHOLDER.sub(lambda match: values[match[1]], written))
    text.written, text.values = written, values
    return text


def _items(value: str) -> Sequence[str]:
    return value.items if isinstance(value, _Listed) else [value]


def _as_pattern(value: str) -> str:
    return f"(?:{'|'.join(map(re2.escape, _items(value))) or NEVER})"


def _strings(value: Any) -> list[str]:
    found: list[str] = []
    _map_strings(value, found.append)
    return found


def _map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    match value:
        case str():
            return change(value)
        case list():
            return [_map_strings(item, change) for item in value]
        case dict():
            return {key: _map_strings(item, change) for key, item in value.items()}
        case BaseModel():
            return value.model_copy(update=_map_strings(dict(value), change))
    return value
