"""The shape of `status` and of a team's report, for the CRDs and `kubectl explain`. The tests hold the code to it."""

from typing import Literal

from pydantic import Field

from passmuster.authored.strict import StrictModel
from passmuster.cluster.config import Phase
from passmuster.policy.gating import Reason


class Condition(StrictModel):
    type: Literal["Ready", "Reconciling", "Stalled"] = Field(description="Exactly one of the three is true.")
    status: Literal["True", "False"] = Field(description="Whether it holds.")
    reason: str = Field(description="The cause, in one word.")
    message: str = Field(description="The cause, in full.")
    observed_generation: int = Field(description="The generation that it is about.")
    last_transition_time: str = Field(description="When `status` last changed.")


class Scorers(StrictModel):
    loaded: int = Field(description="Those that serve what the operator has published.")
    total: int = Field(description="Those that are live.")


class StatusSummary(StrictModel):
    scorers: str = Field(description="Loaded and total.")
    would_block: str | None = Field(None, description="The share of `traffic.wouldBlock`.")
    policy: str | None = Field(None, description="The policy that an exception is about.")


class FailureCount(StrictModel):
    assertion: str = Field(description="Its name.")
    count: int = Field(description="The responses on which it failed, or could not tell.")


class Traffic(StrictModel):
    matched: int = Field(description="Responses that the policy applied to.")
    would_block: int = Field(
        description="Those that it failed and withheld, or would have with audit assertions enforcing."
    )
    unreadable: int = Field(0, description="Those on which no check could run. Where it enforces, they are withheld.")
    verdicts: dict[str, int] = Field({}, description="Those that it failed, by the verdict that it gave or would have.")
    enforced: dict[str, int] = Field(
        {}, description="The verdicts other than `allow` that took effect, from either revision of a rollout."
    )
    failures: list[FailureCount] = Field([], description="The ten assertions that fail most.")


class _StepCounts(StrictModel):
    evaluated: int = Field(description="Responses of the step that both revisions judged in full.")
    newly_withheld: int = Field(description="Those that the new revision fails and the previous one allowed.")
    new_verdicts: dict[str, int] = Field(
        {}, description="The same by the verdict of the new revision, with those that it newly masks as `redact`."
    )
    newly_allowed: int = Field(
        description="Those that the new revision treats more mildly: it delivers or no longer masks them."
    )
    errors: int = Field(description="Further responses, on which a check of the new revision could not tell.")
    unreadable: int = Field(
        0, description="Further responses, which cannot be read and which only the new revision withholds for it."
    )


class TroubledNamespace(_StepCounts):
    name: str = Field(description="The namespace.")
    message: str = Field(description="Which limit it is over.")


class Conversations(StrictModel):
    sampled: int = Field(description="Conversations of the step, picked at random once there are more than 500.")
    touched: int = Field(description="Those in which the new revision newly withholds, masks or drops anything.")


class RolloutStatus(_StepCounts):
    phase: Phase = Field(description="Where the rollout stands.")
    percent: int = Field(description="The share of traffic that the new revision enforces on.")
    reason: Reason | None = Field(None, description="Why it does not advance.")
    message: str | None = Field(None, description="The same with figures.")
    revision: str = Field(description="The new revision.")
    previous_revision: str | None = Field(None, description="The revision that enforces on the rest.")
    since: str = Field(description="When this step began, or the rollout ended.")
    failures: list[FailureCount] = Field([], description="The ten assertions of the new revision that fail most.")
    conversations: Conversations | None = Field(None, description="How many conversations the change touches.")
    namespaces: list[TroubledNamespace] = Field(
        [], description="For a cluster policy: up to ten namespaces that are over a limit by themselves."
    )


class CompleteRevision(StrictModel):
    revision: str = Field(description="Its name.")
    behaviour: str | None = Field(None, description="A name for it that no `description` or `version` changes.")


class ActiveException(StrictModel):
    name: str = Field(description="The QualityPolicyException.")
    assertions: list[str] = Field(description="What it waives.")
    entries: list[str] = Field([], description="The first ten entries, where it waives no more than those.")
    tools: list[str] = Field([], description="The first ten tools, where it covers only their calls.")
    expires: str = Field(description="When it ends.")


class _Status(StrictModel):
    observed_generation: int = Field(description="The generation that this status is about; -1 before the first.")
    conditions: list[Condition] = Field(
        [], description="`Ready` means that every live scorer, and at least one, serves this generation."
    )
    scorers: Scorers | None = Field(None, description="How many scorers have it.")
    summary: StatusSummary | None = Field(None, description="Text for the columns of `kubectl get`.")


class PolicyStatus(_Status):
    revision: str | None = Field(None, description="The revision in force, as decisions and spans name it.")
    version: str | None = Field(None, description="The `version` of that revision.")
    mode: Literal["enforce", "audit", "shadow", "disabled"] | None = Field(None, description="Its mode.")
    streaming: Literal["passthrough", "incremental", "held"] | None = Field(
        None, description="What it does to streamed responses."
    )
    last_matched: str | None = Field(None, description="When the policy last applied to a response.")
    traffic: Traffic | None = Field(None, description="Counts since this revision, or this step, began.")
    rollout: RolloutStatus | None = Field(None, description="The latest rollout.")
    complete_revisions: list[CompleteRevision] = Field(
        [], description="The last ten that enforced on all traffic, the latest first. A return to one needs no rollout."
    )
    exceptions: list[ActiveException] = Field([], description="Up to ten exceptions that have not expired.")
    last_good_spec: str | None = Field(
        None, description="As JSON, the last good revision, while it is in force in place of `spec` or beside it."
    )


class ExceptionStatus(_Status):
    phase: Literal["Active", "Expired", "Ineffective"] | None = Field(None, description="Whether it waives anything.")


class ReportResult(StrictModel):
    source: str = Field(description="Always `passmuster`.")
    category: str = Field(description="The kind of the policy.")
    policy: str = Field(description="Its name, after its namespace if it has one.")
    rule: str | None = Field(None, description="An assertion that fails. Without it, the result is about the policy.")
    result: Literal["pass", "fail", "warn", "error", "skip"] = Field(description="How the responses have fared.")
    message: str = Field(description="The same in words.")
    properties: dict[str, str] = Field(description="The revision, and the counts of this namespace alone.")
    timestamp: dict[str, int] | None = Field(None, description="When the policy last applied to a response here.")


class TeamReport(StrictModel):
    """The policies that apply to one namespace, with its own counts, in the format of a PolicyReport."""

    scope: dict[str, str] = Field(description="The namespace.")
    summary: dict[str, int] = Field(description="How many results there are of each kind.")
    results: list[ReportResult] = Field(description="One for each policy, and one for each assertion that fails often.")
