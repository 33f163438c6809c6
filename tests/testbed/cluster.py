"""passmuster on a real control plane: the chart installed by Helm, and its pods run as processes."""

import itertools
import json
import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from testbed.control_plane import ControlPlane
from testbed.kubelet import Kubelet
from testbed.pods import Pod, secret_data
from testbed.processes import PASSMUSTER, eventually, run
from testbed.relay import Address, Relay
from testbed.tools import ROOT, tool

CHART = ROOT / "charts" / "passmuster"
NAMESPACE = "passmuster"


def render(values: Mapping | None = None) -> list[dict]:
    """The objects that `helm template` makes of these values."""
    command = [tool("helm"), "template", "passmuster", CHART, "--namespace", NAMESPACE, "--no-hooks", "--values=-"]
    return list(filter(None, yaml.load_all(run(*command, stdin=json.dumps(values or {})), yaml.CSafeLoader)))


class Cluster(ControlPlane):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.started: list[Pod] = []
        self.chart, self.program = CHART, PASSMUSTER
        """What the next install or upgrade, and the next pod, are made from."""
        self._pod_ips = (f"{self.network}.{host}" for host in itertools.cycle(range(32, 255)))

    def install(self, values: Mapping | None = None) -> None:
        """`helm install` into a namespace that admits only `restricted` pods."""
        restricted = {"pod-security.kubernetes.io/enforce": "restricted"}
        self.create("namespaces", {"metadata": {"name": NAMESPACE, "labels": restricted}})
        self.values = values or {}
        self._release("install", self.values)
        for name in self.kubectl("get", "customresourcedefinitions", "--output=name").split():
            self.kubectl("wait", "--for=condition=Established", name)
        for service in self.items("services", NAMESPACE):
            for port in service["spec"]["ports"]:
                self._route(service["spec"], port)
        self._exits.enter_context(Kubelet(self, lambda name: {pod.name: pod for pod in self.started}[name].process.log))
        self._exits.callback(lambda: [pod.kill() for pod in self.started])

    def upgrade(self, changes: Mapping | None = None) -> None:
        """`helm upgrade` to the values of the install, plus these. Running pods go on until the test replaces them."""
        self._release("upgrade", self.values, changes or {})

    def uninstall(self) -> None:
        """`helm uninstall`. No Job controller runs, so this runs the hook's pod and reports its end."""
        with ThreadPoolExecutor() as threads:
            helm = threads.submit(self.helm, "uninstall", "passmuster", "--namespace", NAMESPACE, "--timeout=2m")
            job = eventually(lambda: self.get("jobs", "passmuster-uninstall", NAMESPACE))
            with Pod(self, job, next(self._pod_ips), {}, self.port, self.program).process as hook:
                assert hook.popen.wait(120) == 0
            now = job["metadata"]["creationTimestamp"]
            conditions = [{"type": name, "status": "True"} for name in ("SuccessCriteriaMet", "Complete")]
            status = {"startTime": now, "completionTime": now, "succeeded": 1, "conditions": conditions}
            self.patch("jobs", "passmuster-uninstall/status", NAMESPACE, status=status)
            helm.result()
        for pod in self.started:
            pod.kill()

    def pods(self, component: str) -> list[Pod]:
        """The running pods of "scorer" or "operator", oldest first."""
        running = [pod for pod in self.started if pod.process.running]
        return [pod for pod in running if pod.labels["app.kubernetes.io/component"] == component]

    def start(
        self,
        component: str,
        *,
        env: Mapping[str, str] | None = None,
        via: Relay | None = None,
        more_arguments: Sequence[str] = (),
    ) -> Pod:
        """Starts one more pod, without waiting for it. It reaches the API server `via` a relay, if given."""
        deployment = self.get("deployments", f"passmuster-{component}", NAMESPACE)
        deployment["spec"]["template"]["spec"]["containers"][0]["args"] += more_arguments
        pod = Pod(self, deployment, next(self._pod_ips), env or {}, via.port if via else self.port, self.program)
        self.started.append(pod)
        return pod

    def stop(self, *pods: Pod) -> list[int]:
        """Stops the pods at the same time, and returns their exit codes."""
        with ThreadPoolExecutor() as threads:
            return list(threads.map(Pod.stop, pods))

    def scale(self, **replicas: int) -> None:
        """Starts or stops pods, as in `scale(operator=2, scorer=2)`, and waits until all are ready."""
        for component, wanted in replicas.items():
            self.stop(*self.pods(component)[wanted:])
            for _ in range(wanted - len(self.pods(component))):
                self.start(component)
        for component in replicas:
            for pod in self.pods(component):
                pod.wait_until_ready()

    def leader(self) -> Pod | None:
        """The running operator pod that holds the Lease."""
        lease = self.get("leases", "passmuster-operator", NAMESPACE)
        holder = (lease and lease["spec"].get("holderIdentity")) or ""
        return next((pod for pod in self.pods("operator") if holder.startswith(pod.name)), None)

    def secret(self, name: str) -> dict[str, bytes]:
        return secret_data(self, name, NAMESPACE)

    def service_address(self, name: str, port: str) -> str:
        spec = self.get("services", name, NAMESPACE)["spec"]
        (number,) = (entry["port"] for entry in spec["ports"] if entry["name"] == port)
        return f"{spec['clusterIP']}:{number}"

    def wait_for(self, policy: dict, condition: str = "Ready", timeout: float = 60) -> dict:
        """Waits until the condition is true of the policy's current generation, and returns the status."""
        plural = policy["kind"].lower().removesuffix("y") + "ies"
        name, namespace = policy["metadata"]["name"], policy["metadata"].get("namespace", "")

        def reached() -> dict:
            live = self.get(plural, name, namespace)
            status = live.get("status", {})
            true = [entry["type"] for entry in status.get("conditions", []) if entry["status"] == "True"]
            assert status.get("observedGeneration") == live["metadata"]["generation"], status
            assert condition in true, status
            return status

        return eventually(reached, timeout=timeout)

    def _release(self, action: str, *layers: Mapping) -> None:
        files = [self.folder / f"values-{number}.json" for number in range(len(layers))]
        for file, values in zip(files, layers, strict=True):
            file.write_text(json.dumps(values))
        self.helm(action, "passmuster", self.chart, "--namespace", NAMESPACE, *(f"--values={file}" for file in files))

    def _route(self, service: dict, port: dict) -> None:
        def ready_pods() -> list[Address]:
            pods = [pod for pod in self.started if pod.ready and service["selector"].items() <= pod.labels.items()]
            return [(pod.ip, pod.ports[port["targetPort"]]) for pod in random.sample(pods, len(pods))]

        self._exits.enter_context(Relay((service["clusterIP"], port["port"]), ready_pods))
