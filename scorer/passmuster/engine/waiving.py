"""A rule under the exceptions that apply to a request."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from passmuster.checks.base import PASS, Check, Finding
from passmuster.checks.subject import Subject
from passmuster.engine.calls import choosing
from passmuster.engine.rule import Rule

Narrow = Callable[[str, frozenset[str]], Check | None]
"""Compiles the check of the named assertion without some of its entries. None if it has none of them."""


class Waived(NamedTuple):
    """What one exception waives of one assertion. With neither entries nor tools, that is all of it."""

    assertion: str
    exception: str
    entries: frozenset[str]
    tools: tuple[str, ...] = ()


def waiving(rule: Rule, waived: Sequence[Waived], narrow: Narrow) -> Rule:
    own = [one for one in waived if one.assertion == rule.name]
    if whole := [one for one in own if not (one.entries or one.tools)]:
        return rule.lowered("audit", whole[-1].exception)
    if not own:
        return rule
    everywhere = frozenset().union(*(one.entries for one in own if not one.tools))
    by_tool = [(choosing(one.tools), one.entries and one.entries | everywhere) for one in own if one.tools]
    exceptions = [one.exception for one in own]
    excused = f"it fails only on {'what' if by_tool else 'entries that'} the exception {', '.join(exceptions)} waives"

    def passes(finding: Finding) -> bool:
        return rule.outcome(finding) in ("pass", "skipped")

    def without(entries: frozenset[str]) -> Check:
        return (entries and narrow(rule.name, entries)) or rule.check

    def check(subject: Subject) -> Finding:
        # The whole check goes first, so a clean response costs no more than it does without the exception.
        if passes(finding := rule.check(subject)):
            return finding
        spared = {
            view.position
            for applies, entries in by_tool
            for view in subject.calls(applies)
            if not entries or passes(without(entries)(subject.only_call(view.position)))
        }
        if not spared and without(everywhere) is rule.check:
            return finding
        finding = without(everywhere)(subject.without_calls(spared) if spared else subject)
        if not passes(finding):
            return finding
        finding = PASS if finding.outcome == "skipped" else finding
        return replace(finding, message=excused, detail={**(finding.detail or {}), "exceptions": exceptions})

    return replace(rule, check=check, appeal=rule.appeal and waiving(rule.appeal, waived, narrow))
