"""Namespaces that share a judge, through real Envoy and over HTTP."""

import json
import socket
import threading
from contextlib import ExitStack
from functools import partial
from urllib.parse import urlsplit

import httpx
import pytest

from testbed import bodies
from testbed.envoy import Envoy, ext_proc
from testbed.policies import resource
from testbed.processes import eventually
from testbed.provider import MockProvider, Reply, agreeable, hang
from testbed.scorer import RunningScorer, write_yaml

RUBRIC = {"type": "llm-rubric", "config": {"rubric": "Is polite.", "provider": "judge"}}


@pytest.fixture(scope="module")
def judge():
    with MockProvider() as judge:
        yield judge


@pytest.fixture(scope="module")
def scorer(tmp_path_factory, judge):
    folder = tmp_path_factory.mktemp("judged")
    providers = judge.declare(folder, max_concurrency=4, timeout_ms=600_000)
    policy = write_yaml(folder / "policy.yaml", resource(RUBRIC))
    with RunningScorer("--policy", policy, "--providers", providers, "--timeout=600") as scorer:
        yield scorer


@pytest.fixture(scope="module")
def envoy(tmp_path_factory, scorer, running_upstream):
    folder = tmp_path_factory.mktemp("envoy")
    with Envoy(folder, scorer, running_upstream, {"example": ext_proc()}, ["busy", "calm"]) as envoy:
        yield envoy


@pytest.fixture(params=["envoy", "http"])
def call(request, envoy, scorer, judge):
    """Gives the URL and the body of a call whose answer is this text."""
    judge.calls.clear()
    judge.hung_up.clear()

    def call(namespace, text):
        text = f"{text} in {request.node.name}"  # No verdict is cached.
        if request.param == "http":
            return f"http://{scorer.http}/v1/score", {"namespace": namespace, "output": text}
        body = {"model": "m", "messages": [{"role": "user", "content": text}]}
        return envoy.url("example", namespace) + bodies.PATHS["chat"], body

    yield call
    eventually(lambda: scorer.metric("calls_in_flight") == 0)
    assert "Traceback" not in scorer.log


def begin(url, body):
    """The socket of a call that has been sent."""
    url, body = urlsplit(url), json.dumps(body)
    sock = socket.create_connection((url.hostname, url.port), timeout=30)
    sock.sendall(f"POST {url.path} HTTP/1.1\r\nhost: a\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode())
    return sock


def test_a_namespace_with_slow_calls_leaves_a_slot_for_another(call, judge, scorer):
    judge.script(lambda call: hang() if "slow answer" in call.prompt else agreeable(call))
    with ExitStack() as stack:
        for number in range(6):
            stack.enter_context(begin(*call("busy", f"slow answer {number}")))
        eventually(lambda: scorer.metric("calls_in_flight") == 6 and len(judge.calls) >= 3)
        url, body = call("calm", "hello")
        reply = httpx.post(url, json=body, timeout=8)
        assert (reply.status_code, reply.json().get("verdict", "allow"), len(judge.calls)) == (200, "allow", 3 + 1)


def test_a_hang_up_cancels_its_judge_call_and_is_no_error_of_the_judge(call, judge, scorer):
    judge.script(hang())
    with begin(*call("busy", "hello")):
        eventually(lambda: judge.calls)
    eventually(lambda: judge.hung_up, timeout=8)
    assert (scorer.metric("judge_calls_total") > 0, scorer.metric("judge_calls_total", result="error")) == (True, 0)


def test_a_hang_up_does_not_fail_another_caller_who_shared_its_judge_call(call, judge, scorer):
    release = threading.Event()
    judge.script(lambda call: Reply(200, agreeable(call), after=release))
    same = partial(begin, *call("busy", "hello"))
    with same() as first:
        eventually(lambda: judge.calls)
        with same() as second:
            eventually(lambda: scorer.metric("calls_in_flight") == 2)
            first.close()
            eventually(lambda: judge.hung_up)
            release.set()
            reply = second.recv(65_536)
    assert (b" 200 " in reply, b"block" in reply) == (True, False)
