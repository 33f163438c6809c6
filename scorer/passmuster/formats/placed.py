"""JSON whose texts know their place in it.

Formats read it like any other JSON, and hand its strings to a Draft as they are. So whatever text a format can read
can also be changed, with no code for that in the format.
"""

import json
from collections.abc import Sequence
from typing import Any

from passmuster.exchange.edit import Replacement, merged, replaced
from passmuster.exchange.jsontext import as_text, parse_json, well_formed

_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"000000000")


class Place:
    """A string in an object or an array, or a value that is read as its JSON text."""

    __slots__ = ("changes", "holder", "key", "replacements", "text")

    def __init__(self, holder: Any, key: str | int, text: str, changes: list["Place"]) -> None:
        self.holder, self.key, self.text, self.changes = holder, key, text, changes
        self.replacements: list[Replacement] = []

    def replace(self, replacement: Replacement) -> None:
        if not self.replacements:
            self.changes.append(self)
        self.replacements.append(replacement)

    def write(self) -> None:
        """Raises ValueError if a value is no longer JSON."""
        text = replaced(str(self.text), merged(self.replacements))
        self.holder[self.key] = text if isinstance(self.holder[self.key], str) else json.loads(text)


class PlacedText(str):
    __slots__ = ("offset", "place")
    offset: int
    place: Place

    def __getitem__(self, where: Any) -> str:
        piece = super().__getitem__(where)
        if not isinstance(where, slice) or where.step:
            return piece
        return _placed(piece, self.place, self.offset + where.indices(len(self))[0])


class _Lines(str):
    """Placed texts, joined."""

    __slots__ = ("lines",)
    lines: Sequence[str]


class _PlacedValue:
    """An object or an array. Tool arguments come as one, and are checked as JSON text."""

    place: Place


class _PlacedObject(_PlacedValue, dict[str, Any]):
    pass


class _PlacedArray(_PlacedValue, list[Any]):
    pass


def _placed(text: str, place: Place, offset: int = 0) -> PlacedText:
    piece = PlacedText(text)
    piece.place, piece.offset = place, offset
    return piece


def join_lines(lines: Sequence[str]) -> str:
    """A text from which `pieces_of` can get those of its lines that know their place."""
    if PlacedText not in map(type, lines):
        return "\n".join(lines)
    joined = _Lines("\n".join(lines))
    joined.lines = lines
    return joined


def pieces_of(text: str) -> list[str]:
    """Those that together make the text."""
    if not isinstance(text, _Lines):
        return [text]
    # A line break has a place outside the body, so that a hit can run across it.
    return [piece for line in text.lines for piece in (line, PlacedJson("\n").value)][:-1]


def has_long_number(data: bytes) -> bool:
    """orjson would read an integer past 64 bits as a float, and it must be written back as it was."""
    return b"0" * 19 in data.translate(_DIGITS_ALIKE)


def parse_exactly(data: bytes) -> Any:
    value = parse_json(data)
    return json.loads(data) if has_long_number(data) else value


def text_of(value: Any) -> str:
    """As `as_text`, but a value that knows its place gives a text that does."""
    if type(value) is str:
        return well_formed(value)
    if not isinstance(value, _PlacedValue):
        return as_text(value)
    value.place.text = value.place.text or as_text(value)
    return _placed(value.place.text, value.place)


class PlacedJson:
    """A copy of a value. The replacements that are made in its texts take effect on `write`."""

    def __init__(self, value: Any) -> None:
        self.changes: list[Place] = []
        self._root: list[Any] = [None]
        self._put(self._root, 0, value)

    @classmethod
    def parse(cls, data: bytes) -> "PlacedJson":
        return cls(parse_exactly(data))

    @property
    def value(self) -> Any:
        return self._root[0]

    def write(self) -> None:
        """Raises ValueError."""
        # A value that is read whole may hold a string that is also read alone. The whole has the last word.
        for place in sorted(self.changes, key=lambda place: not isinstance(place.holder[place.key], str)):
            place.write()

    def _put(self, holder: Any, key: str | int, value: Any) -> None:
        if isinstance(value, str):
            text = well_formed(value)
            value = _placed(text, Place(holder, key, text, self.changes))
        elif isinstance(value, dict | list | tuple):
            children = value.items() if isinstance(value, dict) else enumerate(value)
            value = _PlacedObject() if isinstance(value, dict) else _PlacedArray(value)
            value.place = Place(holder, key, "", self.changes)
            for child_key, child in children:
                self._put(value, child_key, child)
        holder[key] = value
