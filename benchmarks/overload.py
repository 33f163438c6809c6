"""What becomes of calls when a scorer has too much to do: `python -m benchmarks.overload [TRIAL...]`.

Each trial starts a scorer with its default bounds, overloads it in one way, and prints what the callers got.
"""

import asyncio
import gzip
import json
import random
import re
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import uvloop

from benchmarks import workload
from testbed import bodies
from testbed.envoy import Envoy, ext_proc
from testbed.policies import resource
from testbed.provider import MockProvider, agreeable, hang
from testbed.scorer import RunningScorer, write_yaml

MIB = 1 << 20
BAN = {"type": "not-contains", "config": {"value": "black walnut"}}
JUDGE = {"type": "llm-rubric", "config": {"rubric": "Is polite.", "provider": "judge"}}
PII = {"type": "pii"}
TRIALS = {}


def trial(run):
    TRIALS[run.__name__] = run
    return run


def numbers(size):
    rows = (" | ".join(f"{random.uniform(0, 999):.2f}" for _ in range(8)) for _ in range(size // 64))
    return "\n".join(rows)[:size]


def asking(text, **more):
    return {"model": "m", "messages": [{"role": "user", "content": text}], **more}


class Provider:
    """The model behind Envoy. The query says what to send, so that it need not read hundreds of large bodies."""

    SHORT = json.dumps(bodies.body("chat", "We close at six.")).encode()
    TOKENS = tuple(bodies.events("chat", workload.prose(1500)))

    async def start(self):
        self.server = await asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=1024)
        self.server_port, self.replies = self.server.sockets[0].getsockname()[1], {}

    async def serve(self, reader, writer):
        try:
            head = await reader.readuntil(b"\r\n\r\n")
            if length := re.search(rb"(?i)content-length: (\d+)", head):
                await reader.readexactly(int(length[1]))
            else:
                while await reader.readexactly(int(await reader.readline(), 16) + 2) != b"\r\n":
                    pass
            kind = re.search(rb"\?(\w+)", head)[1].decode()
            writer.write(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n")
            await asyncio.sleep(8 if kind == "slow" else 0)
            for event in self.TOKENS if kind == "paced" else ():
                writer.write(event)
                await asyncio.sleep(random.uniform(0.01, 0.03))
            writer.write(b"" if kind == "paced" else self.replies.get(kind, self.SHORT))
            await writer.drain()
        except (asyncio.IncompleteReadError, ConnectionError, ValueError):
            pass
        writer.close()


@asynccontextmanager
async def site(*policies, flags=(), judge=agreeable, envoy=False, **declared):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        providers = stack.enter_context(MockProvider(judge)).declare(folder, **declared)
        file = write_yaml(folder / "policies.yaml", *policies)
        scorer = stack.enter_context(RunningScorer("--policy", file, "--providers", providers, *flags))
        provider = Provider()
        if envoy:
            await provider.start()
            namespaces = ["unmatched", *(policy["metadata"]["namespace"] for policy in policies)]
            proxy = stack.enter_context(Envoy(folder, scorer, provider, {"example": ext_proc()}, namespaces))
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as web:

            async def post(url, body, headers=None):
                started, data = time.perf_counter(), body if isinstance(body, bytes) else json.dumps(body).encode()
                async with web.post(url, data=aiohttp.BytesPayload(data), headers=headers) as reply:
                    content = await reply.read()
                verdict = re.search(rb'"verdict":"(\w+)"', content)
                return verdict[1].decode() if verdict else str(reply.status), time.perf_counter() - started

            def through(namespace, kind, body, headers=None):
                return post(f"{proxy.url('example', namespace)}{bodies.PATHS['chat']}?{kind}", body, headers)

            def score(body):
                return post(f"http://{scorer.http}/v1/score", body)

            yield SimpleNamespace(scorer=scorer, provider=provider, score=score, through=through)


async def at_rate(rate, calls, make):
    tasks, started = [], time.perf_counter()
    for number in range(calls):
        await asyncio.sleep(started + number / rate - time.perf_counter())
        tasks.append(asyncio.create_task(make(number)))
    return await asyncio.gather(*tasks)


def told(outcomes):
    """Each outcome, with its count and its median time."""
    times = {outcome: [] for outcome, _ in Counter(outcome for outcome, _ in outcomes).most_common()}
    for outcome, seconds in outcomes:
        times[outcome].append(seconds * 1000)
    return ", ".join(f"{len(ms)} {outcome} in {statistics.median(ms):,.0f} ms" for outcome, ms in times.items())


def peak_mib(scorer):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{scorer.popen.pid}/status").read_text())[1]) // 1024


def taking(seconds):
    return lambda call: time.sleep(seconds) or agreeable(call)


@trial
async def slow_judge():
    async with site(resource(JUDGE), judge=taking(2), max_concurrency=4) as it:
        outcomes = await at_rate(6, 180, lambda number: it.score({"output": f"Answer {number}."}))
        return f"{told(outcomes)}; {it.scorer.metric('refused_total'):.0f} refusals counted"


@trial
async def costly_audit():
    table = numbers(300_000)
    async with site(resource(PII | {"mode": "audit"}, JUDGE), judge=taking(0.1)) as it:
        outcomes = await at_rate(12, 240, lambda number: it.score({"output": f"{number}\n{table}"}))
        return f"{told(outcomes)}; {it.scorer.metric('dropped_total'):.0f} audits dropped"


@trial
async def dead_audit_judge():
    body = json.dumps({"output": "Fine.", "request": asking(workload.prose(MIB) + "🙂")}, ensure_ascii=False).encode()
    answer = json.dumps({"output": workload.prose(MIB) + "🙂"}, ensure_ascii=False).encode()
    async with site(resource(BAN, JUDGE | {"mode": "audit"}), judge=hang()) as it:
        await at_rate(100, 8, lambda number: it.score({"output": f"Answer {number}."}))  # These take the judge's slots.
        outcomes = await at_rate(40, 200, lambda number: it.score(body if number % 2 else answer))
        return f"{told(outcomes)}; {peak_mib(it.scorer)} MiB at the peak"


@trial
async def gzip_requests():
    body = gzip.compress(json.dumps(asking("a" * 4 * MIB + "🙂")).encode())
    async with site(resource(BAN, namespace="audit", mode="audit"), envoy=True) as it:
        outcomes = await at_rate(40, 200, lambda _: it.through("audit", "slow", body, {"content-encoding": "gzip"}))
        return f"{told(outcomes)}; {peak_mib(it.scorer)} MiB at the peak"


@trial
async def audit_streams():
    policies = resource(BAN, PII, namespace="audit", mode="audit"), resource(BAN, namespace="small")
    async with site(*policies, envoy=True) as it:

        def small_calls(calls):
            return at_rate(100, calls, lambda _: it.through("small", "short", asking("Hello")))

        alone = await small_calls(300)
        streams = asyncio.gather(*(it.through("audit", "paced", asking("Hello", stream=True)) for _ in range(300)))
        beside = await small_calls(1000)
        return f"small calls alone: {told(alone)}; beside the streams: {told(beside)}; streams: {told(await streams)}"


@trial
async def unmatched_requests():
    enforced = resource(BAN, namespace="team", match={"selector": {"matchLabels": {"app": "checked"}}})
    body = json.dumps(asking("a" * MIB)).encode()
    async with site(enforced, envoy=True) as it:
        waiting = asyncio.create_task(at_rate(50, 135, lambda _: it.through("team", "slow", body)))
        await asyncio.sleep(5)
        call = await it.score({"namespace": "team", "labels": {"app": "checked"}, "output": "a" * MIB})
        return f"the enforced call: {told([call])}; the others: {told(await waiting)}"


@trial
async def long_moderation():
    async with site(resource({"type": "moderation"})) as it:

        def ask(namespace, size):
            return it.score({"namespace": namespace, "output": workload.prose(size)})

        alone = [await ask("third", 1024) for _ in range(3)]
        long = asyncio.gather(*(ask(namespace, 99_000) for namespace in "aabb"))
        await asyncio.sleep(2)
        beside = [await ask("third", 1024) for _ in range(3)]
        return f"1 KB alone: {told(alone)}; beside them: {told(beside)}; the long ones: {told(await long)}"


@trial
async def large_bodies():
    line = workload.prose(120)[:120]
    one, many = asking(workload.prose(MIB) * 25), {"messages": [{"role": "user", "content": line}] * 170_000}
    requests = {"25 MiB request": one, "in 170,000 messages": many, "with a lone surrogate": one | {"user": "\ud83d"}}
    async with site(resource(PII, namespace="team"), envoy=True) as it:

        async def longest_wait(large):
            large, waits = asyncio.ensure_future(large), []
            while not large.done():
                waits.append((await it.score({"namespace": "other", "output": "Hi"}))[1])
                await asyncio.sleep(0.005)
            return f"{max(waits) * 1000:.0f} ms ({large.result()[0]})"

        event = json.dumps({"model": "m", "choices": [{"index": 0, "delta": {"content": numbers(MIB)}}]})
        it.provider.replies["table"] = f"data: {event}\n\n".encode() + b"".join(Provider.TOKENS)
        found = [f"1 MB table: {await longest_wait(it.through('team', 'table', asking('Hi', stream=True)))}"]
        for name, request in requests.items():
            call = json.dumps({"namespace": "team", "output": "Hi", "request": request}).encode()
            direct = await longest_wait(it.score(call))
            proxied = await longest_wait(it.through("team", "short", json.dumps(request).encode()))
            found.append(f"{name}: {direct}, through Envoy {proxied}")
        return "the longest wait of another call. " + "; ".join(found)


@trial
async def stopped_scorer():
    async with site(resource(BAN, namespace="audit", mode="audit"), envoy=True) as it:
        await it.through("audit", "short", asking("Hello"))
        it.scorer.popen.send_signal(signal.SIGSTOP)
        try:
            return told([await it.through("audit", "short", asking("Hello")) for _ in range(2)])
        finally:
            it.scorer.popen.send_signal(signal.SIGCONT)


@trial
async def drain():
    async with site(resource(JUDGE, mode="audit"), judge=hang(), flags=["--drain-timeout=2"]) as it:
        await it.score({"output": "Fine."})
        started = time.perf_counter()
        code = it.scorer.stop()
        return f"exit code {code} after {time.perf_counter() - started:.1f} s"


def main():
    random.seed(0)
    print("| Trial | Result |\n|---|---|")
    for name in sys.argv[1:] or TRIALS:
        print(f"| `{name}` | {uvloop.run(TRIALS[name]())} |", flush=True)


if __name__ == "__main__":
    main()
