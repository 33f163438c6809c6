import pytest

from passmuster.outside.declarations import Declarations
from passmuster_operator.admission.fitness import Admission
from testbed.policies import resource

BAN = {"type": "not-contains", "config": {"value": "red"}}
CASE = {"name": "red is blocked", "input": {"output": "red"}, "expected": {"verdict": "block"}}
WAIVER = {"policyRef": {"name": "p"}, "assertions": ["a"], "reason": "why", "expires": "2040-01-01T00:00:00Z"}


def review(body, old=None):
    declarations = Declarations(providers={"judge": {"endpoint": "http://127.0.0.1:9/", "namespaces": ["other"]}})
    return Admission("home", declarations).review({"uid": "u", "object": body, "oldObject": old})


def policy(*assertions, **spec):
    return resource(*assertions, namespace="team", **spec)


def exception(**spec):
    return resource(kind="QualityPolicyException", namespace="team", **WAIVER | spec)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (policy(BAN, mdoe="audit"), "spec.mdoe: unknown key; did you mean 'mode'?"),
        (policy(BAN) | {"sepc": {}}, "sepc: unknown key"),
        (policy({"type": "regex", "config": {"pattern": "("}}), "spec.assertions[0]"),
        (policy(BAN | {"mode": "audit"}, tests=[CASE]), "the test 'red is blocked' fails"),
        (policy({"type": "secrets"}, mode="audit", tests=[CASE]), "the test 'red is blocked' fails"),
        (policy(BAN, rollout={"maxNewBlockRate": 0}), "spec.rollout.maxNewBlockRate: this gate can never pass"),
        (policy(BAN, capture={"sink": "desk"}), "no sink 'desk'"),
        (policy(BAN, match={"namespaces": ["other"]}), "only a ClusterQualityPolicy"),
        (policy({"type": "moderation", "config": {"provider": "judge"}}), "no provider 'judge' is declared for"),
        (exception(reason=None), "spec.reason: this key is required"),
        (exception(expires=None), "spec.expires: this key is required"),
    ],
)
def test_refusals_name_the_cause(body, message):
    answer = review(body)
    assert (answer["uid"], answer["allowed"]) == ("u", False)
    assert message in answer["status"]["message"]


@pytest.mark.parametrize(
    ("body", "old", "warning"),
    [
        (policy(BAN), None, "neither `tests` nor a `rollout`"),
        (policy(BAN), policy(BAN, mode="audit"), "neither `tests` nor a `rollout`"),
        (policy(BAN, version="2"), policy(BAN), None),
        (policy(BAN, tests=[CASE]), None, None),
        (policy(BAN, rollout={}), None, None),
        (policy(BAN, mode="audit"), None, None),
        (policy(BAN, mode="audit", tests=[CASE]), policy(BAN, tests=[CASE]), "pass only once the policy is enabled"),
        (policy(BAN, enabled=False, tests=[CASE]), policy(BAN, tests=[CASE]), "pass only once the policy is enabled"),
        (policy(BAN | {"threshold": 0}, rollout={}), None, "cannot fail"),
        (exception(), None, None),
        (exception(expires="2020-01-01T00:00:00Z"), None, "in the past"),
        (exception(policyRef={"kind": "ClusterQualityPolicy", "name": "p"}), None, "outside the namespace home"),
    ],
)
def test_warnings(body, old, warning):
    answer = review(body, old)
    assert answer["allowed"]
    others = [text for text in answer["warnings"] if "streams are" not in text]
    assert [warning in text for text in others] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("assertion", "status", "warnings"),
    [
        ({"type": "is-json"}, "passthrough", ["streams are held"]),
        ({"type": "is-json"}, "held", []),
        (BAN, "held", ["streams are released"]),
        (BAN | {"severity": "info"}, "passthrough", []),
    ],
)
def test_a_change_in_how_streams_flow_is_announced_before_it_enforces(assertion, status, warnings):
    old = policy(assertion, mode="shadow") | {"status": {"streaming": status}}
    given = review(policy(assertion, mode="audit"), old)["warnings"]
    assert all(expected in text for expected, text in zip(warnings, given, strict=True))


def test_the_labels_of_an_invalid_policy_can_still_be_edited():
    old = policy(BAN, mdoe="audit")
    assert review(old | {"metadata": old["metadata"] | {"labels": {"a": "b"}}}, old)["allowed"]
