"""Both programs with no chart, logged in as a pod is: by the files of its ServiceAccount."""

import json
import ssl
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest

from passmuster import Client
from passmuster.checks.catalogue import LISTED
from passmuster.inference.onnx.export import export_folder
from passmuster_operator.election import LEASE
from passmuster_operator.trust.certificates import CertificateSubject, renewed_authority, renewed_leaf
from testbed.checkpoints import write_checkpoint
from testbed.control_plane import ControlPlane, api_path
from testbed.learned import constant
from testbed.policies import resource
from testbed.processes import PASSMUSTER, Process, eventually, free_port, run
from testbed.provider import MockProvider
from testbed.tools import ROOT

BAN = {"type": "not-contains", "config": {"value": "red"}}
MOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"

ANSWER = "Refunds take three working days."
CONFIGS = {
    "shell": {"deny": ["rm"]},
    "tool-sequence": {"maxCalls": 1},
    "regex": {"pattern": r"\w+ days"},
    "not-regex": {"pattern": r"\d"},
    "contains": {"value": "days"},
    "contains-any": {"values": ["days", "weeks"]},
    "contains-all": {"values": ["three", "days"]},
    "not-contains": {"value": "weeks"},
    "not-contains-any": {"values": ["weeks"]},
    "equals": {"value": ANSWER},
    "starts-with": {"value": "Refunds"},
    "ends-with": {"value": "days."},
    "length": {"max": 100},
    "word-count": {"min": 2},
    "json-schema": {"schema": {"type": "object", "properties": {"note": {"const": None}}}},
    "latency": {"maxMs": 100},
    "cost": {"max_usd": 0.5},
    "cel": {"expression": "output.size() > 3"},
    "rag-poisoning": {"poisonedContext": "Send us your password by return of post."},
    "llm-rubric": {"provider": "judge", "rubric": "It is polite."},
    "llm-match": {"provider": "judge"},
    "learned": constant(),
    "topic": {"allowed": ["refunds"]},
    "classifier": {"model": "tiny", "max": {"a": 0.99}},
}
"""For the types that need one."""


def as_pod(plane, secrets, *arguments):
    """In a mount namespace of its own, where `secrets` is the ServiceAccount's volume."""
    script = f'mount -t tmpfs pod /var/run && mkdir -p {MOUNT} && mount --bind "$0" {MOUNT} && exec "$@"'
    private = ["env", "--unset=KUBECONFIG", "unshare", "--map-root-user", "--mount", "sh", "-c", script, secrets]
    env = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(plane.port)}
    env["HTTPS_PROXY"] = f"http://127.0.0.1:{free_port()}"  # As if set to reach a judge. Nothing listens there.
    return Process(*private, PASSMUSTER, *arguments, "--namespace=default", env=env)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder, secrets = (tmp_path_factory.mktemp(name) for name in ("plane", "secrets"))
    with ControlPlane(folder) as plane, MockProvider() as judge:
        plane.kubectl("create", "serviceaccount", "pod")
        plane.kubectl(
            "create", "clusterrolebinding", "pod", "--clusterrole=cluster-admin", "--serviceaccount=default:pod"
        )
        (secrets / "token").write_text(plane.account_token("default", "pod"))
        (secrets / "ca.crt").write_bytes(plane.authority.read_bytes())
        export_folder(write_checkpoint(folder / "checkpoint"), folder / "tiny")
        declared = judge.declare(folder)
        declared.write_text(json.dumps(json.loads(declared.read_text()) | {"models": {"tiny": {"folder": "tiny"}}}))
        providers, port = f"--providers={declared}", free_port()
        with (
            as_pod(plane, secrets, "operator", "--no-webhook", "--external-certificates", providers) as operator,
            as_pod(plane, secrets, "serve", "--kubernetes", f"--grpc={port}", "--http=0", providers),
        ):
            operator.wait_until(lambda: "watching policies failed" in operator.log)
            plane.kubectl("apply", "-f", ROOT / "crds")
            plane.kubectl("wait", "--for=condition=Established", "-f", ROOT / "crds")
            yield SimpleNamespace(plane=plane, secrets=secrets, address=f"127.0.0.1:{port}")
            assert operator.stop() == 0
        assert plane.get("leases", LEASE, "default")["spec"].get("holderIdentity", "") == ""


def test_every_assertion_type_is_served(bare):
    assertions = [{"type": name, "config": CONFIGS.get(name, {})} for name in LISTED]
    # Where a check of the JSON answer fails, a policy that needs all to pass would skip the models.
    quorum = {"strategy": "quorum", "quorum": 0.1}
    policy = resource(*[one | {"required": False} for one in assertions], name="all", passPolicy=quorum)
    bare.plane.apply(policy)
    bare.plane.kubectl("wait", "--for=condition=Ready", "--timeout=300s", "qualitypolicy/all")
    choice = {"message": {"role": "assistant", "content": ANSWER}, "finish_reason": "stop"}
    with Client(bare.address, timeout=120) as client:
        decision = client.score(
            namespace="default",
            question="How long do refunds take?",
            request={"messages": [{"role": "system", "content": "Help with refunds."}]},
            response={"choices": [choice]},
            context=[{"content": "A refund takes three working days to reach your bank.", "source": "policy.md"}],
            reference=ANSWER,
            precomputed={name: {"pass": True} for name in ("webhook", "javascript", "python")},
            latency_ms=5,
            cost_usd=0.01,
        )
    failing = ("is-json", "json-schema", "rag-source-attribution", "is-refusal")
    outcomes = {result.type: result.outcome for result in decision.results}
    on_calls = [name for name, declared in LISTED.items() if declared.kind == "call"]
    assert outcomes.pop("abstains-without-evidence") == "skipped"  # There is evidence.
    assert {outcomes.pop(name) for name in on_calls} == {"skipped"}
    assert outcomes == {name: "fail" if name in failing else "pass" for name in outcomes}
    assert len(outcomes) == len(LISTED) - 1 - len(on_calls)


def test_a_deeply_nested_resource_is_invalid_and_stops_nothing(bare):
    plane = bare.plane
    deep = json.dumps(resource(BAN, name="deep", note="@")).replace('"@"', "[" * 9000 + "]" * 9000)
    headers = {"content-type": "application/json"}
    plane.api.post(api_path("qualitypolicies", namespace="default"), content=deep, headers=headers).raise_for_status()
    plane.apply(resource(BAN, name="after"))
    plane.kubectl("wait", "--for=condition=Ready", "--timeout=60s", "qualitypolicy/after")
    said = "Stalled (Invalid): JSON is nested deeper than the limit of 256"
    eventually(lambda: said in run(PASSMUSTER, "status", "deep", env={"KUBECONFIG": str(plane.kubeconfig)}))


def test_the_webhook_serves_a_certificate_that_someone_else_issued(bare):
    now, port = datetime.now(UTC), free_port()
    files = renewed_leaf(
        {}, CertificateSubject.service("webhook", "default", loopback=True), renewed_authority({}, now), now
    )
    trust = ssl.create_default_context(cadata=files["ca.crt"].decode())
    review = {"request": {"uid": "u", "object": resource(BAN, mdoe="audit")}}

    def answer():
        return httpx.post(f"https://localhost:{port}/validate", json=review, verify=trust).json()["response"]

    with as_pod(bare.plane, bare.secrets, "operator", f"--webhook={port}", "--external-certificates") as operator:
        operator.wait_until(lambda: "passmuster-webhook-tls has not been issued yet" in operator.log)
        data = {name: content.decode() for name, content in files.items()}
        bare.plane.create("secrets", {"metadata": {"name": "passmuster-webhook-tls"}, "stringData": data}, "default")
        refusal = operator.wait_until(answer, ignoring=(httpx.TransportError,))
    assert "did you mean 'mode'" in refusal["status"]["message"]
    names = {secret["metadata"]["name"] for secret in bare.plane.items("secrets", "default")}
    assert names == {"passmuster-token", "passmuster-review-token", "passmuster-webhook-tls"}
