"""Taking out the tool calls that have failed an assertion which drops them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from passmuster.checks.base import CallFinding
from passmuster.engine.calls import choosing
from passmuster.engine.decision import Masked
from passmuster.engine.rule import Rule
from passmuster.engine.run import Run
from passmuster.exchange.response import Choice, Response, ToolCall
from passmuster.formats.calls.base import CallPlace
from passmuster.formats.calls.dropping import drop_calls, ended_by, note_on
from passmuster.formats.editing import CannotEditError
from passmuster.score_request import Exchange


def notes_for(runs: Iterable[Run]) -> dict[CallPlace, str]:
    """For each call that must go: what the model is told."""
    failed: dict[CallPlace, list[tuple[Rule, CallFinding]]] = {}
    for run in runs:
        for choice, rule, call in run.dropped_calls():
            failed.setdefault((choice, call.position), []).append((rule, call))
    return {
        place: note_on(found[0][1].tool, " ".join(dict.fromkeys(_why(rule) for rule, _ in found)))
        for place, found in failed.items()
    }


def _why(rule: Rule) -> str:
    """End users may see it, so a check's own message, which reveals the policy, stays out."""
    return (rule.assertion.description or f"It broke the rule {rule.name}.").strip()


def drop(exchange: Exchange, masked: Masked | None, notes: Mapping[CallPlace, str]) -> Masked:
    """On top of any masks. Raises CannotEditError or UnreadableError."""
    response = exchange.read()
    assert isinstance(response, Response), "an unreadable response has no calls"
    body = response.body if isinstance(exchange.response, Response) else exchange.response
    if masked:
        body, response = masked.response, replace(response, choices=masked.choices)
    if body is None:
        raise CannotEditError("the provider's body is not at hand")
    if exchange.conversation.has_schema and ended_by(response, notes):
        raise CannotEditError("the client would parse the note as the answer to its schema")
    body, edited = drop_calls(body, response, notes, exchange.request or {})
    return Masked(edited.choices[0].answer, edited.choices, response=body)


def check_masked_calls(runs: Sequence[Run], masked: Sequence[Choice]) -> None:
    """Raises CannotEditError if a tool would run on a mask that no assertion has asked for it to get.

    Equal texts are masked alike, so that can befall a call whose arguments are those of another.
    """
    for subject, after in zip(runs[0].subjects, masked, strict=True):
        for call, edited in zip(subject.choice.tool_calls, after.tool_calls, strict=False):
            if call != edited and not call.hosted and not any(_may_mask(run, call) for run in runs):
                raise CannotEditError("a tool would run on a mask")


def _may_mask(run: Run, call: ToolCall) -> bool:
    return call.name in run.policy.inputs.answer_tools or any(
        not rule.assertion.tools or choosing(rule.assertion.tools)(call)
        for rule in run.policy.rules
        if rule.masks and not rule.drops and "tool_calls" in rule.assertion.parts
    )
