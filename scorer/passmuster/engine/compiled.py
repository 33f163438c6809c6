"""A policy, compiled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from passmuster.checks.base import PASS, Check, Finding
from passmuster.checks.subject import Inputs, Subject
from passmuster.engine.decision import Cohort, PolicyReport
from passmuster.engine.matching import Matcher
from passmuster.engine.prompt_masking import PromptMasker
from passmuster.engine.rule import Rule
from passmuster.exchange.verdicts import Action, Mode
from passmuster.policy.resources import PolicyKey
from passmuster.policy.spec import PassPolicy, PolicySpec, Thresholds

_MOST_VARIANTS = 64

Narrow = Callable[[str, frozenset[str]], Check | None]
"""Compiles the check of the named assertion without some of its entries. None if it has none of them."""


class Waived(NamedTuple):
    """What one exception waives of one assertion."""

    assertion: str
    exception: str
    entries: frozenset[str]
    """Empty for the whole assertion."""


@dataclass(eq=False)
class CompiledPolicy:
    key: PolicyKey
    spec: PolicySpec
    revision: str
    matcher: Matcher
    inputs: Inputs
    rules: Sequence[Rule]
    cost: int
    """Worst-case steps of its deterministic checks for each byte."""
    narrow: Narrow
    mode: Mode = "enforce"
    """Lower where a rollout runs this revision beside the one that enforces."""
    cohort: Cohort | None = None

    def __post_init__(self) -> None:
        self.action: Action = self.spec.failure_action.action
        self.waits = any(rule.before_reply and not rule.immediate for rule in self.rules)
        """The verdict may wait for a model."""
        self.masks = any(rule.masks and rule.enforcing for rule in self.rules)
        self.reads_prompt = any(rule.reads_prompt for rule in self.rules)
        self.guards_prompt = any(rule.reads_prompt and rule.enforcing for rule in self.rules)
        self.rereads_prompt = any(rule.reads_prompt and not (rule.masks and rule.enforcing) for rule in self.rules)
        """It reads the request when the response is scored, too."""
        masking = (rule for rule in self.rules if rule.reads_prompt and rule.masks and rule.enforcing)
        self.prompt_maskers = [PromptMasker(rule.check, self.inputs, rule.assertion.restore) for rule in masking]
        self.restores = any(masker.restores for masker in self.prompt_maskers)
        self.defers = not all(rule.before_reply for rule in self.rules)
        self.clean_row: list[Finding | None] = [PASS if rule.immediate else None for rule in self.rules]
        self.clean_report: PolicyReport | None = None
        self._variants: dict[object, CompiledPolicy] = {}

    @cached_property
    def on_prompt(self) -> "CompiledPolicy":
        """Only its rules that read the prompt. Each must pass, as no other is there to vote."""
        spec = self.spec.model_copy(update={"pass_policy": PassPolicy(), "thresholds": Thresholds()})
        policy = replace(self, spec=spec, rules=[rule for rule in self.rules if rule.reads_prompt])
        if policy.action == "retry":
            policy.action = "escalate"
        return policy

    def variant(self, mode: Mode, cohort: Cohort | None, waived: Sequence[Waived] = ()) -> "CompiledPolicy":
        """The same checks under a lower mode, or with assertions waived by exceptions."""
        key = (mode, cohort, *waived)
        if (variant := self._variants.get(key)) is None:
            rules = [self._waiving(rule, waived).lowered(mode) for rule in self.rules]
            variant = replace(self, rules=rules, mode=mode, cohort=cohort)
            if len(self._variants) < _MOST_VARIANTS:
                self._variants[key] = variant
        return variant

    def _waiving(self, rule: Rule, waived: Sequence[Waived]) -> Rule:
        own = [one for one in waived if one.assertion == rule.name]
        if whole := [one for one in own if not one.entries]:
            return rule.lowered("audit", whole[-1].exception)
        if not own:
            return rule
        entries = frozenset().union(*(one.entries for one in own))
        exceptions = [one.exception for one in own]
        excused = f"it fails only on entries that the exception {', '.join(exceptions)} waives"

        def check(subject: Subject) -> Finding:
            # The whole check goes first, so a clean response costs no more than it does without the exception.
            finding = rule.check(subject)
            if rule.outcome(finding) != "fail" or (narrowed := self.narrow(rule.name, entries)) is None:
                return finding
            finding = narrowed(subject)
            if rule.outcome(finding) != "pass":
                return finding
            return replace(finding, message=excused, detail={**(finding.detail or {}), "exceptions": exceptions})

        return replace(rule, check=check, appeal=rule.appeal and self._waiving(rule.appeal, waived))
