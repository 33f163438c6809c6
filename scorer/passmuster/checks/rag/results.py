"""What a tool's result amounts to: an error, nothing, or findings and their sources."""

import re
from collections.abc import Iterator
from typing import Any

from passmuster.errors import TooLargeError
from passmuster.exchange.jsontext import levels, parse_json

_LONGEST_NOTICE = 2000
"""A longer result is taken for findings, whatever it starts with."""
_ERROR = re.compile(
    r"\W*(?:(?:[\w.]+ ){0,3}?[\w.]*(?:error|exception)(?: \d{3})?(?::|\W*$| (?:occurred|while|calling|executing)\b)"
    r"|traceback\b|failed to\b|(?:http )?[45]\d\d:? (?:bad|unauth|forbid|not|too|internal|service|gateway)"
    r"|(?:\w+ ){0,4}(?:timed out|timeout|failed|is unavailable|limit exceeded|refused|denied)(?: after .{1,20})?\W*$)",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"\W*(?:null|none|nil|n/a|undefined|(?:\w+ ){0,2}not found|nothing (?:was )?found"
    r"|(?:found )?(?:no|0|zero) (?:\w+ ){0,2}(?:results?|match(?:es)?|documents?|hits|records?|rows|data)"
    r"(?: (?:\w+ )?(?:found|returned|available|matched))?(?: for [^\n]{1,200})?)?\W*",
    re.IGNORECASE,
)
# Keys of the envelope around a list of hits, which say nothing once the list is empty.
_ENVELOPE = re.compile(
    r"status|ok|success|code|q|query|\w*count|total\w*|took|\w*page\w*|limit|offset|\w*cursor|has_?more|next|object"
    r"|type|message|request_?id|\w*time\w*",
    re.IGNORECASE,
)
_SOURCE_KEY = re.compile(r"source(?:_?(?:name|url))?|url|uri|link|(?:file_?)?path|file(?:_?name)?", re.IGNORECASE)
_LABEL_KEY = re.compile(r"title|(?:(?:doc|document|chunk|source)_?)?id|doc(?:ument)?(?:_?name)?", re.IGNORECASE)


def is_error(result: str) -> bool:
    if len(result) > _LONGEST_NOTICE:
        return False
    if not isinstance(value := _parsed(result), dict):
        return bool(_ERROR.match(result))
    flagged = any(value.get(key) for key in ("error", "errors", "isError", "is_error"))
    return flagged or value.get("status") == "error" or value.get("success") is False or value.get("ok") is False


def is_empty(result: str) -> bool:
    """As are `[]`, `{"results": [], "total": 0}` and "No results found"."""
    if len(result) > _LONGEST_NOTICE:
        return False
    if _NOTHING.fullmatch(result):
        return True
    items = [item for level in levels(_parsed(result)) for item in level]
    has_empty = any(item in ([], {}) or item is None for item in items[1:])
    return has_empty and not any(_contents(items))


def _contents(items: list[Any]) -> Iterator[bool]:
    for item in items:
        pairs = (
            item.items() if isinstance(item, dict) else (("", one) for one in item) if isinstance(item, list) else ()
        )
        for key, value in pairs:
            yield isinstance(value, str | int | float) and value != "" and not _ENVELOPE.fullmatch(key)


class Hits:
    """What can be cited in a JSON result."""

    def __init__(self, result: str) -> None:
        self.sources: list[str] = []
        """File names and addresses, which cite by being mentioned."""
        self.labels: list[str] = []
        """Titles and ids, which may be ordinary words."""
        self.count = 1
        """How many positions it takes: one for each hit that names its source."""
        for level in levels(_parsed(result)):
            for item in level:
                if isinstance(item, list):
                    named = sum(isinstance(hit, dict) and any(map(_SOURCE_KEY.fullmatch, hit)) for hit in item)
                    self.count = max(self.count, named)
                for key, value in item.items() if isinstance(item, dict) else ():
                    if isinstance(value, str) and _SOURCE_KEY.fullmatch(key):
                        (self.sources if "." in value or "/" in value else self.labels).append(value)
                    elif isinstance(value, str | int) and _LABEL_KEY.fullmatch(key):
                        self.labels.append(str(value))


def _parsed(result: str) -> Any:
    try:
        return parse_json(result.encode()) if result.lstrip().startswith(("{", "[")) else None
    except (ValueError, TooLargeError):
        return None
