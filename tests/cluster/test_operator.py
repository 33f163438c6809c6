"""Admission, the CRDs and the operator's own guarantees, on the real control plane."""

import json

import pytest

from passmuster.authored.documents import AuthoredDocument
from passmuster.cluster import config
from passmuster.cluster.api import Api, ApiError
from passmuster.cluster.config import Entry, Key, Revision
from passmuster.policy.resources import read_resource
from passmuster_operator.election import LEASE, Election
from passmuster_operator.resources.watched import Resources
from passmuster_operator.store import Deposed, Store
from testbed.cluster import NAMESPACE
from testbed.control_plane import api_path
from testbed.policies import resource
from testbed.processes import CommandError, eventually
from testbed.traffic import decisions, verdicts

BAN = {"type": "not-contains", "config": {"value": "red"}}


@pytest.fixture
def api(installed, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(installed.kubeconfig))
    return Api()


@pytest.mark.parametrize(
    ("change", "path"),
    [
        ({"sepc": {}}, "sepc"),
        ({"spec": {"assertions": [BAN], "match": {"selector": {"matchLabel": {}}}}}, "spec.match.selector.matchLabel"),
        ({"spec": {"assertions": [BAN | {"config": {"vlaue": "red"}}]}}, r"spec.assertions\[0\].config.vlaue"),
        ({"spec": {"assertions": [BAN], "rollout": {"step": [100]}}}, "spec.rollout.step"),
    ],
)
def test_a_misspelt_field_is_refused_even_by_a_client_that_does_not_validate(cluster, namespace, change, path):
    policy = resource(BAN, namespace=namespace) | change
    with pytest.raises(CommandError, match=f"{path}: unknown key; did you mean"):
        cluster.kubectl("create", "--validate=false", "-f", "-", stdin=json.dumps(policy))


def test_snake_case_is_stored_as_written_and_served_under_the_revision_that_files_give(cluster, namespace):
    action = {"action": "fallback", "fallback_message": "A colleague will reply."}
    policy = resource({"type": "word-count", "config": {"min": 2}}, namespace=namespace, failure_action=action)
    created = cluster.api.post(api_path("qualitypolicies", namespace=namespace), json=policy)
    assert "neither `tests` nor a `rollout`" in created.headers["warning"]
    assert created.json()["status"] == {"observedGeneration": -1}

    revision = read_resource(AuthoredDocument(policy)).spec.revision
    assert cluster.wait_for(policy).items() >= {"revision": revision, "streaming": "held"}.items()
    for decision in decisions(cluster, namespace=namespace, output="No."):
        assert (decision.replacement, decision.policies[0].revision) == (action["fallback_message"], revision)
    eventually(lambda: "lastMatched" in cluster.wait_for(policy))
    live = cluster.get("qualitypolicies", "p", namespace)
    assert live["spec"] == policy["spec"]
    assert not {"annotations", "finalizers"} & live["metadata"].keys()


def test_kubectl_explains_the_options(installed):
    assert "not-contains" in eventually(lambda: installed.kubectl("explain", "qp.spec.assertions.config.value"))
    assert "The default is 24h." in " ".join(installed.kubectl("explain", "cqp.spec.rollout").split())


def test_a_model_that_one_scorer_lacks_shows_in_status_and_opens_no_gap(cluster, namespace, forbid, tmp_path):
    policy = forbid("red")
    cluster.scale(scorer=0)
    cluster.start(
        "scorer", env={"PASSMUSTER_MODELS_DIR": str(tmp_path), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    )
    cluster.scale(scorer=1)
    (scorer,) = cluster.pods("scorer")
    try:
        good = cluster.wait_for(policy)["revision"]
        cluster.patch("qualitypolicies", "words", namespace, spec={"assertions": [{"type": "answer-relevance"}]})
        status = cluster.wait_for(policy, "Stalled")
        assert (status["conditions"][0]["reason"], status["revision"]) == ("CannotLoad", good)
        assert f"{scorer.name} cannot load" in status["conditions"][0]["message"]
        assert verdicts(cluster, namespace=namespace, output="red") == ["block"]
        assert verdicts(cluster, namespace=namespace, output="fine") == ["allow"]
    finally:
        scorer.stop()


def test_what_happened_while_the_operator_was_down_is_made_good(cluster, namespace, forbid):
    forbid("green", name="doomed")
    policy = forbid("red")
    policy["spec"] = {"assertions": [BAN | {"config": {"value": "blue"}}], "rollout": {}}
    cluster.apply(policy)
    cluster.wait_for(policy, "Reconciling")

    cluster.scale(operator=0)
    cluster.delete("qualitypolicies", "doomed", namespace)
    cluster.scale(operator=1)
    eventually(lambda: verdicts(cluster, namespace=namespace, output="green") == ["allow", "allow"])

    cluster.scale(operator=0)
    cluster.kubectl("delete", "configmaps", "-n", NAMESPACE, "-l", config.LABEL)
    cluster.start("scorer")
    cluster.scale(operator=2, scorer=3)
    assert verdicts(cluster, namespace=namespace, output="red") == ["block"] * 3
    assert verdicts(cluster, namespace=namespace, output="blue") == ["allow"] * 3


async def test_what_the_watch_missed_is_noticed(cluster, api, namespace, forbid, monkeypatch):
    monkeypatch.setattr("passmuster_operator.resources.watched.PAGE_ITEMS", 1)
    resources = Resources(api, lambda: None)
    for name in ("kept", "gone"):
        forbid("red", name=name)
        await resources.on_event({"type": "ADDED", "object": cluster.get("qualitypolicies", name, namespace)})
    cluster.delete("qualitypolicies", "gone", namespace)
    resources.make_up_for_misses()
    assert [key.name for key in resources.snapshot()] == ["kept"]
    forbid("red", name="new")
    resources.make_up_for_misses()
    assert [key.name for key in resources.snapshot()] == ["kept", "new"]


def test_a_deposed_leader_cannot_overwrite_newer_state(installed, api, namespace):
    def entries(generation):
        key, revision = Key("QualityPolicy", "team", "p"), Revision(name="r", generation=generation, spec="{}")
        return {key: Entry(key=key, uid="u", generation=generation, stable=revision)}

    def lead(election):
        store = Store(api, namespace, election.campaign(), election.campaign)
        return store, store.salvage()

    first, second = (Election(api, namespace, lambda: None) for _ in range(2))
    old, _ = lead(first)
    old.save(entries(1), {})
    assert second.campaign() is None

    # The first has been paused for longer than its Lease lasts, and wakes up believing that it leads.
    installed.patch("leases", LEASE, namespace, spec={"holderIdentity": ""})
    new, found = lead(second)
    new.save(*found)
    with pytest.raises(ApiError, match="409"):
        old.save(entries(2), {})
    with pytest.raises(Deposed):
        old.save(entries(2), {})
    assert first.term is None
    assert new.salvage() == (entries(1), {})
