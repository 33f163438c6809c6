"""Whether verdicts stay right and memory level under mixed calls, paced streams, hang-ups, a slow judge and edits.

Some of the streams are masked, some pause, and some answer a conversation of 2 MB.

`python -m benchmarks.soak [--minutes 20] [--streams 20]` exits with 1 if memory grows in the second half, a verdict is
wrong or anything is left held.
"""

import argparse
import asyncio
import queue
import random
import socket
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import grpc
import psutil

from benchmarks import workload
from benchmarks.paced import GAP_SECONDS, PacedProvider, listen
from passmuster.application.client import to_message
from passmuster.v1.scorer_pb2 import Decision, GuardRequest, ScoreRequest
from testbed import bodies
from testbed.collector import Collector
from testbed.envoy import Envoy, ext_proc, without_scripts
from testbed.guarding import text_in
from testbed.policies import resource
from testbed.processes import eventually
from testbed.provider import MockProvider, agreeable
from testbed.scorer import RunningScorer, write_yaml

MOST_GROWTH = 0.03
SHADOW = {"type": "pii", "mode": "shadow"}
RUBRIC = {"type": "llm-rubric", "config": {"rubric": "Is polite.", "provider": "judge"}}
BAN = {"type": "not-contains", "config": {"value": "black walnut"}}
PACED = ("audit", "incremental", "masked", "held", "slowly-judged")
JUDGE_SECONDS = 2
LONG_HISTORY = [{"role": role, "content": "Thank you 🙂 " * 400} for role in ("user", "assistant")] * 115


def write_policies(file, revision):
    banned = {"type": "not-contains", "name": "changing", "config": {"value": f"revision number {revision}"}}
    write_yaml(
        file,
        resource(*workload.ASSERTIONS, banned, SHADOW, namespace="main", capture={"sink": "desk", "rate": 0.05}),
        resource(banned, namespace="streamed"),
        resource(RUBRIC, namespace="judged"),
        resource(BAN, banned, {"type": "pii"}, namespace="audit", mode="audit"),
        resource(BAN, banned, {"type": "pii"}, namespace="incremental"),
        resource(BAN | {"action": "redact", "mask": "lemon"}, banned, {"type": "secrets"}, namespace="masked"),
        resource(BAN, banned, {"type": "length", "config": {"min": 1}}, namespace="held"),
        resource(BAN, banned, RUBRIC | {"config": RUBRIC["config"] | {"provider": "slow"}}, namespace="slowly-judged"),
    )


def slowly(call):
    time.sleep(JUDGE_SECONDS)
    return agreeable(call)


def steady_calls(scorer, client, channel, seed):
    """Good and bad replies through each interface; one of the bodies is large."""
    replies = [(reply, "allow") for reply in workload.replies(1024, "typographic", 30, seed=seed)]
    replies += [(reply, "block") for reply in workload.replies(1024, count=12, failing=True, seed=seed)]
    replies += [(reply, "allow") for reply in workload.replies(300_000 if seed % 10 == 0 else 16_384, count=1)]
    requests = [{"namespace": "main", "output": reply, "model": f"model-{seed}"} for reply, _ in replies]
    score_many = channel.stream_stream(
        "/passmuster.v1.Scorer/ScoreMany", ScoreRequest.SerializeToString, Decision.FromString
    )
    for verdicts in (
        [client.score(**request).verdict for request in requests],
        [scorer.post(json=request).json()["verdict"] for request in requests],
        [reply.verdict for reply in sorted(score_many(map(to_message, requests)), key=lambda reply: reply.index)],
    ):
        assert verdicts == [verdict for _, verdict in replies]
    assert client.score(namespace="judged", output=f"Hello, {seed % 100}.").verdict == "allow"
    return 3 * len(replies) + 1


def dropped_streams(scorer, channel):
    """Each is given up in the middle: a guarded response, a ScoreMany stream and an upload."""
    events = bodies.events("chat", workload.prose(4000).split("."))
    guarded = [GuardRequest(start={"namespace": "streamed"}), *(GuardRequest(chunk=event) for event in events[:-3])]
    for method, messages in (("Guard", guarded), ("ScoreMany", [ScoreRequest(namespace="main", output="a")] * 20)):
        requests = queue.SimpleQueue()
        for message in messages:
            requests.put(message.SerializeToString())
        call = channel.stream_stream(f"/passmuster.v1.Scorer/{method}")(iter(requests.get, None))
        next(call)
        call.cancel()
        requests.put(None)
    with socket.create_connection(scorer.http.split(":")) as upload:
        upload.sendall(b"POST /v1/score HTTP/1.1\r\nhost: scorer\r\ncontent-length: 900000\r\n\r\n" + b" " * 200_000)
    return 3


def is_right(namespace, text, heard):
    """Whether the client got what the policy promises for this answer."""
    if namespace == "masked":
        return text_in(heard.body) == text.replace("black walnut", "lemon")
    if namespace == "audit" or "black walnut" not in text:
        return text_in(heard.body) == text and heard.body.endswith(b"[DONE]\n\n")
    if namespace == "incremental":
        return b"passmuster_blocked" in heard.body and text.partition("black walnut")[0].startswith(text_in(heard.body))
    return heard.status == 422


async def paced_client(number, provider, envoy, counts, until):
    """One stream after another. A third are bad, and some are left in the middle or at their last event."""
    rng = random.Random(number)
    while time.monotonic() < until:
        namespace, port, bad = rng.choice(PACED), rng.choice(list(envoy.ports.values())), rng.random() < 1 / 3
        halves = [workload.prose(rng.randint(100, 700), "typographic", rng) for _ in range(2)]
        text = ("black walnut " if bad else "").join(halves)
        events = bodies.events("chat", text)
        pause = rng.randrange(len(events))
        provider.streams[number] = [*events[:pause], *rng.choice([[], [], [1.5, b": ping\n\n", 1.5]]), *events[pause:]]
        if rng.random() < 0.15:
            with suppress(TimeoutError):
                # No stream is over this soon.
                await asyncio.wait_for(listen(port, f"/{namespace}", number), len(events) * GAP_SECONDS[0] / 2)
            counts["Hang-ups"] += 1
            continue
        at_last_event = (
            len(events) + (b": ping\n\n" in provider.streams[number])
            if namespace == "audit" and rng.random() < 0.5
            else None
        )
        history = LONG_HISTORY if rng.random() < 0.1 else ()
        heard = await listen(port, f"/{namespace}", number, hang_up_after=at_last_event, history=history)
        counts["Long conversations"] += bool(history)
        counts["Paced streams"] += 1
        counts["Audited streams that are bad"] += bad and namespace == "audit"
        if heard.status == 429:
            counts["Streams refused with 429"] += 1
        elif not is_right(namespace, text, heard):
            counts["Wrong verdicts"] += 1
            print(f"wrong in {namespace}: {text!r} gave {heard.status} {heard.body[-600:]!r}", file=sys.stderr)


def other_traffic(scorer, file, mocks, counts, until):
    """Calls and policy edits, with a sample of the scorer's resident MiB after each round."""
    process, client, samples = psutil.Process(scorer.popen.pid), scorer.client(), []
    with grpc.insecure_channel(scorer.grpc) as channel:
        while time.monotonic() < until:
            counts["Calls"] += steady_calls(scorer, client, channel, seed=len(samples))
            counts["Dropped calls"] += dropped_streams(scorer, channel)
            counts["Policy changes"] += 1
            write_policies(file, counts["Policy changes"])
            scorer.probe("/metrics")
            samples.append(process.memory_info().rss / 2**20)
            for kept in mocks:
                kept.clear()
            time.sleep(0.5)
    return samples


async def soak(folder, seconds, streams):
    file, counts = folder / "policies.yaml", Counter({"Wrong verdicts": 0})
    write_policies(file, 0)
    with Collector() as collector, MockProvider() as judge, MockProvider(slowly) as slow, MockProvider({}) as desk:
        judges = {
            name: {"endpoint": mock.url, "model": "mock"} for name, mock in {"judge": judge, "slow": slow}.items()
        }
        declared = write_yaml(
            folder / "providers.yaml", {"providers": judges, "sinks": {"desk": {"endpoint": desk.url}}}
        )
        flags = "--policy", file, "--providers", declared, "--max-connection-age=20"
        mocks = collector.batches, judge.calls, slow.calls, desk.calls
        async with PacedProvider({}) as provider:
            with (
                RunningScorer(*flags, env=collector.env()) as scorer,
                Envoy(folder, scorer, provider, {"example": ext_proc(), "plain": without_scripts}, PACED) as envoy,
            ):
                until = time.monotonic() + seconds
                samples, *_ = await asyncio.gather(
                    asyncio.to_thread(other_traffic, scorer, file, mocks, counts, until),
                    *(paced_client(number, provider, envoy, counts, until) for number in range(streams)),
                )
                gauges = ("calls_in_flight", "buffered_bytes", "deferred_in_flight")
                eventually(lambda: not any(map(scorer.metric, gauges)))
                found = scorer.metric("decisions_total", namespace="audit", audit_verdict="block")
                counts["Wrong verdicts"] += abs(int(found) - counts["Audited streams that are bad"])
                counts["Dropped checks, spans and cases"] = int(scorer.metric("dropped_total"))
                errors = [line for line in scorer.log.splitlines() if " ERROR " in line]
                errors += [line for line in envoy.log.splitlines() if "][error][" in line]
                counts["Errors logged"] = len(errors)
                print(*errors[:20], sep="\n", file=sys.stderr)
    return counts, samples


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--streams", type=int, default=20, help="how many paced streams run at once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        counts, samples = asyncio.run(soak(Path(folder), 60 * options.minutes, options.streams))
    memory = [
        statistics.median(samples[part * len(samples) // 8 : (part + 1) * len(samples) // 8]) for part in range(8)
    ]
    print("| Measure | Result |\n|---|---|")
    for name, count in counts.items():
        print(f"| {name} | {count:,} |")
    print(f"| Resident MiB in each eighth of the run | {', '.join(f'{size:.1f}' for size in memory)} |")
    return int(memory[-1] > memory[4] * (1 + MOST_GROWTH) or counts["Wrong verdicts"] + counts["Errors logged"] > 0)


if __name__ == "__main__":
    sys.exit(main())
