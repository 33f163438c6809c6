"""A pool of threads that tenants take turns in, and that turns work away once it could not finish in time."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from passmuster.errors import OverloadedError

T = TypeVar("T")
Tenant = str | None

_TURN_SECONDS = 0.02
_MARGIN = 1.25
"""Work is taken to fit if it still would at this multiple of its usual time."""
_HELD_PER_FREE = 3
"""A tenant may hold this many of a provider's slots for each that it leaves free: 12 of 16 if it is alone."""
_LONG_UNITS = 32_768
_MOST_THREADS = 4096


class Pace:
    """How long one kind of work has lately taken for each unit of it."""

    def __init__(self) -> None:
        self._seconds = self._units = 0.0

    def record(self, seconds: float, units: int) -> None:
        self._seconds, self._units = 0.8 * self._seconds + seconds, 0.8 * self._units + units

    def expect(self, units: int) -> float:
        return self._units and self._seconds / self._units * units


@dataclass(eq=False)
class Demand:
    """All the work of one call."""

    tenant: Tenant
    deadline: float = math.inf
    """On the monotonic clock."""
    began: float = field(default_factory=time.monotonic)
    lost: float = 0
    """Seconds for which its ended tasks were held up by the work of other calls."""


class Task(Generic[T]):
    def __init__(self, pool: "Pool", demand: Demand, work: Callable[[], T], pace: Pace, units: int) -> None:
        self.pool, self.demand, self.pace, self.units = pool, demand, pace, units
        self.work: Callable[[], T] | None = work
        self.future: Future[T] = Future()
        self.submitted = time.monotonic()
        self.started: float | None = None
        self.turn_began: float | None = None
        """None while it waits for a turn."""
        self.ran = 0.0
        """Seconds in its earlier turns."""
        self.contended = False
        """Another call had work in the pool at the same time."""
        self.out_of_time = False
        """It gave up early, as its next step would have passed the deadline."""
        self.ended = False
        self.abandonment: Future[None] = Future()
        self.resumed = threading.Event()

    @property
    def abandoned(self) -> bool:
        return self.abandonment.done()

    def abandon(self) -> None:
        """Nobody waits for it any longer. If it has begun, it learns so from `take_turn` or `wait_for`."""
        self.pool.abandon(self)

    def remaining(self, now: float) -> float:
        return max(0, self.pace.expect(self.units) - self.ran - (now - (self.turn_began or now)))

    def was_crowded_out(self) -> bool:
        """For a task that was turned away or is late, and has been abandoned: whether load is to blame.

        It is not if the call had nearly all its time to itself, or if a provider is answering no one.
        """
        allowed = self.demand.deadline - self.demand.began
        if self.pool.is_down(allowed):
            return False
        return (self.contended and self.started is None) or self.demand.lost > allowed / 10


@dataclass
class _Line:
    waiting: deque[Task[Any]] = field(default_factory=deque)
    running: set[Task[Any]] = field(default_factory=set)

    def backlog(self, now: float) -> float:
        return sum(task.remaining(now) for task in (*self.running, *self.waiting))


class _Current(threading.local):
    task: Task[Any] | None = None


_current = _Current()


def take_turn() -> bool:
    """For long work to call between steps: it pauses here while others have their turn. False means give up."""
    task = _current.task
    return task is None or task.pool.take_turn(task)


def wait_for(future: Future[Any], deadline: float) -> bool:
    """For work that waits for a provider. False means give up: the deadline has passed, or the caller has left."""
    endings = [future, task.abandonment] if (task := _current.task) else [future]
    return future in wait(endings, deadline - time.monotonic(), FIRST_COMPLETED).done


def note_out_of_time() -> None:
    """For work that gives up before its deadline, but because of it. A wait for its turn may then be to blame."""
    if task := _current.task:
        task.out_of_time = True


class Pool:
    """Runs `slots` tasks at once, and at most `share` of one tenant. The tenant with the fewest running goes next.

    In a `remote` pool each task is a call to a provider, and returns whether the provider answered. Such a call cannot
    pause, so busy tenants leave slots free for a newcomer. In any other pool the tasks compete for this machine's
    cores, and a long one hands its slot over at each `take_turn`.
    """

    def __init__(
        self,
        name: str,
        slots: int,
        share: int,
        *,
        remote: bool = False,
        yields_to: "Pool | None" = None,
        on_start: Callable[[], None] | None = None,
    ) -> None:
        # A paused task keeps its thread, so it is the slots that bound the work and not the threads.
        self._executor = ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix=name, initializer=on_start)
        self._name, self._slots, self._share, self._remote, self._yields_to = name, slots, share, remote, yields_to
        self._free = slots
        self._lock = threading.RLock()
        self._lines: dict[Hashable, _Line] = {}
        self._unanswered_since = math.inf
        self._failing = False

    def submit(self, demand: Demand, work: Callable[[], T], pace: Pace | None = None, units: int = 1) -> Task[T]:
        """The task's future fails with OverloadedError as soon as it is clear that its turn would come too late."""
        task = Task(self, demand, work, pace or Pace(), units)
        with self._lock:
            if not self._lines:
                self._unanswered_since, self._failing = task.submitted, False
            for other in self._tasks():
                if other.demand is not demand:
                    task.contended = other.contended = True
            line = self._lines.setdefault(self._key(task), _Line())
            line.waiting.append(task)
            self._fill_slots()
            self._shed(line)
        return task

    def is_down(self, seconds: float) -> bool:
        """The provider has answered no call for about this long, and not because it is busy with longer ones."""
        with self._lock:
            now = time.monotonic()
            if not self._remote or now - self._unanswered_since < 0.9 * seconds:
                return False
            running = (task for line in self._lines.values() for task in line.running)
            return self._failing or any(now >= task.demand.deadline for task in running)

    @property
    def is_busy(self) -> bool:
        return self._slots - self._free >= self._share

    def take_turn(self, task: Task[Any]) -> bool:
        now = time.monotonic()
        if not self._remote and now - (task.turn_began or now) > _TURN_SECONDS and self._pause(task, now):
            task.resumed.wait()
            task.resumed.clear()
        while self._yields_to and self._yields_to.is_busy and not task.abandoned:
            task.contended = True
            time.sleep(_TURN_SECONDS)
        return not task.abandoned

    def abandon(self, task: Task[Any]) -> None:
        with self._lock:
            if not task.abandoned:
                task.abandonment.set_result(None)
            if task.started is None and not task.ended:
                self._lines[self._key(task)].waiting.remove(task)
                task.future.cancel()
            self._end(task)

    def _key(self, task: Task[Any]) -> Hashable:
        """A tenant's long work stands in a line of its own, so that it does not hold up the tenant's short work."""
        return task.demand.tenant, task.units > _LONG_UNITS

    def _tasks(self) -> Iterator[Task[Any]]:
        for line in self._lines.values():
            yield from line.running
            yield from line.waiting

    def _next_line(self) -> _Line | None:
        ready = (line for line in self._lines.values() if line.waiting and self._may_grow(line))
        return min(ready, key=lambda line: len(line.running), default=None)

    def _may_grow(self, line: _Line) -> bool:
        running = len(line.running)
        # Work with no deadline is that of a batch or an in-process scorer, which has the pool to itself.
        if self._remote and running and line.waiting[0].demand.deadline < math.inf:
            return running + 1 <= _HELD_PER_FREE * (self._free - 1)
        return running < self._share

    def _fill_slots(self) -> None:
        while self._free and (line := self._next_line()):
            task = line.waiting.popleft()
            line.running.add(task)
            self._free -= 1
            self._lines[self._key(task)] = self._lines.pop(self._key(task))  # Among equals it is now the last.
            task.turn_began = time.monotonic()
            if task.started is None:
                task.started = task.turn_began
                self._executor.submit(self._run, task)
            else:
                task.resumed.set()

    def _shed(self, line: _Line) -> None:
        """Turn away the tasks of this line whose turn would come too late."""
        if not line.waiting:
            return
        now = time.monotonic()
        others = [other.backlog(now) for other in self._lines.values() if other is not line]
        ahead = sum(task.remaining(now) for task in line.running)
        share = max(1, self._slots * _HELD_PER_FREE // (_HELD_PER_FREE + 1)) if self._remote else self._share
        for task in list(line.waiting):
            own = task.remaining(now)
            delay = max(ahead / share, (ahead + sum(min(ahead, other) for other in others)) / self._slots)
            if task.contended and task.started is None and now + delay + _MARGIN * own > task.demand.deadline:
                line.waiting.remove(task)
                self._end(task)
                with suppress(InvalidStateError):
                    task.future.set_exception(OverloadedError(f"{self._name} has more work than it can do in time"))
            else:
                ahead += own

    def _pause(self, task: Task[Any], now: float) -> bool:
        """Hand the slot to a waiting tenant that has fewer, if there is one."""
        with self._lock:
            task.ran, task.turn_began = task.ran + now - (task.turn_began or now), now
            line, rival = self._lines[self._key(task)], self._next_line()
            if rival is None or len(rival.running) >= len(line.running):
                return False
            self._lines[self._key(task)] = self._lines.pop(self._key(task))
            line.running.remove(task)
            line.waiting.appendleft(task)
            task.turn_began = None
            self._free += 1
            self._fill_slots()
            return True

    def _run(self, task: Task[Any]) -> None:
        work, result, error = task.work, None, None
        if wanted := task.future.set_running_or_notify_cancel():
            _current.task = task
            try:
                result = work() if work else None
            except BaseException as raised:
                error = raised
            _current.task = None
        self._release(task, answered=result is True)
        if wanted and error:
            task.future.set_exception(error)
        elif wanted:
            task.future.set_result(result)

    def _release(self, task: Task[Any], *, answered: bool) -> None:
        with self._lock:
            now, line = time.monotonic(), self._lines[self._key(task)]
            # Work that was cut short says nothing of how long it takes, or of the provider's health.
            if answered or not task.abandoned or now >= task.demand.deadline:
                task.pace.record(task.ran + now - (task.turn_began or now), task.units)
                self._failing = not answered
            if answered:
                self._unanswered_since = now
            line.running.remove(task)
            self._free += 1
            self._shed(line)
            self._end(task)
            self._fill_slots()

    def _end(self, task: Task[Any]) -> None:
        """Settle a task's account: it has finished, or nobody waits for it."""
        if not task.ended and task.contended:
            # A provider's slot is as good as any other, but a core that is shared is slower.
            until = task.started if self._remote and task.started else time.monotonic()
            task.demand.lost += until - task.submitted
        task.ended, task.work = True, None
        if (line := self._lines.get(self._key(task))) and not (line.waiting or line.running):
            del self._lines[self._key(task)]
