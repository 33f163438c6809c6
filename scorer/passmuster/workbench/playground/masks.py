"""A masked response beside the original, with the differences marked."""

import re
from difflib import SequenceMatcher
from typing import Any

from passmuster.engine.decision import Decision
from passmuster.exchange.jsontext import as_text
from passmuster.score_request import Exchange
from passmuster.workbench.shown import answers_of, masked_answers_of

_TOKEN = re.compile(r"\[\w+\]|\w+|\s+|.")
_MOST_TOKENS = 4000
"""Comparing is quadratic at worst, so past this the whole text is marked as one difference."""


def side_by_side(exchange: Exchange, decision: Decision) -> dict[str, Any]:
    """For each choice, runs of text as `[original, masked]`. The two are equal where nothing was masked."""
    pairs = zip(answers_of(exchange), masked_answers_of(decision), strict=True)
    return {
        "choices": [_runs(original, masked) for original, masked in pairs],
        "body": as_text(decision.response),
    }


def prompt_side_by_side(exchange: Exchange, decision: Decision) -> dict[str, Any]:
    """The same for all that the user wrote, as one text."""
    fields = {"question": decision.replacement if exchange.question else None, "request": decision.request}
    sides = (exchange.prompt, Exchange(fields | {"stage": "prompt"}).prompt)
    original, masked = ("\n\n".join(text for texts in side.texts.values() for text in texts) for side in sides)
    return {"choices": [_runs(original, masked)], "body": as_text(decision.request)}


def _runs(original: str, masked: str) -> list[tuple[str, str]]:
    before, after = _TOKEN.findall(original), _TOKEN.findall(masked)
    if len(before) > _MOST_TOKENS:
        return [(original, masked)]
    changes = SequenceMatcher(None, before, after).get_opcodes()
    return [("".join(before[start:end]), "".join(after[first:last])) for _, start, end, first, last in changes]
