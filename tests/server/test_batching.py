"""Calls are held only during a backlog, and only while that gathers many of them."""

import asyncio
import os
import threading
from functools import partial

from passmuster.scheduling.meter import LoopMeter
from passmuster.server.transports.batching import Batcher


def in_a_backlog():
    meter = LoopMeter()
    meter.has_backlog = True
    return Batcher(meter)


async def test_a_flood_is_done_in_order_and_in_batches():
    batcher, done, lags, last = in_a_backlog(), [], [], asyncio.Event()
    for number in range(1000):
        if batcher.is_gathering():
            batcher.hold(partial(done.append, number))
        else:
            done.append(number)
        lags.append(number + 1 - len(done))
    batcher.hold(last.set)
    await last.wait()

    assert done == list(range(1000))
    assert max(lags) == 15


async def test_one_call_at_a_time_is_next_to_never_held():
    batcher, held = in_a_backlog(), 0
    for _ in range(20_000):
        if batcher.is_gathering():
            held += 1
            turn = asyncio.Event()
            batcher.hold(turn.set)
            await turn.wait()

    assert 0 < held < 30


async def test_no_call_overtakes_those_that_are_held_when_a_backlog_ends():
    meter = LoopMeter()
    batcher = Batcher(meter)
    batcher.hold(lambda: None)
    assert batcher.is_gathering()
    batcher.flush()
    assert not batcher.is_gathering()


def test_without_a_backlog_no_call_is_held():
    batcher = Batcher(LoopMeter())

    assert not any(batcher.is_gathering() for _ in range(10_000))


async def test_other_threads_give_way_for_as_long_as_the_loop_has_a_backlog():
    meter, done = LoopMeter(), threading.Event()
    other = threading.Thread(target=done.wait)
    other.start()
    watching = asyncio.create_task(meter.watch())
    try:
        async with asyncio.timeout(60):
            while not meter.has_backlog:
                meter.count_grpc_call()
                await asyncio.sleep(0)
            during = os.sched_getscheduler(other.native_id), os.sched_getscheduler(0)
            while meter.has_backlog:  # noqa: ASYNC110
                await asyncio.sleep(0)  # The loop stays busy, but no longer with calls.
        after = os.sched_getscheduler(other.native_id)
    finally:
        watching.cancel()
        done.set()

    assert during == (os.SCHED_BATCH, os.SCHED_OTHER)
    assert after == os.SCHED_OTHER
