"""The official clients, through a real Envoy and a real scorer, to a mock provider."""

import gzip
import json
import socket
import threading
import zlib
from functools import partial

import brotli
import httpx
import pytest

from passmuster.telemetry.decision_records import records_in
from testbed import bodies
from testbed.envoy import BUFFERED, Envoy, ext_proc
from testbed.processes import eventually
from testbed.scorer import RunningScorer
from testbed.sdks import ERRORS, answer_in, error_in
from testbed.upstream import EVENTS, Answer, echo

GOOD = "The shop opens at nine and closes at six — every day but Sunday, when it’s shut. 谢谢"
BAD = "The shop opens at nine and closes at six, and it sells black walnut cake on Sundays."
CODE = "quality.assertion.ban.below_threshold"
CHAT = bodies.PATHS["chat"]
UNENFORCEABLE = {
    "streamed": {"response_body_mode": "STREAMED"},
    "partial": {"response_body_mode": "BUFFERED_PARTIAL"},
    "no-body": {"response_body_mode": "NONE"},
    "no-request-body": {"request_body_mode": "NONE"},
    "no-request-headers": BUFFERED | {"request_header_mode": "SKIP"},
}

each_mode = pytest.mark.parametrize("mode", ["duplex", "buffered"])
each_format = pytest.mark.parametrize("format", bodies.FORMATS)
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


@pytest.fixture(scope="module")
def scorer(policy_file, collector):
    with RunningScorer("--policy", policy_file, env=collector.env()) as scorer:
        yield scorer


@pytest.fixture(scope="module")
def envoy(tmp_path_factory, scorer, running_upstream, namespaces):
    watching = {"request_body_mode": "STREAMED", "response_body_mode": "STREAMED"}
    variants = {
        "duplex": ext_proc(),
        "buffered": ext_proc(processing_mode=BUFFERED),
        "mixed": ext_proc(processing_mode={"request_body_mode": "BUFFERED"}),
        "no-response-headers": ext_proc(processing_mode=BUFFERED | {"response_header_mode": "SKIP"}),
        "observing": ext_proc(processing_mode=watching, observability_mode=True),
        **{name: ext_proc(processing_mode=mode) for name, mode in UNENFORCEABLE.items()},
    }
    with Envoy(tmp_path_factory.mktemp("envoy"), scorer, running_upstream, variants, namespaces) as envoy:
        yield envoy


@pytest.fixture(autouse=True)
def _fresh_upstream(upstream):
    pass


def question(text, **more):
    return {"model": "model-1", "messages": [{"role": "user", "content": text}], **more}


def gated(events, first, gate):
    """A stream that stops after its first events until the gate opens."""
    yield from events[:first]
    assert gate.wait(60)
    yield from events[first:]


@each_mode
@each_format
@streamed_or_not
class TestVerdicts:
    @pytest.mark.parametrize("namespace", ["block", "held", "fallback"])
    def test_allow(self, envoy, sdks, mode, format, stream, namespace):
        final = sdks.ask(envoy.url(mode, namespace), format, GOOD, stream=stream)
        assert sdks.heard == answer_in(format, final) == GOOD

    @pytest.mark.parametrize(("namespace", "kind"), [("block", "blocked"), ("escalate", "escalated")])
    def test_withheld(self, envoy, sdks, mode, format, stream, namespace, kind):
        with pytest.raises(ERRORS) as raised:
            sdks.ask(envoy.url(mode, namespace), format, BAD, stream=stream)
        error = error_in(raised.value)
        assert (error["type"], error["code"]) == (f"passmuster_{kind}", CODE)
        assert error["decision_id"] in error["message"]
        assert BAD[: BAD.index("black")].startswith(sdks.heard)
        if mode == "buffered" or not stream:
            assert raised.value.status_code == 422

    def test_a_held_response_is_refused_cleanly(self, envoy, sdks, mode, format, stream):
        with pytest.raises(ERRORS) as raised:
            sdks.ask(envoy.url(mode, "held"), format, BAD, stream=stream)
        assert (raised.value.status_code, sdks.heard) == (422, "")
        assert raised.value.response.headers["x-passmuster-decision"] == error_in(raised.value)["decision_id"]

    def test_fallback(self, envoy, sdks, upstream, mode, format, stream):
        upstream.reply = partial(echo, reasoning="private musing", tool=("order_cake", '{"size": "large"}'))
        final = sdks.ask(envoy.url(mode, "fallback"), format, BAD, stream=stream)
        assert sdks.heard == answer_in(format, final) == "A colleague will reply."
        assert not any(trace in str(final) for trace in ("shop", "musing", "order_cake", "large"))


@each_mode
@streamed_or_not
def test_the_id_that_a_client_gets_is_in_the_decision_log(envoy, sdks, scorer, mode, stream):
    with pytest.raises(ERRORS) as raised:
        sdks.ask(envoy.url(mode, "block"), "chat", BAD, stream=stream)
    id = error_in(raised.value)["decision_id"]
    (logged,) = scorer.wait_until(lambda: list(records_in(scorer.log.splitlines(), id)))
    assert (logged.verdict, logged.namespace, logged.reason_codes) == ("block", "block", [CODE])
    assert "Sundays" not in scorer.log


@each_mode
def test_the_span_joins_the_callers_trace(envoy, sdks, collector, mode):
    trace, parent = f"{len(mode):032x}", "b7ad6b7169203331"
    with pytest.raises(ERRORS) as raised:
        sdks.ask(envoy.url(mode, "block"), "chat", BAD, extra_headers={"traceparent": f"00-{trace}-{parent}-01"})
    span = collector.wait_for(error_in(raised.value)["decision_id"])
    assert (span.trace_id, span.parent_id) == (trace, parent)
    assert b"Sundays" not in collector.raw


@each_format
def test_text_arrives_before_the_stream_ends_and_a_late_failure_raises(envoy, sdks, upstream, format):
    events, gate = bodies.events(format, [*GOOD, *" black walnut"]), threading.Event()
    upstream.reply = lambda _: Answer(gated(events, len(GOOD), gate), headers=EVENTS)
    sdks.heard = ""
    opener = threading.Thread(target=lambda: eventually(lambda: len(sdks.heard) > 40) and gate.set())
    opener.start()
    with pytest.raises(ERRORS) as raised:
        sdks.ask(envoy.url("duplex", "block"), format, "hi", stream=True)
    opener.join()
    assert error_in(raised.value)["code"] == CODE
    assert f"{GOOD} ".startswith(sdks.heard)


@each_format
@pytest.mark.parametrize("after", [[], [GOOD] * 9], ids=["at once", "later"])
def test_a_certain_violation_raises_while_the_provider_pauses(envoy, sdks, upstream, format, after):
    events, gate = bodies.events(format, [*GOOD, " black walnut ", *after]), threading.Event()
    upstream.reply = lambda _: Answer(gated(events, len(bodies.without_ending(events)), gate), headers=EVENTS)
    with pytest.raises(ERRORS) as raised:
        sdks.ask(envoy.url("duplex", "block"), format, "hi", stream=True)
    gate.set()
    assert (error_in(raised.value)["code"], "black" in sdks.heard) == (CODE, False)


@pytest.mark.parametrize(("mode", "namespace"), [("duplex", "audit"), ("duplex", "by-model"), ("observing", "block")])
def test_what_nothing_enforces_passes_at_once(envoy, web, scorer, upstream, mode, namespace):
    whole, gate = bodies.stream("chat", BAD), threading.Event()
    cut = len(whole) // 2
    upstream.reply = lambda _: Answer(gated([whole[:cut], whole[cut:]], 1, gate), headers=EVENTS)
    scored = scorer.metric("decisions_total", namespace=namespace)
    got = b""
    with web.stream("POST", envoy.url(mode, namespace) + CHAT, json=question("hi", stream=True)) as response:
        for chunk in response.iter_raw():
            got += chunk
            if got == whole[:cut]:
                gate.set()
    assert got == whole
    eventually(lambda: scorer.metric("decisions_total", namespace=namespace) == scored + 1)


def test_a_stream_is_scored_though_the_client_hangs_up_at_its_last_event(envoy, sdks, scorer, upstream):
    events, gate = bodies.events("chat", BAD), threading.Event()
    upstream.reply = lambda _: Answer(gated(events, len(events), gate), headers=EVENTS)
    would_block = partial(scorer.metric, "decisions_total", namespace="audit", audit_verdict="block")
    before = would_block()
    sdks.ask(envoy.url("duplex", "audit"), "chat", "hi", stream=True)
    eventually(lambda: would_block() == before + 1)
    gate.set()


@streamed_or_not
def test_the_answering_model_is_matched(envoy, sdks, upstream, stream):
    upstream.reply = partial(echo, model="strict-2")
    with pytest.raises(ERRORS):
        sdks.ask(envoy.url("duplex", "by-model"), "chat", BAD, stream=stream)


def test_the_example_sends_its_namespace_and_label_and_a_client_cannot_change_them(envoy, web):
    forged = {"passmuster-namespace": "audit", "passmuster-label-app": "other"}
    body = question(BAD, passmuster={"namespace": "audit"})
    assert web.post(envoy.url("duplex") + CHAT, json=body, headers=forged).status_code == 422


@pytest.mark.parametrize("mode", ["duplex", "buffered", "mixed"])
@pytest.mark.parametrize("compressed", [False, True])
def test_the_extension_key_is_read_and_removed(envoy, web, upstream, mode, compressed):
    def ask(text):
        kept = question(text, seed=2**70 + 1, user="ü" * 200_000)
        body = json.dumps(kept | {"passmuster": {"context_documents": ["opens at nine"]}, "verdictan": {}}).encode()
        options = {"content": gzip.compress(body), "headers": {"content-encoding": "gzip"}}
        response = web.post(envoy.url(mode, "context") + CHAT, **options if compressed else {"content": body})
        assert upstream.seen[-1].json == kept
        assert "accept-encoding" not in upstream.seen[-1].headers
        return response.status_code

    assert (ask(GOOD), ask("It never opens.")) == (200, 422)


@each_mode
def test_large_bodies_arrive_byte_for_byte(envoy, web, upstream, mode):
    request = json.dumps(question("word " * 1_000_000), indent=1).encode()
    answer = json.dumps(bodies.body("chat", "fine " * 400_000), indent=1).encode()
    upstream.reply = lambda _: Answer(answer)
    assert web.post(envoy.url(mode, "block") + CHAT, content=request).content == answer
    assert upstream.seen[0].body == request


@each_mode
@pytest.mark.parametrize("coding", ["gzip", "deflate", "br"])
@streamed_or_not
def test_compressed_responses(envoy, sdks, upstream, mode, coding, stream):
    def reply(seen):
        answer = echo(seen)
        compress = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress}[coding]
        body = b"".join(answer.body) if stream else answer.body
        return Answer(compress(body), headers=answer.headers | {"content-encoding": coding})

    upstream.reply = reply
    for text, heard in ((GOOD, GOOD), (BAD, "A colleague will reply.")):
        sdks.ask(envoy.url(mode, "fallback"), "chat", text, stream=stream)
        assert sdks.heard == heard


@each_mode
@pytest.mark.parametrize("compressed", [False, True])
def test_an_oversized_response_is_refused_only_where_a_policy_enforces(envoy, web, upstream, mode, compressed):
    body = json.dumps(bodies.body("chat", "a" * (9 << 20))).encode()
    answer = Answer(gzip.compress(body), headers={"content-encoding": "gzip"}) if compressed else Answer(body)
    upstream.reply = lambda _: answer
    assert web.post(envoy.url(mode, "block") + CHAT, json=question("hi")).json()["error"]["code"] == "quality.too_large"
    assert web.post(envoy.url(mode, "audit") + CHAT, json=question("hi")).content == body


@each_mode
@pytest.mark.parametrize(
    ("namespace", "text", "status", "heard"),
    [("block", GOOD, 200, b"opens"), ("block", BAD, 422, CODE.encode()), ("fallback", BAD, 200, b"colleague")],
)
def test_bodies_that_end_in_trailers(envoy, upstream, mode, namespace, text, status, heard):
    upstream.reply = lambda seen: Answer([echo(seen).body], trailers={"x-cost": "3"})
    body = json.dumps(question(text, passmuster={})).encode()
    head = f"POST /{namespace}{CHAT} HTTP/1.1\r\nhost: llm\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n"
    with socket.create_connection(("127.0.0.1", envoy.ports[mode]), timeout=60) as line:
        line.sendall(head.encode() + b"%x\r\n%s\r\n0\r\nx-sum: 1\r\n\r\n" % (len(body), body))
        response = line.makefile("rb").read()
    assert upstream.seen[0].json == question(text)
    assert response.startswith(b"HTTP/1.1 %d" % status)
    assert heard in response
    assert b"walnut" not in response
    assert (b"x-cost: 3" in response) == (status == 200)


@each_mode
@pytest.mark.parametrize(
    ("method", "path", "status", "body"),
    [
        ("POST", CHAT, 429, b'{"error": {"message": "black walnut"}}'),
        ("POST", CHAT, 502, b"<html>black walnut</html>"),
        ("POST", "/v1/embeddings", 200, b'{"data": ["black walnut"]}'),
        ("GET", "/v1/models?limit=5", 200, b'{"data": ["black walnut"]}'),
        ("POST", "/v1/responses", 200, b'{"object": "response", "status": "queued", "output": []}'),
    ],
)
def test_what_carries_no_model_text_passes_untouched(envoy, web, upstream, mode, method, path, status, body):
    upstream.reply = lambda _: Answer(body, status)
    sent = b'{"input":  "hi"}' if method == "POST" else b""
    response = web.request(method, envoy.url(mode, "block") + path, content=sent)
    assert (response.status_code, response.content, upstream.seen[0].body) == (status, body, sent)


@each_mode
def test_a_stored_response_is_checked_and_an_unknown_one_refused(envoy, web, upstream, mode):
    cases = {"responses": (bodies.body("responses", BAD), CODE), "new": ({"text": "a"}, "quality.unreadable_response")}
    for path, (body, code) in cases.items():
        upstream.reply = lambda _, body=body: Answer(json.dumps(body).encode())
        assert web.get(envoy.url(mode, "block") + f"/v1/{path}/r1").json()["error"]["code"] == code


@each_mode
@each_format
def test_a_stream_that_ends_early_is_not_complete(envoy, sdks, upstream, mode, format):
    upstream.reply = lambda _: Answer(bodies.events(format, GOOD)[: -3 if format == "chat" else -1], headers=EVENTS)
    with pytest.raises(ERRORS) as raised:
        sdks.ask(envoy.url(mode, "block"), format, "hi", stream=True)
    assert error_in(raised.value)["code"] == "quality.unreadable_response"


@each_mode
def test_a_chat_stream_may_end_at_its_finish_reason(envoy, sdks, upstream, mode):
    upstream.reply = lambda _: Answer(bodies.events("chat", GOOD)[:-1], headers=EVENTS)
    sdks.ask(envoy.url(mode, "block"), "chat", "hi", stream=True)
    assert sdks.heard == GOOD


@each_mode
@pytest.mark.parametrize("namespace", ["block", "held"])
def test_a_providers_error_event_reaches_the_client_without_the_held_text(envoy, sdks, upstream, mode, namespace):
    overloaded = bodies.sse({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}})
    upstream.reply = lambda _: Answer([*bodies.events("anthropic", "black wal")[:-3], overloaded], headers=EVENTS)
    with pytest.raises(ERRORS) as raised:
        sdks.ask(envoy.url(mode, namespace), "anthropic", "hi", stream=True)
    assert (error_in(raised.value)["type"], sdks.heard) == ("overloaded_error", "")


@each_mode
def test_a_provider_that_drops_the_line_delivers_nothing_that_was_held(envoy, sdks, scorer, upstream, mode):
    def dropped():
        yield from bodies.events("chat", BAD)[:-3]
        raise ConnectionError

    upstream.reply = lambda _: Answer(dropped(), headers=EVENTS)
    with pytest.raises(ERRORS):
        sdks.ask(envoy.url(mode, "held"), "chat", "hi", stream=True)
    assert sdks.heard == ""
    eventually(lambda: scorer.metric("buffered_bytes") == 0)


def test_a_client_that_goes_away_frees_its_state(envoy, web, scorer, upstream):
    events, gate = bodies.events("chat", GOOD), threading.Event()
    upstream.reply = lambda _: Answer(gated(events, 15, gate), headers=EVENTS)
    with web.stream("POST", envoy.url("duplex", "block") + CHAT, json=question("hi", stream=True)):
        assert scorer.metric("buffered_bytes") > 0
    eventually(lambda: scorer.metric("buffered_bytes") == 0)
    gate.set()


@each_mode
@pytest.mark.parametrize("body", [b"", b"Moved."])
def test_no_redirect_leads_a_client_past_a_policy_that_enforces(envoy, web, upstream, mode, body):
    def redirected(location, namespace="block", method="POST", path=CHAT):
        upstream.reply = lambda _: Answer(body, 307, {"location": location, "content-type": "text/plain"})
        return web.request(method, envoy.url(mode, namespace) + path, json=question(BAD))

    away = f"http://127.0.0.1:{upstream.server_port}{CHAT}?key=hidden"
    for refused in (redirected(away), redirected(away.removeprefix("http:")), redirected(away, "mask-prompt")):
        assert (refused.status_code, "location" in refused.headers) == (403, False)
        assert f"to 127.0.0.1:{upstream.server_port}." in refused.json()["error"]["message"]
    harmless = [
        redirected(CHAT),
        redirected(envoy.url(mode) + CHAT),
        redirected(away, "audit"),
        redirected(away, method="GET", path="/v1/videos/a/content"),
    ]
    assert [response.status_code for response in harmless] == [307] * 4


def test_without_response_headers_the_stream_is_reset(envoy, web):
    with pytest.raises(httpx.RemoteProtocolError):
        web.post(envoy.url("no-response-headers", "block") + CHAT, json=question(GOOD))


@pytest.mark.parametrize("mode", UNENFORCEABLE)
def test_a_mode_that_cannot_be_enforced_is_a_loud_error(envoy, web, scorer, mode):
    response = web.post(envoy.url(mode, "block") + CHAT, json=question(GOOD))
    assert response.status_code == 500
    assert "cannot be enforced" in response.json()["error"]["message"]
    assert "cannot be enforced" in scorer.log


@each_mode
def test_a_request_that_cannot_be_read_does_not_reach_the_provider(envoy, web, upstream, mode):
    url = envoy.url(mode, "block") + CHAT
    bomb = gzip.compress(b"{" + b" " * (33 << 20), 1)
    assert web.post(url, content=b'{"model": "strict-1", "temperature": NaN}').status_code == 400
    assert web.post(url, content=bomb, headers={"content-encoding": "gzip"}).status_code == 413
    assert upstream.seen == []


@each_mode
def test_a_request_that_cannot_be_read_passes_where_nothing_enforces(envoy, web, upstream, mode):
    body = json.dumps(question(BAD, temperature=float("nan"))).encode()
    assert "walnut" in web.post(envoy.url(mode, "audit") + CHAT, content=body).text
    assert upstream.seen[0].body == body
