"""`passmuster match` on files, and `match.namespaceSelector` there."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from passmuster import Scorer
from passmuster.cli.main import main
from passmuster.engine.matching import Matcher
from passmuster.policy.match import Match
from testbed.policies import resource
from testbed.scorer import write_yaml

JSON = {"type": "is-json"}
NOT_OPTED_OUT = {"matchExpressions": [{"key": "opt-out", "operator": "DoesNotExist"}]}


def cluster_policy(name, **spec):
    return resource(JSON, name=name, kind="ClusterQualityPolicy", **spec)


@pytest.fixture
def file(tmp_path):
    shop = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "labels": {"tier": "public"}}}
    tests = [{"input": {"output": "no", "namespace": "any"}, "expected": {"verdict": "block"}}]
    return write_yaml(
        tmp_path / "all.yaml",
        shop,
        cluster_policy("public", match={"namespaceSelector": {"matchLabels": {"tier": "public"}}}, tests=tests),
        cluster_policy("most", mode="audit", match={"namespaceSelector": NOT_OPTED_OUT}),
        cluster_policy("off", enabled=False),
        resource(JSON, name="desk", namespace="shop", match={"selector": {"matchLabels": {"app": "desk"}}}),
        resource(JSON, name="gpt", namespace="shop", match={"models": ["gpt-*"]}),
        resource(JSON, name="theirs", namespace="bank"),
    )


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_it_says_what_applies_and_why_the_rest_does_not(file):
    assert cli("match", "-p", file, "-n", "shop", "-l", "app=till", "-m", "claude").stdout.splitlines() == [
        "These policies apply:",
        "  most (cluster-wide): audit",
        "  public (cluster-wide): enforce",
        "",
        "These do not apply:",
        "  off (cluster-wide): it has `enabled: false`",
        "  shop/desk: `selector` needs app=desk, and the call has app=till",
        "  shop/gpt: `models` covers only gpt-*, and the model is claude",
        "  bank/theirs: it is for the calls of the namespace bank",
    ]
    assert "namespace has opt-out=" in cli("match", "-p", file, "-n", "shop", "--namespace-label", "opt-out=").stdout
    assert "write 'app' as KEY=VALUE" in cli("match", "-p", file, "-l", "app").stderr


@pytest.mark.parametrize("namespace", ["shop", "bank", "unknown"])
def test_it_agrees_with_the_engine(file, namespace):
    found = json.loads(cli("match", "-p", file, "-n", namespace, "-l", "app=desk,a=b", "-m", "gpt-5", "--json").stdout)
    decision = Scorer.from_path(file).score(output="", namespace=namespace, labels={"app": "desk"}, model="gpt-5")
    assert {one["name"] for one in found["policies"] if one["applies"]} == {one.name for one in decision.policies}
    assert ("public" in {one.name for one in decision.policies}) == (namespace == "shop")


def test_a_policys_own_tests_do_not_depend_on_any_namespaces_labels(file):
    assert cli("test", file).exit_code == cli("lint", file).exit_code == 0


WORDS = st.sampled_from(["a", "b", "kubernetes.io/metadata.name"])
LABELS = st.dictionaries(WORDS, WORDS, max_size=2)
GLOBS = st.none() | st.lists(st.sampled_from(["a", "b", "*"]), min_size=1, max_size=2)
REQUIREMENTS = st.fixed_dictionaries(
    {"key": WORDS, "operator": st.sampled_from(["In", "NotIn"]), "values": st.lists(WORDS, min_size=1, max_size=2)}
) | st.fixed_dictionaries({"key": WORDS, "operator": st.sampled_from(["Exists", "DoesNotExist"])})
SELECTORS = st.fixed_dictionaries({"matchLabels": LABELS, "matchExpressions": st.lists(REQUIREMENTS, max_size=1)})
FIELDS = {"models": GLOBS, "namespaces": GLOBS, "excludeNamespaces": GLOBS, "selector": SELECTORS}
MATCHES = st.fixed_dictionaries({}, optional=FIELDS | {"namespaceSelector": SELECTORS})


@given(MATCHES, st.none() | WORDS, LABELS, st.lists(WORDS, max_size=2), st.dictionaries(WORDS, LABELS))
def test_there_is_a_reason_exactly_when_a_call_does_not_fit(match, namespace, labels, models, namespace_labels):
    matcher, traffic = Matcher(Match.model_validate(match)), (namespace, labels, models, namespace_labels)
    assert matcher.fits(*traffic) == (not list(matcher.objections(*traffic)))
