"""A policy's `judge` block: grades a sample in the background."""

import random
from typing import Self

from pydantic import Field, model_validator

from passmuster.checks.base import Build, Check, Finding, Layer, Options, assertion_type, skipped
from passmuster.checks.judge.rubric import graded
from passmuster.checks.subject import Subject
from passmuster.errors import CheckError
from passmuster.outside.declarations import Provider, SecretRef, Url

DEFAULT_ENDPOINT = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-4.1-mini"

_RUBRIC = (
    "The response answers the question directly, correctly, completely and clearly. Where there is a context or a "
    "reference, it claims nothing that they do not support, and it says so when they do not hold the answer."
)
_NOT_SAMPLED = skipped("not in the sample")


class SampledJudge(Options):
    enabled: bool = Field(False, description="Turn the judge on.")
    provider: str | None = Field(None, description="The declared provider whose model is the judge.")
    endpoint: Url | None = Field(None, description="Outside a cluster, instead of a provider. By default, OpenAI's.")
    model: str | None = Field(None, description=f"The model to ask at `endpoint`. By default, `{DEFAULT_MODEL}`.")
    secret_key_ref: SecretRef | None = Field(None, description="The key for `endpoint`, as `{env: NAME}`.")
    threshold: float = Field(0.7, ge=0, le=1, description="The least score, grade / 5, that is a `pass`.")
    warn_threshold: float = Field(0.5, ge=0, le=1, description="Below `threshold`, the least score that is a `warn`.")
    timeout_ms: int = Field(5000, ge=1, description="The longest that one grading may take, retries included.")
    sampling_rate: float = Field(1.0, ge=0, le=1, description="The share of allowed responses to grade.")

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.provider and (self.endpoint or self.model or self.secret_key_ref):
            raise ValueError("a `provider` has its own endpoint, model and key; set either it or those")
        if "warn_threshold" in self.model_fields_set and self.warn_threshold > self.threshold:
            raise ValueError(f"`warnThreshold` ({self.warn_threshold:g}) is above `threshold` ({self.threshold:g})")
        return self

    def own_threshold(self) -> float:
        return self.threshold


@assertion_type("judge", SampledJudge, layer=Layer.JUDGE, threshold=0.7, graded=True, listed=False)
def sampled_judge(config: SampledJudge, build: Build) -> Check:
    """A judge grades a sample of the allowed answers for overall quality, after the reply and for audit only."""
    from passmuster.inference.providers.client import ProviderClient
    from passmuster.inference.providers.judge import Judge

    provider = build.provider or Provider(
        endpoint=config.endpoint or DEFAULT_ENDPOINT,
        model=config.model or DEFAULT_MODEL,
        secret_key_ref=config.secret_key_ref,
    )
    timeout_ms = min(config.timeout_ms, provider.timeout_ms) if build.provider else config.timeout_ms
    judge = Judge(ProviderClient(config.provider or "judge", provider.model_copy(update={"timeout_ms": timeout_ms})))
    keyless = not (build.provider or config.endpoint or config.secret_key_ref)

    def check(subject: Subject) -> Finding:
        if keyless:
            raise CheckError("OpenAI's endpoint needs a key; set `secretKeyRef`, or name a `provider`")
        if random.random() >= config.sampling_rate:
            return _NOT_SAMPLED
        found = graded(judge, _RUBRIC, subject)
        level = (
            "pass" if found.score >= config.threshold else "warn" if found.score >= config.warn_threshold else "fail"
        )
        return Finding(found.score, f"{level}: {found.message}", {"verdict": level, **(found.detail or {})})

    return check
