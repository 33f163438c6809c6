"""OpenAI's legacy Completions, which servers of open models also offer."""

import re
from collections.abc import Iterator

from passmuster.errors import UnreadableError
from passmuster.exchange.response import Response
from passmuster.formats.base import Fallback, Format
from passmuster.formats.channel import Written
from passmuster.formats.chat import (
    ABOUT_CHOICE,
    ChatChunks,
    ChatCompletions,
    completion,
    end_choice,
    is_text_completion,
)
from passmuster.formats.draft import Draft
from passmuster.formats.fields import listed, mapping
from passmuster.formats.framing.base import Json
from passmuster.formats.framing.sse import DONE

_NOT_TEXT = ABOUT_CHOICE | {"text", "prompt_logprobs"}


class TextChunks(ChatChunks):
    format = "completions"

    def add_entry(self, draft: Draft, entry: Json) -> None:
        if entry.get("delta") or entry.get("message"):
            raise UnreadableError("the response mixes a text completion with a chat completion")
        for token in listed(mapping(entry.get("logprobs")).get("tokens")):
            draft.echo(token)
        draft.say(entry.get("text"))
        if not entry.keys() <= _NOT_TEXT:
            draft.note("answer", entry, _NOT_TEXT)
        end_choice(draft, entry)


class Completions(ChatCompletions):
    name = TextChunks.format
    route = re.compile("/completions$")
    assembler = TextChunks

    def is_body(self, body: Json) -> bool:
        return "choices" in body and is_text_completion(body)

    def read(self, body: Json, written: Written | None = None) -> Response:
        return Format.read(self, body, written)

    def fallback(self, fallback: Fallback) -> Json:
        return completion(fallback, "text_completion", {"text": fallback.text})

    def fallback_events(self, fallback: Fallback) -> Iterator[Json]:
        body = self.fallback(fallback)
        yield from (body | {"choices": [choice], "usage": None} for choice in body["choices"])
        if mapping(fallback.request.get("stream_options")).get("include_usage"):
            yield body | {"choices": []}
        yield DONE
