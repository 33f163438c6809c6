"""How long a call through Envoy takes while HTTP callers keep the same scorer busy: `python -m benchmarks.mixed`."""

import multiprocessing
import statistics
import tempfile
import time
from pathlib import Path

import httpx
import orjson

from benchmarks import workload
from benchmarks.load import cpu_seconds, drive
from testbed import bodies
from testbed.envoy import Envoy, ext_proc
from testbed.processes import eventually
from testbed.scorer import RunningScorer
from testbed.upstream import Upstream

CALLS = 40
REPLIES = workload.replies(1024)


def flood(address, connections):
    while True:
        drive(address, "/v1/score", [orjson.dumps({"output": one}) for one in REPLIES], 100_000, in_flight=connections)


def measure(url, scorer):
    """The scorer's CPU time says how much work a call waited behind, however busy the machine is otherwise."""
    request, times = {"model": "m", "messages": [{"role": "user", "content": REPLIES[0]}]}, []
    with httpx.Client(timeout=60) as web:
        for _ in range(CALLS):
            began, spent = time.perf_counter(), cpu_seconds(scorer.popen.pid)
            web.post(url, json=request).raise_for_status()
            times.append((time.perf_counter() - began, cpu_seconds(scorer.popen.pid) - spent))
    return " | ".join(f"{statistics.median(column) * 1000:.1f} ms" for column in zip(*times, strict=True))


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Upstream() as upstream,
        RunningScorer("--policy", workload.write_policy(Path(folder))) as scorer,
        Envoy(Path(folder), scorer, upstream, {"example": ext_proc()}) as envoy,
    ):
        url = envoy.url("example") + bodies.PATHS["chat"]
        print("| Busy HTTP connections | Median through Envoy | The scorer's CPU meanwhile |\n|---|--:|--:|")
        print(f"| 0 | {measure(url, scorer)} |", flush=True)
        for connections in (32, 256):
            before = scorer.metric("decisions_total")
            callers = multiprocessing.get_context("spawn").Process(target=flood, args=(scorer.http, connections))
            callers.start()
            try:
                eventually(lambda before=before: scorer.metric("decisions_total") > before + 1000)
                print(f"| {connections} | {measure(url, scorer)} |", flush=True)
            finally:
                callers.kill()


if __name__ == "__main__":
    main()
