"""What spans cost a scorer, whether any is dropped, and its latency at half load: `python -m benchmarks.serving`."""

import itertools
import multiprocessing
import os
import random
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import orjson

from benchmarks import workload
from benchmarks.load import cpu_seconds, drive
from passmuster import Client
from passmuster.v1.scorer_pb2 import ScoreRequest
from testbed.collector import Collector
from testbed.policies import resource
from testbed.processes import eventually
from testbed.provider import MockProvider
from testbed.scorer import RunningScorer, write_yaml

SCORER_CORE, *OTHER_CORES = sorted(os.sched_getaffinity(0))
REPLIES = workload.replies(1024)
RATE, SECONDS = 2000, 10
MODEL_CALLS_A_SECOND = 20
MODEL_CHECKS = {
    "semantic": {"type": "semantic-similarity", "config": {"reference": "Your refund is on its way."}},
    "judged": {"type": "llm-rubric", "config": {"rubric": "Is polite.", "provider": "judge"}},
}


def call(scorer, interface, calls, namespace="enforced", **options):
    fields = [{"namespace": namespace, "output": reply} for reply in REPLIES]
    if interface == "POST":
        outcome = drive(scorer.http, "/v1/score", [orjson.dumps(each) for each in fields], calls, **options)
    else:
        messages = [ScoreRequest(**each).SerializeToString() for each in fields]
        outcome = drive(scorer.grpc, f"/passmuster.v1.Scorer/{interface}", messages, calls, **options)
    assert all(b"allow" in reply and b"block" not in reply for reply in filter(None, outcome.replies))
    return outcome


@contextmanager
def pinned_scorer(*flags, env=None):
    """A child inherits the cores of its parent, so what starts inside the block gets the other cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [SCORER_CORE])
    with RunningScorer(*flags, env=env) as scorer:
        os.sched_setaffinity(0, OTHER_CORES or [SCORER_CORE])
        yield scorer
    os.sched_setaffinity(0, before)


def span_costs(plain, traced):
    def cost(scorer, namespace, calls=2560):
        before = cpu_seconds(scorer.popen.pid)
        call(scorer, "POST", calls, namespace)
        time.sleep(1.5)  # For the exporter to catch up.
        return (cpu_seconds(scorer.popen.pid) - before) / calls * 1e6

    rounds = [[cost(plain, "enforced"), cost(traced, "enforced"), cost(traced, "audited")] for _ in range(5)]
    without, with_span, with_events = map(min, zip(*rounds, strict=True))
    yield "CPU that an exported span adds", f"{with_span - without:.0f} µs"
    yield (
        "CPU that an audit result adds to it",
        f"{(with_events - with_span) / len(workload.ASSERTIONS):.0f} µs",
    )


def dropped_spans(traced, collector):
    collector.batches.clear()
    outcome = call(traced, "Score", RATE * SECONDS, rate=RATE)
    answered, dropped = sum(map(bool, outcome.replies)), traced.metric("dropped_total", queue="spans")
    eventually(lambda: collector.raw.count(b"passmuster.verdict") + dropped >= answered)
    what = f"Spans dropped at {answered / outcome.seconds:,.0f} `Score` calls a second"
    yield what, f"{dropped:.0f} of {answered:,}"


def call_models(address, namespace):
    """No two answers are alike, so no cache helps."""
    with Client(address) as client:
        for seed in itertools.count(random.getrandbits(32)):
            due = time.monotonic() + 1 / MODEL_CALLS_A_SECOND
            client.score(namespace=namespace, output=workload.prose(300, rng=random.Random(seed)))
            time.sleep(max(due - time.monotonic(), 0))


def other_callers(address):
    for namespace in MODEL_CHECKS:
        threading.Thread(target=call_models, args=(address, namespace)).start()


def latencies(scorer):
    half = {}
    for interface in ("Score", "ScoreMany", "POST"):
        half[interface] = round(15_000 / call(scorer, interface, 15_000).seconds / 2)

    def rows(condition):
        for interface, rate in half.items():
            outcome = call(scorer, interface, rate * SECONDS // 2, rate=rate)
            median, tail = (outcome.percentile(share) * 1000 for share in (0.5, 0.99))
            shed = f"; {count:,} calls shed" if (count := outcome.replies.count(None)) else ""
            what = f"`{interface}` at {rate:,} a second{condition}: median, p99"
            yield what, f"{median:.1f}, {tail:.1f} ms{shed}"

    yield from rows("")
    others = multiprocessing.get_context("spawn").Process(target=other_callers, args=(scorer.grpc,))
    others.start()
    try:
        eventually(lambda: all(scorer.metric("decisions_total", namespace=each) for each in MODEL_CHECKS))
        yield from rows(", beside model checks")
    finally:
        others.kill()
    assert not scorer.metric("assertion_results_total", outcome="error")


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        file = write_yaml(
            folder / "policies.yaml",
            resource(*workload.ASSERTIONS, namespace="enforced"),
            resource(*workload.ASSERTIONS, namespace="audited", mode="audit"),
            *(resource(check, namespace=namespace) for namespace, check in MODEL_CHECKS.items()),
        )
        os.sched_setaffinity(0, OTHER_CORES or [SCORER_CORE])
        collector, judge = stack.enter_context(Collector()), stack.enter_context(MockProvider())
        flags = "--policy", file, "--providers", judge.declare(folder)
        endpoint = {name: value for name, value in collector.env().items() if "BSP" not in name}
        plain, traced = (stack.enter_context(pinned_scorer(*flags, env=env)) for env in (None, endpoint))
        print("| Measure | Result |\n|---|---|")
        for row in itertools.chain(span_costs(plain, traced), dropped_spans(traced, collector), latencies(plain)):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
