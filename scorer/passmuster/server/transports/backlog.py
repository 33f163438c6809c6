"""Noticing that gRPC calls come faster than the loop answers them. Throughput then matters more than a prompt start."""

import asyncio
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

_SAMPLE_SECONDS = 0.1
# Shares of the time that the loop had work. They differ because a backlog, once noticed, is worked off more cheaply.
_BEGINS_AT, _ENDS_AT = 0.85, 0.55
_LEAST_CALLS = 50
"""In a sample. With fewer, the loop is busy with other work, and gRPC's threads must not be held back for that."""


class Backlog:
    present = False
    calls = 0
    """Counted by those who take them."""

    async def watch(self) -> None:
        """Run it on the request loop. It ends at once on a system that does not give Linux's figures for a thread."""
        with suppress(OSError):
            while True:
                since, worked, self.calls = time.monotonic(), _seconds_with_work(), 0
                await asyncio.sleep(_SAMPLE_SECONDS)
                share = (_seconds_with_work() - worked) / (time.monotonic() - since)
                present = self.calls >= _LEAST_CALLS and share >= (_ENDS_AT if self.present else _BEGINS_AT)
                if present != self.present:
                    self.present = present
                    _schedule_other_threads(os.SCHED_BATCH if self.present else os.sched_getscheduler(0))


def _seconds_with_work() -> float:
    """How long this thread has run, or waited for a core."""
    running, waiting, _ = Path("/proc/thread-self/schedstat").read_bytes().split()
    return (int(running) + int(waiting)) / 1e9


def _schedule_other_threads(policy: int) -> None:
    """gRPC's threads wake several times for each call, and on a shared core each would interrupt the loop.

    Under SCHED_BATCH they wait for its pause instead, which saves a sixth of a call's CPU. That would slow a lone call
    on a busy machine, so it lasts only as long as the backlog.
    """
    for thread in {*map(int, os.listdir("/proc/self/task"))} - {threading.get_native_id()}:  # noqa: PTH208
        with suppress(OSError):  # The thread has ended.
            os.sched_setscheduler(thread, policy, os.sched_param(0))
