"""Reads JSON as records of "key: value" fields. Tool results are mostly JSON, which models read badly."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from passmuster.exchange.printed import printed_as_json

_KEY_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|_")
_FLAGS = {"true": "yes", "false": "no"}
"""Many tools write these as strings."""


class Field(NamedTuple):
    label: str
    """Its key, after the key of what holds it."""
    key: str
    value: str

    def __str__(self) -> str:
        # An escape in JSON can make a lone surrogate, which no tokenizer takes.
        return f"{self.label}: {self.value.rstrip('.')}.".lstrip(": ").encode(errors="replace").decode()

    @property
    def flag(self) -> str:
        """The value, if it is true, false or null. Otherwise it is empty."""
        return self.value if self.value in ("yes", "no", "unknown") else ""


def parse(text: str) -> list[list[Field]] | None:
    """A record for the whole, and for each object in a list. None if the text is not a JSON object or list."""
    if (value := _loaded(text)) is None:
        return None
    records: list[list[Field]] = [[]]
    try:
        records[0] += _flatten(value, "", "", records)
    except RecursionError:
        return None
    return list(filter(None, records))


def list_lengths(text: str) -> set[int]:
    """Of the lists of results in a JSON text: the whole of it, or its top fields."""
    value = _loaded(text)
    found = value.values() if isinstance(value, dict) else [value]
    return {len(items) for items in found if isinstance(items, list) and len(items) > 1}


def _loaded(text: str) -> object:
    body = text.strip().removeprefix("```json").strip("`\r\n")
    if not body.startswith(("{", "[")):
        return None
    # A tool that is written in Python often returns `str(result)`.
    if body.lstrip("[{ \r\n\t").startswith("'") and "{" in body.partition("'")[0]:
        body = printed_as_json(body)
    try:
        return json.loads(body, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None


def lines(text: str) -> list[str]:
    """A line for each field of a JSON text. Prose stays whole."""
    records = parse(text)
    return [text] if records is None else [str(field) for record in records for field in record]


def _flatten(value: object, parent: str, key: str, records: list[list[Field]]) -> Iterator[Field]:
    if isinstance(value, dict):
        for name, item in value.items():
            # A key with digits is an identifier, which must keep its spelling.
            spoken = name[:80] if any(map(str.isdigit, name)) else _KEY_BREAK.sub(" ", name[:80]).lower()
            yield from _flatten(item, key, spoken, records)
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, dict):
                record: list[Field] = []
                records.append(record)
                record += _flatten(item, parent, key, records)
            else:
                yield from _flatten(item, parent, key, records)
    else:
        said = _FLAGS.get(str(value).lower(), str(value)) if value is not None else "unknown"
        is_snake_case = said.islower() and said.replace("_", "").isalpha()
        yield Field(f"{parent} {key}".strip(), key, said.replace("_", " ") if is_snake_case else said)
