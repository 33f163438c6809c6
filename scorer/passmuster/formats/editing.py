"""Changing the text in a provider's body, and nothing else."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from passmuster.exchange.edit import Replacement, replaced
from passmuster.exchange.jsontext import parse_json, well_formed
from passmuster.exchange.response import Part, Response
from passmuster.formats.base import Format
from passmuster.formats.catalogue import FORMATS
from passmuster.formats.channel import Channel, Written
from passmuster.formats.draft import Draft
from passmuster.formats.fields import FREE_FORM
from passmuster.formats.framing.base import BOM, Framing, dumps
from passmuster.formats.framing.detect import framing_of
from passmuster.formats.placed import PlacedJson, PlacedText, parse_exactly
from passmuster.formats.read import read_json, read_response
from passmuster.formats.stored import read_stored_values
from passmuster.formats.stream import StreamReader
from passmuster.formats.think import may_think

Editor = Callable[[str, Part], Sequence[Replacement]]
"""What to replace in a text, in order and without overlaps."""


class CannotEditError(Exception):
    """The message is exported, so it holds fixed text only."""


def edit_output(output: str, editor: Editor) -> str:
    if not may_think(output):
        return replaced(output, editor(output, "answer"))
    text, written = PlacedJson(output), Written()
    Draft(written).say(text.value)
    edit_written(written, editor)
    _write(text)
    return str(text.value)


def edit_body(body: Any, original: Response, editor: Editor, *, reversible: bool = False) -> tuple[Any, Response]:
    """The changed body, in the form that it was given in, and what it reads as.

    A `reversible` change is undone before the provider sees the text again, so it breaks no signature. It passes over
    what cannot be changed. Raises CannotEditError, or UnreadableError.
    """
    if isinstance(body, str):
        data, response = edit_body(well_formed(body).encode(), original, editor, reversible=reversible)
        return data.decode(), response
    if not isinstance(body, bytes):
        data, response = edit_body(dumps(body), original, editor, reversible=reversible)
        return parse_exactly(data), response
    is_list = original.stored and original.format is None
    if not is_list and (framing := framing_of(body)):
        stream = EditableStream(framing)
        edit_written([piece for written in stream.feed(body, last=True) for piece in written], editor, reversible)
        data = stream.take(len(stream))
        return data, read_response(data)
    try:
        whole, written = PlacedJson.parse(body.removeprefix(BOM)), Written()
    except ValueError:
        raise CannotEditError("stored content that is not one JSON value cannot be changed") from None
    if is_list:
        read_stored_values([whole.value], written)
    else:
        read_json(whole.value, written)
    edit_written(written, editor, reversible)
    _write(whole)
    _drop_copies(whole.value, FORMATS[original.format].copies if original.format else Format.copies)
    data = dumps(whole.value)
    return data, read_stored_values([parse_json(data)]) if is_list else read_response(data)


def edit_written(written: Written, editor: Editor, reversible: bool = False) -> None:
    channels: dict[Channel, list[str]] = {}
    last_binding = max((at for at, (channel, _) in enumerate(written) if channel.binds), default=0)
    bound: Counter[Channel] = Counter()
    for channel, piece in written[: 0 if reversible else last_binding]:
        bound[channel] += len(piece)
    for channel, piece in written:
        if not channel.binds:
            channels.setdefault(channel, []).append(piece)
    fixed = {channel.part: channel.fixed for channel in channels if channel.fixed}
    for channel, pieces in channels.items():
        if reversible and channel.part in fixed:
            continue
        if any(pieces) and (replacements := editor("".join(pieces), channel.part)):
            if channel.part in fixed:
                raise CannotEditError(fixed[channel.part])
            if replacements[0].start < bound[channel]:
                raise CannotEditError(written[last_binding][0].fixed)
            replace_in(pieces, replacements)


def replace_in(pieces: Sequence[str], replacements: Sequence[Replacement]) -> None:
    """In the text that the pieces make together. The new text goes into the piece where the old one begins."""
    starts = [0, *accumulate(map(len, pieces))]
    for start, end, text in replacements:
        index = bisect_right(starts, start) - 1
        while starts[index] < end:
            if piece := pieces[index]:
                if not isinstance(piece, PlacedText):
                    raise CannotEditError("the text has no single place in the response")
                shift = piece.offset - starts[index]
                within = max(start, starts[index]) + shift, min(end, starts[index + 1]) + shift
                piece.place.replace(Replacement(*within, text))
                text = ""
            index += 1


class EditableStream:
    """Frames are kept from when they are read until they are taken. Until then, the text in them can be replaced."""

    def __init__(self, framing: Framing) -> None:
        self._framing, self._reader = framing, StreamReader(framing)
        self._frames: deque[tuple[bytes, PlacedJson | None]] = deque()
        self._parsed: PlacedJson | None = None
        self._changed = False
        framing.parse = self._parse

    def __len__(self) -> int:
        return len(self._frames)

    def feed(self, data: bytes, *, last: bool = False) -> Iterator[Written]:
        """The text in each frame that these bytes complete. Raises UnreadableError."""
        for frame, written in self._reader.feed(data, last=last):
            self._frames.append((frame, self._parsed))
            self._parsed = None
            yield written

    def take(self, count: int) -> bytes:
        """The first frames. Those in which nothing has changed keep their bytes."""
        return b"".join(self._written(*self._frames.popleft()) for _ in range(count))

    def _parse(self, data: bytes) -> Any:
        self._parsed = PlacedJson.parse(data)
        return self._parsed.value

    def _written(self, frame: bytes, event: PlacedJson | None) -> bytes:
        if event is None:
            return frame
        _write(event)
        self._changed |= bool(event.changes)
        format = self._reader.format
        copies = format.copies + format.stream_copies if self._changed and format else ()
        return (
            self._framing.rewrite(frame, event.value) if _drop_copies(event.value, copies) or event.changes else frame
        )


def _write(value: PlacedJson) -> None:
    try:
        value.write()
    except ValueError:
        raise CannotEditError("the arguments of a tool call would no longer be JSON") from None


def _drop_copies(value: Any, keys: Sequence[str]) -> bool:
    """Whether there were any."""
    dropped = False
    if keys and isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            if key in keys and child:
                value[key], dropped = [] if isinstance(child, list) else None, True
            elif key not in FREE_FORM:
                dropped |= _drop_copies(child, keys)
    return dropped
