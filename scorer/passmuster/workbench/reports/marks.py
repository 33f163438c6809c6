"""Text with the hits marked in it, and cut down to what is around them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from passmuster.text.readings import Depth, Text
from passmuster.workbench.private_values import private_values

Stretch = tuple[int, int]

_TOKEN = re.compile(r"\[\w+\]|\w+|\s+|.")
_MOST_TOKENS = 4000
"""Comparing is quadratic at worst, so past this all between the first and the last difference is marked."""
_MOST_EXCERPTS = 5
_MOST_QUOTED = 200


class MarkedPiece(NamedTuple):
    text: str
    kind: Literal["plain", "hit", "gap"] = "plain"


class Marked(tuple[MarkedPiece, ...]):
    def __str__(self) -> str:
        return "".join(piece.text for piece in self)

    @property
    def has_hit(self) -> bool:
        return any(piece.kind == "hit" for piece in self)


def marked(text: str, hits: Iterable[Stretch], most: int) -> Marked:
    """A text that is longer than `most` keeps what is around its first hits, or else its beginning."""
    hits = _joined(hits)
    shown = [(0, min(len(text), most))]
    if len(text) > most and hits:
        around = most // (3 * len(first := hits[:_MOST_EXCERPTS]))
        shown = _joined((max(start - around, 0), min(end, start + around) + around) for start, end in first)
    pieces, at = [], 0
    for first_shown, last_shown in [*shown, (len(text), len(text))]:
        if first_shown > at:
            pieces.append(MarkedPiece(f" … ({first_shown - at:,} more characters) … ", "gap"))
        at = first_shown
        for start, end in hits:
            if (start := max(start, at)) < (end := min(end, last_shown)):
                pieces += (MarkedPiece(text[at:start]), MarkedPiece(text[start:end], "hit"))
                at = end
        pieces.append(MarkedPiece(text[at:last_shown]))
        at = last_shown
    return Marked(piece for piece in pieces if piece.text)


def _joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def differences(original: str, masked: str) -> tuple[list[Stretch], list[Stretch]]:
    """Where each of the two differs from the other."""
    before, after = _TOKEN.findall(original), _TOKEN.findall(masked)
    same = _shared_start(before, after)
    offset = sum(map(len, before[:same]))
    before, after = before[same:], after[same:]
    if same := _shared_start(before[::-1], after[::-1]):
        before, after = before[:-same], after[:-same]
    changes: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(before), 0, len(after))]
    if len(before) <= _MOST_TOKENS:
        changes = [one for one in SequenceMatcher(None, before, after).get_opcodes() if one[0] != "equal"]

    def stretch(tokens: list[str], start: int, end: int) -> Stretch:
        first = offset + sum(map(len, tokens[:start]))
        return first, first + sum(map(len, tokens[start:end]))

    return [stretch(before, *one[1:3]) for one in changes], [stretch(after, *one[3:]) for one in changes]


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))


class HitPlaces:
    """Where results have found something. A result names its part and its offsets, but not which text of that part."""

    def __init__(self) -> None:
        self._found: list[tuple[str, str, Stretch]] = []

    def add(self, detail: Mapping[str, Any], texts: Mapping[str, Sequence[str]]) -> None:
        """`texts` has those that a check may have read, by part."""
        part = detail.get("part", "answer")
        quotes = [*_listed(detail, "unsupported"), *(one.get("quote") for one in _failed_criteria(detail))]
        places = [*_place_of(detail, texts.get(part, ()))][:1]
        places += (place for quote in quotes for place in _occurrences(quote, texts.get(part, ()))[:1])
        self._found += ((part, text, stretch) for text, stretch in places)

    def within(self, text: str, *parts: str) -> list[Stretch]:
        """A turn may be several of the texts that were read, joined."""
        found = ((text.find(read), stretch) for part, read, stretch in self._found if part in parts)
        return [(at + start, at + end) for at, (start, end) in found if at >= 0]


def _listed(detail: Mapping[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := detail.get(key), list) else []


def _failed_criteria(detail: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return [one for one in _listed(detail, "criteria") if isinstance(one, dict) and not one.get("pass")]


def _occurrences(quote: Any, texts: Sequence[str]) -> list[tuple[str, Stretch]]:
    found = ((text, text.find(quote)) for text in texts if quote and isinstance(quote, str))
    return [(text, (at, at + len(quote))) for text, at in found if at >= 0]


def _place_of(detail: Mapping[str, Any], texts: Sequence[str]) -> Iterator[tuple[str, Stretch]]:
    """The offsets are in one reading of one text, so each is tried until what stands there is what was found."""
    start, end, quote = detail.get("start"), detail.get("end"), detail.get("text") or detail.get("host")
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end):
        return
    for text in texts:
        if len(text) < (end - start) // 4:
            continue
        private = private_values(text) if "entity" in detail else []
        for reading in Text(text).read((Depth.NORMALISED, Depth.DECODED, Depth.RENDERED, Depth.FORM)):
            if end > len(reading.text):
                continue
            first, last = reading.as_written(start, end)
            is_quoted = quote and str(quote).lower() in reading.text[start:end].lower()[: 2 * _MOST_QUOTED]
            if is_quoted or any(value.start <= first and last <= value.end for value in private):
                yield text, (first, last)
    # Under `select`, the offsets are in the field's own text.
    yield from _occurrences(quote, texts)
    for text in texts if "entity" in detail else ():
        values = (value for value in private_values(text) if value.kind in (detail["entity"], "secret"))
        yield from ((text, value[:2]) for value in values if value.end - value.start == end - start)
