"""One scorer with a namespace for each way in which a policy can treat a response."""

import contextlib

import httpx
import pytest

from testbed.collector import Collector
from testbed.policies import resource
from testbed.scorer import RunningScorer, write_yaml
from testbed.sdks import Sdks
from testbed.upstream import Upstream

BAN = {"type": "not-contains", "name": "ban", "config": {"value": "black walnut"}}
SHORT = {"type": "length", "config": {"max": 5000}}
FALLBACK = {"action": "fallback", "fallbackMessage": "A colleague will reply."}

POLICIES = [
    resource(BAN, namespace="block"),
    resource(BAN, SHORT, namespace="held"),
    resource(BAN, namespace="fallback", failureAction=FALLBACK),
    resource(BAN, namespace="escalate", failureAction={"action": "escalate"}),
    resource(BAN | {"action": "redact", "mask": "lemon"}, namespace="mask"),
    resource(BAN | {"scope": ["prompt"]}, namespace="refuse-prompt"),
    resource(BAN | {"scope": ["prompt"], "action": "redact", "mask": "lemon"}, namespace="mask-prompt"),
    resource(BAN | {"scope": ["prompt"]}, namespace="prompt-by-model", match={"models": ["strict-*"]}),
    resource({"type": "is-json"}, namespace="json"),
    resource(BAN, namespace="audit", mode="audit"),
    resource(BAN, namespace="support", match={"selector": {"matchLabels": {"app": "helpdesk"}}}),
    resource(BAN, namespace="by-model", match={"models": ["strict-*"]}),
    resource({"type": "contains", "config": {"value": "{{context}}"}}, namespace="context"),
]


@pytest.fixture(scope="session")
def namespaces():
    return [policy["metadata"]["namespace"] for policy in POLICIES]


@pytest.fixture(scope="session")
def policy_file(tmp_path_factory):
    return write_yaml(tmp_path_factory.mktemp("gateways") / "policies.yaml", *POLICIES)


@pytest.fixture(scope="module")
def collector():
    with Collector() as collector:
        yield collector


@pytest.fixture(scope="module")
def scorer(policy_file):
    with RunningScorer("--policy", policy_file) as scorer:
        yield scorer


@pytest.fixture(scope="module")
def running_upstream():
    with Upstream() as upstream:
        yield upstream


@pytest.fixture
def upstream(running_upstream):
    running_upstream.reset()
    return running_upstream


@pytest.fixture(scope="module")
def sdks():
    with contextlib.closing(Sdks()) as sdks:
        yield sdks


@pytest.fixture(scope="module")
def web():
    with httpx.Client(timeout=60) as client:
        yield client
