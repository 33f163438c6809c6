"""Deciding gRPC calls back to back while they come thick and fast.

grpcio hands over one message at a time, with thread switches in between that leave the processor's caches cold:
a verdict then costs three times what it does in a row of them.
"""

import asyncio
from collections.abc import Callable

from passmuster.scheduling.meter import LoopMeter

_WINDOW = 0.01
_FULL = 16
_THIN_IN_A_ROW = 3
_LONGEST_PAUSE = 4096


class Batcher:
    """Holds work for at most ten milliseconds, only during a backlog, and only while that fills whole batches."""

    def __init__(self, meter: LoopMeter) -> None:
        self._meter = meter
        self._held: list[Callable[[], None]] = []
        self._timer: asyncio.TimerHandle | None = None
        self._thin = 0
        self._pause = self._until_next_try = _FULL
        """In calls. It grows while tries fail, so that a few callers who each wait for a reply are seldom held."""

    def is_gathering(self) -> bool:
        """Ask once for each call. If so, `hold` its work; if not, do it now."""
        self._meter.count_grpc_call()
        if not self._meter.has_backlog:
            return bool(self._held)  # No call overtakes those that are held.
        self._until_next_try -= 1
        return self._until_next_try < 0

    def hold(self, work: Callable[[], None]) -> None:
        self._held.append(work)
        if len(self._held) >= _FULL:
            self.flush()
        elif self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_WINDOW, self.flush)

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        self._thin += 1
        if len(held) >= _FULL:
            self._thin, self._pause = 0, _FULL
        elif self._thin == _THIN_IN_A_ROW:
            self._thin, self._until_next_try = 0, self._pause
            self._pause = min(8 * self._pause, _LONGEST_PAUSE)
        for work in held:
            work()
