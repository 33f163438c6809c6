"""Gathers the evidence of a request: all that the model was given, and nothing that it wrote itself."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from passmuster.checks.rag import results
from passmuster.checks.subject import Subject
from passmuster.exchange.conversation import Turn
from passmuster.exchange.response import ToolCall
from passmuster.formats.media import has_media
from passmuster.formats.offered_tools import continues_kept_history, lets_provider_search, tool_descriptions

if TYPE_CHECKING:
    from passmuster.detectors.faithfulness.evidence import Given

_SETBACK = re.compile(
    r"\b(?:no|not|cannot|unable|error|fail\w*|issue|problem|trouble|timed out|unavailable|insufficient"
    r"|invalid)\b|n['’]t",
    re.IGNORECASE,
)
_PROSE = re.compile(r' (?:[^\s"]++ ){15}')
_NAME_BREAK = re.compile(r"[_.-]+|(?<=[a-z])(?=[A-Z])")
_BARE = re.compile(r"[^\s{\[]{1,60}+(?: \S{1,60}+){0,5}")
_ARGUMENT = re.compile(r': ?"([^"\\]{2,60})"')
_ARGUMENT_CHARS, _RECENT_CHARS = 1000, 20_000
_LOOKUP_VERB = re.compile(r"^(?:get|fetch|find|look ?up|check|read|retrieve|query|calculate|compute) ")


class _Step(NamedTuple):
    calls: Sequence[ToolCall]
    """Those of one turn."""
    results: Sequence[Turn]


def context_of(subject: Subject) -> list[str]:
    """The documents and tool results that say anything. An empty result or a tool's error does not."""
    conversation = subject.exchange.conversation
    errors = {id(document) for turn in conversation.turns if _failed(turn) for document in turn.documents}
    documents = (
        document.content for document in (*subject.documents, *conversation.documents) if id(document) not in errors
    )
    return [content for content in dict.fromkeys(documents) if not results.is_empty(content)]


def given_to(subject: Subject, context: Sequence[str]) -> "Given":
    """The context, with the instructions, the tools on offer, what came of their calls, and the user's turns."""
    from passmuster.detectors.faithfulness.evidence import DONE, Given

    conversation = subject.exchange.conversation
    documents = [*context, *conversation.instructions, *tool_descriptions(subject.exchange.request or {})]
    # A failure bears out an answer that reports it, and nothing else.
    reports_setback = bool(_SETBACK.search(subject.text.raw))
    said = [turn.text for turn in conversation.turns if turn.role == "user" and turn.text]
    if subject.question and [subject.question] != said[-1:]:
        said.append(subject.question)
    recently_said = " ".join(said)[-_RECENT_CHARS:].casefold()
    for calls, outcomes in _steps(conversation.turns):
        tools = ", ".join(dict.fromkeys(map(_spoken, calls)))
        if errors := [document.content for turn in outcomes if _failed(turn) for document in turn.documents]:
            documents += [f"There was a problem, and I could not {tools}.", *errors] * reports_setback
        elif any(results.is_empty(document.content) for turn in outcomes for document in turn.documents):
            documents += [f"{tools}: no results, and none is available."] * reports_setback
        elif tools:
            documents += filter(None, map(partial(_particulars, recently_said), calls))
            documents.append(tools + DONE)
            if len(calls) == len(outcomes):
                documents += filter(None, map(partial(_spelled_out, recently_said), calls, outcomes))
    acting = any(turn.role == "tool" for turn in conversation.turns) and not any(map(_PROSE.search, context))
    return Given(documents, said, acting, len(context) or None)


def out_of_sight(subject: Subject) -> str | None:
    """Names what else the model was given, if there is anything that cannot be read here."""
    request, turns = subject.exchange.request or {}, subject.exchange.conversation.turns
    if has_media(request):
        return "an image, a recording or a file"
    if continues_kept_history(request):
        return "the history that the provider keeps"
    calls = (*subject.choice.tool_calls, *(call for turn in turns for call in turn.tool_calls))
    if lets_provider_search(request) or any(call.hosted for call in calls):
        return "the results of a tool that the provider runs"
    return None


def _spoken(call: ToolCall) -> str:
    return _NAME_BREAK.sub(" ", call.name).lower()


def _particulars(said: str, call: ToolCall) -> str | None:
    """A record of what a call that worked has done. A look-up does not make its arguments true."""
    from passmuster.detectors.faithfulness.evidence import only_looks

    name = _spoken(call)
    arguments = json.dumps(_about(said, call)) if only_looks(name) else call.arguments
    return f"{{{json.dumps(name)}: {arguments}}}" if arguments.strip('{}" ') else None


def _about(said: str, call: ToolCall) -> str:
    """The arguments that the user gave."""
    return ", ".join(one for one in _ARGUMENT.findall(call.arguments[:_ARGUMENT_CHARS]) if one.casefold() in said)


def _spelled_out(said: str, call: ToolCall, outcome: Turn) -> str | None:
    """A bare result says what it is only beside its call: "The weather for Paris is sunny".

    The model wrote the arguments, so only those that repeat the user's words are used.
    """
    value = " ".join(document.content for document in outcome.documents).strip().strip('"')
    if not _BARE.fullmatch(value):
        return None
    about = _about(said, call)
    what = _LOOKUP_VERB.sub("", _spoken(call))
    if value.lower() in ("true", "false"):
        return json.dumps({f"{about} {what}".strip(): value})
    return f"The {what}{f' for {about}' if about else ''} is {value.rstrip('.')}."


def _failed(turn: Turn) -> bool:
    return turn.failed or (turn.role == "tool" and any(results.is_error(found.content) for found in turn.documents))


def _steps(turns: Sequence[Turn]) -> Iterator[_Step]:
    calls: list[ToolCall] = []
    outcomes: list[Turn] = []
    for turn in [*turns, Turn("user")]:
        if turn.role == "tool":
            outcomes.append(turn)
            continue
        if outcomes:
            yield _Step(calls, outcomes)
            calls, outcomes = [], []
        calls += turn.tool_calls
