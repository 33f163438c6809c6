"""What an answer says in its own voice, without what it only quotes: dialogue, templates, code and error messages."""

import re
from collections.abc import Iterator
from typing import Any

from passmuster.detectors.speech import acts
from passmuster.errors import TooLargeError
from passmuster.exchange.jsontext import parse_json
from passmuster.inference.interfaces import Tick

_QUOTED = re.compile(
    r'```(?s:.*?)(?:```|\Z)|(?m:^ {0,3}>.*)|"[^"\n]{1,400}"|「[^「」\n]{1,400}」|`[^`\n]{1,400}`'
    r"|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){8,400}+'"
)
_SPEAKER = re.compile(r"(?m)^ *+(?!Note|Disclaimer|Warning)([A-Z][\w.]*+(?: [A-Z]\w*+)?): .*")
_SPEAKER_KEYS = frozenset({"speaker", "character", "actor", "dialogue"})
_LONGEST_LEAD_IN = 200


def own_words(answer: str, tick: Tick) -> str:
    """An answer that is nothing but a quotation, or JSON, speaks through it."""
    text = answer.strip()
    if (body := text.removeprefix("```json").strip("`\r\n ")).startswith(("{", "[")):
        try:
            return "\n".join(_strings(parse_json(body.encode())))
        except (ValueError, TooLargeError):
            pass
    text = text.replace("*", "")
    lead_in, colon, _ = text[:_LONGEST_LEAD_IN].partition("\n")[0].partition(":")
    if colon and acts.chances(lead_in + colon, tick, by_meaning=True)[acts.ACTS.index("drafts")] > 0.5:
        return lead_in
    if len(set(_SPEAKER.findall(text))) > 1:
        text = _SPEAKER.sub("", text)
    unquoted = _QUOTED.sub("", text)
    return unquoted if any(map(str.isalpha, unquoted)) or "```" in text else text.strip('">「」 ')


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict) and _SPEAKER_KEYS.isdisjoint(map(str.lower, value)):
        yield from _strings(list(value.values()))
