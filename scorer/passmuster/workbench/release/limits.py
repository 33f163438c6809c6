"""The limits file, and the file of ready counts."""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from passmuster.authored.strict import Problem, StrictModel, invalid

Concern = Literal["schema", "claims", "abstention", "tool-calls", "privacy"]


def _count_or_share(value: Any) -> int | float:
    text = str(value).strip()
    if percentage := re.fullmatch(r"(\d+(?:\.\d+)?)\s*%", text):
        if 0 < (share := float(percentage[1]) / 100) <= 1:
            return share
        raise ValueError("a rate must be above 0% and at most 100%; no sample can show 0%, so write the count 0")
    if text == "1.0":
        raise ValueError("1.0 could be one case or all of them; write 1 or 100%")
    if whole := re.fullmatch(r"(\d+)(?:\.0)?", text):
        return int(whole[1])
    with suppress(ValueError):
        if 0 < float(text) < 1:
            return float(text)
    raise ValueError("must be a count such as 3, or a rate such as 2%")


def _count(value: Any) -> int:
    if whole := re.fullmatch(r"(\d+)(?:\.0)?", str(value).strip()):
        return int(whole[1])
    raise ValueError("must be a whole number, 0 or more")


Limit = Annotated[int | float, PlainValidator(_count_or_share)]
"""An int is a count of rows. A float is a rate, which the whole interval must clear."""
Count = Annotated[int, PlainValidator(_count)]
Amount = Annotated[float, Field(ge=0)]


class ReleaseLimits(StrictModel):
    """A limit on failures that is left out is 0, wherever the results measure those failures."""

    version: Literal[1] = 1
    minimum_evaluated: Count = 1
    schema_failures: Limit | None = None
    unsupported_claims: Limit | None = None
    minimum_abstentions: Limit | None = None
    tool_call_errors: Limit | None = None
    privacy_leaks: Limit | None = None
    errors: Limit | None = None
    p95_latency_ms: Amount | None = Field(None, alias="p95LatencyMs")
    mean_cost_usd: Amount | None = None
    max_new_block_rate: Limit | None = None
    gate_assertions: dict[Concern, Annotated[list[str], Field(min_length=1)]] = Field({})
    """The assertions that a gate reads, by name, in place of those of its usual types."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if not self.model_fields_set - {"version"}:
            raise ValueError("no limit is set; begin with `minimum_evaluated`")
        if isinstance(self.max_new_block_rate, int):
            raise invalid(Problem(("max_new_block_rate",), "must be a rate such as 2%"))
        if isinstance(self.minimum_abstentions, float) and self.minimum_abstentions == 1:
            raise invalid(Problem(("minimum_abstentions",), "no sample can show 100%; write a count or a lower rate"))
        return self


class ReleaseMetrics(StrictModel):
    version: Literal[1] = 1
    evaluated: Count
    schema_failures: Count | None = None
    unsupported_claims: Count | None = None
    missing_evidence_abstentions: Count | None = None
    missing_evidence_cases: Count | None = None
    tool_call_errors: Count | None = None
    privacy_leaks: Count | None = None
    errors: Count | None = None
    p95_latency_ms: Amount | None = Field(None, alias="p95LatencyMs")
    mean_cost_usd: Amount | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        cases = self.missing_evidence_cases
        if cases is not None and (self.missing_evidence_abstentions or 0) > cases:
            raise invalid(Problem(("missing_evidence_abstentions",), "is more than `missing_evidence_cases`"))
        return self
