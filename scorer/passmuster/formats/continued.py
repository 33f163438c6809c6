"""An answer that takes several calls, which the client's SDK makes by itself and joins into one.

Anthropic's next request has the answer so far. Gemini's has only a token, so a gateway puts the text into that token on
its way to the client, and takes it out again on its way back. Any scorer can then judge the next part.
"""

import base64
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from passmuster.exchange.jsontext import parse_json
from passmuster.exchange.response import Response
from passmuster.formats.fields import from_base64, kind_of, label, listed, mapping

TOKEN_KEYS = ("continuationToken", "continuation_token")
_OURS = b"_passmuster_"
_TOKEN_MEMBER = re.compile(rb'("continuationToken"\s*:\s*)("[^"]*")')


class Earlier(NamedTuple):
    """The part of an answer that the client already has."""

    format: str
    text: str | None
    """None if it is not known."""


def earlier_part(request: Mapping[str, Any]) -> Earlier | None:
    for key in TOKEN_KEYS:
        if key in request and (token := label(request[key])):
            return Earlier("gemini", _opened(token)[1])
    if "resumption" in request and mapping(request["resumption"]).get("token"):
        messages = map(mapping, reversed(listed(request.get("messages"))))
        turn = list(takewhile(lambda message: message.get("role") == "assistant", messages))
        blocks = [block for message in reversed(turn) for block in listed(message.get("content"))]
        # Text before a tool call is a passage of its own.
        last = list(takewhile(lambda block: kind_of(block) in ("", "text"), reversed(blocks)))
        return Earlier("anthropic", "".join(label(mapping(block).get("text", block)) or "" for block in reversed(last)))
    return None


def joined(response: Response, earlier: Earlier | None) -> Response:
    """With the answer as the client will have it. One that lacks its beginning is not judged as an answer."""
    if earlier is None or earlier.format != response.format or not response.choices:
        return response
    first, *others = response.choices
    answer, interim = (earlier.text or "") + first.answer, first.interim or earlier.text is None
    return replace(response, choices=[replace(first, answer=answer, interim=interim), *others])


def carrying(data: bytes, token: str, answer: str) -> bytes:
    """These bytes of a Gemini response, with the answer so far put into its token."""
    ours = b'"%s"' % base64.b64encode(b"%s%s %s" % (_OURS, token.encode(), answer.encode()))
    # A tool's arguments may have a key of the same name.
    return _TOKEN_MEMBER.sub(lambda member: member[1] + ours if _is_json_of(member[2], token) else member[0], data)


def providers_token(token: str) -> str:
    return _opened(token)[0]


def _is_json_of(data: bytes, token: str) -> bool:
    try:
        return bool(parse_json(data) == token)
    except ValueError:
        return False


def _opened(token: str) -> tuple[str, str | None]:
    """The provider's token, and the text that was put with it."""
    try:
        data = from_base64(token)
    except ValueError:
        return token, None
    if not data.startswith(_OURS):
        return token, None
    inner, _, text = data.removeprefix(_OURS).decode(errors="replace").partition(" ")
    return inner, text
