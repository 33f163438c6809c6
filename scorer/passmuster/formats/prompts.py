"""What a provider request shows the model: reading it, changing it, and asking again after it."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import getitem
from sys import getsizeof
from typing import Any

from passmuster.exchange.edit import Replacement, replaced
from passmuster.formats.editing import CannotEditError
from passmuster.formats.fields import listed, mapping
from passmuster.formats.framing.base import Json
from passmuster.formats.passages import USER, Origin, Path, passages_of, text_in

_HISTORIES = ("messages", "input", "contents")
_CONTAINER_BYTES = 184
"""A small dict."""

RequestEditor = Callable[[Origin, str], Sequence[Replacement]]
"""What to replace in a text, in order and without overlaps. It is given the texts in the request's order."""


class Prompt:
    """The different texts of a request and a question, by their origin."""

    def __init__(self, request: Mapping[str, Any] | None, question: str | None, *, everything: bool = False) -> None:
        """Without `everything`, only the user's texts and the results of tools."""
        self.request = request
        self.texts: dict[Origin, dict[str, None]] = {}
        self.latest = question or ""
        """The last thing that the user wrote."""
        self.size = len(self.latest)
        """In characters."""
        containers = 0
        for origin, text, paths in passages_of(request or {}, everything=everything):
            if (texts := self.texts.get(origin)) is None:
                texts = self.texts[origin] = {}
            texts[text] = None
            containers += len(paths[0]) - 1
            self.size += len(text)
            if origin is USER and not question:
                self.latest = text
        if question:
            self.texts.setdefault(USER, {})[question] = None
        self.weight = 2 * sum(map(getsizeof, self.texts.values())) + containers * _CONTAINER_BYTES
        """The bytes of memory that it takes beside the request, with a masked copy of all that holds a text."""
        self.found: dict[object, Any] = {}
        """For each check to keep its finding in."""


def edit_request(request: Mapping[str, Any], editor: RequestEditor, *, everything: bool = False) -> Mapping[str, Any]:
    """It shares with the given request all that has not changed, and is that request if nothing has.

    Raises CannotEditError.
    """
    edited: Json | None = None
    for origin, text, paths in passages_of(request, everything=everything):
        if replacements := editor(origin, text):
            edited = edited or dict(request)
            values = [reduce(getitem, path, request) for path in paths]  # type: ignore[arg-type]
            lines = [text] if len(paths) == 1 else list(map(text_in, values))
            for path, value, line in zip(paths, values, _replaced_across(lines, replacements), strict=True):
                _put(edited, request, path, line if isinstance(value, str) else _parsed(line))
    return edited or request


def _replaced_across(lines: Sequence[str], replacements: Sequence[Replacement]) -> list[str]:
    """In the text that the lines make together. The new text goes into the line where the old one begins."""
    if len(lines) == 1:
        return [replaced(lines[0], replacements)]
    done, start, waiting = [], 0, list(reversed(replacements))
    for line in lines:
        own, end = [], start + len(line)
        while waiting and waiting[-1].start <= end:
            first, last, new = waiting.pop()
            own.append(Replacement(first - start, last - start, new))
            if last > end + 1:
                waiting.append(Replacement(end + 1, last, ""))
        done.append(replaced(line, own))
        start = end + 1
    return done


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise CannotEditError("an object in the request would no longer be JSON") from None


def _put(edited: Any, original: Any, path: Path, value: Any) -> None:
    for step in path[:-1]:
        original = original[step]
        if edited[step] is original:
            edited[step] = dict(original) if isinstance(original, dict) else list(original)
        edited = edited[step]
    edited[path[-1]] = value


def follow_up(request: Mapping[str, Any], answer: str, feedback: str | None) -> Json:
    """The field to change in a request so that the model sees its answer, and what to mend in it.

    There is none without feedback, or where the request is no conversation. Then it is simply sent again.
    """
    key = next((key for key in _HISTORIES if request.get(key)), None)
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
