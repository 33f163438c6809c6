"""Starting, recycling connections and draining."""

import queue
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import pytest
from click.testing import CliRunner

from passmuster.call.refusal import Refusal
from passmuster.cli.main import main
from passmuster.engine.engine import Engine
from passmuster.outside.declarations import Declarations
from passmuster.server.service import Envelope, Service
from passmuster.server.settings import Address, Settings
from passmuster.server.transports.listeners import HttpListener
from passmuster.server.transports.web import App
from passmuster.v1.scorer_pb2 import ScoreRequest
from testbed.collector import Collector
from testbed.policies import resource
from testbed.processes import PASSMUSTER, eventually, run
from testbed.scorer import RunningScorer, write_yaml
from testbed.tools import ROOT

QUICKSTART = ROOT / "examples/quickstart"
RUBRIC = {"type": "llm-rubric", "config": {"rubric": "Is polite.", "provider": "judge"}}


def service(**settings):
    return Service(Settings(grpc=Address.parse("0"), http=Address.parse("0"), **settings), Declarations())


async def test_no_verdict_until_the_policies_are_loaded():
    scorer = service()
    listener = HttpListener(App(scorer, {}), scorer.settings.http, scorer)
    await listener.start()
    async with httpx.AsyncClient(base_url=f"http://{listener.address}") as web:

        async def statuses():
            replies = [await web.get("/healthz"), await web.get("/readyz")]
            return [reply.status_code for reply in (*replies, await web.post("/v1/score", json={"output": "a"}))]

        assert await statuses() == [200, 503, 503]
        scorer.publish(Engine([]))
        assert await statuses() == [200, 200, 200]
    await listener.stop(1)


async def test_in_a_cluster_a_call_needs_a_namespace():
    strict, lenient = service(kubernetes=True), service(kubernetes=True, default_namespace="shared")
    strict.publish(Engine([]))

    with pytest.raises(Refusal, match="set 'namespace'"):
        await strict.score({"output": "a", "namespace": ""}, Envelope("test"))
    assert lenient.namespace_for(Envelope("test"), None) == "shared"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--kubernetes", "needs --namespace"),
        ("--kubernetes --namespace a --policy b", "not both"),
        ("--namespace a", "see --default-namespace"),
        ("--tls-cert a", "together"),
        ("--client-ca a", "needs --tls-cert"),
        ("--grpc-mtls 1", "needs --client-ca"),
        ("--http localhost", "not an address"),
        ("--timeout 0", "--timeout"),
    ],
)
def test_flags_that_do_not_fit(flags, cause):
    result = CliRunner().invoke(main, ["serve", *flags.split()])

    assert (result.exit_code, cause in result.output) == (2, True)


def test_what_stops_a_scorer_from_starting(tmp_path):
    bad = write_yaml(tmp_path / "bad.yaml", resource({"type": "is-json"}, failureAction={"notify": "desk"}))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for flags, cause in [
            (["--policy", bad, "--grpc=0"], "no sink 'desk' is declared"),
            (["--policy", QUICKSTART, f"--grpc={port}"], f"cannot listen on 127.0.0.1:{port}: Address already in use"),
        ]:
            done = subprocess.run([PASSMUSTER, "serve", "--http=0", *flags], capture_output=True, text=True)
            assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_connections_are_recycled_and_no_call_is_lost(connect):
    with RunningScorer("--policy", QUICKSTART, "--max-connection-age=0.3") as scorer:
        stub, states, requests = connect(scorer.grpc), [], queue.SimpleQueue()
        stream = stub.score_many(iter(requests.get, None))
        stub.channel.subscribe(states.append)

        def reconnected_twice():
            assert stub.score(ScoreRequest(output="a")).verdict == "block"
            return states.count(grpc.ChannelConnectivity.READY) >= 3

        eventually(reconnected_twice)
        eventually(lambda: scorer.post(json={"output": "a"}).headers.get("connection") == "close")
        requests.put(ScoreRequest(output="a"))
        requests.put(None)
        assert [reply.verdict for reply in stream] == ["block"]


def test_a_call_draws_no_ping_whose_answer_could_reset_a_closing_connection():
    data, headers, settings, ping, end_stream, end_headers = 0, 1, 4, 6, 1, 4

    def frame(kind, flags, stream, body=b""):
        return len(body).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + body

    fields = {":method": "POST", ":scheme": "http", ":path": "/passmuster.v1.Scorer/Score", ":authority": "scorer"}
    fields |= {"content-type": "application/grpc", "te": "trailers"}
    block = "".join(f"\0{chr(len(name))}{name}{chr(len(value))}{value}" for name, value in fields.items()).encode()
    message = ScoreRequest(output="a").SerializeToString()
    with RunningScorer("--policy", QUICKSTART) as scorer, socket.create_connection(Address.parse(scorer.grpc)) as peer:
        peer.sendall(
            b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(settings, 0, 0) + frame(headers, end_headers, 1, block)
        )
        peer.sendall(frame(data, end_stream, 1, len(message).to_bytes(5) + message))
        received, frames = peer.makefile("rb"), []
        while (headers, end_stream | end_headers) not in frames:
            head = received.read(9)
            received.read(int.from_bytes(head[:3]))
            frames.append((head[3], head[4]))
    assert (data, 0) in frames
    assert (ping, 0) not in frames


def test_sigterm_finishes_calls_shadow_checks_and_spans(tmp_path, held_judge, connect):
    policies = resource(RUBRIC, namespace="now"), resource(RUBRIC, namespace="later", mode="shadow")
    flags = ["--policy", write_yaml(tmp_path / "p.yaml", *policies), "--providers", held_judge.declare(tmp_path)]
    with Collector() as collector, ThreadPoolExecutor() as pool:
        env = collector.env() | {"OTEL_BSP_SCHEDULE_DELAY": "600000"}
        with RunningScorer(*flags, "--timeout=60", "--drain-timeout=60", env=env) as scorer:
            stub, requests = connect(scorer.grpc), queue.SimpleQueue()
            assert stub.score(ScoreRequest(id="shadow", namespace="later", output="one")).verdict == "allow"
            unary = stub.score.future(ScoreRequest(id="unary", namespace="now", output="two"))
            post = pool.submit(scorer.post, json={"id": "post", "namespace": "now", "output": "three"})
            stream = stub.score_many(iter(requests.get, None))
            requests.put(ScoreRequest(id="stream", namespace="now", output="four"))
            eventually(lambda: len(held_judge.calls) == 4)

            scorer.popen.terminate()
            eventually(lambda: scorer.probe("/readyz").status_code == 503)
            held_judge.release.set()

            assert [unary.result().verdict, post.result().json()["verdict"], next(stream).verdict] == ["allow"] * 3
            with pytest.raises(grpc.RpcError, match="this scorer is stopping"):
                next(stream)
            requests.put(None)
            assert scorer.popen.wait(60) == 0
        for decision in ("shadow", "unary", "post", "stream"):
            collector.wait_for(decision)
        (event,) = collector.wait_for("shadow", "passmuster.deferred").events
        assert event["gen_ai.evaluation.score.label"] == "pass"


def test_a_judge_that_hangs_does_not_keep_a_scorer_past_its_drain_timeout(tmp_path, held_judge, connect):
    policies = resource(RUBRIC, namespace="now"), resource(RUBRIC, namespace="later", mode="audit")
    providers = held_judge.declare(tmp_path, timeout_ms=600_000)
    flags = ["--policy", write_yaml(tmp_path / "p.yaml", *policies), "--providers", providers]
    with RunningScorer(*flags, "--timeout=600", "--drain-timeout=0.5") as scorer:
        stub = connect(scorer.grpc)
        calls = [stub.score.future(ScoreRequest(namespace=name, output=name)) for name in ("now", "later")]
        eventually(lambda: len(held_judge.calls) == len(calls))

        assert scorer.stop(timeout=60) == 0


def test_it_serves_through_the_drain_delay_until_a_second_signal():
    with RunningScorer("--policy", QUICKSTART, "--drain-delay=600") as scorer:
        scorer.popen.terminate()
        eventually(lambda: scorer.probe("/readyz").status_code == 503)

        assert scorer.client().score(output="a").verdict == "block"
        assert scorer.post(json={"output": "a"}).headers["connection"] == "close"
        assert scorer.stop() == -15


def test_the_demo_and_its_policy():
    assert "5 passed" in run(PASSMUSTER, "test", QUICKSTART)

    shown = run(sys.executable, ROOT / "examples/demo.py")

    assert (shown.count("ALLOW"), shown.count("BLOCK")) == (2, 2)
    assert "verdict=allow audit_verdict=block" in shown
    assert "no-apology (shadow): fail" in shown
