"""The fields that make a judge's reply short, steady and well formed, and doing without those that a server lacks."""

import math
import re
import time
from typing import Any

from passmuster.outside.declarations import Provider

DEFAULT_TOKENS = 4096

_REMEMBER_SECONDS = 600
_CAP = "max_completion_tokens"
_NAMED_BY = {
    "temperature": re.compile(r"temperature"),
    _CAP: re.compile(_CAP),
    "response_format": re.compile(r"response.format|json.schema|structured.output"),
}
_ABOUT_THE_PROMPT = re.compile(r"context.(?:length|window|size)|too (?:long|large|many)|exceed")


class JudgeOptions:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._lacked_until: dict[str, float] = {}

    def lacked(self) -> frozenset[str]:
        """What the server has lately said that it does not support."""
        now = time.monotonic()
        return frozenset(name for name in _NAMED_BY if self._lacked_until.get(name, -math.inf) > now)

    def remember(self, lacked: frozenset[str]) -> None:
        """For a while only, as the server behind an endpoint can change."""
        self._lacked_until |= dict.fromkeys(lacked, time.monotonic() + _REMEMBER_SECONDS)

    def fields(self, schema: dict[str, Any], lacked: frozenset[str]) -> dict[str, Any]:
        shape = {"type": "json_schema", "json_schema": {"name": "verdict", "strict": True, "schema": schema}}
        wanted = {"temperature": 0, _CAP: DEFAULT_TOKENS, "response_format": shape} | self._provider.chat_fields()
        fields = {name: value for name, value in wanted.items() if value is not None and name not in lacked}
        if _CAP in lacked and wanted[_CAP]:
            fields.setdefault("max_tokens", wanted[_CAP])  # Its older name.
        return fields

    def plain_fields(self) -> dict[str, Any]:
        """Only what the administrator has set."""
        return {name: value for name, value in self._provider.chat_fields().items() if value is not None}


def lacked_in(complaint: str) -> frozenset[str]:
    """The fields that a server's refusal names, in whatever words. None, if it is about this one prompt."""
    complaint = complaint.casefold()
    if _ABOUT_THE_PROMPT.search(complaint):
        return frozenset()
    return frozenset(name for name, mention in _NAMED_BY.items() if mention.search(complaint))
