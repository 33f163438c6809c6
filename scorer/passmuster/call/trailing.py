"""What a provider sends after the end of a stream that has been judged."""

import re

from passmuster.call import replies
from passmuster.call.refusal import Refusal
from passmuster.call.replies import BreakOff, Deliver
from passmuster.errors import UnreadableError
from passmuster.formats.base import Format
from passmuster.formats.framing.base import Framing
from passmuster.formats.stream import StreamReader, check_size
from passmuster.limits import MIB

_MOST_BYTES = MIB
_NO_TEXT = re.compile(rb"\s*(?:\]|data: ?\[DONE\])?\s*")
_WENT_ON = Refusal("invalid", "the provider went on after the end of its response").failure


class Trailing:
    """Token counts and the like are passed on. More text is not, as no check has read it."""

    def __init__(self, framing: Framing, format: Format) -> None:
        self._reader, self._format = StreamReader(type(framing)()), format
        self._size = 0

    def feed(self, data: bytes, last: bool) -> Deliver | BreakOff:
        reader, frames = self._reader, []
        if _NO_TEXT.fullmatch(data) and not reader.framing.rest():
            return Deliver(data)
        self._size += len(data)
        try:
            check_size(self._size, _MOST_BYTES)
            for frame, written in reader.follow(data):
                if any(text for _, text in written):
                    return self._break_off()
                frames.append(frame)
        except UnreadableError:
            return BreakOff(reader.provider_error) if reader.provider_error else self._break_off()
        rest = reader.framing.rest() if last else b""
        return Deliver(b"".join(frames) + (rest if _NO_TEXT.fullmatch(rest) else b""))

    def _break_off(self) -> BreakOff:
        return replies.break_off(_WENT_ON, self._format, self._reader)
