"""Several teams under one cluster policy, each with only the built-in roles in its own namespace."""

import json
import subprocess
from functools import partial

import pytest

from passmuster_operator.resources.crds import report_definition
from passmuster_operator.status.team_reports import OPEN_REPORT
from testbed import policy_reports
from testbed.cluster import NAMESPACE
from testbed.policies import resource
from testbed.processes import PASSMUSTER, CommandError, eventually, run
from testbed.traffic import Caller, verdicts

PLAN = {"steps": [0, 50, 100], "minEvaluated": 100, "minDuration": "1s", "maxNewBlockRate": 0.1, "maxErrorRate": 0.1}


def banning(word, namespace=None, **spec):
    assertion = {"type": "not-contains", "name": word, "config": {"value": word}}
    kind = "QualityPolicy" if namespace else "ClusterQualityPolicy"
    return resource(assertion, name="words", namespace=namespace, kind=kind, **spec)


@pytest.fixture
def other(cluster, namespace):
    return cluster.create("namespaces", {"metadata": {"name": f"{namespace}-other"}})["metadata"]["name"]


@pytest.fixture
def member(cluster, namespace, tmp_path):
    """The variables with which someone who has one role in the namespace runs a command."""

    def with_role(role):
        cluster.create("serviceaccounts", {"metadata": {"name": role}}, namespace)
        binding = ["rolebinding", role, f"--clusterrole={role}", f"--serviceaccount={namespace}:{role}"]
        cluster.kubectl("-n", namespace, "create", *binding)
        cluster.write_kubeconfig(tmp_path / role, cluster.account_token(namespace, role), cluster.port)
        return {"KUBECONFIG": str(tmp_path / role)}

    return with_role


def send(cluster, namespace, times, **request):
    callers = [Caller(cluster, pod) for pod in cluster.pods("scorer")]
    for call in range(times):
        callers[call % len(callers)].score(namespace=namespace, **request)


def test_a_team_sees_the_cluster_policy_that_blocks_it_with_its_own_counts(cluster, namespace, other, forbid, member):
    cluster.apply(policy_reports.definition(), report_definition(OPEN_REPORT))
    forbid("red", namespace=None, name="baseline")
    forbid("blue", namespace=None, name="elsewhere", match={"namespaces": [other]})
    forbid("green", mode="audit")
    for team, output, times in ((namespace, "red", 2), (namespace, "green", 5), (other, "red", 41)):
        send(cluster, team, times, output=output)
    send(cluster, namespace, 1, response=b'{"nothing": "known"}')

    def counted(plural):
        report = cluster.get(plural, "passmuster", namespace)
        assert report and {one["properties"]["matched"] for one in report["results"]} == {"8"}
        return report

    report, own_kind = (eventually(partial(counted, plural)) for plural in ("policyreports", "qualityreports"))
    assert report["results"] == own_kind["results"] == eventually(partial(counted, "reports"))["results"]
    assert [(one["policy"], one.get("rule"), one["result"]) for one in report["results"]] == [
        ("baseline", None, "fail"),
        ("baseline", "not-contains", "fail"),
        (f"{namespace}/words", None, "error"),
        (f"{namespace}/words", "not-contains", "warn"),
    ]
    policy_reports.validate(report)
    with pytest.raises(CommandError, match="allowed values"):
        policy_reports.validate(report | {"results": [{"policy": "p", "result": "blocked"}]})

    viewer = member("view")
    kubectl = partial(cluster.kubectl, f"--as=system:serviceaccount:{namespace}:view", "get", "policyreports", "-n")
    assert "passmuster" in eventually(lambda: kubectl(namespace), ignoring=(CommandError,))
    with pytest.raises(CommandError, match="Forbidden"):
        kubectl(other)

    said = subprocess.run([PASSMUSTER, "status", "-n", namespace], env=viewer, capture_output=True, text=True)
    baseline, own = said.stdout.split("\n\n")
    assert baseline.startswith("ClusterQualityPolicy baseline") and own.startswith(f"QualityPolicy {namespace}/words")
    for line in ("matched         8,", "would block     25.00%", "not-contains: 25.00%", "block to 3"):
        assert line in baseline
    assert "You may not list cluster policies (403)" in said.stderr
    (listed,) = json.loads(run(PASSMUSTER, "status", "baseline", "-n", namespace, "--json", env=viewer))
    assert (listed["status"], listed["inNamespace"]["traffic"]["wouldBlock"]) == ({}, 2)

    cluster.delete("clusterqualitypolicies")
    eventually(lambda: cluster.items("policyreports", other) == cluster.items("qualityreports", other) == [])


def test_a_team_with_three_percent_of_the_traffic_holds_a_cluster_policy(cluster, namespace, other):
    def rollout():
        return cluster.get("clusterqualitypolicies", "words")["status"].get("rollout", {})

    cluster.apply(banning("red", rollout=PLAN))
    eventually(lambda: rollout() and cluster.get("clusterqualitypolicies", "words")["status"]["scorers"]["loaded"] == 2)
    send(cluster, namespace, 6, output="red")
    eventually(lambda: rollout()["evaluated"] == 6)
    send(cluster, other, 194, output="fine")
    eventually(lambda: rollout().get("reason") == "hold:namespace")
    assert (rollout()["percent"], [one["name"] for one in rollout()["namespaces"]]) == (0, [namespace])


def test_a_promotion_takes_the_right_to_edit_and_leaves_an_event(cluster, namespace, member):
    viewer, editor = member("view"), member("edit")
    cluster.apply(policy := banning("red", namespace, rollout=PLAN | {"paused": True}), banning("blue", rollout=PLAN))
    cluster.wait_for(policy, "Reconciling")

    promote = partial(run, PASSMUSTER, "promote", "words")
    with pytest.raises(CommandError, match=f"you may not edit QualityPolicy {namespace}/words"):
        promote("-n", namespace, env=viewer)
    with pytest.raises(CommandError, match="you may not edit ClusterQualityPolicy words"):
        promote(env=editor)
    with pytest.raises(CommandError, match="you may not edit ClusterQualityPolicy words"):
        run(PASSMUSTER, "promote", "clusterqualitypolicy/words", env=editor)
    with pytest.raises(CommandError, match="write NAME -n NAMESPACE"):
        run(PASSMUSTER, "promote", f"{namespace}/words", env=editor)
    assert promote("-n", namespace, env=editor).endswith("enforces on 50% of traffic\n")
    assert cluster.wait_for(policy, "Reconciling")["rollout"]["reason"] == "hold:paused"

    request = json.loads(
        cluster.get("qualitypolicies", "words", namespace)["metadata"]["annotations"]["passmuster.dev/promote"]
    )
    forged = {"annotations": {"passmuster.dev/promote": json.dumps(request | {"percent": 50})}}
    with pytest.raises(AssertionError, match="but you are admin"):
        cluster.patch("qualitypolicies", "words", namespace, metadata=forged)

    assert promote("-n", namespace, "--full", env=editor).endswith("is complete\n")
    cluster.wait_for(policy)
    assert verdicts(cluster, namespace=namespace, output="red") == ["block", "block"]

    def promotions():
        return sorted(one["message"][22:] for one in cluster.items("events", namespace) if one["reason"] == "Promoted")

    asked = f"as system:serviceaccount:{namespace}:edit asked"
    eventually(lambda: promotions() == [f"skips its step at 0%, {asked}", f"skips the rest of its rollout, {asked}"])


def test_a_scorer_can_write_no_lease_but_its_own_report(cluster):
    me, neighbour = cluster.pods("scorer")
    leases = f"/apis/coordination.k8s.io/v1/namespaces/{NAMESPACE}/leases"

    def held_by(holder):
        return eventually(
            lambda: [
                one for one in cluster.items("leases", NAMESPACE) if one["spec"]["holderIdentity"].startswith(holder)
            ]
        )[0]

    def answer(method, name, holder, label="scorer"):
        metadata = {"name": name, "labels": {"passmuster.dev/report": label}}
        while True:
            if method == "PUT":
                metadata["resourceVersion"] = cluster.get("leases", name, NAMESPACE)["metadata"]["resourceVersion"]
            reply = cluster.api.request(
                method,
                f"{leases}/{name}" if method == "PUT" else leases,
                params={"dryRun": "All"},
                json={"metadata": metadata, "spec": {"holderIdentity": holder}},
                headers={"authorization": f"Bearer {me.token}"},
            )
            if reply.status_code != 409:  # Its holder has just renewed it.
                return "allowed" if reply.is_success else reply.json()["message"].rpartition("may write ")[2]

    mine, theirs = (held_by(pod.name)["metadata"]["name"] for pod in (me, neighbour))
    assert answer("PUT", mine, me.name) == answer("POST", "passmuster-scorer-new", me.name) == "allowed"
    assert {
        answer("PUT", "passmuster-operator", me.name),
        answer("POST", "passmuster-counts-2", me.name),
        answer("PUT", mine, me.name, label="ledger"),
    } == {"no Lease but its report"}
    assert {
        answer("PUT", theirs, neighbour.name),
        answer("PUT", theirs, me.name),
        answer("POST", "passmuster-scorer-new", neighbour.name),
    } == {"no report but its own"}
