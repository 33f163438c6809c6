"""A stand-in for the kubelet: runs a Deployment's pod as a local process, under its ServiceAccount.

The command, arguments, environment, mounts and readiness probe are the chart's own. Two things are
translated: a mount moves into the pod's folder, and `[::]` becomes the pod's own loopback address.
"""

import base64
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

import httpx

from testbed.control_plane import ControlPlane
from testbed.kubelet import NODE
from testbed.processes import Process, eventually

_web = httpx.Client(timeout=30, limits=httpx.Limits(max_keepalive_connections=0))


class Pod:
    def __init__(
        self, plane: ControlPlane, deployment: dict, ip: str, env: Mapping[str, str], api_port: int, program: Path
    ) -> None:
        self._plane = plane
        self.namespace = deployment["metadata"]["namespace"]
        self.ip = ip
        self.ready = self.killed = False
        # A real Pod object, so that admission judges it and other objects can be owned by it.
        template = deployment["spec"]["template"]
        metadata = template["metadata"] | {"generateName": f"{deployment['metadata']['name']}-"}
        placed = template["spec"] | {"nodeName": NODE}
        self.manifest = plane.create("pods", {"metadata": metadata, "spec": placed}, self.namespace)
        self.name = self.manifest["metadata"]["name"]
        self.labels = self.manifest["metadata"]["labels"]
        self._spec = template["spec"]
        (self._container,) = self._spec["containers"]
        self.ports = {port["name"]: port["containerPort"] for port in self._container.get("ports", [])}
        self._mounts = self._container.get("volumeMounts", [])
        self.folder = plane.folder / "pods" / self.name
        self.folder.mkdir(parents=True)

        eventually(self.sync_volumes, timeout=120)
        kubeconfig = self.folder / "kubeconfig"
        self.token = plane.account_token(self.namespace, self._spec["serviceAccountName"], self.name)
        plane.write_kubeconfig(kubeconfig, self.token, api_port)
        variables = {entry["name"]: self._value_of(entry) for entry in self._container.get("env", [])}
        variables |= {
            "KUBECONFIG": str(kubeconfig),
            "HOSTNAME": self.name,
            "TMPDIR": f"{self.folder}/tmp",
            **env,
        }
        self.process = Process(program, *map(self._localise, self._container["args"]), env=variables)

    def address(self, port: str) -> str:
        """`host:port` for one of the container's named ports."""
        return f"{self.ip}:{self.ports[port]}"

    def probe(self, kind: str = "readinessProbe") -> bool:
        target = self._container[kind]["httpGet"]
        url = f"http://{self.address(target['port'])}{target['path']}"
        try:
            return _web.get(url).is_success
        except httpx.TransportError:
            return False

    def metrics(self) -> str:
        return _web.get(f"http://{self.address('probes')}/metrics").raise_for_status().text

    def wait_until_ready(self) -> None:
        self.ready = self.process.wait_until(self.probe, timeout=180)

    def stop(self) -> int:
        """Deletes the pod as Kubernetes does: out of its Service, SIGTERM, a grace period."""
        self.ready = False
        code = self.process.stop(self._spec["terminationGracePeriodSeconds"])
        self._plane.delete("pods", self.name, self.namespace)
        return code

    def kill(self) -> None:
        """`kill -9`. The Pod object stays, as when its node has died."""
        self.ready, self.killed = False, True
        self.process.kill()

    def sync_volumes(self) -> bool:
        """Brings mounted Secrets and ConfigMaps up to date, by the kubelet's swap of a `..data` link."""
        volumes = {volume["name"]: volume for volume in self._spec.get("volumes", [])}
        for mount in self._mounts:
            target = self.folder / mount["mountPath"].lstrip("/")
            target.mkdir(parents=True, exist_ok=True)
            files = self._files_of(volumes[mount["name"]])
            version = Path(tempfile.mkdtemp(prefix="..", dir=target))
            for name, content in files.items():
                (version / name).write_bytes(content)
                if not (target / name).is_symlink():
                    (target / name).symlink_to(f"..data/{name}")
            (target / "..next").symlink_to(version.name)
            (target / "..next").replace(target / "..data")
        return True

    def _files_of(self, volume: dict) -> dict[str, bytes]:
        if "secret" in volume:
            return secret_data(self._plane, volume["secret"]["secretName"], self.namespace)
        if "projected" in volume:
            secrets = [source["secret"] for source in volume["projected"]["sources"]]
            return {
                item["path"]: secret_data(self._plane, secret["name"], self.namespace)[item["key"]]
                for secret in secrets
                if not secret.get("optional") or self._plane.get("secrets", secret["name"], self.namespace)
                for item in secret["items"]
            }
        if "configMap" in volume:
            data = self._plane.get("configmaps", volume["configMap"]["name"], self.namespace)["data"]
            return {name: self._localise(text).encode() for name, text in data.items()}
        assert volume.keys() & {"emptyDir", "persistentVolumeClaim"}, f"the testbed cannot mount {volume}"
        return {}

    def _value_of(self, variable: dict) -> str:
        match variable.get("valueFrom"):
            case {"fieldRef": {"fieldPath": "status.podIP"}}:
                return self.ip
            case {"fieldRef": {"fieldPath": path}}:
                return self.manifest["metadata"][path.removeprefix("metadata.")]
            case {"secretKeyRef": {"name": name, "key": key}}:
                return secret_data(self._plane, name, self.namespace)[key].decode()
            case _:
                return self._localise(variable["value"])

    def _localise(self, text: str) -> str:
        mounts = "|".join(re.escape(mount["mountPath"]) for mount in self._mounts) or "(?!)"
        text = re.sub(mounts, lambda found: f"{self.folder}{found[0]}", text)
        return text.replace("[::]", self.ip).replace("0.0.0.0", self.ip)  # The chart of 0.1.0 has the second.


def secret_data(plane: ControlPlane, name: str, namespace: str) -> dict[str, bytes]:
    secret = plane.get("secrets", name, namespace)
    assert secret, f"there is no Secret {name}"
    return {key: base64.b64decode(value) for key, value in secret["data"].items()}
