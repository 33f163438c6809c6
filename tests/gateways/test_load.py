"""What open streams hold of a scorer's memory, and when they let go of it."""

import asyncio
import gzip
import json
import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import pytest

from passmuster.call.watch import Watch
from passmuster.server.envoy import ext_proc_pb2 as pb
from passmuster.server.envoy.ext_proc import Processor
from passmuster.server.gateways.identity import Directory
from passmuster.server.service import Envelope
from testbed import bodies, dialects
from testbed.envoy import Envoy, ext_proc
from testbed.guarding import Gateway, cut_up
from testbed.scorer import RunningScorer
from testbed.upstream import Answer

BAN = {"type": "not-contains", "config": {"value": "black walnut"}}
DUPLEX = pb.ProtocolConfiguration.FULL_DUPLEX_STREAMED
MIB = 1 << 20
EVENTS = bodies.events("chat", "The shop opens at nine and closes at six, every day but Sunday. " * 3)


def headers(fields):
    listed = [{"key": name, "raw_value": value.encode()} for name, value in fields.items()]
    return {"headers": {"headers": listed}}


class Exchanging:
    """Envoy's side of one request, up to the response's headers."""

    def __init__(self, service):
        self.processor = Processor(service, Directory(service, None), Envelope("test"), {})

    async def send(self, **message):
        config = {"request_body_mode": DUPLEX, "response_body_mode": DUPLEX}
        return await self.processor.answer(pb.ProcessingRequest(protocol_config=config, **message))

    async def ask(self, text, compress=False, answer_headers=None, **more):
        body = json.dumps({"model": "m", "messages": [{"role": "user", "content": text}], **more}).encode()
        coding = {"content-encoding": "gzip"} if compress else {}
        await self.send(request_headers=headers({":method": "POST", ":path": bodies.PATHS["chat"], **coding}))
        replies = await self.send(
            request_body={"body": gzip.compress(body) if compress else body, "end_of_stream": True}
        )
        await self.send(response_headers=headers({":status": "200", **(answer_headers or {})}))
        return b"".join(reply.request_body.response.body_mutation.streamed_response.body for reply in replies)


async def test_a_request_that_no_policy_matches_is_not_kept():
    service = Gateway(BAN, match={"selector": {"matchLabels": {"app": "other"}}}).service
    assert await Exchanging(service).ask("a" * MIB)
    assert service.load.bytes.used < 1000


async def test_a_large_request_is_kept_as_its_bytes_until_a_check_reads_it_and_is_charged_either_way():
    service = Gateway({"type": "pii", "config": {"allowFromUser": True}}).service
    call = Exchanging(service)
    await call.ask("a" * MIB + " 🙂 ann@shop.example.org", compress=True)
    assert MIB < service.load.bytes.used < 2 * MIB

    for event in bodies.events("chat", ["Write to ann@shop.example.org. ", *["Thank you. " * 30] * 2])[:4]:
        await call.send(response_body={"body": event})
    assert service.load.bytes.used > 4 * MIB


async def test_audited_requests_give_way_to_an_enforced_call_and_still_reach_the_provider():
    service = Gateway(BAN, mode="audit").service
    service.load.bytes.limit, service.load.spare_bytes.limit = 16 * MIB, 8 * MIB

    forwarded = [await Exchanging(service).ask("a" * MIB, passmuster={}) for _ in range(12)]

    assert all(json.loads(body).keys() == {"model", "messages"} for body in forwarded)
    assert service.metrics.refused["overloaded",] >= 8
    assert (await service.score({"output": "a" * MIB}, Envelope("test"))).verdict == "allow"


@pytest.mark.parametrize("mode", ["enforce", "audit"])
async def test_a_stream_that_was_refused_or_passed_unscored_holds_nothing_while_it_goes_on(mode):
    service = Gateway(BAN, mode=mode).service
    stream = Exchanging(service)
    await stream.ask("a" * 100_000)
    for event in EVENTS[:-8]:
        await stream.send(response_body={"body": event})
    assert service.load.bytes.used > 100_000

    service.load.bytes.limit = 1
    await stream.send(response_body={"body": EVENTS[-8]})

    assert (service.load.bytes.used, service.metrics.refused["overloaded",]) == (0, 1)


async def test_an_audited_response_is_scored_at_its_last_byte_as_the_client_may_then_hang_up():
    service, body = Gateway(BAN, mode="audit").service, json.dumps(bodies.body("chat", "black walnut")).encode()
    scored, call = asyncio.Queue(), Exchanging(service)
    service.observers.append(lambda _, decision: scored.put_nowait(decision.audit_verdict))
    await call.ask("Hello", answer_headers={"content-length": str(len(body))})
    replies = [reply for piece in (body[:9], body[9:]) for reply in await call.send(response_body={"body": piece})]

    assert await asyncio.wait_for(scored.get(), 20) == "block"
    replies += await call.send(response_body={"end_of_stream": True})
    pieces = [reply.response_body.response.body_mutation.streamed_response for reply in replies]
    assert (b"".join(piece.body for piece in pieces), pieces[-1].end_of_stream, scored.empty()) == (body, True, True)


async def test_a_small_audited_request_loses_our_key_though_the_scorer_is_full():
    service = Gateway(BAN, mode="audit").service
    service.load.bytes.limit = 1
    assert json.loads(await Exchanging(service).ask("Hello", passmuster={})).keys() == {"model", "messages"}


@pytest.mark.parametrize(("size", "on_the_loop"), [(100, True), (100_000, False)])
async def test_much_text_at_once_is_checked_off_the_loop(monkeypatch, size, on_the_loop):
    threads, check = set(), Watch._look
    monkeypatch.setattr(Watch, "_look", lambda *args: threads.add(threading.current_thread()) or check(*args))
    events = bodies.events("chat", ["12.5 " * (size // 5)] * 2)

    outcome = await Gateway(BAN).stream(events)

    assert (outcome.delivered, threads == {threading.current_thread()}) == (b"".join(events), on_the_loop)


async def test_a_call_that_was_forwarded_is_served_though_the_scorer_is_then_full_and_new_calls_are_refused():
    service = Gateway(BAN).service
    call, events = Exchanging(service), bodies.events("chat", ["Fine words. " * 1000] * 30)
    await call.ask("Hello")
    service.load.bytes.limit, service.load.calls.limit = MIB // 2, 0

    replies = [reply for event in events[:-1] for reply in await call.send(response_body={"body": event})]
    assert await Exchanging(service).ask("Hello") == b""
    replies += await call.send(response_body={"body": events[-1], "end_of_stream": True})

    pieces = (reply.response_body.response.body_mutation.streamed_response.body for reply in replies)
    assert (b"".join(pieces), service.metrics.refused["overloaded",]) == (b"".join(events), 1)


@pytest.mark.parametrize("action", [{}, {"action": "redact"}], ids=["block", "mask"])
@pytest.mark.parametrize("frames", [partial(bodies.events, "chat"), dialects.Converse().frames], ids=["sse", "binary"])
async def test_a_stream_takes_no_more_memory_than_is_charged(frames, action):
    gateway, events = (
        Gateway(BAN | action),
        frames(cut_up(f"{'black walnut' * bool(action)}{'So, fine. ' * 1500}", [4])),
    )
    await gateway.stream(events[:9] + events[-4:])
    batches = [b"".join(batch) for batch in cut_up(events[:-1], [10])]
    with await gateway.begin() as driver:
        tracemalloc.start()
        for batch in batches:
            await driver.run(driver.call.response(batch, last=False))
        taken, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert gateway.service.load.bytes.used / 3 < taken < gateway.service.load.bytes.used


@pytest.mark.parametrize(("calls", "mib"), [(20, 2), (1, 30)])
def test_large_conversations_are_all_served(tmp_path, scorer, upstream, calls, mib):
    turn = {"role": "user", "content": "Thank you 🙂 " + "a" * 4000}
    request = json.dumps({"model": "m", "stream": True, "messages": [turn] * (mib * MIB // 4100)}, ensure_ascii=False)
    all_asked = threading.Barrier(calls, timeout=60)

    def answering():
        yield from EVENTS[:9]
        all_asked.wait()
        yield from EVENTS[9:]

    upstream.reply = lambda _: Answer(answering(), headers={"content-type": "text/event-stream"})
    with (
        Envoy(tmp_path, scorer, upstream, {"example": ext_proc()}, ["block"]) as envoy,
        ThreadPoolExecutor(calls) as pool,
    ):
        ask = partial(httpx.post, content=request.encode(), timeout=90)
        answers = pool.map(ask, [envoy.url("example", "block") + bodies.PATHS["chat"]] * calls)
        assert {answer.content for answer in answers} == {b"".join(EVENTS)}


def test_long_streams_with_a_mask_are_all_served(tmp_path, scorer, upstream):
    event = bodies.events("chat", "fine")[1]
    events = bodies.events("chat", ["black walnut "])
    stream = b"".join([*events[:2], event * 25_000, *events[2:]])
    upstream.reply = lambda _: Answer(cut_up(stream, [50_000]), headers={"content-type": "text/event-stream"})
    with Envoy(tmp_path, scorer, upstream, {"example": ext_proc()}, ["mask"]) as envoy, ThreadPoolExecutor(6) as pool:
        ask = partial(httpx.post, json={"model": "m", "stream": True, "messages": []}, timeout=90)
        answers = pool.map(ask, [envoy.url("example", "mask") + bodies.PATHS["chat"]] * 6)
        assert {answer.content for answer in answers} == {stream.replace(b"black walnut", b"lemon")}


def test_envoy_gives_up_on_a_scorer_that_hangs(tmp_path, policy_file, upstream):
    request = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
    with (
        RunningScorer("--policy", policy_file) as scorer,
        Envoy(tmp_path, scorer, upstream, {"example": ext_proc()}, ["audit"]) as envoy,
    ):
        url = envoy.url("example", "audit") + bodies.PATHS["chat"]
        assert httpx.post(url, json=request, timeout=60).status_code == 200
        scorer.popen.send_signal(signal.SIGSTOP)
        try:
            assert httpx.post(url, json=request, timeout=120).status_code == 500
        finally:
            scorer.kill()
