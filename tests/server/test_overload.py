"""Bounds on work, and fairness among namespaces."""

import asyncio
import json
import time
from collections import Counter

import grpc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.call.refusal import Refusal
from passmuster.engine.engine import Engine
from passmuster.outside.declarations import Declarations
from passmuster.scheduling.budgets import Budget
from passmuster.scheduling.load import Entitlement
from passmuster.scheduling.meter import LoopTimes
from passmuster.server.service import Envelope, Service
from passmuster.server.settings import Address, Settings
from passmuster.v1.scorer_pb2 import ScoreRequest
from testbed.policies import compiled, resource
from testbed.processes import eventually
from testbed.provider import agreeable
from testbed.scorer import RunningScorer, write_yaml

RUBRIC = {"type": "llm-rubric", "config": {"rubric": "Is polite.", "provider": "judge"}}
SHADOW = {"type": "is-json", "mode": "shadow"}


def service(*policies, **settings):
    service = Service(Settings(grpc=Address.parse("0"), http=Address.parse("0"), **settings), Declarations())
    service.publish(Engine(policies))
    return service


@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), max_size=200))
def test_three_greedy_tenants_leave_room_for_a_fourth(steps):
    budget, held = Budget(32), Counter()
    for tenant, takes in steps:
        if takes:
            held[tenant] += budget.take(tenant, 1)
        elif held[tenant]:
            held[tenant] -= 1
            budget.give_back(tenant, 1)
        assert held[tenant] <= 16

    assert budget.used == held.total()
    assert budget.take("newcomer", 1)


def test_a_dead_judge_overloads_only_its_own_namespace_and_shadow_work_goes_first(tmp_path, held_judge, connect):
    file = write_yaml(
        tmp_path / "p.yaml",
        resource(RUBRIC, namespace="busy", match={"models": ["judged"]}),
        resource(SHADOW, name="shadow"),
    )
    flags = ["--policy", file, "--providers", held_judge.declare(tmp_path), "--max-calls=8", "--timeout=60"]
    with RunningScorer(*flags) as scorer:
        stub, slow = connect(scorer.grpc), {"namespace": "busy", "model": "judged"}
        waiting = [stub.score.future(ScoreRequest(output=f"call {n}", **slow)) for n in range(3)]
        eventually(lambda: scorer.metric("calls_in_flight") == 3)

        assert stub.score(ScoreRequest(namespace="busy", output="a")).verdict == "allow"
        assert (scorer.metric("dropped_total", queue="deferred"), scorer.metric("refused_total")) == (1, 0)

        waiting.append(stub.score.future(ScoreRequest(output="the last that fits", **slow)))
        eventually(lambda: scorer.metric("calls_in_flight") == 4)
        with pytest.raises(grpc.RpcError, match="--max-calls is 8") as caught:
            stub.score(ScoreRequest(output="one more", **slow))
        reply = scorer.post(json={"output": "one more", **slow})
        (in_stream,) = stub.score_many(iter([ScoreRequest(output="one more", **slow)]))

        assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert (reply.status_code, reply.headers["retry-after"], in_stream.error.reason) == (429, "1", "overloaded")
        assert scorer.metric("refused_total", reason="overloaded") == 3

        assert stub.score(ScoreRequest(namespace="calm", output="a" * 500_000)).verdict == "allow"
        eventually(lambda: scorer.metric("assertion_results_total", mode="shadow") == 1)

        held_judge.release.set()
        assert [call.result().verdict for call in waiting] == ["allow"] * 4


async def test_open_streams_share_the_buffer_by_namespace():
    load = service(max_buffered_mib=4).load
    with load.hold("greedy") as greedy, load.hold("modest") as modest:
        greedy.grow(2 << 20)
        with pytest.raises(Refusal, match="--max-buffered-mib is 4"):
            greedy.grow(1)
        modest.grow(1 << 20)

    assert load.bytes.used == 0


async def test_work_that_cannot_change_a_verdict_leaves_room_for_work_that_can():
    load = service(max_buffered_mib=8).load
    for tenant in [*"abcdefgh"] * 200:
        load.hold(tenant, Entitlement.SPARE).try_to_grow(1 << 14)
    assert (load.bytes.used <= 4 << 20, load.defer("a", 1 << 14)) == (True, None)

    load.hold("a").grow(1 << 20)


async def test_deferred_checks_are_charged_for_the_memory_that_a_body_really_takes():
    scorer = service(compiled(SHADOW), max_buffered_mib=16)
    request = json.dumps({"messages": [{"role": "user", "content": "a" * 200_000 + "🙂"}]}).encode()
    await scorer.score({"output": "a", "request": request}, Envelope("test"))
    assert scorer.load.bytes.used > 4 * len(request)

    await scorer.finish(asyncio.get_running_loop().time() + 60)
    assert scorer.load.bytes.used == scorer.load.spare_bytes.used == scorer.load.deferred.used == 0


def test_a_slow_judge_serves_what_it_can_and_the_rest_are_refused_and_counted(tmp_path, judge, connect):
    judge.script(lambda call: time.sleep(0.2) or agreeable(call))
    file, providers = write_yaml(tmp_path / "p.yaml", resource(RUBRIC)), judge.declare(tmp_path, max_concurrency=1)
    with RunningScorer("--policy", file, "--providers", providers, "--timeout=3") as scorer:
        stub = connect(scorer.grpc)
        stub.score(ScoreRequest(output="warming up"), timeout=60)
        replies = list(stub.score_many(ScoreRequest(output=f"call {n}") for n in range(40)))

        outcomes = Counter(reply.verdict or reply.error.reason for reply in replies)
        assert outcomes.keys() == {"allow", "overloaded"}
        assert replies[0].error.reason == "overloaded"  # They did not wait for the calls that were served.
        assert scorer.metric("refused_total", reason="overloaded") == outcomes["overloaded"]


async def test_a_backlog_of_costly_calls_does_not_delay_another_namespace():
    scorer, order = service(compiled({"type": "is-json"})), []
    scorer.observers.append(lambda evaluation, decision: order.append(evaluation.exchange.namespace))
    namespaces = ["flood"] * 50 + ["calm"]

    await asyncio.gather(
        *(scorer.score({"namespace": n, "output": "a" * 100_000}, Envelope("test")) for n in namespaces)
    )

    assert order.index("calm") < 10


async def test_shadow_work_is_shed_while_the_loop_has_no_time_to_spare():
    load, clock, running = service().load, 0, 0

    def after(samples, share):
        nonlocal clock, running
        for _ in range(samples):
            clock, running = clock + 0.1, running + 0.1 * share
            load.meter.record(LoopTimes(clock, running, 0))
        return bool(load.defer("a", 1))

    assert [after(3, 1), after(10, 0.95), after(10, 0.55)] == [True, False, True]


async def test_observers_see_each_decision_once_whether_its_shadow_checks_ran_or_not():
    scorer, seen = service(compiled(SHADOW), max_deferred=4), []
    scorer.observers.append(lambda evaluation, decision: seen.append(len(decision.results)))

    replies = [await scorer.score({"output": "a"}, Envelope("test")) for _ in range(5)]
    await scorer.finish(asyncio.get_running_loop().time() + 60)

    assert [reply.results for reply in replies] == [[]] * 5
    assert sorted(seen) == [0, 0, 0, 1, 1]
    assert scorer.metrics.dropped["deferred",] == 3
