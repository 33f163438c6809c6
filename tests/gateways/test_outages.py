"""What a gateway is told to remember for when the scorer is away."""

import pytest

from passmuster.engine.engine import Canary, Engine
from passmuster.score_request import Exchange
from passmuster.server.gateways.identity import GatewaySettings
from passmuster.server.gateways.outages import OutageAdvice
from testbed.policies import compiled

BAN = {"type": "not-contains", "config": {"value": "walnut"}}
AUDIT = compiled(BAN, name="audit", mode="audit")
ELSEWHERE = compiled(BAN, name="elsewhere", namespace="other")


def advice(*policies, canaries=None, **settings):
    advice = OutageAdvice(Engine(policies, canaries=canaries), GatewaySettings(**settings))
    return advice.for_caller(Exchange({"namespace": "ours", "output": ""}))


@pytest.mark.parametrize(
    ("beside", "who"),
    [
        (compiled(BAN, enabled=False), "everyone"),
        (ELSEWHERE, "caller"),
        (compiled(BAN, match={"selector": {"matchLabels": {"app": "other"}}}), "caller"),
        (compiled(BAN, namespace="ours"), None),
        (compiled(BAN, match={"models": ["some-*"]}), None),
        (compiled(BAN | {"scope": ["prompt"]}), None),
    ],
)
def test_only_callers_that_nothing_could_enforce_on_may_pass(beside, who):
    assert advice(AUDIT, beside)["who"] == who


def test_either_revision_of_a_rollout_counts_at_any_step():
    enforcing = compiled(BAN, name="audit")
    assert advice(enforcing, canaries={enforcing.key: Canary("first", 0, AUDIT)})["who"] is None
    assert advice(AUDIT, canaries={AUDIT.key: Canary("last", 100, enforcing)})["who"] is None


def test_what_was_learnt_lapses_with_a_change_to_what_enforces_or_to_who_is_who():
    third = compiled(BAN, namespace="third")
    known = advice(ELSEWHERE, third)["config"]
    assert advice(third, AUDIT, ELSEWHERE)["config"] == known
    assert advice(ELSEWHERE)["config"] != known
    assert advice(ELSEWHERE, third, identities=[{"namespace": "third"}])["config"] != known
