"""The spec of a QualityPolicyException."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from passmuster import limits
from passmuster.authored.strict import StrictModel
from passmuster.policy.match import Match, Word

PolicyKind = Literal["QualityPolicy", "ClusterQualityPolicy"]


class PolicyRef(StrictModel):
    kind: PolicyKind = Field("QualityPolicy", description="The policy's kind.")
    name: Word = Field(description="The policy's name. A QualityPolicy must be in the exception's namespace.")


class WaiverSpec(StrictModel):
    policy_ref: PolicyRef = Field(description="The policy whose assertions are waived.")
    assertions: list[Word] = Field(
        min_length=1, max_length=limits.ASSERTIONS, description="The names of the assertions that count as passed."
    )
    entries: list[Annotated[str, Field(min_length=1)]] | None = Field(
        None,
        min_length=1,
        max_length=256,
        description="Waive only these phrases, entities or categories of the assertions. The rest stay enforced.",
    )
    tools: list[Word] | None = Field(
        None, min_length=1, max_length=256, description="Waive the assertions only for the calls of these tools."
    )
    match: Match = Field(Match(), description="Which of the policy's traffic it applies to. By default, all.")
    reason: str = Field(pattern=r"\S", max_length=1000, description="Why the exception is needed.")
    expires: AwareDatetime = Field(description="When it ends, such as 2030-01-31T00:00:00Z.")


def waived_in_words(assertions: list[str], entries: list[str] | None, tools: list[str] | None) -> str:
    names = ", ".join(assertions) + (f" for calls of {', '.join(tools)}" if tools else "")
    return f"only {', '.join(map(repr, entries))} of {names}" if entries else names
