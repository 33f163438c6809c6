"""Fitting masks into a text that is JSON or holds some, so that the JSON stays JSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from passmuster.exchange.edit import Replacement
from passmuster.limits import JSON_DEPTH

_FIRST_VALUE = re.compile(r"\s*+(?:(?:```|~~~)\w*+\s*+)?(?=[\[{])")
# Further on, a line that starts with `[1]` is more often a citation.
_LATER_VALUE = re.compile(r'\n[ \t]*+(?:(?:```|~~~)(?i:json)\w*+\s*+(?=[\[{])|(?=(?:[\[{]\s{0,40}+){1,8}+"))')
# A string may be unfinished, as the text may be the beginning of a stream.
_TOKEN = re.compile(
    r'(?s)[\s,:]*+(?:"(?P<string>(?:[^"\\]++|\\.?)*+)"?'
    r"|(?P<scalar>-?[0-9]++(?:\.[0-9]*+)?(?:[eE][+-]?[0-9]*+)?|true|false|null)(?![^\s,\]}])|(?P<bracket>[\[\]{}]))"
)
_INNER_KEY = re.compile(r'[{,](?: |\\n)*+\\"\w+\\": ?\Z')
"""A key of JSON that is itself written in a string."""


class _Resume(NamedTuple):
    """From where a piece can be read again."""

    position: int
    brackets: tuple[int, ...] | None
    """Where the open ones are. None in prose."""


class _Piece(NamedTuple):
    kind: str | None
    """`prose`, or a group of `_TOKEN`."""
    start: int
    end: int
    resume: _Resume
    key_of: int | None = None
    """For a key: where its object starts."""


def fitted(text: str, masks: Sequence[Replacement]) -> list[Replacement]:
    """In JSON, a mask is escaped and leaves quotes and brackets alone, and a number that it hits becomes a string.

    Keys of one object that would be masked alike are numbered, as a parser would keep only the last of them.
    """
    return MaskFitter().fit(text, masks)


class MaskFitter:
    """As `fitted`, for a text that grows. Each call brings later masks, and reads on from those before them."""

    def __init__(self) -> None:
        self._keys: Counter[tuple[int, str]] = Counter()
        self._resume = _Resume(0, None)
        self._fitted_to = 0

    def fit(self, text: str, masks: Sequence[Replacement]) -> list[Replacement]:
        if "{" not in text and "[" not in text:
            return list(masks)
        fits: list[Replacement] = []
        pieces = _pieces(text, self._resume)
        kind, start, end, self._resume, key_of = next(pieces)
        for mask in masks:
            new = mask.text
            while start < mask.end:
                first, last = max(start, mask.start), min(end, mask.end)
                if kind != "bracket" and first < last:
                    is_first = self._fitted_to <= start
                    if key_of is not None and is_first:
                        self._keys[key := (key_of, text[start:first] + new)] += 1
                        new += f" {self._keys[key]}" if self._keys[key] > 1 else ""
                    if kind == "string" and _is_inner_number(text, first, last):
                        new = _as_json(new)
                    if kind != "scalar":
                        fits.append(Replacement(first, last, new if kind == "prose" else _as_json(new)[1:-1]))
                    elif is_first:
                        fits.append(Replacement(start, end, _as_json(new)))
                    new, self._fitted_to = "", last
                if end >= mask.end:
                    break
                kind, start, end, self._resume, key_of = next(pieces)
        return fits


def _is_inner_number(text: str, start: int, end: int) -> bool:
    return text[start:end].isdigit() and bool(_INNER_KEY.search(text, max(start - 64, 0), start))


def _as_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _pieces(text: str, resume: _Resume) -> Iterator[_Piece]:
    """A value goes on for as long as it looks like JSON. The last piece is always prose, and ends with the text."""
    position, brackets = resume
    while True:
        if brackets is None:
            opening = (not position and _FIRST_VALUE.match(text)) or _LATER_VALUE.search(text, position)
            yield _Piece("prose", position, opening.end() if opening else len(text), _Resume(position, None))
            if not opening:
                return
            position, brackets = opening.end(), ()
        elif token := _TOKEN.match(text, position):
            start, end = token.span(token.lastgroup or 0)
            is_key = brackets and text[brackets[-1]] == "{" and ":" not in text[position:start]
            yield _Piece(token.lastgroup, start, end, _Resume(position, brackets), brackets[-1] if is_key else None)
            position = token.end()
            if token["bracket"] in ("[", "{"):
                # Only the innermost matter, and copying all those of a very deep value would take long.
                brackets = (*brackets[-JSON_DEPTH:], start)
            else:
                brackets = (brackets[:-1] if token["bracket"] else brackets) or None
        else:
            brackets = None
