"""Responses and conversations as the text that a person is shown."""

from collections.abc import Iterable

from passmuster.engine.decision import Decision
from passmuster.exchange.conversation import Turn
from passmuster.exchange.response import Response, ToolCall
from passmuster.score_request import Exchange


def answers_of(exchange: Exchange) -> list[str]:
    """For each choice of a response: its answer, and the tools that it calls."""
    response = exchange.read()
    if not isinstance(response, Response):
        return [""]
    return [_with_calls(choice.answer, choice.tool_calls) for choice in response.choices]


def masked_answers_of(decision: Decision) -> list[str]:
    """As `answers_of`, for what the client gets under the verdict `redact`."""
    body = decision.response
    return [decision.replacement or ""] if body is None else answers_of(Exchange({"response": body}))


def transcript(turns: Iterable[Turn]) -> str:
    """Tool results are left out, as they are shown as the context."""
    texts = ((turn.role, _with_calls(turn.text, turn.tool_calls)) for turn in turns)
    return "\n".join(f"{role}: {text}" for role, text in texts if text)


def _with_calls(text: str, calls: Iterable[ToolCall]) -> str:
    return "\n".join(filter(None, (text, *(f"{call.name}({call.arguments})" for call in calls))))
