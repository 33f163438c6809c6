"""Through a real Envoy, a stream arrives whole and on time, however its provider paces and ends it."""

import threading
from functools import partial

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from testbed import bodies, dialects
from testbed.envoy import Envoy, ext_proc, without_clock
from testbed.guarding import cut_up, text_in
from testbed.processes import eventually
from testbed.upstream import EVENTS, Answer, apart

GOOD = "The shop opens at nine — every day except Sunday, when it’s shut. 谢谢 " * 3
BAD = f"{GOOD}It sells black walnut cake. {GOOD}"
ASKED = {"model": "model-1", "stream": True, "messages": [{"role": "user", "content": "hi"}]}
AWS = {"content-type": "application/vnd.amazon.eventstream"}
# The path, the headers and the frames of a stream in each format.
STREAMS = {name: (bodies.PATHS[name], EVENTS, partial(bodies.events, name)) for name in bodies.FORMATS} | {
    "gemini": ("/v1beta/models/model-1:streamGenerateContent?alt=sse", EVENTS, dialects.Gemini().frames),
    "gemini array": ("/v1beta/models/model-1:streamGenerateContent", {}, dialects.GeminiArray().frames),
    "converse": ("/model/model-1/converse-stream", AWS, dialects.Converse().frames),
    "invoke": ("/model/model-1/invoke-with-response-stream", AWS, dialects.InvokeModel().frames),
    "ollama": ("/api/chat", {"content-type": "application/x-ndjson"}, dialects.OllamaChat().frames),
}

each_stream = pytest.mark.parametrize(("path", "headers", "frames"), STREAMS.values(), ids=STREAMS)


@pytest.fixture(scope="module")
def envoy(tmp_path_factory, scorer, running_upstream, namespaces):
    variants = {"example": ext_proc(), "without clock": without_clock}
    with Envoy(tmp_path_factory.mktemp("envoy"), scorer, running_upstream, variants, namespaces) as envoy:
        yield envoy
        assert "script log" not in envoy.log


def converse(web, upstream, url, headers, steps):
    """Each step is the pieces to send, and what must be true of the client's bytes before the provider goes on."""
    reached, got = threading.Semaphore(0), b""

    def sending():
        for pieces, _ in steps:
            yield from apart(pieces)
            assert reached.acquire(timeout=60)

    upstream.reply, waiting = lambda _: Answer(sending(), headers=headers), [is_reached for _, is_reached in steps]
    with web.stream("POST", url, json=ASKED) as response:
        for chunk in response.iter_raw():
            got += chunk
            while waiting and waiting[0](got):
                waiting.pop(0)
                reached.release()
    assert not waiting
    return got


@each_stream
@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(sizes=st.lists(st.integers(1, 700), min_size=3, max_size=9))
def test_an_audit_changes_and_delays_no_byte(envoy, web, scorer, upstream, path, headers, frames, sizes):
    """Each piece is sent only when all before it have arrived."""
    stream = b"".join(frames(cut_up(BAD, [40])))
    pieces = cut_up(stream, [*sizes, 500])
    sent = [b"".join(pieces[: count + 1]) for count in range(len(pieces))]
    would_block = partial(scorer.metric, "decisions_total", namespace="audit", audit_verdict="block")
    before = would_block()
    steps = [([piece], so_far.__eq__) for piece, so_far in zip(pieces, sent, strict=True)]
    assert converse(web, upstream, envoy.url("example", "audit") + path, headers, steps) == stream
    eventually(lambda: would_block() == before + 1)


def test_an_audit_is_the_same_without_the_runtime_flag(tmp_path, web, scorer, upstream):
    path, headers, frames = STREAMS["converse"]
    pieces = cut_up(b"".join(frames(BAD)), [333])
    steps = [([piece], b"".join(pieces[: at + 1]).__eq__) for at, piece in enumerate(pieces)]
    with Envoy(tmp_path, scorer, upstream, {"example": ext_proc()}, ["audit"], flags=False) as envoy:
        assert converse(web, upstream, envoy.url("example", "audit") + path, headers, steps) == b"".join(pieces)


@each_stream
@pytest.mark.parametrize("namespace", ["block", "mask"])
def test_safe_text_does_not_wait_out_a_pause(envoy, web, upstream, path, headers, frames, namespace):
    events = frames(cut_up(GOOD * 2, [4]))
    half = len(events) // 2
    steps = [(events[:half], b"".join(events[:half]).__eq__), (events[half:], b"".join(events).__eq__)]
    converse(web, upstream, envoy.url("example", namespace) + path, headers, steps)


@each_stream
@pytest.mark.parametrize("namespace", ["block", "held"])
@pytest.mark.parametrize("variant", ["example", "without clock"])
def test_a_provider_that_lingers_or_resets_after_its_last_event_costs_nothing(
    envoy, web, upstream, path, headers, frames, namespace, variant
):
    stream, arrived, got = b"".join(frames(GOOD)), threading.Event(), b""

    def lingering():
        yield from apart(cut_up(stream, [999]))
        arrived.wait(60)
        raise ConnectionError

    upstream.reply = lambda _: Answer(lingering(), headers=headers)
    with web.stream("POST", envoy.url(variant, namespace) + path, json=ASKED) as response:
        assert any((got := got + chunk) == stream for chunk in response.iter_raw())
    arrived.set()


@pytest.mark.parametrize("ping", [b": ping\n\n", b'event: ping\ndata: {"type": "ping"}\n\n'])
@pytest.mark.parametrize("opening", [0, 4], ids=["before any text", "behind held text"])
def test_pings_reach_the_client_while_the_provider_pauses(envoy, web, upstream, ping, opening):
    events, heard = bodies.events("anthropic", ["It is ", "black wal", "l"]), threading.Event()

    def pinging():
        yield from events[:opening]
        for _ in range(600):
            if heard.wait(0.1):
                break
            yield ping
        yield from events[opening:]

    upstream.reply, got = lambda _: Answer(pinging(), headers=EVENTS), b""
    with web.stream("POST", envoy.url("example", "block") + bodies.PATHS["anthropic"], json=ASKED) as response:
        for chunk in response.iter_raw():
            if (got := got + chunk).endswith(ping) and b"black" not in got:
                heard.set()
    assert heard.is_set()
    assert got.replace(ping, b"") == b"".join(events)


def test_a_masked_stream_goes_on_flowing(envoy, web, upstream):
    events = bodies.events("chat", BAD * 20)
    masked = (BAD * 20).replace("black walnut", "lemon")
    steps = [(cut_up(b"".join(events[:-3]), [9999]), lambda got: text_in(got) == masked), (events[-3:], bool)]
    converse(web, upstream, envoy.url("example", "mask") + bodies.PATHS["chat"], EVENTS, steps)


def test_an_enforced_stream_takes_few_messages(envoy, web, upstream):
    events = bodies.events("chat", GOOD * 4)
    upstream.reply, before = lambda _: Answer(apart(events), headers=EVENTS), envoy.messages_to_the_scorer()
    assert web.post(envoy.url("example", "block") + bodies.PATHS["chat"], json=ASKED).content == b"".join(events)
    assert envoy.messages_to_the_scorer() - before < len(events) / 4


@pytest.mark.parametrize(("status", "headers"), [(429, {}), (502, {"content-type": "text/html"}), (200, {})])
def test_what_is_no_stream_after_all_is_not_slowed(envoy, upstream, status, headers):
    """At the rate of the clock's limit, this would take an hour."""
    body = b'{"choices": [{"message": {"content": "%s"}}]}' % (b"fine " * 800_000)
    body = body if status == 200 else b'{"error": {"message": "%s"}}' % (b"busy " * 800_000)
    upstream.reply = lambda _: Answer(body, status, headers)
    response = httpx.post(envoy.url("example", "block") + bodies.PATHS["chat"], json=ASKED, timeout=60)
    assert (response.status_code, response.content) == (status, body)


def test_envoys_own_error_arrives_whole(envoy, web, upstream):
    def hanging_up(_):
        raise ConnectionError

    upstream.reply = hanging_up
    response = web.post(envoy.url("example", "block") + bodies.PATHS["chat"], json=ASKED)
    assert (response.status_code, response.json()["error"]["code"]) == (503, "provider_unreachable")
