"""Running an evaluation's checks: for a caller that waits for them all, or for a server that replies by a deadline."""

import asyncio
import concurrent.futures
import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from passmuster.engine.decision import Decision
from passmuster.engine.evaluation import Evaluation, Job
from passmuster.errors import OverloadedError
from passmuster.exchange.verdicts import withholds
from passmuster.scheduling.lanes import LARGE_BODIES, LOOP_STEPS, in_thread, pool_for
from passmuster.scheduling.pool import Demand, Task

_AUDIT_SECONDS = 1
"""How long a reply waits for costly deterministic checks that do not count. The rest of them run after it."""


def finish(evaluation: Evaluation, timeout: float) -> Decision:
    """Block until every result is in. Each check has `timeout` seconds from when its turn comes."""
    evaluation.exchange.deadline = time.monotonic() + timeout
    evaluation.run_first_layer()
    if evaluation.waits or evaluation.defers:
        for jobs in _later_rounds(evaluation):
            with _Round(evaluation, jobs, timeout=timeout, inline=True) as round:
                while (seconds := round.seconds_left()) > 0:
                    concurrent.futures.wait(round.futures, seconds)
    return evaluation.decision()


async def afinish(evaluation: Evaluation, timeout: float) -> Decision:
    """As `finish`, without holding up the event loop."""
    if evaluation.cost <= LOOP_STEPS:
        evaluation.exchange.deadline = time.monotonic() + timeout
        evaluation.run_first_layer()
    else:
        await _restore(evaluation, math.inf)
        jobs = evaluation.first_layer_jobs(counting=True) + evaluation.first_layer_jobs(counting=False)
        await _Round(evaluation, jobs, timeout=timeout).wait()
        await _mask(evaluation, math.inf)
    for jobs in _later_rounds(evaluation):
        await _Round(evaluation, jobs, timeout=timeout).wait()
    return evaluation.decision()


def _later_rounds(evaluation: Evaluation) -> Iterator[list[Job]]:
    if evaluation.waits:
        yield from evaluation.model_rounds()
    if evaluation.defers:
        withheld = withholds(evaluation.decision().verdict)
        yield evaluation.deferred(withheld)
        if appeals := evaluation.deferred_appeals(withheld):
            yield appeals


async def decide(evaluation: Evaluation, demand: Demand) -> Decision:
    """The reply, by the demand's deadline. Raises OverloadedError if load kept a check that decides from finishing."""
    if time.monotonic() >= demand.deadline:
        raise OverloadedError("the call's time ran out before its checks could begin")
    if costly := evaluation.cost > LOOP_STEPS:
        evaluation.exchange.deadline = demand.deadline
        await _restore(evaluation, demand.deadline)
        await _run_counting(evaluation, evaluation.first_layer_jobs(counting=True), demand)
        await _mask(evaluation, demand.deadline)
    else:
        # They get the call's whole time, however little of it a queue has left.
        evaluation.exchange.deadline = time.monotonic() + (demand.deadline - demand.began)
        evaluation.run_first_layer()
        evaluation.exchange.deadline = demand.deadline
    if evaluation.waits:
        for jobs in evaluation.model_rounds():
            await _run_counting(evaluation, jobs, demand)
    if costly and (jobs := evaluation.first_layer_jobs(counting=False)):
        now = time.monotonic()
        briefly = Demand(demand.tenant, now + min(_AUDIT_SECONDS, (demand.deadline - now) / 2))
        audit = _Round(evaluation, jobs, briefly, background=True, may_postpone=True)
        await audit.wait()
        evaluation.defers |= bool(audit.unfinished)
    return evaluation.decision()


async def _restore(evaluation: Evaluation, deadline: float) -> None:
    if evaluation.restores:
        await _edit(evaluation, evaluation.restore, deadline)


async def _mask(evaluation: Evaluation, deadline: float) -> None:
    if evaluation.has_hits:
        await _edit(evaluation, evaluation.mask, deadline)


async def _edit(evaluation: Evaluation, edit: Callable[[], None], deadline: float) -> None:
    """For checks that were too costly for the loop, whatever the size of the text."""
    await in_thread(evaluation.exchange.size, evaluation.exchange.namespace, edit, deadline)
    if time.monotonic() >= deadline:  # A mask that was interrupted would withhold the response.
        raise OverloadedError("the call's time ran out while its hits were being masked")


async def _run_counting(evaluation: Evaluation, jobs: Sequence[Job], demand: Demand) -> None:
    round = _Round(evaluation, jobs, demand)
    await round.wait()
    if round.unfinished and not evaluation.can_do_without(round.unfinished):
        lane = round.unfinished[0].lane or LARGE_BODIES
        raise OverloadedError(f"{lane.name} has more work than it can do before this call's deadline")


async def follow_up(evaluation: Evaluation, reply: Decision, timeout: float) -> tuple[Decision, bool]:
    """Run what `decide` left, if `evaluation.defers`. Gives the same decision, and whether it now has every result."""
    demand = Demand(evaluation.exchange.namespace, time.monotonic() + timeout)
    evaluation.exchange.deadline = demand.deadline
    round = _Round(evaluation, evaluation.deferred(withholds(reply.verdict)), demand, background=True)
    await round.wait()
    unfinished = round.unfinished
    if appeals := evaluation.deferred_appeals(withholds(reply.verdict)):
        round = _Round(evaluation, appeals, demand, background=True)
        await round.wait()
    return evaluation.decision(reply.id), not (unfinished or round.unfinished)


class _Round:
    """Jobs that run side by side, either by a demand's deadline or with a `timeout` each.

    When it ends, a job that is late by its own fault has errors as its findings. One that load crowded out has none,
    and is listed in `unfinished`; with `may_postpone`, so is any late one.
    """

    def __init__(
        self,
        evaluation: Evaluation,
        jobs: Sequence[Job],
        demand: Demand | None = None,
        *,
        timeout: float | None = None,
        background: bool = False,
        may_postpone: bool = False,
        inline: bool = False,
    ) -> None:
        self._exchange = evaluation.exchange
        self._demand = demand or Demand(self._exchange.namespace)
        self._timeout, self._background, self._may_postpone = timeout, background, may_postpone
        self.unfinished: list[Job] = []
        self._tasks: dict[Job, Task[bool]] = {}
        inline = inline or evaluation.cost <= LOOP_STEPS
        for job in jobs:
            if job.lane or not inline:
                pool = pool_for(job.lane or LARGE_BODIES, background=background)
                self._tasks[job] = pool.submit(self._demand, partial(self._work, job), job.pace, job.units)
        for job in jobs:
            if job not in self._tasks:
                self._work(job)
                job.settle()

    def _work(self, job: Job) -> bool:
        if self._timeout is not None:
            self._exchange.deadline = time.monotonic() + self._timeout
        return job.work()

    @property
    def futures(self) -> list[concurrent.futures.Future[bool]]:
        return [task.future for task in self._tasks.values() if not task.future.done()]

    def seconds_left(self) -> float:
        """How much longer to wait before looking again."""
        tasks = self._tasks.values()
        if not self.futures:
            return 0
        if self._timeout is not None:
            starts = (task.started or math.inf for task in tasks if not task.future.done())
            return min(max(starts, default=-math.inf) - time.monotonic(), 0) + self._timeout
        if not self._background and any(_was_turned_away(task) and task.was_crowded_out() for task in tasks):
            return 0  # The call is about to be refused, or its verdict no longer depends on this round.
        return self._demand.deadline - time.monotonic()

    async def wait(self) -> None:
        with self:
            loop, changed = asyncio.get_running_loop(), asyncio.Event()
            for future in self.futures:
                future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(changed.set))
            while (seconds := self.seconds_left()) > 0:
                timer = loop.call_later(seconds, changed.set)
                await changed.wait()
                timer.cancel()
                changed.clear()

    def __enter__(self) -> "_Round":
        return self

    def __exit__(self, *_: object) -> None:
        # Before the clock is read, or an error that the deadline causes in between would pass for the check's own.
        done = {task for task in self._tasks.values() if task.future.done()}
        expired = time.monotonic() >= self._demand.deadline
        for task in self._tasks.values():
            task.abandon()
        for job, task in self._tasks.items():
            if self._timeout is None and self._is_excused(task, done=task in done, expired=expired):
                self.unfinished.append(job)
            else:
                job.settle()

    def _is_excused(self, task: Task[bool], *, done: bool, expired: bool) -> bool:
        """Whether it lacks a finding through no fault of its own."""
        if not (done or expired):
            return True  # The round was cut short.
        # A check that the deadline interrupts ends too, with an error.
        if done and not _was_turned_away(task) and (task.future.result() or not (expired or task.out_of_time)):
            return False
        return self._may_postpone or task.was_crowded_out()


def _was_turned_away(task: Task[bool]) -> bool:
    return task.future.done() and not task.future.cancelled() and task.future.exception() is not None
