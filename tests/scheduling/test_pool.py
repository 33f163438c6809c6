"""Turns, and what is turned away. Order is forced with events, so nothing here depends on how fast the machine is."""

import asyncio
import math
import sys
import threading
import time
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster.errors import OverloadedError
from passmuster.scheduling.memory import footprint
from passmuster.scheduling.pool import Demand, Pace, Pool, take_turn
from passmuster.scheduling.turnstile import Turnstile
from testbed.processes import eventually


@pytest.fixture
def go():
    event = threading.Event()
    yield event
    event.set()


def until(event, steps=None):
    """Long work that offers its turn between steps."""

    def work():
        while not event.wait(0.002):
            if not take_turn():
                return "gave up"
            if steps is not None:
                steps.append(None)
        return "done"

    return work


def test_tenants_take_turns_whoever_came_first(go):
    pool, order = Pool("test", slots=1, share=1), []
    pool.submit(Demand("a"), go.wait)
    tasks = [pool.submit(Demand(tenant), lambda tenant=tenant: order.append(tenant)) for tenant in "aaaabbc"]
    go.set()
    for task in tasks:
        task.future.result(30)
    assert "".join(order) == "abcabaa"


def test_a_tenant_with_a_backlog_leaves_a_slot_for_another(go):
    pool = Pool("test", slots=2, share=1)
    for _ in range(5):
        pool.submit(Demand("heavy"), go.wait)
    assert pool.submit(Demand("light"), lambda: "served").future.result(30) == "served"


@pytest.mark.parametrize("newcomer", ["c", "a"])
def test_long_work_in_every_slot_pauses_for_short_work(go, newcomer):
    pool = Pool("test", slots=4, share=2)
    long = [pool.submit(Demand(tenant), until(go), units=200_000) for tenant in "aabb"]
    assert pool.submit(Demand(newcomer), lambda: "served").future.result(30) == "served"
    go.set()
    assert [task.future.result(30) for task in long] == ["done"] * 4


def test_background_work_stands_still_while_work_that_counts_has_the_cores(go):
    counting, steps = Pool("counting", slots=2, share=1), []
    counting.submit(Demand("a"), go.wait)
    spare = Pool("spare", slots=2, share=1, yields_to=counting).submit(Demand("b"), until(threading.Event(), steps))
    time.sleep(0.1)
    assert not steps
    go.set()
    eventually(lambda: steps)
    spare.abandon()
    assert spare.future.result(30) == "gave up"


def test_what_could_not_finish_in_time_is_turned_away_at_once_and_a_newcomer_is_not(go):
    pool, pace = Pool("test", slots=4, share=4, remote=True), Pace()
    pace.record(200, 1)

    def submit(tenant):
        return pool.submit(Demand(tenant, time.monotonic() + 1000), go.wait, pace)

    flood = [submit("flood") for _ in range(30)]
    refused = [task for task in flood if task.future.done()]
    assert refused == flood[12:]  # Three at a time, four rounds of 200 seconds fit, with a margin; five do not.
    assert all(isinstance(task.future.exception(), OverloadedError) and task.was_crowded_out() for task in refused)
    assert not submit("newcomer").future.done()


def test_a_task_that_nobody_waits_for_keeps_no_memory(go):
    class Body:
        def read(self): ...

    pool, body = Pool("test", slots=1, share=1), Body()
    pool.submit(Demand("a"), go.wait)
    kept, task = weakref.ref(body), pool.submit(Demand("a"), body.read)
    del body
    task.abandon()
    assert kept() is None


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([0, 0, 0.03]), st.booleans()), max_size=12))
def test_no_slot_is_lost_or_lent_twice(plan):
    pool, running, most = Pool("test", slots=2, share=1), set(), [0]

    def work(seconds):
        end = time.monotonic() + seconds
        while take_turn():
            running.add(threading.get_ident())
            most.append(len(running))
            time.sleep(0.001)
            running.remove(threading.get_ident())
            if time.monotonic() > end:
                return

    tasks = [(pool.submit(Demand(tenant, math.inf), lambda s=seconds: work(s)), drop) for tenant, seconds, drop in plan]
    for task, drop in tasks:
        task.abandon() if drop else task.future.result(30)

    both = threading.Barrier(2, timeout=30)
    assert {task.future.result(30) for task in [pool.submit(Demand(tenant), both.wait) for tenant in "xy"]} == {0, 1}
    assert max(most) <= 2


async def test_on_the_loop_a_newcomer_does_not_wait_for_another_tenants_backlog():
    turnstile, order = Turnstile(), []

    async def work(tenant, number):
        end_turn = await turnstile.enter(tenant)
        order.append((tenant, number))
        if number >= 10:  # The first never end theirs, like streams whose clients have stopped reading.
            end_turn()

    flood = [asyncio.create_task(work("flood", number)) for number in range(100)]
    await asyncio.sleep(0)
    flood.pop(50).cancel()
    await asyncio.gather(work("calm", 0), *flood)

    assert order.index(("calm", 0)) < 20
    assert [number for tenant, number in order if tenant == "flood"] == [*range(50), *range(51, 100)]


def test_a_footprint_counts_what_python_keeps_and_not_what_was_sent():
    text = "a" * 100_000
    assert footprint({"messages": [{"content": text}]}) < 101_000
    assert footprint({"messages": [{"content": text + "🙂"}]}) > 400_000
    assert footprint([[] for _ in range(1000)]) > 1000 * sys.getsizeof([])


@pytest.mark.parametrize(
    ("tenants", "seconds", "started"), [("a", 600, 12), ("abc", 600, 14), ("a", math.inf, 16)], ids=str
)
def test_tenants_with_deadlines_leave_a_provider_room_for_a_newcomer(go, tenants, seconds, started):
    pool = Pool("test", slots=16, share=16, remote=True)
    tasks = [pool.submit(Demand(tenant, time.monotonic() + seconds), go.wait) for tenant in tenants * 20]
    assert sum(task.started is not None for task in tasks) == started
