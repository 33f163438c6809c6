"""Answers from a prompt template and a provider."""

from collections.abc import Mapping
from typing import Any

from passmuster.checks.subject import CompiledInputs, Subject, texts_of
from passmuster.checks.variables import PLACEHOLDER, value_of
from passmuster.errors import CheckError, RequestError
from passmuster.exchange.response import Choice
from passmuster.outside.declarations import Provider
from passmuster.score_request import Exchange
from passmuster.workbench.data.rows import question_part


def fill(template: str, fields: Mapping[str, Any]) -> str:
    """Variables mean what they do in a policy, but `context` may be empty: such cases test abstention."""
    choice = Choice("")
    subject = Subject(Exchange(question_part(fields) | {"output": ""}), choice, texts_of(choice), CompiledInputs())

    def value(name: str) -> str:
        if name == "context" and not subject.documents and name not in subject.vars:
            return ""
        return value_of(name, subject)

    try:
        return PLACEHOLDER.sub(lambda match: value(match[1]), template)
    except CheckError as error:
        raise RequestError(str(error)) from None


def request_for(prompt: str) -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": prompt}]}


def for_admission(fields: Mapping[str, Any], request: Mapping[str, Any], provider: Provider) -> dict[str, Any]:
    """The score request for a prompt that is about to be sent. It has no `question`, as that is not what is sent."""
    asked = {name: value for name, value in question_part(fields).items() if name != "question"}
    return asked | {"stage": "prompt", "request": request, "model": provider.model}


def generate(provider: Provider, request: Mapping[str, Any]) -> dict[str, Any]:
    """The score-request fields of a fresh answer. Raises CheckError."""
    from passmuster.inference.providers.client import ProviderClient

    reply = ProviderClient("generation", provider).chat(request)
    fields = {
        "response": reply.body,
        "model": reply.model or provider.model,
        "latency_ms": round(reply.latency_ms, 1),
        "cost_usd": reply.cost_usd,
    }
    return {name: value for name, value in fields.items() if value is not None}
