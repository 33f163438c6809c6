"""Telling a stream's framing from its bytes. Not every caller has a content type to go by."""

import re

from passmuster.formats.framing import aws_eventstream, ndjson, sse
from passmuster.formats.framing.base import BLANK, Framing
from passmuster.formats.framing.json_array import JsonArray

_TEXT = re.compile(b"[^%b]" % BLANK)


def framing_of(body: bytes | bytearray, searched: int = 0) -> Framing | None:
    """None while it looks like one JSON object, or is too short to tell.

    A caller who asks again with more bytes says how many were `searched` before.
    """
    if not (first := _TEXT.search(body)):
        return None
    opening = first[0]
    if opening == b"{":
        return ndjson.JsonLines() if ndjson.SEAM.search(body, max(searched - 3, 0)) else None
    if opening == b"[":
        return JsonArray()
    if opening == aws_eventstream.OPENING:
        return aws_eventstream.EventStream()
    return sse.ServerSentEvents() if sse.OPENING.match(body, first.start()) else None
