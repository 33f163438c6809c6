"""1,000 policies in 100 namespaces, on a real control plane with two operators and two scorers.

With --large there are 10,000, and one replica of each program, so that it all fits on a small machine.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks import workload
from testbed.cluster import NAMESPACE, Cluster
from testbed.processes import eventually
from testbed.relay import Relay
from testbed.traffic import Caller

NAMESPACES, EACH, EACH_WHEN_LARGE = 100, 10, 100
EDITS, CALLS, ROUNDS, IDLE_SECONDS = 30, 1000, 7, 15
REPLIES = workload.replies(1024)


def policy(team, app):
    """The eight checks for one app of one team, with phrases of its own so that no two policies are alike."""
    own = {"type": "not-contains-any", "name": "phrases", "config": {"values": phrases(f"project {team}-{app}")}}
    assertions = [own if assertion["name"] == "phrases" else assertion for assertion in workload.ASSERTIONS]
    document = workload.policy(assertions, f"app-{app}", match={"selector": {"matchLabels": {"app": f"app-{app}"}}})
    document["metadata"]["namespace"] = f"team-{team}"
    return document


def phrases(extra):
    return [*workload.PHRASES, extra]


def request(team, output):
    return {"namespace": f"team-{team}", "labels": {"app": "app-0"}, "output": output}


def create(cluster, documents):
    def one(document):
        cluster.create("qualitypolicies", document, document["metadata"]["namespace"])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(one, documents))


def settle(cluster, policies):
    """Waits until every policy is Ready, and the last status and report are written."""

    def ready():
        found = re.search(r'policies{state="ready"} (\S+)', eventually(cluster.leader).metrics())
        return found and float(found[1]) == policies

    def is_quiet():
        before = writes(cluster)
        time.sleep(6)
        return writes(cluster) == before

    eventually(ready, timeout=3600, interval=3)
    eventually(is_quiet, timeout=3600)


def start_scorer(cluster):
    """A new scorer, and the seconds from its start to its first good probe."""
    pod = cluster.start("scorer")
    started = time.monotonic()
    pod.ready = pod.process.wait_until(pod.probe, timeout=3600, interval=0.1)
    return pod, time.monotonic() - started


def cost_of_a_call(cluster, pods):
    """CPU µs that each scorer spends on a call. They take turns, so that noise falls on all alike."""
    costs = {pod: [] for pod in pods}
    for _ in range(ROUNDS):
        for pod in pods:
            caller = Caller(cluster, pod)
            before = cpu_seconds(pod)
            for number in range(CALLS):
                assert caller.score(**request(0, REPLIES[number % len(REPLIES)])).reason_code == "ok"
            costs[pod].append((cpu_seconds(pod) - before) / CALLS * 1e6)
    return [statistics.median(costs[pod]) for pod in pods]


def edit_times(cluster):
    """Milliseconds from sending an edit until every scorer has answered by it."""
    callers = [Caller(cluster, pod) for pod in cluster.pods("scorer")]
    for number in range(EDITS):
        team = number * 3
        document = policy(team, 0)
        document["spec"]["assertions"][1]["config"]["values"] = phrases("help centre article")
        started = time.monotonic()
        cluster.patch("qualitypolicies", "app-0", f"team-{team}", spec=document["spec"])
        for caller in callers:
            while caller.score(**request(team, REPLIES[0])).verdict != "block":
                time.sleep(0.01)
        yield (time.monotonic() - started) * 1000
        time.sleep(0.3)


def config_size(cluster):
    config = cluster.items("configmaps", NAMESPACE, labelSelector="passmuster.dev/config")
    size = sum(len(text) for item in config for text in item["data"].values())
    return f"{size / 2**20:.1f} MiB in {len(config)} ConfigMaps"


def writes(cluster):
    """What the operator has written besides its Lease."""
    return sum(
        entry["user"]["username"].endswith("operator")
        and entry["verb"] not in ("get", "list", "watch")
        and entry["objectRef"].get("name") != "passmuster-operator"
        for entry in cluster.account_requests()
    )


def idle_writes(cluster):
    before = writes(cluster)
    time.sleep(IDLE_SECONDS)
    return writes(cluster) - before


def failover_seconds(cluster):
    leader = cluster.leader()
    started = time.monotonic()
    leader.kill()
    eventually(cluster.leader)
    return time.monotonic() - started


def cpu_seconds(pod):
    times = psutil.Process(pod.process.popen.pid).cpu_times()
    return times.user + times.system


def megabytes(pod):
    return psutil.Process(pod.process.popen.pid).memory_info().rss / 1e6


def measure(cluster):
    """Yields the table's rows."""
    cluster.install()
    cluster.scale(operator=2)
    for team in range(NAMESPACES):
        cluster.create("namespaces", {"metadata": {"name": f"team-{team}"}})
    first, *others = (policy(team, app) for team in range(NAMESPACES) for app in range(EACH))
    # Cut off from the API server, this scorer goes on with one policy, to be compared in the same minute.
    with Relay(("127.0.0.1", 0), lambda: [("127.0.0.1", cluster.port)]) as network:
        baseline = cluster.start("scorer", via=network)
        baseline.wait_until_ready()
        create(cluster, [first])
        settle(cluster, 1)
        network.go_silent()
    cluster.kubectl("delete", "leases", "--namespace", NAMESPACE, "--selector=passmuster.dev/report")
    cluster.scale(scorer=2)
    print(f"applying {len(others) + 1} policies", file=sys.stderr)
    create(cluster, others)
    settle(cluster, NAMESPACES * EACH)
    yield "Compiled config", config_size(cluster)

    newcomer, seconds = start_scorer(cluster)
    yield "A new scorer is ready after", f"{seconds:.1f} s ({cpu_seconds(newcomer):.1f} s of CPU)"
    with_one, with_all = cost_of_a_call(cluster, [baseline, newcomer])
    figure = f"{with_all / with_one:.2f}× ({with_all:.0f} against {with_one:.0f} µs)"
    yield "CPU for a call, against a scorer with one policy", figure
    baseline.kill()

    times = list(edit_times(cluster))
    yield "An edit is served by every scorer, median", f"{statistics.median(times):.0f} ms"
    yield f"The same, worst of {EDITS}", f"{max(times):.0f} ms"
    yield "Memory of a scorer", f"{max(map(megabytes, cluster.pods('scorer'))):.0f} MB"
    yield "Memory of the leading operator", f"{megabytes(cluster.leader()):.0f} MB"
    settle(cluster, NAMESPACES * EACH)
    yield f"Writes of an idle operator in {IDLE_SECONDS} s, besides its Lease", idle_writes(cluster)
    yield "Another operator leads after `kill -9`", f"{failover_seconds(cluster):.0f} s"


def measure_large(cluster):
    """The policies are there before any pod, as after a restore."""
    policies = NAMESPACES * EACH_WHEN_LARGE
    cluster.install({"webhook": {"failurePolicy": "Ignore"}})
    for team in range(NAMESPACES):
        cluster.create("namespaces", {"metadata": {"name": f"team-{team}"}})
    print(f"applying {policies} policies", file=sys.stderr)
    create(cluster, [policy(team, app) for team in range(NAMESPACES) for app in range(EACH_WHEN_LARGE)])
    cluster.scale(operator=1)
    eventually(lambda: cluster.get("configmaps", "passmuster-config", NAMESPACE), timeout=3600, interval=1)
    print("starting a scorer", file=sys.stderr)
    scorer, seconds = start_scorer(cluster)
    yield "A new scorer is ready after", f"{seconds:.0f} s ({cpu_seconds(scorer):.0f} s of CPU)"
    settle(cluster, policies)
    yield "Compiled config", config_size(cluster)

    pods = {"scorer": scorer, "operator": cluster.leader()}
    before = {name: cpu_seconds(pod) for name, pod in pods.items()}
    times = list(edit_times(cluster))
    yield "An edit is served, median", f"{statistics.median(times):.0f} ms"
    yield f"The same, worst of {EDITS}", f"{max(times):.0f} ms"
    for name, pod in pods.items():
        yield f"CPU of the {name} for an edit", f"{(cpu_seconds(pod) - before[name]) / EDITS * 1000:.0f} ms"
    for name, pod in pods.items():
        yield f"Memory of the {name}", f"{megabytes(pod):.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    rows_of = measure_large if parser.parse_args().large else measure
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        rows = list(rows_of(cluster))
    print("| | Measured |\n|---|---|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |")


if __name__ == "__main__":
    main()
