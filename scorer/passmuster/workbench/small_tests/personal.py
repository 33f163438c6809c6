"""Finding what in a case may be about a real person.

This finds more than `pii` does, as replacing too much costs nothing: user ids, addresses, birth dates,
and whatever a JSON key names as personal.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from passmuster.checks.privacy.names import GIVEN_NAMES
from passmuster.text import dates
from passmuster.workbench.private_values import private_values

_WORD = r"[A-ZÀ-Þ][\w'’.-]*"
_WORDS = rf"{_WORD}(?: {_WORD}){{0,3}}"
_NUMBER = r"\d{1,5}[A-Za-z]?"
_STREET = re.compile(
    rf"\b(?:{_NUMBER},? (?:\d+(?:st|nd|rd|th) )?(?:{_WORD} ){{0,3}}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Way"
    r"|Boulevard|Blvd|Court|Ct|Place|Pl|Terrace|Close|Crescent|Square|Gardens|Row|Circle|Parkway|Highway|Trail)"
    rf"|(?:{_WORD} )?[\w-]{{0,40}}(?i:straße|strasse|str\.|weg|platz|allee|gasse|straat|laan|gatan|vej) {_NUMBER}"
    rf"|{_NUMBER},? (?i:rue|avenue|boulevard|chemin|impasse|allée) (?:[a-z']{{1,4}} ?){{0,2}}{_WORDS}"
    rf"|(?:Calle|Avenida|Via|Viale|Piazza|Rua|ul\.) (?:[a-z]{{1,5}} ){{0,2}}{_WORDS},? {_NUMBER})\b"
)
_POSTCODE = r"(?:\d{4,5}(?:-\d{3,4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b"
_AFTER_STREET = re.compile(
    rf"\.?(?:,? (?:Apt|Apartment|Flat|Suite|Unit)\.? \w+)?[,\n] ?(?:(?P<before>{_POSTCODE}) )?"
    rf"(?P<town>{_WORD}(?: (?![A-Z]{{1,2}}[\d ]){_WORD}){{0,2}})(?:,? (?:[A-Z]{{2}} )?(?P<after>{_POSTCODE}))?"
)
_BIRTH = re.compile(r"(?i)\b(?:born|birth|d\.?o\.?b|gebor|geburt|geboorte|née?\b|naissance|nacimiento|nasc|urodz)")
_YEARS_BACK = 5
"""An older date is seldom that of an order or a booking, whatever the words around it."""
_OWNER = r"(?:user|customer|client|account|member|patient|employee)"
_KEYS = {
    "name": r"(?:first|last|full|given|family|middle|sur|customer|patient|contact|user|holder|guest)name|cardholder",
    "street": r".*(?<!ip)(?<!mail)(?:address|street)(?:line)?\d?|line\d",
    "town": r"city|town",
    "date": r"dob|.*birth.*",
    "id": rf"{_OWNER}(?:id|number|no)|login",
    "number": r"zip(?:code)?|post(?:al)?code|.*(?:phone|mobile|passport|ssn|taxid|licen[cs]e)(?:number|no)?",
}
_FULL_NAME = re.compile(rf"{_WORD}(?: {_WORD}){{1,3}}")
_SHORTEST_ID = 4
"""A shorter one would be replaced in every count and price."""
_NAMED_ID = re.compile(
    rf"(?i)\b{_OWNER} ?(?:id|name|number)(?: is)?[\s:#*`'\"]{{1,6}}(?=[\w.-]{{0,60}}[\d_])(\w[\w.-]+\w)"
)
_MAYBE_ID = re.compile(r"\b([A-Za-z]{2,20})[_.][A-Za-z]{2,30}[_.]?\d+\b")


def personal_values(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each value with its kind, in JSON values and in the JSON that their texts hold."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _in_text(str(name))
            yield from personal_values(item, re.sub(r"[\W_]", "", str(name)).lower())
    elif isinstance(value, list):
        for item in value:
            yield from personal_values(item, key)
    elif (parsed := json_in(value)) is not None:
        yield from personal_values(parsed)
    elif isinstance(value, str | int) and not isinstance(value, bool) and len(text := str(value).strip()) > 1:
        yield from (found := list(_in_text(text)))
        kind = next((kind for kind, names in _KEYS.items() if re.fullmatch(names, key)), None)
        kind = kind or ("name" if key in ("name", "customer", "recipient") and _FULL_NAME.fullmatch(text) else None)
        if kind and not found and (kind != "id" or len(text) >= _SHORTEST_ID):
            yield text, kind


def json_in(value: Any) -> Any:
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
            return json.loads(value)
    return None


def _in_text(text: str) -> Iterator[tuple[str, str]]:
    yield from ((text[start:end], kind) for start, end, kind in private_values(text))
    yield from ((found[1], "id") for found in _NAMED_ID.finditer(text) if len(found[1]) >= _SHORTEST_ID)
    yield from ((found[0], "id") for found in _MAYBE_ID.finditer(text) if found[1].title() in GIVEN_NAMES)
    for street in _STREET.finditer(text):
        yield street[0], "street"
        if (rest := _AFTER_STREET.match(text, street.end())) and len(rest["town"]) > 2:
            yield rest["town"].rstrip("."), "town"
            yield from ((code, "number") for code in rest.group("before", "after") if code)
    for found in dates.find(text):
        is_old = found.year and found.year <= date.today().year - _YEARS_BACK
        if is_old or _BIRTH.search(text, max(found.start - 40, 0), found.start):
            yield text[found.start : found.end], "date"
