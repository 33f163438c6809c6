"""How the events of a stream are cut apart and written, whatever they mean."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import orjson

from passmuster.exchange.jsontext import as_text, check_depth, parse_json

Json = dict[str, Any]

BOM = b"\xef\xbb\xbf"
BLANK = BOM + b" \t\r\n"


def dumps(value: Any, *, limit_depth: bool = False) -> bytes:
    """With `limit_depth`, a value that is nested too deep raises TooLargeError."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        if limit_depth:
            check_depth(value)
        return as_text(value).encode()  # An integer past 64 bits, say.


class Framing(ABC):
    """An instance serves one stream. A frame is the bytes of one event, and the frames together are the stream."""

    content_type: ClassVar[str]

    def __init__(self) -> None:
        self._rest = bytearray()
        self.parse: Callable[[bytes], Any] = parse_json
        """For the JSON of an event."""

    @abstractmethod
    def split(self, data: bytes) -> list[bytes]:
        """The frames that these bytes complete. They may be cut anywhere. Raises ValueError."""

    def rest(self) -> bytes:
        """What follows the last whole frame."""
        return bytes(self._rest)

    @property
    def is_between_frames(self) -> bool:
        return not self._rest.strip(BLANK + b"]")

    def is_keep_alive(self, frame: bytes) -> bool:
        """Whether all that the frame does is to show that the connection is alive."""
        return False

    @abstractmethod
    def decode(self, frame: bytes) -> Any:
        """The event, or None if the frame holds none. Raises ValueError for bytes that would go unread."""

    @abstractmethod
    def encode(self, event: Json) -> bytes: ...

    def rewrite(self, frame: bytes, payload: Any) -> bytes:
        """The frame, with this in place of the JSON that `parse` was last given for it."""
        return frame[: frame.index(b"{")] + dumps(payload) + frame[frame.rindex(b"}") + 1 :]

    def encode_all(self, events: Iterable[Json]) -> bytes:
        """A whole stream."""
        return b"".join(map(self.encode, events))

    def encode_error(self, event: Json, message: str) -> bytes:
        """The frame of a format's error event. A framing that has errors of its own takes just the message."""
        return self.encode(event)

    def as_last(self, frame: bytes, *, alone: bool) -> bytes:
        """The frame as the end of a stream that is cut short. It is `alone` if nothing went before."""
        return frame
