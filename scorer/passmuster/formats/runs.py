"""Most events of a stream differ from the one before only in their piece of text.

A run of such frames is recognised by its bytes, and read as one event, which saves parsing each of them.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from passmuster.exchange.jsontext import parse_json
from passmuster.formats.channel import Written
from passmuster.formats.fields import is_opaque
from passmuster.formats.framing.base import Framing, Json

Path = tuple[str | int, ...]


class LikeFrames:
    """The frames that follow one that has been read, and that are like it."""

    def __init__(self, path: Path, key: str, varying: tuple[str, ...], parts: list[bytes]) -> None:
        """`parts` is the frame, split at its holes."""
        self._path, self._around = path, tuple(parts[::2])
        before_text = next(count for count, hole in enumerate(parts[1::2], 1) if hole is not None)
        self._match = _shape(key, varying, tuple(map(len, self._around)), before_text).fullmatch
        self._around_groups = tuple(group for group in range(1, len(self._around) + 2) if group != before_text + 1)
        self._text_group = before_text + 1
        self._texts: list[bytes] = []
        self.frames: list[bytes] = []
        """Those that have been taken and not yet joined."""

    @classmethod
    def after(cls, frame: bytes, event: Json, written: Written, varying: tuple[str, ...]) -> "LikeFrames | None":
        """None unless all that the event did was to add a piece to a text that had begun."""
        if len(written) != 1 or len(written[0][0].pieces) < 2:
            return None
        paths = list(_paths_to(piece := written[0][1], event))
        if len(paths) != 1 or not isinstance(key := paths[0][-1], str) or not (key.isascii() and key.isidentifier()):
            return None
        if is_opaque(key, None):
            return None  # Under such a key, each piece is text or a label by its own spelling.
        parts = _holes(key, varying).split(_unpadded(frame))
        texts = [part for part in parts[1::2] if part is not None]
        return cls(paths[0], key, varying, parts) if len(texts) == 1 and parse_json(texts[0]) == piece else None

    def takes(self, frame: bytes) -> bool:
        match = self._match(_unpadded(frame))
        if not match or match.group(*self._around_groups) != self._around:
            return False
        self._texts.append(match[self._text_group])
        self.frames.append(frame)
        return True

    def joined(self, framing: Framing, join: Callable[[str, list[str]], str]) -> tuple[Json, list[str]]:
        """The last of their events with the text of them all, and the piece in each. Raises ValueError.

        `join` is given the last piece as the event has it, and all the pieces.
        """
        event: Json = framing.decode(self.frames[-1])
        pieces = parse_json(b"[" + b",".join(self._texts) + b"]")
        self.frames, self._texts = [], []
        holder: Any = event
        for step in self._path[:-1]:
            holder = holder[step]
        holder[self._path[-1]] = join(holder[self._path[-1]], pieces)
        return event, pieces


def _unpadded(frame: bytes) -> bytes:
    """Anthropic puts a random number of spaces before an event's last brace."""
    return frame[:-3].rstrip(b" ") + b"}\n\n" if frame.endswith(b" }\n\n") else frame


def _text_member(key: str) -> str:
    return rf'"{key}": ?("(?:[^"\\]++|\\.)*+")'


def _varying_member(varying: tuple[str, ...]) -> str:
    return rf'"(?:{"|".join(varying)})": ?(?:"[\w.:+-]*+"|[1-9][0-9]*+)'


@lru_cache(maxsize=64)
def _holes(key: str, varying: tuple[str, ...]) -> re.Pattern[bytes]:
    """The members that may differ. Its one group is the string of the piece of text."""
    return re.compile(f"{_text_member(key)}|{_varying_member(varying)}".encode())


@lru_cache(maxsize=256)
def _shape(key: str, varying: tuple[str, ...], lengths: tuple[int, ...], before_text: int) -> re.Pattern[bytes]:
    """A whole frame, with a group for the text and for each stretch around the holes.

    It knows only the lengths of those stretches, so it serves every stream of one model, whatever its identifiers.
    """
    around = [f"((?s:.{{{length}}}))" for length in lengths]
    hole = _varying_member(varying)
    return re.compile((hole.join(around[:before_text]) + _text_member(key) + hole.join(around[before_text:])).encode())


def _paths_to(text: str, value: Any, path: Path = ()) -> Iterator[Path]:
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        if child is text:
            yield (*path, step)
        elif isinstance(child, dict | list):
            yield from _paths_to(text, child, (*path, step))
