"""Running a check on each tool call, and the one finding that sums the calls up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from passmuster.checks.base import BADNESS, PASS, CallFinding, Check, Finding, Span, skipped
from passmuster.checks.subject import Subject
from passmuster.errors import CheckError

NO_CALL = skipped("the turn has no call that it applies to")


def judged(check: Check, view: Subject, threshold: float = 1) -> CallFinding:
    """An error on one call leaves the others to be judged."""
    try:
        view.exchange.tick()
        finding = check(view)
    except CheckError as problem:
        finding = Finding(0.0, str(problem), outcome="error")
    outcome = finding.outcome or ("pass" if finding.score >= threshold else "fail")
    if outcome == "fail" and not finding.message:
        finding = replace(finding, message=f"scored {finding.score:.2f}; the threshold is {threshold:g}")
    assert view.call and view.position is not None, "it is the view of a call"
    return CallFinding(view.position, "" if finding is PASS else view.name_of(view.call), outcome, finding)


def summed_up(calls: Sequence[CallFinding]) -> Finding:
    """The finding of the worst call, with the hits of them all."""
    if not calls:
        return NO_CALL
    if all(call.finding is PASS for call in calls):
        return PASS
    worst = max(calls, key=lambda call: (BADNESS[call.outcome], -call.finding.score))
    finding = replace(worst.finding, calls=calls)
    if worst.outcome in ("fail", "error"):
        failed = [call.position for call in calls if call.outcome == worst.outcome]
        finding.message = worst.message
        finding.tools = tuple(dict.fromkeys(call.tool for call in (worst, *calls) if call.outcome in ("fail", "error")))
        finding.detail = {**(finding.detail or {}), "tool": worst.tool, "call": worst.position, "calls": failed}
    if finding.spans:
        finding.spans = lambda: list(_spans(calls))
    return finding


def _spans(calls: Iterable[CallFinding]) -> Iterable[Span]:
    return (span for call in calls if call.finding.spans for span in call.finding.spans())
