"""A check that is run on each tool call, and the one finding that sums its calls up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from passmuster.checks.base import PASS, CallFinding, Check, Finding, Span, skipped
from passmuster.checks.subject import Subject
from passmuster.errors import CheckError
from passmuster.exchange.response import ToolCall
from passmuster.policy.match import globs

NO_CALL = skipped("the turn has no call that it applies to")

BADNESS = {"skipped": 0, "pass": 1, "error": 2, "fail": 3}


def choosing(tools: Sequence[str] | None) -> Callable[[ToolCall], bool]:
    """Which calls a rule applies to. One that the provider has already run counts only if `tools` covers it."""
    if pattern := globs(tools):
        return lambda call: bool(call.name and pattern.match(call.name))
    return lambda call: not call.hosted


def on_each_call(check: Check, applies: Callable[[ToolCall], bool], threshold: float) -> Check:
    def on_calls(subject: Subject) -> Finding:
        return summed_up([_judged(check, view, threshold) for view in subject.calls(applies)])

    return on_calls


def _judged(check: Check, view: Subject, threshold: float) -> CallFinding:
    try:
        view.exchange.tick()
        finding = check(view)
    except CheckError as problem:
        finding = Finding(0.0, str(problem), outcome="error")
    outcome = finding.outcome or ("pass" if finding.score >= threshold else "fail")
    if outcome == "fail" and not finding.message:
        finding = replace(finding, message=f"scored {finding.score:.2f}; the threshold is {threshold:g}")
    assert view.call, "it is the view of a call"
    return CallFinding(len(view.earlier_calls), "" if finding is PASS else view.name_of(view.call), outcome, finding)


def summed_up(calls: Sequence[CallFinding]) -> Finding:
    """The finding of the worst call, with the hits of them all."""
    if not calls:
        return NO_CALL
    if all(call.finding is PASS for call in calls):
        return PASS
    worst = max(calls, key=lambda call: (BADNESS[call.outcome], -call.finding.score))
    finding = replace(worst.finding, calls=calls)
    if worst.outcome in ("fail", "error"):
        finding.message = worst.message
        finding.detail = {**(finding.detail or {}), "call": worst.position, "tool": worst.tool}
    if finding.spans:
        finding.spans = lambda: list(_spans(calls))
    return finding


def _spans(calls: Iterable[CallFinding]) -> Iterable[Span]:
    return (span for call in calls if call.finding.spans for span in call.finding.spans())
