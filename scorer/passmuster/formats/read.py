"""A provider's request or response in, the neutral form out."""

from collections.abc import Mapping
from typing import Any

from passmuster import limits
from passmuster.errors import UnreadableError
from passmuster.exchange.conversation import Conversation
from passmuster.exchange.jsontext import parse_json, well_formed
from passmuster.exchange.response import Response
from passmuster.formats.base import UNKNOWN_FORMAT, Format, NoAnswerError
from passmuster.formats.catalogue import FORMATS
from passmuster.formats.channel import Written
from passmuster.formats.draft import Draft
from passmuster.formats.fields import quotes_the_model
from passmuster.formats.framing.base import BOM, Json, dumps
from passmuster.formats.framing.detect import framing_of
from passmuster.formats.messages import read_conversation
from passmuster.formats.stream import StreamReader, check_size

_ABOUT_ERROR = frozenset({"error", "type", "request_id", "user_id"})


def read_request(body: Mapping[str, Any]) -> Conversation:
    for format in FORMATS.values():
        if (conversation := format.read_request(body)) is not None:
            return conversation
    return read_conversation(body)


def read_response(body: Any) -> Response:
    """Takes a body or a whole stream as bytes or text, parsed JSON, or a list of events. Raises UnreadableError."""
    if isinstance(body, str):
        check_size(len(body), limits.STREAM_BYTES)
        body = well_formed(body).encode()
    if not isinstance(body, bytes):
        return _read_parsed(body)
    if len(body) <= limits.RESPONSE_BYTES and body.startswith(b"{"):
        try:
            return read_json(parse_json(body))
        except ValueError:
            pass  # It may be a line for each event.
    if framing := framing_of(body):
        reader = StreamReader(framing)
        reader.read(body)
        return reader.finish()
    check_size(len(body))
    try:
        parsed = parse_json(body.removeprefix(BOM))
    except ValueError:
        raise UnreadableError("the response is neither JSON nor a stream of events") from None
    return read_json(parsed)


def _read_parsed(body: Any) -> Response:
    data = dumps(body, limit_depth=True)
    if isinstance(body, list):
        return read_response(data)
    check_size(len(data))
    return read_json(body)


def format_of(body: Json) -> Format | None:
    for format in FORMATS.values():
        if format.is_body(body):
            return format
    return None


def read_json(body: Any, written: Written | None = None) -> Response:
    if not isinstance(body, dict):
        raise UnreadableError(UNKNOWN_FORMAT)
    if format := format_of(body):
        return format.read(body, written)
    if body.get("error") and body.keys() <= _ABOUT_ERROR:
        return read_error(body, written)
    raise UnreadableError(UNKNOWN_FORMAT)


def read_error(body: Any, written: Written | None = None) -> Response:
    """A provider's error. Raises NoAnswerError, unless it quotes what the model wrote."""
    if not quotes_the_model(body):
        raise NoAnswerError("the response is a provider's error")
    draft = Draft([] if written is None else written)
    draft.interim = True
    # It may be an answer or a tool call that went wrong.
    draft.note("answer", body)
    draft.note("tool_calls", body)
    return Response((draft.choice(),), stored=True)
