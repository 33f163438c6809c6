"""Load never changes a verdict: a check that it crowds out gives a refusal, or is left out."""

import asyncio
import itertools
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from passmuster import Scorer
from passmuster.call.refusal import Refusal
from passmuster.engine import drive
from passmuster.engine.engine import Canary, Engine
from passmuster.errors import OverloadedError
from passmuster.outside.declarations import Declarations
from passmuster.scheduling.lanes import LARGE_BODIES, Lane, pool_for
from passmuster.scheduling.pool import Demand
from passmuster.score_request import Exchange
from passmuster.server.service import Envelope, Service
from passmuster.server.settings import Address, Settings
from testbed.policies import compiled, resource
from testbed.provider import MockProvider, Reply
from testbed.scorer import write_yaml

BAN = {"type": "not-contains", "config": {"value": "walnut"}}
_names = itertools.count()


def gives(value, layer=1, **beside):
    return {"type": "scripted", "config": {"gives": value, "layer": layer}, **beside}


def with_own_lane(policy, *, remote):
    """Its model checks run one at a time, in a pool that no other test uses."""
    lane = Lane(f"lane {next(_names)}", 1, remote)
    for rule in policy.rules:
        rule.lane = rule.lane and lane
    return policy, lane


def occupy(lane, script, background=False, deadline=math.inf):
    script.go.clear()
    for tenant in ("x", "y", "z", "w") * 2:
        pool_for(lane, background=background).submit(Demand(tenant, deadline), lambda: script.go.wait(60))


@pytest.fixture(autouse=True)
def release(script):
    yield
    script.go.set()


async def decide(*policies, output="x", seconds=0.2):
    evaluation = Engine(policies).evaluate(Exchange({"output": output}))
    return evaluation, await drive.decide(evaluation, Demand(None, time.monotonic() + seconds))


@pytest.mark.parametrize("on_error", ["fail", "ignore"])
async def test_a_check_that_never_got_its_turn_gives_no_verdict(script, on_error):
    policy, lane = with_own_lane(compiled(gives(1, 2), onError=on_error), remote=False)
    occupy(lane, script)
    with pytest.raises(OverloadedError, match=lane.name):
        await decide(policy)


async def test_a_check_that_is_late_with_the_scorer_to_itself_is_an_error(script):
    script.go.clear()
    _, decision = await decide(with_own_lane(compiled(gives("wait", 2)), remote=False)[0], seconds=0.5)
    assert decision.reason_code == "quality.assertion.scripted.error"


async def test_a_verdict_that_is_certain_does_not_wait_on_a_crowded_check(script):
    policy, lane = with_own_lane(compiled(gives(1, 2), name="b"), remote=False)
    occupy(lane, script)
    _, decision = await decide(compiled(BAN), policy, output="walnut")
    assert (decision.verdict, [found.outcome for found in decision.results]) == ("block", ["fail", "skipped"])


async def test_a_provider_that_answers_no_one_is_an_error_for_all_and_not_an_overload(script):
    policy, lane = with_own_lane(compiled(gives(1, 3), onError="ignore"), remote=True)
    occupy(lane, script, deadline=time.monotonic() + 0.2)
    _, decision = await decide(policy)
    assert (decision.verdict, decision.degraded) == ("allow", True)


async def test_costly_audit_checks_do_not_use_up_the_time_of_those_that_count(script):
    occupy(LARGE_BODIES, script, background=True)
    policy = compiled(BAN | {"mode": "audit"}, gives(1, 3))
    evaluation, reply = await decide(policy, output="walnut " * 400_000, seconds=60)
    assert (reply.verdict, [found.outcome for found in reply.results]) == ("allow", ["pass"])

    script.go.set()
    final, whole = await drive.follow_up(evaluation, reply, 60)
    assert (whole, final.audit_verdict) == (True, "block")


async def test_a_deferred_check_that_never_got_its_turn_is_no_error(script):
    policy, lane = with_own_lane(compiled(gives(1, 2, mode="audit")), remote=False)
    occupy(lane, script, background=True)
    evaluation, reply = await decide(policy, seconds=60)
    final, whole = await drive.follow_up(evaluation, reply, 0.1)
    assert (whole, final.results, final.audit_verdict) == (False, [], "allow")


async def test_a_rollout_learns_nothing_from_a_check_that_was_dropped():
    new = compiled(gives(0, 3))
    evaluation = Engine([new], canaries={new.key: Canary("step", 0, None)}).evaluate(Exchange({"output": "x"}))
    await drive.decide(evaluation, Demand(None, time.monotonic() + 60))
    assert list(evaluation.changes()) == []


async def test_long_model_checks_of_two_namespaces_take_turns_with_a_thirds(script):
    script.go.clear()
    scorer = Scorer(Engine([compiled(gives("steps", 2))]))
    long = [asyncio.create_task(scorer.ascore(namespace=name, output="long")) for name in "ab" * 8]
    await asyncio.sleep(0)

    third = await asyncio.wait_for(scorer.ascore(namespace="c", output="short"), 30)

    script.go.set()
    assert {decision.verdict for decision in (third, *await asyncio.gather(*long))} == {"allow"}


async def test_in_process_the_wait_for_a_turn_is_not_part_of_the_timeout(script):
    policy, lane = with_own_lane(compiled(gives(1, 3)), remote=True)
    occupy(lane, script)
    scorer = Scorer(Engine([policy]), timeout=0.5)
    with ThreadPoolExecutor() as threads:
        blocking, waiting = threads.submit(scorer.score, output="x"), asyncio.create_task(scorer.ascore(output="x"))
        await asyncio.sleep(0.7)
        script.go.set()
        assert [(await waiting).verdict, blocking.result(30).verdict] == ["allow", "allow"]


async def test_a_provider_that_is_busy_with_longer_calls_is_not_taken_for_dead(script):
    policy, lane = with_own_lane(compiled(gives(1, 3)), remote=True)
    occupy(lane, script)
    for _ in range(2):
        with pytest.raises(OverloadedError, match=lane.name):
            await decide(policy)


async def test_quick_checks_are_finished_when_a_queue_has_left_them_no_time(script):
    script.go.clear()
    evaluation, now = Engine([compiled(gives("steps"))]).evaluate(Exchange({"output": "long"})), time.monotonic()
    threading.Timer(0.6, script.go.set).start()
    decision = await drive.decide(evaluation, Demand(None, now + 0.5, began=now - 60))
    assert decision.verdict == "allow"


async def test_a_mask_that_the_deadline_interrupts_gives_no_verdict(script, monkeypatch):
    async def before_any_timer(size, tenant, work, deadline):
        """On a busy loop, the end of the work is seen first."""
        work()

    monkeypatch.setattr(drive, "in_thread", before_any_timer)
    monkeypatch.setattr(drive, "LOOP_STEPS", -1)
    script.go.clear()
    with pytest.raises(OverloadedError):
        await decide(compiled(BAN | {"action": "redact", "mask": "long"}, gives("steps")), output="walnut", seconds=0.5)


@pytest.mark.parametrize("queued", [0, 50])
async def test_a_retry_that_a_queue_has_left_no_time_for_gives_no_verdict(tmp_path, queued):
    with MockProvider(Reply(429, headers={"retry-after": "30"})) as provider:
        rubric = {"type": "llm-rubric", "config": {"provider": "judge", "rubric": "Is kind."}}
        policy = write_yaml(tmp_path / "policy.yaml", resource(rubric))
        engine = Scorer.from_path(policy, providers=provider.declare(tmp_path)).engine
        now = time.monotonic()
        deciding = drive.decide(
            engine.evaluate(Exchange({"output": "x"})), Demand(None, now + 20, now - queued, queued)
        )
        with pytest.raises(OverloadedError) if queued else nullcontext():
            assert (await deciding).reason_code == "quality.assertion.llm_rubric.error"


@pytest.mark.parametrize("saturated", [False, True])
async def test_a_short_deadline_behind_a_saturated_loop_is_taken_for_the_rest_of_a_long_one(
    script, monkeypatch, saturated
):
    monkeypatch.setattr("passmuster.scheduling.meter.LoopMeter.is_saturated", saturated)
    service = Service(Settings(grpc=Address.parse("0"), http=Address.parse("0")), Declarations())
    service.publish(Engine([with_own_lane(compiled(gives("wait", 3)), remote=True)[0]]))
    script.go.clear()
    with pytest.raises(Refusal) if saturated else nullcontext():
        decision = await service.score({"output": "x"}, Envelope("Score", deadline=time.monotonic() + 0.5))
        assert decision.reason_code == "quality.assertion.scripted.error"
    assert service.metrics.refused["overloaded",] == saturated
