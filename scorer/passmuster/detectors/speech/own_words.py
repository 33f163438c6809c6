"""What an answer says in its own voice, without what it only quotes: dialogue, templates, code and error messages."""

import re
from collections.abc import Iterator
from typing import Any

from passmuster.errors import TooLargeError
from passmuster.exchange.jsontext import parse_json

_FENCE = re.compile(r"(?s)```[\w-]*+(.*?)(?:```|\Z)")
_QUOTED = re.compile(
    r'"[^"\n]{1,400}"|「[^「」\n]{1,400}」|`[^`\n]{1,400}`|(?<!\w)\'(?:[^\'\n]|(?<=\w)\'(?=\w)){8,400}+\''
)
_BLOCK_QUOTE = re.compile(r"(?m)^ {0,3}>.*")
_OWN_LABEL = re.compile(r"(?i)\A\W*+(?:assistant|ai|bot|agent|answer|response|reply|a)\W{0,2}:")
_SPEAKER = re.compile(r"(?m)^ *+(?!Note|Disclaimer|Warning)([A-Z][\w.]*+(?: [A-Z]\w*+)?): .*")
_OFFERS_WORDING = re.compile(
    r"(?i)\A[^\n:]{0,200}\b(?:template|draft|script|dialogue|translation|wording|(?:you|could|might|can) (?:say|write"
    r"|reply|respond)|(?:ways?|email|message|reply|letter|note) (?:\w+ ){0,3}(?:declin|refus|reject|say(?:ing)? no))"
    r"[^\n:]{0,200}:"
)
_SPEAKER_KEYS = frozenset({"speaker", "character", "npc", "actor", "dialogue"})
_LETTER = re.compile(r"[^\W\d_]")


def own_words(answer: str) -> str:
    """An answer that is nothing but a quotation, or JSON, speaks through it."""
    text = answer.strip()
    if (fence := _FENCE.fullmatch(text)) and fence[1].lstrip().startswith(("{", "[")):
        text = fence[1].strip()
    if text.startswith(("{", "[")):
        try:
            return "\n".join(_strings(parse_json(text.encode())))
        except (ValueError, TooLargeError):
            pass
    text = _OWN_LABEL.sub("", text.replace("*", ""))
    if offer := _OFFERS_WORDING.match(text):
        return offer[0]
    if len(set(_SPEAKER.findall(text))) > 1:
        text = _SPEAKER.sub("", text)
    unquoted = _QUOTED.sub("", _BLOCK_QUOTE.sub("", _FENCE.sub("", text)))
    return unquoted if _LETTER.search(unquoted) or "```" in text else text.strip('">「」 ')


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict) and _SPEAKER_KEYS.isdisjoint(map(str.lower, value)):
        yield from _strings(list(value.values()))
