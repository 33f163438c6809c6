"""Where a text holds personal data or a secret, as the `pii` and `secrets` assertions see it."""

from functools import cache
from typing import NamedTuple, get_args

from passmuster.checks.privacy.pii_and_secrets import Entity
from passmuster.checks.subject import CompiledInputs, Subject
from passmuster.engine.compile import Environment, compile_policy
from passmuster.engine.rule import Rule
from passmuster.formats.draft import plain_choice
from passmuster.policy.resources import Policy
from passmuster.policy.spec import PolicySpec
from passmuster.score_request import Exchange
from passmuster.text.readings import Text


class PrivateValue(NamedTuple):
    start: int
    end: int
    kind: str
    """An entity of `pii`, or `secret`."""


def private_values(text: str) -> list[PrivateValue]:
    subject = Subject(Exchange({"output": text}), plain_choice(text), [Text(text)], CompiledInputs())
    findings = (rule.check(subject) for rule in _rules())
    spans = (span for finding in findings if finding.spans for span in finding.spans())
    return sorted(PrivateValue(span.start, span.end, span.entity or "secret") for span in spans)


@cache
def _rules() -> list[Rule]:
    assertions = [{"type": "pii", "config": {"entities": list(get_args(Entity))}}, {"type": "secrets"}]
    policy = Policy("private-values", None, PolicySpec.model_validate({"assertions": assertions}))
    return list(compile_policy(policy, Environment(load_models=False)).rules)
