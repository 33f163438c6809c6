"""Cases posted for review."""

import json
import time
from email.utils import formatdate

import pytest

from passmuster.engine import drive
from passmuster.outside.declarations import Declarations
from passmuster.score_request import Exchange
from passmuster.server import sinks
from passmuster.telemetry.metrics import Metrics
from testbed import bodies, policies
from testbed.policies import resource
from testbed.processes import PASSMUSTER, eventually, run
from testbed.provider import MockProvider, Reply, hang
from testbed.scorer import RunningScorer, write_yaml

SOURCE = {"type": "contains", "name": "source", "config": {"value": "Source:"}}
ESCALATE = {"action": "escalate", "notify": "desk"}
MASK = {"type": "pii", "action": "redact"}
QUOTING = {"type": "not-regex", "config": {"pattern": "Mail .+"}}
MAIL = "Mail ann@shop.example.org now."
OK = Reply(200, {})


@pytest.fixture(scope="module")
def receiver():
    with MockProvider() as server:
        yield server


@pytest.fixture
def desk(receiver):
    receiver.calls.clear()
    receiver.script(OK)
    return receiver


@pytest.fixture(scope="module")
def folder(tmp_path_factory, receiver):
    folder = tmp_path_factory.mktemp("sinks")
    write_yaml(folder / "sinks.yaml", {"sinks": {"desk": {"endpoint": receiver.url, "secretKeyRef": {"env": "KEY"}}}})
    write_yaml(
        folder / "policies.yaml",
        resource(SOURCE, namespace="notified", failureAction=ESCALATE, capture={"sink": "desk"}),
        resource(SOURCE, namespace="sampled", mode="shadow", capture={"sink": "desk"}),
        resource(MASK, namespace="masked"),
        resource(QUOTING, name="other", namespace="masked", mode="audit", capture={"sink": "desk"}),
        resource(MASK, SOURCE, namespace="masked-and-withheld", failureAction=ESCALATE),
        resource(MASK | {"scope": ["prompt"]}, namespace="masked-prompt", capture={"sink": "desk"}),
        resource(MASK, namespace="would-mask", mode="audit", capture={"sink": "desk"}),
    )
    return folder


@pytest.fixture(scope="module")
def scorer(folder):
    with RunningScorer("--policy", folder, "--providers", folder / "sinks.yaml", env={"KEY": "desk-key"}) as running:
        yield running


def test_withheld_cases_arrive_as_rows_that_batch_reads(scorer, desk, folder, tmp_path):
    client = scorer.client()
    common = {"namespace": "notified", "context": ["Hours"], "vars": {"n": 1}, "request": {"model": "m"}}
    client.score(id="fine", output="Source: a", **common)
    client.score(id="text", output="", **common)
    client.score(id="json", response=bodies.body("responses", "At six 😀"), **common)
    client.score(id="sse", response=bodies.stream("chat", "At six"), **common)
    eventually(lambda: scorer.metric("sink_cases_total", result="delivered") == 3)

    rows = {call.body["id"]: call.body for call in desk.calls}
    assert (len(desk.calls), rows.keys()) == (3, {"text", "json", "sse"})
    assert rows["json"]["response"] == bodies.body("responses", "At six 😀")
    assert (rows["text"]["review"]["trigger"], rows["text"]["review"]["verdict"]) == ("notify", "escalate")
    assert desk.calls[0].headers["authorization"] == "Bearer desk-key"

    cases, results = tmp_path / "cases.jsonl", tmp_path / "results.jsonl"
    cases.write_text("".join(json.dumps(row) + "\n" for row in rows.values()))
    fixed = write_yaml(tmp_path / "fixed.yaml", resource({"type": "length", "config": {"max": 20}}))
    run(PASSMUSTER, "batch", cases, "--policy", fixed, "--out", results)
    assert results.read_text().count('"allow"') >= 3


def test_a_shadow_failure_is_captured(scorer, desk):
    scorer.post(json={"namespace": "sampled", "output": "Source: a"})
    scorer.post(json={"namespace": "sampled", "output": "At six"})

    (call,) = eventually(lambda: desk.calls)
    review = call.body["review"]
    assert (call.body["output"], review["trigger"], review["verdict"]) == ("At six", "capture", "allow")
    assert [(result["mode"], result["outcome"]) for result in review["results"]] == [("shadow", "fail")]


def signed(answer, thinking):
    blocks = [{"type": "thinking", "thinking": thinking, "signature": "c2ln"}, {"type": "text", "text": answer}]
    return {"type": "message", "role": "assistant", "stop_reason": "end_turn", "content": blocks}


@pytest.mark.parametrize(
    ("namespace", "judged", "field"),
    [
        ("masked", {"output": MAIL}, "output"),
        ("masked", {"response": bodies.body("chat", MAIL)}, "response"),
        ("masked-and-withheld", {"response": bodies.stream("anthropic", MAIL)}, "response"),
        ("masked-and-withheld", {"response": signed(MAIL, MAIL)}, "output"),
        ("masked-prompt", {"stage": "prompt", "question": MAIL}, "question"),
        ("masked-prompt", {"stage": "prompt", "request": {"messages": [{"role": "user", "content": MAIL}]}}, "request"),
    ],
)
def test_a_sink_never_gets_what_a_policy_masks(scorer, desk, namespace, judged, field):
    scorer.client().score(namespace=namespace, **judged)

    (call,) = eventually(lambda: desk.calls)
    assert "[EMAIL]" in json.dumps(call.body[field])
    assert "ann@" not in json.dumps(call.body)
    assert call.body["review"]["masked"]


def test_nor_a_body_that_could_not_be_read_for_masking(scorer, desk):
    scorer.client().score(namespace="masked-and-withheld", response={"unknown": MAIL})

    (call,) = eventually(lambda: desk.calls)
    assert (call.body["output"], "response" in call.body) == ("", False)


def test_a_mask_in_audit_can_be_reviewed_on_the_original(scorer, desk):
    scorer.client().score(namespace="would-mask", output=MAIL)

    (call,) = eventually(lambda: desk.calls)
    assert (call.body["output"], "masked" in call.body["review"]) == (MAIL, False)


async def post(desk, count=1, wait=60, **spec):
    """Send failing cases as a scorer would, and give what it counted."""
    metrics = Metrics()
    outlet = sinks.Sinks(Declarations(sinks={"desk": {"endpoint": desk.url}}), metrics)
    engine = policies.scorer(SOURCE, **spec or {"failureAction": ESCALATE}).engine
    evaluation = engine.rehearse(Exchange({"output": "At six"}))
    decision = drive.finish(evaluation, 60)
    for _ in range(count):
        outlet.notify(evaluation, decision)
        outlet.capture(evaluation, decision)
    await outlet.close(time.monotonic() + wait)
    return {result: count for (_, result), count in metrics.sink_cases.items() if count}


@pytest.mark.parametrize(
    ("replies", "attempts", "result"),
    [
        ([Reply(503), Reply(429), OK], 3, "delivered"),
        ([Reply(400)], 1, "failed"),
        ([Reply(307)], 1, "failed"),
        ([Reply(500)], 4, "failed"),
    ],
)
async def test_retries(desk, monkeypatch, replies, attempts, result):
    monkeypatch.setattr(sinks, "_PAUSES", (0.01,) * 3)
    desk.script(*replies)

    assert await post(desk) == {result: 1}
    assert [call.headers["idempotency-key"] for call in desk.calls] == [
        desk.calls[0].headers["idempotency-key"]
    ] * attempts


async def test_a_retry_after_date_is_honoured(desk, monkeypatch):
    monkeypatch.setattr(sinks, "_PAUSES", (0.001,))
    desk.script(Reply(503, headers={"retry-after": formatdate(time.time() + 3600, usegmt=True)}), OK)

    assert await post(desk, wait=0.5) == {}
    assert len(desk.calls) <= 1


async def test_capture_sends_its_share(desk):
    assert 1 <= (await post(desk, 400, capture={"sink": "desk", "rate": 0.05}))["delivered"] <= 60


async def test_a_dead_sink_holds_a_bounded_number_of_cases(desk, monkeypatch):
    monkeypatch.setattr(sinks, "_WAITING_CASES", 6)
    desk.script(hang())

    assert await post(desk, 10, wait=0) == {"dropped": 7}
