"""Fitting masks into a text that is JSON or holds some, so that the JSON stays JSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from passmuster.exchange.edit import Replacement

_FIRST_VALUE = re.compile(r"\s*+(?:(?:```|~~~)\w*+\s*+)?(?=[\[{])")
# Further on, a line that starts with `[1]` is more often a citation.
_LATER_VALUE = re.compile(r'\n[ \t]*+(?:(?:```|~~~)(?i:json)\w*+\s*+(?=[\[{])|(?=(?:[\[{]\s{0,40}+){1,8}+"))')
# A string may be unfinished, as the text may be the beginning of a stream.
_TOKEN = re.compile(
    r'(?s)[\s,:]*+(?:"(?P<string>(?:[^"\\]++|\\.?)*+)"?'
    r"|(?P<scalar>-?[0-9]++(?:\.[0-9]*+)?(?:[eE][+-]?[0-9]*+)?|true|false|null)(?![^\s,\]}])|(?P<bracket>[\[\]{}]))"
)


class Piece(NamedTuple):
    kind: str | None
    """`prose`, or a group of `_TOKEN`."""
    start: int
    end: int
    key_of: int | None = None
    """For a key: where its object starts."""


def fitted(text: str, masks: Sequence[Replacement]) -> list[Replacement]:
    """In JSON, a mask is escaped and leaves quotes and brackets alone, and a number that it hits becomes a string.

    Keys of one object that would be masked alike are numbered, as a parser would keep only the last of them.
    """
    if "{" not in text and "[" not in text:
        return list(masks)
    fits: list[Replacement] = []
    keys: Counter[tuple[int, str]] = Counter()
    pieces = _pieces(text)
    kind, start, end, key_of = next(pieces)
    for mask in masks:
        new = mask.text
        while start < mask.end:
            first, last = max(start, mask.start), min(end, mask.end)
            if kind != "bracket" and first < last:
                if key_of is not None and (not fits or fits[-1].end <= start):
                    keys[key := (key_of, text[start:first] + new)] += 1
                    new += f" {keys[key]}" if keys[key] > 1 else ""
                if kind != "scalar":
                    fits.append(Replacement(first, last, new if kind == "prose" else _as_json(new)[1:-1]))
                elif not fits or fits[-1].end <= start:
                    fits.append(Replacement(start, end, _as_json(new)))
                new = ""
            if end >= mask.end:
                break
            kind, start, end, key_of = next(pieces)
    return fits


def _as_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _pieces(text: str) -> Iterator[Piece]:
    """A value goes on for as long as it looks like JSON. The last piece is always prose, and ends with the text."""
    position, opening = 0, _FIRST_VALUE.match(text) or _LATER_VALUE.search(text)
    while opening:
        yield Piece("prose", position, position := opening.end())
        brackets: list[int] = []
        while token := _TOKEN.match(text, position):
            start, end = token.span(token.lastgroup or 0)
            is_key = brackets and text[brackets[-1]] == "{" and ":" not in text[position:start]
            yield Piece(token.lastgroup, start, end, brackets[-1] if is_key else None)
            position = token.end()
            if token["bracket"] in ("[", "{"):
                brackets.append(start)
            elif token["bracket"]:
                brackets.pop()
            if not brackets:
                break
        opening = _LATER_VALUE.search(text, position)
    yield Piece("prose", position, len(text))
