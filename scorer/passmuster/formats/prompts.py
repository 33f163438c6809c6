"""The user's text in a provider request: reading it, changing it, and asking again after it."""

from collections.abc import Iterator, Mapping
from typing import Any

from passmuster.exchange.jsontext import well_formed
from passmuster.formats.editing import Editor, replace_in
from passmuster.formats.fields import listed, mapping
from passmuster.formats.framing.base import Json, dumps
from passmuster.formats.placed import PlacedJson, parse_exactly, pieces_of
from passmuster.formats.read import read_request

_HISTORIES = ("messages", "input", "contents", "prompt")


def prompt_texts(request: Mapping[str, Any]) -> Iterator[str]:
    """What the user wrote or attached in each turn. Of a turn, what was written comes last."""
    rest = {key: value for key, value in request.items() if key not in _HISTORIES}
    # A provider may read any one of these keys and ignore the others, so none may hide another.
    for key in _HISTORIES:
        for turn in read_request(rest | {key: request[key]}).turns if request.get(key) else ():
            if turn.role == "user":
                yield from filter(None, (*(document.content for document in turn.documents), turn.text))


def edit_request(request: Any, editor: Editor) -> tuple[Any, Json]:
    """The changed request in the form that it was given in, and as JSON values. Raises CannotEditError."""
    if isinstance(request, str):
        data, edited = edit_request(well_formed(request).encode(), editor)
        return data.decode(), edited
    whole = PlacedJson.parse(request) if isinstance(request, bytes) else PlacedJson(dict(request))
    for text in prompt_texts(whole.value):
        if replacements := editor(str(text), "prompt"):
            replace_in(pieces_of(text), replacements)
    whole.write()
    data = dumps(whole.value)
    edited = parse_exactly(data)
    return data if isinstance(request, bytes) else edited, edited


def follow_up(request: Mapping[str, Any], answer: str, feedback: str | None) -> Json:
    """The field to change in a request so that the model sees its answer, and what to mend in it.

    There is none without feedback, or where the request is no conversation. Then it is simply sent again.
    """
    key = next((key for key in _HISTORIES[:3] if request.get(key)), None)
    if key is None or not feedback:
        return {}
    given = request[key]
    history = [_message(key, "user", given)] if isinstance(given, str) else listed(given)
    blocks = [block for message in history for block in listed(mapping(message).get("content"))]
    is_converse = any(isinstance(block, dict) and "type" not in block for block in blocks)
    # Tool calls are not repeated, as each would need a result.
    said = [(role, text) for role, text in (("assistant", answer), ("user", feedback)) if text.strip()]
    return {key: [*history, *(_message(key, role, [{"text": text}] if is_converse else text) for role, text in said)]}


def _message(key: str, role: str, content: Any) -> Json:
    if key == "contents":
        return {"role": "model" if role == "assistant" else role, "parts": [{"text": content}]}
    return {"role": role, "content": content}
