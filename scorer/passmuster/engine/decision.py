"""What the engine answers. A decision belongs to its caller; what it shares with others cannot be changed."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from passmuster.checks.base import Outcome
from passmuster.engine.feedback import feedback_on
from passmuster.engine.restoring import Restoration
from passmuster.exchange.response import Choice
from passmuster.exchange.verdicts import STRICTNESS, Action, Verdict, verdict_of, withholds
from passmuster.formats.prompts import Prompt
from passmuster.policy.assertion import Mode, Severity
from passmuster.policy.spec import Capture, FailureAction

Cohort = Literal["canary", "baseline"]
T = TypeVar("T")

_MOST_CACHED = 16_384
_MOST_FOR_A_POLICY = 16
"""Room for a rollout and for exceptions. Each edit would otherwise leave its reports behind."""


@dataclass(frozen=True, slots=True)
class Result:
    """How one assertion fared on its worst choice."""

    policy: str
    name: str
    type: str
    layer: int
    mode: Mode
    severity: Severity
    outcome: Outcome
    score: float | None
    threshold: float
    message: str
    choice: int
    detail: Mapping[str, Any] | None
    """A copy of its own. A result that has one is never shared."""
    exception: str | None = None
    """The QualityPolicyException under which it counts as passed."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "policy": self.policy,
            "name": self.name,
            "type": self.type,
            "layer": self.layer,
            "mode": self.mode,
            "severity": self.severity,
            "outcome": self.outcome,
            "score": self.score,
            "threshold": self.threshold,
            "message": self.message,
            "choice": self.choice,
            "detail": dict(self.detail or {}),
        } | ({"exception": self.exception} if self.exception else {})


@dataclass(frozen=True, slots=True, eq=False)
class PolicyReport:
    """How one policy fared."""

    name: str
    namespace: str | None
    revision: str
    version: str | None
    failure_action: FailureAction = field(repr=False)
    capture: Capture | None = field(repr=False)
    cohort: Cohort | None
    """Which side of the policy's rollout this response fell on."""
    action: Action
    audit_action: Action
    """What it would have been, had the critical `audit` assertions counted too."""
    aggregate: float | None
    reason_codes: tuple[str, ...]
    degraded: bool
    results: tuple[Result, ...]
    faults: tuple[str, ...]
    """What the model would have to mend."""
    clean: bool
    """Every check passed plainly. All such responses get this same object."""

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.action)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "namespace": self.namespace,
            "revision": self.revision,
            "verdict": self.verdict,
            "aggregate": self.aggregate,
        }


class ReportCache(dict[PolicyReport, T]):
    """`cache[report]` is `derive(report)`, worked out only once for a clean report, as that one will come again."""

    def __init__(self, derive: Callable[[PolicyReport], T]) -> None:
        self._derive = derive
        self._by_policy: dict[tuple[str | None, str], list[PolicyReport]] = {}

    def __missing__(self, report: PolicyReport) -> T:
        derived = self._derive(report)
        if report.clean:
            if len(self) >= _MOST_CACHED:
                self.clear()  # Most of them belong to policies that are gone.
                self._by_policy.clear()
            self[report] = derived
            (kept := self._by_policy.setdefault((report.namespace, report.name), [])).append(report)
            if len(kept) > _MOST_FOR_A_POLICY:
                self.pop(kept.pop(0), None)
        return derived


OPTIONAL_FIELDS = ("feedback", "max_attempts", "response", "request")


def optional_fields(decision: Any) -> dict[str, Any]:
    """Those that are set, for a decision as JSON. Bytes are text there, so those of a binary stream are left out."""
    fields = {}
    for name in OPTIONAL_FIELDS:
        if (value := getattr(decision, name)) is not None:
            with suppress(UnicodeDecodeError):
                fields[name] = value.decode() if isinstance(value, bytes) else value
    return fields


class Masked(NamedTuple):
    text: str
    """The answer, or else the last thing that the user wrote."""
    choices: Sequence[Choice]
    response: Any = None
    request: Any = None
    """The body that was masked, in the form that it was given in; None if only a text was given."""
    prompt: Prompt | None = None
    restoration: Restoration | None = None
    """If values are to be put back for the prompt's masks, or have been in the response."""


class Decision:
    """The verdict on one response or prompt: that of its strictest policy."""

    # Defaults stand on the class, so that a clean pass does not pay for them.
    replacement: str | None = None
    response: Any = None
    """With `redact`: the provider's body, masked."""
    request: Any = None
    """With `redact` on a prompt: the provider request, masked."""
    masked: Masked | None = None
    """With `redact`, for the call that this decision is a part of."""
    feedback: str | None = None
    """Tells the model what to mend. It reveals the policy, so it is not for end users."""
    max_attempts: int | None = None
    """With `retry`: the most answers to ask for, with the first."""

    def __init__(self, id: str | None, policies: Sequence[PolicyReport], masked: Masked | None = None) -> None:
        self.id = id or os.urandom(16).hex()
        self.policies = policies
        self.verdict: Verdict = "allow"
        self.reason_codes = ["ok" if policies else "no_policy"]
        self.retry = self.degraded = False
        failed = False
        for report in policies:
            self.degraded |= report.degraded
            failed |= report.action != "allow"
        if failed:
            self._follow(max(policies, key=lambda report: STRICTNESS[report.action]))
        # A value that is put back changes the text though no check has failed.
        if masked and not withholds(self.verdict):
            self.verdict, self.masked = "redact", masked
            self.replacement, self.response, self.request = masked.text, masked.response, masked.request

    def _follow(self, strictest: PolicyReport) -> None:
        self.verdict = strictest.verdict
        self.retry = strictest.action == "retry"
        deciding = (report for report in self.policies if report.verdict == self.verdict)
        self.reason_codes = list(dict.fromkeys(code for report in deciding for code in report.reason_codes))
        if withholds(self.verdict):
            self.feedback = feedback_on(fault for report in self.policies for fault in report.faults)
        if self.retry:
            self.max_attempts = min(one.failure_action.max_attempts for one in self.policies if one.action == "retry")
        elif self.verdict == "fallback":
            self.replacement = strictest.failure_action.fallback_message

    def count_attempt(self, attempt: int) -> None:
        """This was the answer to that attempt, from 1. After the last, there is no retry."""
        self.retry = self.retry and attempt < (self.max_attempts or 0)

    @property
    def reason_code(self) -> str:
        return self.reason_codes[0]

    @property
    def results(self) -> list[Result]:
        return [result for report in self.policies for result in report.results]

    @property
    def audit_verdict(self) -> Verdict:
        """The verdict, had the critical `audit` assertions counted too."""
        actions = [action for report in self.policies for action in (report.action, report.audit_action)]
        return verdict_of(max(actions, key=STRICTNESS.__getitem__)) if actions else "allow"

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "verdict": self.verdict,
            "reason_code": self.reason_code,
            "reason_codes": list(self.reason_codes),
            "replacement": self.replacement,
            "retry": self.retry,
            "degraded": self.degraded,
            "policies": [report.to_dict() for report in self.policies],
            "results": [result.to_dict() for result in self.results],
        } | optional_fields(self)

    def __repr__(self) -> str:
        return f"Decision(verdict={self.verdict!r}, reason_codes={self.reason_codes!r}, id={self.id!r})"
