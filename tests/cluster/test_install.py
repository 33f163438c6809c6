"""What the chart installs, as the API server sees it."""

import os
import re
import shutil

import pytest
import yaml

from passmuster_operator.resources.crds import report_definition
from passmuster_operator.status.team_reports import OPEN_REPORT
from testbed.cluster import CHART, NAMESPACE, Cluster, render
from testbed.policies import resource
from testbed.processes import PASSMUSTER, eventually, free_port, run
from testbed.relay import Relay
from testbed.tools import tool

OPERATOR, SCORER = (f"system:serviceaccount:{NAMESPACE}:passmuster-{name}" for name in ("operator", "scorer"))


def may(cluster, user, verb, target, namespace):
    """Asks the API server. `target` is `plural[/subresource][.group][:name]`."""
    parts = re.fullmatch(r"(?P<resource>\w+)/?(?P<subresource>\w*)\.?(?P<group>[^:]*):?(?P<name>.*)", target)
    attributes = parts.groupdict() | {"verb": verb, "namespace": namespace}
    review = {"spec": {"user": user, "resourceAttributes": attributes}}
    return cluster.create("subjectaccessreviews", review)["status"]["allowed"]


@pytest.mark.parametrize(
    ("user", "verb", "target", "where", "allowed"),
    [
        (OPERATOR, "get", "secrets:passmuster-ca", NAMESPACE, True),
        (OPERATOR, "get", "secrets:passmuster-ca", "default", False),
        (OPERATOR, "get", "secrets:provider-key", NAMESPACE, False),
        (OPERATOR, "list", "secrets", NAMESPACE, False),
        (OPERATOR, "patch", "qualitypolicies/status.passmuster.dev", "default", True),
        (OPERATOR, "patch", "qualitypolicies.passmuster.dev", "default", False),
        (OPERATOR, "update", "qualitypolicies.passmuster.dev", "default", False),
        (OPERATOR, "create", "configmaps", "default", False),
        (OPERATOR, "patch", "validatingwebhookconfigurations.admissionregistration.k8s.io:other", "", False),
        (SCORER, "watch", "configmaps", NAMESPACE, True),
        (SCORER, "update", "configmaps", NAMESPACE, False),
        (SCORER, "list", "configmaps", "default", False),
        (SCORER, "get", "secrets:passmuster-token", NAMESPACE, False),
        (SCORER, "list", "qualitypolicies.passmuster.dev", "default", False),
    ],
)
def test_each_program_has_only_the_rights_that_it_needs(installed, user, verb, target, where, allowed):
    assert may(installed, user, verb, target, where) == allowed


def test_the_built_in_roles_cover_a_teams_own_policies(installed, namespace):
    policies = "qualitypolicies.passmuster.dev"
    for role, user in (("view", "viewer"), ("edit", "editor")):
        installed.kubectl("-n", namespace, "create", "rolebinding", role, f"--clusterrole={role}", f"--user={user}")
    installed.kubectl("create", "clusterrolebinding", "edit-all", "--clusterrole=edit", "--user=everywhere")

    eventually(lambda: may(installed, "viewer", "list", policies, namespace))
    eventually(lambda: may(installed, "editor", "create", policies, namespace))
    assert not may(installed, "viewer", "create", policies, namespace)
    assert not may(installed, "editor", "create", policies, "default")
    assert not may(installed, "editor", "patch", "qualitypolicies/status.passmuster.dev", namespace)
    assert not may(installed, "everywhere", "delete", "clusterqualitypolicies.passmuster.dev", "")


def test_the_api_server_takes_the_optional_objects(installed):
    peers = [{"ipBlock": {"cidr": "127.0.0.0/8"}}]
    values = {
        "scorer": {
            "autoscaling": {"enabled": True},
            "tolerations": [{"operator": "Exists"}],
            "priorityClassName": "high",
        },
        "networkPolicy": {"enabled": True, "gateways": peers, "egress": [{"to": peers}]},
        "monitoring": {"dashboard": {"enabled": True}},
        "image": {"pullSecrets": ["registry"], "digest": "sha256:" + "0" * 64, "slimDigest": "sha256:" + "1" * 64},
        "gateway": {"enabled": True, "upstreams": {"openai": "https://api.openai.com/v1"}},
    }
    flags = ["--server-side", "--force-conflicts", "--dry-run=server", "--warnings-as-errors"]
    output = installed.kubectl("apply", *flags, "-f", "-", stdin=yaml.safe_dump_all(render(values)))
    assert "horizontalpodautoscaler" in output
    assert "networkpolicy" in output


def test_nothing_drifts_from_git_after_a_reconcile(cluster, forbid, namespace):
    policy = forbid("refund")
    # `kubectl diff` fails when applying would change anything.
    cluster.kubectl("diff", "--server-side", "-f", "-", stdin=yaml.safe_dump_all(render(cluster.values)))
    cluster.kubectl("diff", "-f", "-", stdin=yaml.safe_dump(policy))

    live = cluster.get("qualitypolicies", "words", namespace)
    assert (live["spec"], live["metadata"]["generation"]) == (policy["spec"], 1)
    assert list(live["metadata"]["annotations"]) == ["kubectl.kubernetes.io/last-applied-configuration"]
    assert "finalizers" not in live["metadata"]


def test_an_idle_operator_writes_only_its_lease(cluster, forbid, namespace):
    forbid("refund")
    eventually(lambda: cluster.items("events", namespace))

    def last_writes_are_renewals():
        writes = [
            (request["objectRef"]["resource"], request["objectRef"].get("name"))
            for request in cluster.account_requests()
            if request["user"]["username"] == OPERATOR and request["verb"] not in ("get", "list", "watch")
        ]
        assert writes[-4:] == [("leases", "passmuster-operator")] * 4
        return True

    eventually(last_writes_are_renewals, interval=0.5)


def test_under_cert_manager_the_operator_serves_the_certificate_that_it_finds(cluster, forbid):
    def requests():
        return [request for request in cluster.account_requests() if request["user"]["username"] == OPERATOR]

    cluster.scale(operator=0)
    earlier = len(requests())
    # The Secrets of the earlier operators stand in for those of cert-manager.
    cluster.upgrade({"operator": {"env": [{"name": "PASSMUSTER_EXTERNAL_CERTIFICATES", "value": "true"}]}})
    try:
        cluster.scale(operator=1)
        forbid("refund")
    finally:
        cluster.upgrade()
        cluster.scale(operator=0)

    objects = [request.get("objectRef", {}) for request in requests()[earlier:]]
    touched = {each.get("name") for each in objects if not each.get("resource", "").endswith("reports")}
    assert touched & {"passmuster-webhook-tls", "passmuster-ca", "passmuster"} == {"passmuster-webhook-tls"}


def test_the_notes_lead_to_a_first_verdict(cluster, tmp_path):
    notes = cluster.helm("get", "notes", "passmuster", "--namespace", NAMESPACE)
    # No kubelet runs, so nothing reports a rollout or forwards a port. The rest runs as it is printed.
    steps = [
        step for step in notes.split("\n\n") if step.startswith("kubectl") and not re.search("rollout|forward", step)
    ]
    scorer, port = cluster.pods("scorer")[0], free_port()
    script = f"cd {tmp_path}\n" + "\n".join(steps).replace("localhost:8080", f"localhost:{port}")
    env = {"KUBECONFIG": str(cluster.kubeconfig), "PATH": f"{tool('kubectl').parent}:{os.environ['PATH']}"}

    with Relay(("127.0.0.1", port), lambda: [(scorer.ip, scorer.ports["http"])]):
        assert '"verdict":"block"' in run("sh", "-ec", script, env=env | {"KUBECACHEDIR": str(tmp_path)})


def test_crds_upgrade_with_the_chart_and_policies_outlive_it_unserved(tmp_path):
    newer = shutil.copytree(CHART, tmp_path / "newer")
    for crd in newer.glob("templates/crds/*.yaml"):
        crd.write_text(crd.read_text().replace("name: Ready", "name: Live"))
    with Cluster(tmp_path) as cluster:
        cluster.install({"webhook": {"failurePolicy": "Ignore"}})
        cluster.apply(report_definition(OPEN_REPORT), policy := resource({"type": "is-json"}, namespace="default"))
        cluster.scale(operator=1, scorer=1)
        served = eventually(lambda: "completeRevisions" in (status := cluster.wait_for(policy)) and status)
        eventually(lambda: cluster.items("reports"))
        # As when `helm template | kubectl apply` runs the hook.
        run(
            PASSMUSTER,
            "operator",
            "--uninstalled",
            "--namespace",
            NAMESPACE,
            env={"KUBECONFIG": str(cluster.kubeconfig)},
        )
        assert cluster.get("qualitypolicies", "p", "default")["status"] == served

        cluster.helm("upgrade", "passmuster", newer, "--namespace", NAMESPACE)
        eventually(lambda: "LIVE" in cluster.kubectl("get", "qualitypolicies"))
        cluster.uninstall()
        assert cluster.get("validatingwebhookconfigurations", "passmuster") is None
        status = cluster.get("qualitypolicies", "p", "default")["status"]
        (true,) = (condition for condition in status["conditions"] if condition["status"] == "True")
        assert (true["type"], true["reason"], status["summary"]["scorers"]) == ("Stalled", "NotInstalled", "0/0")
        assert status["completeRevisions"] == served["completeRevisions"]
        assert cluster.items("reports") == []
        assert cluster.get("serviceaccounts", "passmuster-uninstall", NAMESPACE) is None

        cluster.helm("install", "passmuster", CHART, "--namespace", NAMESPACE)
        eventually(lambda: "READY" in cluster.kubectl("get", "qualitypolicies"))
        cluster.scale(operator=1, scorer=1)
        assert cluster.wait_for(policy)["revision"] == served["revision"]
