"""However requests are cut into packets, each gets its own reply, in order."""

import asyncio
import http.client
import json
import re
import socket
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster.server.transports.connection import HEADER_SECONDS, IDLE_SECONDS
from passmuster.server.transports.listeners import HttpListener
from passmuster.server.transports.web import App
from testbed.guarding import Gateway
from testbed.policies import resource
from testbed.scorer import RunningScorer, write_yaml

RUBRIC = {"type": "llm-rubric", "config": {"rubric": "Is polite.", "provider": "judge"}}
POLICIES = [
    resource({"type": "contains", "config": {"value": "Source:"}}, namespace="quick"),
    resource(RUBRIC, namespace="slow"),
]


def post(body, *headers, version="1.1"):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    head = [f"POST /v1/score HTTP/{version}", "host: scorer", f"content-length: {len(body)}", *headers]
    return "\r\n".join([*head, "", ""]).encode() + body


def chunked(body):
    body = json.dumps(body).encode()
    return b"POST /v1/score HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)


GOOD = {"namespace": "quick", "output": "Source: a"}
# Each request, the status of its reply, and something that the reply says.
KINDS = [
    (post(GOOD), 200, b'"verdict":"allow"'),
    (post({"namespace": "quick", "output": "a"}), 200, b'"verdict":"block"'),
    (post({"namespace": "slow", "output": "a"}), 200, b"llm-rubric"),
    (post(GOOD | {"output": "Source: " + "a " * 40_000}), 200, b'"verdict":"allow"'),
    (chunked(GOOD | {"id": "chunked"}), 200, b'"id":"chunked"'),
    (post(GOOD | {"id": "h2c"}, "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c"), 200, b'"id":"h2c"'),
    (post(b"{"), 400, b"not valid JSON"),
    (post(b""), 400, b"not valid JSON"),
    (post({"outptu": "a"}), 400, b"unknown field"),
    (post(GOOD, "content-encoding: gzip"), 400, b"content-encoding"),
    (b"GET /healthz HTTP/1.1\r\n\r\n", 200, b"ok"),
    (b"GET /v1/score HTTP/1.1\r\n\r\n", 405, b"use POST"),
]


@pytest.fixture(scope="module")
def scorer(tmp_path_factory, judge):
    folder = write_yaml(tmp_path_factory.mktemp("connection") / "policies.yaml", *POLICIES).parent
    with RunningScorer("--policy", folder, "--providers", judge.declare(folder)) as running:
        yield running


@contextmanager
def connected(scorer):
    host, port = scorer.http.rsplit(":", 1)
    with socket.create_connection((host, port), timeout=20) as sock, sock.makefile("rb") as replies:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield sock, replies


def read_reply(replies):
    status = int(replies.readline().split()[1])
    headers = http.client.parse_headers(replies)
    return status, headers, replies.read(int(headers["content-length"]))


@settings(max_examples=60)
@given(st.lists(st.sampled_from(KINDS), min_size=1, max_size=5), st.data())
def test_replies_do_not_depend_on_where_packets_end(scorer, sent, data):
    stream = b"".join(request for request, _, _ in sent)
    between = [sum(len(request) for request, _, _ in sent[:count]) for count in range(len(sent))]
    cuts = sorted(data.draw(st.sets(st.integers(0, len(stream)) | st.sampled_from(between), max_size=4)))
    with connected(scorer) as (sock, replies):
        for start, end in zip([0, *cuts], [*cuts, len(stream)], strict=True):
            sock.sendall(stream[start:end])
            time.sleep(0.003)
        for _, expected, said in sent:
            status, headers, body = read_reply(replies)
            assert (status, said in body, "date" in headers) == (expected, True, True)


def test_connections_that_are_answered_together_get_their_own_replies(scorer):
    with ExitStack() as stack:
        connections = [stack.enter_context(connected(scorer)) for _ in range(4 * len(KINDS))]
        for (sock, _), (request, _, _) in zip(connections, KINDS * 4, strict=True):
            sock.sendall(request)
        for (_, replies), (_, expected, said) in zip(connections, KINDS * 4, strict=True):
            status, _, body = read_reply(replies)
            assert (status, said in body) == (expected, True)


@pytest.mark.parametrize("request_", [post(GOOD, "connection: close"), post(GOOD, version="1.0")])
def test_a_client_that_will_not_ask_again_sees_the_connection_close(scorer, request_):
    with connected(scorer) as (sock, replies):
        sock.sendall(request_)
        assert read_reply(replies)[0] == 200
        assert replies.read() == b""


def test_callers_that_hang_up_at_once_leave_no_fault(scorer):
    for request, _, _ in KINDS * 3:
        with connected(scorer) as (sock, _):
            sock.sendall(request)

    assert scorer.post(json=GOOD).json()["verdict"] == "allow"
    assert "Traceback" not in scorer.log


@pytest.mark.parametrize("request_", [b"CONNECT scorer:80 HTTP/1.1\r\n\r\n", b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"])
def test_another_protocol_is_refused(scorer, request_):
    with connected(scorer) as (sock, replies):
        sock.sendall(request_)
        assert replies.readline().split()[1] == b"400"


def test_trailers_are_bounded_as_headers_are(scorer):
    with connected(scorer) as (sock, _), pytest.raises(ConnectionError):
        sock.sendall(chunked(GOOD).removesuffix(b"\r\n") + b"x: %b\r\n" % (b"a" * 1000) * 64_000)


def resident_mib(scorer):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{scorer.popen.pid}/status").read_text())[1]) // 1024


def test_a_client_that_pipelines_and_reads_no_replies_is_made_to_wait(scorer):
    requests, before = post(GOOD) * 1000, resident_mib(scorer)
    with connected(scorer) as (sock, _):
        sock.settimeout(3)
        with suppress(TimeoutError):
            for _ in range(200):
                sock.sendall(requests)
        assert resident_mib(scorer) - before < 50

    assert scorer.post(json=GOOD).json()["verdict"] == "allow"
    assert "Traceback" not in scorer.log


def test_a_client_that_waits_to_send_its_body_is_asked_for_it_or_refused(scorer):
    head, body = post(GOOD, "expect: 100-continue").split(b"\r\n\r\n")
    with connected(scorer) as (sock, replies):
        sock.sendall(head + b"\r\n\r\n")
        assert replies.readline() + replies.readline() == b"HTTP/1.1 100 Continue\r\n\r\n"
        sock.sendall(body)
        assert read_reply(replies)[0] == 200
        sock.sendall(head + b"\r\ncontent-encoding: gzip\r\n\r\n")
        assert (read_reply(replies)[0], replies.read()) == (400, b"")


def test_a_refusal_reaches_a_client_that_is_still_sending_its_last_request(scorer):
    with connected(scorer) as (sock, replies):
        sock.sendall(post(b" " * 20_000_000, "content-encoding: gzip", "connection: close"))
        assert (read_reply(replies)[0], replies.read()) == (400, b"")


def test_head_gets_no_body_and_a_trailer_is_no_header(scorer):
    with connected(scorer) as (sock, replies):
        sock.sendall(b"HEAD /healthz HTTP/1.1\r\n\r\n" + chunked(GOOD)[:-2] + b"content-encoding: gzip\r\n\r\n")
        assert (replies.readline().split()[1], http.client.parse_headers(replies)["content-length"]) == (b"200", "3")
        assert read_reply(replies)[0] == 200


@pytest.fixture
async def listening():
    """A listener on this loop, and its service."""
    service = Gateway({"type": "is-json"}).service
    listener = HttpListener(App(service, {}), service.settings.http, service)
    await listener.start()
    yield listener, service
    await listener.stop(1)


async def test_a_client_that_stalls_in_its_headers_is_dropped_long_before_an_idle_one(listening):
    listener, _ = listening
    (stalled, stalling), (idle, idling) = [await asyncio.open_connection(*listener.address) for _ in range(2)]
    stalling.write(b"POST /v1/score HTTP/1.1\r\nhost: ")

    async def pass_seconds(seconds):
        for _ in range(seconds):
            for connection in list(listener.connections):
                connection.tick()
            await asyncio.sleep(0)

    idling.write(post(GOOD))
    await idle.readuntil(b"verdict")
    for _ in range(HEADER_SECONDS + 1):
        stalling.write(b"a")  # A trickle earns no more time.
        await asyncio.sleep(0.005)
        await pass_seconds(1)
    assert b" 408 " in await asyncio.wait_for(stalled.read(), 5)
    assert len(listener.connections) == 1
    await pass_seconds(IDLE_SECONDS)
    assert not listener.connections
    for writer in (stalling, idling):
        writer.close()


@pytest.mark.parametrize(("beside_grpc", "most"), [(False, 32), (True, 2)])
async def test_a_flood_gives_the_loop_back_often_while_grpc_is_in_use(listening, monkeypatch, beside_grpc, most):
    listener, service = listening
    monkeypatch.setattr("passmuster.scheduling.meter._GRPC_LINGERS_SECONDS", 600)
    if beside_grpc:
        service.load.meter.note_grpc_message()
    decided, in_each_round = [], []
    service.observers.append(lambda *_: decided.append(1))
    writers = [(await asyncio.open_connection(*listener.address))[1] for _ in range(64)]
    await asyncio.sleep(0.05)
    for writer in writers:
        writer.write(post(GOOD))
    async with asyncio.timeout(30):
        while len(decided) < len(writers):
            await asyncio.sleep(0)
            in_each_round.append(len(decided) - sum(in_each_round))
    assert max(in_each_round) == most
    for writer in writers:
        writer.close()
