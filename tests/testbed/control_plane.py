"""A real Kubernetes control plane on loopback: etcd, the API server and the controller manager."""

import json
import random
import secrets
import ssl
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import httpx
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from testbed.processes import Process, free_port, run
from testbed.tools import tool

_GROUP_OF = {
    "deployments": "apis/apps/v1",
    "leases": "apis/coordination.k8s.io/v1",
    "subjectaccessreviews": "apis/authorization.k8s.io/v1",
    "validatingwebhookconfigurations": "apis/admissionregistration.k8s.io/v1",
    "qualitypolicies": "apis/passmuster.dev/v1alpha1",
    "clusterqualitypolicies": "apis/passmuster.dev/v1alpha1",
    "qualityreports": "apis/passmuster.dev/v1alpha1",
    "reports": "apis/openreports.io/v1alpha1",
    "jobs": "apis/batch/v1",
    "policyreports": "apis/wgpolicyk8s.io/v1alpha2",
    "qualitypolicytemplates": "apis/passmuster.dev/v1alpha1",
    "qualitypolicyexceptions": "apis/passmuster.dev/v1alpha1",
}

_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "userGroups": ["system:serviceaccounts"]}],
}


def api_path(plural: str, name: str = "", namespace: str = "") -> str:
    parts = [_GROUP_OF.get(plural, "api/v1"), namespace and f"namespaces/{namespace}", plural, name]
    return "/" + "/".join(filter(None, parts))


class ControlPlane:
    """Runs inside a `with` block, and acts as the cluster's administrator."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.host, self.port = "127.0.0.1", free_port()
        self.api_flags = ["--endpoint-reconciler-type=none"]
        self.controller_flags = ["--controllers=garbagecollector,namespace,serviceaccount,clusterrole-aggregation"]
        # The API server dials a webhook at its Service's address, so Services live on loopback too.
        # A random block keeps clusters that share a machine apart.
        self.network = f"127.{random.SystemRandom().randrange(1, 255)}.{secrets.randbelow(256)}"
        self.kubeconfig = folder / "admin.kubeconfig"
        self._etcd_url = f"http://127.0.0.1:{free_port()}"
        self.authority = folder / "apiserver.crt"
        self._token = secrets.token_hex()
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._write_credentials()
            self._start_etcd(stack)
            stack.callback(lambda: self._api_server.kill())
            self.start_api_server()
            self._start_controllers(stack)
            self._exits = stack.pop_all()
        return self

    def __exit__(self, *error) -> None:
        self._exits.__exit__(*error)

    def kubectl(self, *arguments: str | Path, stdin: str | None = None) -> str:
        """Returns stdout. A refusal raises `CommandError` with the message that a user would see."""
        settings = ["--kubeconfig", self.kubeconfig, "--cache-dir", self.folder / "kubectl"]
        return run(tool("kubectl"), *settings, *arguments, stdin=stdin)

    def helm(self, *arguments: str | Path) -> str:
        return run(tool("helm"), "--kubeconfig", self.kubeconfig, *arguments)

    def apply(self, *manifests: dict) -> str:
        return self.kubectl("apply", "-f", "-", stdin=yaml.safe_dump_all(manifests))

    def get(self, plural: str, name: str, namespace: str = "") -> dict | None:
        """One object, or None when there is none."""
        reply = self.api.get(api_path(plural, name, namespace))
        return None if reply.status_code == 404 else _body(reply)

    def items(self, plural: str, namespace: str = "", **query: str) -> list[dict]:
        return _body(self.api.get(api_path(plural, namespace=namespace), params=query))["items"]

    def create(self, plural: str, manifest: dict, namespace: str = "") -> dict:
        return _body(self.api.post(api_path(plural, namespace=namespace), json=manifest))

    def patch(self, plural: str, name: str, namespace: str = "", **changes: object) -> dict:
        """A merge patch, such as `patch("qualitypolicies", name, namespace, spec={"mode": "audit"})`."""
        headers = {"content-type": "application/merge-patch+json"}
        return _body(self.api.patch(api_path(plural, name, namespace), json=changes, headers=headers))

    def delete(self, plural: str, name: str = "", namespace: str = "") -> None:
        """Deletes one object or, without a name, all of its kind."""
        # No kubelet will confirm that a pod has stopped.
        _body(self.api.delete(api_path(plural, name, namespace), params={"gracePeriodSeconds": 0}))

    def account_token(self, namespace: str, account: str, pod: str | None = None) -> str:
        """As the kubelet asks for one, a pod's token names the pod."""
        bound = {"boundObjectRef": {"apiVersion": "v1", "kind": "Pod", "name": pod}} if pod else {}
        request = {"spec": {"expirationSeconds": 86400} | bound}
        return self.create(f"serviceaccounts/{account}/token", request, namespace)["status"]["token"]

    def account_requests(self) -> Iterator[dict]:
        """The API server's audit record of each request that a ServiceAccount has made."""
        whole_lines = (self.folder / "audit.log").read_text().split("\n")[:-1]
        return map(json.loads, whole_lines)

    def write_kubeconfig(self, path: Path, token: str, port: int) -> None:
        server = {"server": f"https://{self.host}:{port}", "certificate-authority": str(self.authority)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "testbed", "cluster": server}],
            "users": [{"name": "testbed", "user": {"token": token}}],
            "contexts": [{"name": "testbed", "context": {"cluster": "testbed", "user": "testbed"}}],
            "current-context": "testbed",
        }
        path.touch(0o600)
        path.write_text(json.dumps(config))

    def start_api_server(self) -> None:
        key = self.folder / "accounts.key"
        self._api_server = Process(
            tool("kube-apiserver"),
            f"--bind-address={self.host}",
            f"--advertise-address={self.host}",
            f"--secure-port={self.port}",
            f"--cert-dir={self.folder}",
            f"--etcd-servers={self._etcd_url}",
            f"--service-cluster-ip-range={self.network}.0/27",
            "--authorization-mode=RBAC",
            f"--token-auth-file={self.folder / 'tokens.csv'}",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            f"--audit-policy-file={self.folder / 'audit-policy.json'}",
            f"--audit-log-path={self.folder / 'audit.log'}",
            "--shutdown-watch-termination-grace-period=1s",
            *self.api_flags,
        )
        self._api_server.wait_for_port(self.port, self.host)
        self.api = httpx.Client(
            base_url=f"https://{self.host}:{self.port}",
            verify=ssl.create_default_context(cafile=self.authority),
            headers={"authorization": f"Bearer {self._token}"},
            timeout=60,
        )
        self._api_server.wait_until(
            lambda: self.api.get("/readyz").is_success, timeout=180, ignoring=(httpx.TransportError,)
        )

    def kill_api_server(self) -> None:
        self._api_server.kill()
        self.api.close()

    def _write_credentials(self) -> None:
        key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
        (self.folder / "accounts.key").write_bytes(key)
        (self.folder / "tokens.csv").write_text(f"{self._token},admin,admin,system:masters\n")
        (self.folder / "audit-policy.json").write_text(json.dumps(_AUDIT_POLICY))
        self.write_kubeconfig(self.kubeconfig, self._token, self.port)

    def _start_etcd(self, stack: ExitStack) -> None:
        peers = f"http://127.0.0.1:{free_port()}"
        etcd = Process(
            tool("etcd"),
            f"--data-dir={self.folder / 'etcd'}",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
        )
        stack.callback(etcd.kill)

    def _start_controllers(self, stack: ExitStack) -> None:
        controllers = Process(
            tool("kube-controller-manager"),
            f"--kubeconfig={self.kubeconfig}",
            "--secure-port=0",
            "--leader-elect=false",
            *self.controller_flags,
        )
        stack.callback(controllers.kill)


def _body(reply: httpx.Response) -> dict:
    assert reply.is_success, f"{reply.request.method} {reply.request.url.path}: {reply.text}"
    return reply.json()
