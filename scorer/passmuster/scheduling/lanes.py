"""Where work runs: on the request loop, or in which pool of threads."""

import asyncio
import math
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from passmuster.errors import OverloadedError
from passmuster.limits import KIB
from passmuster.scheduling.pool import Demand, Pool, Tenant

T = TypeVar("T")

QUICK_BYTES = 64 * KIB
QUICK_STEPS = 2_000_000
"""A deterministic call within these takes a fraction of a millisecond. Refusing it would save next to nothing."""
LOOP_BYTES = 256 * KIB
LOOP_STEPS = 4_000_000
"""Below these, the work takes less than the hop to a thread would, or a few milliseconds at the very worst."""
STREAM_STEP_CHARACTERS = 16 * KIB
"""A stream is checked on the loop while each step reads no more than this."""


class Lane(NamedTuple):
    """One kind of work that must not run on the request loop."""

    name: str
    workers: int
    remote: bool = False
    """It waits for a provider, and needs no core of ours."""


_CORES = min(max(os.cpu_count() or 1, 2), 4)
LOCAL_MODELS = Lane("the pool for local models", _CORES)
LARGE_BODIES = Lane("the pool for large bodies", _CORES)

_pools: dict[tuple[Lane, bool], Pool] = {}
_making = threading.RLock()


def pool_for(lane: Lane, *, background: bool = False) -> Pool:
    """Work that cannot change a verdict runs in the `background`, so work that can never waits behind it."""
    with _making:
        if (lane, background) not in _pools:
            _pools[lane, background] = _new_pool(lane, background)
        return _pools[lane, background]


def _new_pool(lane: Lane, background: bool) -> Pool:
    share = max(1, lane.workers // 4) if background else lane.workers
    if lane.remote:
        return Pool(lane.name, share, share, remote=True)
    # One tenant can use every core, yet a second one finds a free slot, even beside work that cannot pause.
    return Pool(
        lane.name,
        2 * share,
        share,
        yields_to=pool_for(lane) if background else None,
        on_start=_lower_priority if lane == LOCAL_MODELS else None,
    )


def _lower_priority() -> None:
    """On a core that it shares with the request loop, inference would otherwise take every other time slice."""
    if sys.platform == "linux":  # Elsewhere the whole process would be lowered, not just this thread.
        # A thread starts at the priority of the one that made it, so this sets a level and does not add to it.
        os.setpriority(os.PRIO_PROCESS, 0, min(os.getpriority(os.PRIO_PROCESS, os.getpid()) + 7, 19))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pools.clear)  # A forked child has none of the threads.


async def off_loop(size: int, tenant: Tenant, work: Callable[[], T], deadline: float = math.inf) -> T:
    """Do work on a body of this size, in a thread if it is large. Raises OverloadedError at the deadline."""
    return work() if size <= LOOP_BYTES else await in_thread(size, tenant, work, deadline)


async def in_thread(
    size: int, tenant: Tenant, work: Callable[[], T], deadline: float = math.inf, lane: Lane = LARGE_BODIES
) -> T:
    """As `off_loop`, for work that is costly whatever its size."""
    task = pool_for(lane).submit(Demand(tenant, deadline), work, units=size)
    try:
        async with asyncio.timeout(None if deadline == math.inf else deadline - time.monotonic()):
            return await asyncio.wrap_future(task.future)
    except TimeoutError:
        raise OverloadedError("the body could not be read before the deadline") from None
    finally:
        task.abandon()
