"""A guard at work in the server: it keeps to the budget, stays off the loop, and has the response scored."""

import asyncio
from functools import partial

from passmuster import limits
from passmuster.engine.decision import Decision
from passmuster.errors import UnreadableError
from passmuster.exchange.response import Response
from passmuster.formats.base import Failure, NoAnswerError
from passmuster.guard.guard import Asked, Guard, State
from passmuster.guard.replies import Deliver, Reply
from passmuster.scheduling.lanes import STREAM_CHARACTERS, STREAM_STEP_CHARACTERS, in_thread, off_loop
from passmuster.scheduling.load import Hold
from passmuster.score_request import Exchange
from passmuster.server.gateways.proxied_call import ProxiedCall
from passmuster.server.refusal import Refusal

_SLICE = 64 * limits.KIB
# The loop keeps only weak references to its tasks.
_after_delivery: set[asyncio.Task[None]] = set()


def in_pieces(data: bytes) -> list[bytes]:
    """Of a size that any gRPC peer takes, and that is soon read."""
    return [data[start : start + _SLICE] for start in range(0, len(data), _SLICE)]


def failure_of(refusal: Refusal) -> Failure:
    return Failure(refusal.http_status, "passmuster_error", f"passmuster: {refusal}", refusal.reason)


def _unanswered(proxied: ProxiedCall) -> Exchange:
    exchange = Exchange(proxied.fields | {"output": "", "request": None})
    exchange.request = proxied.fields.get("request")  # It has been checked already, and may be large.
    return exchange


class Relay:
    def __init__(
        self, proxied: ProxiedCall, hold: Hold, *, encoding: str = "", failed: bool = False, enforce: bool = True
    ) -> None:
        """The options are those of a Guard."""
        self.decision: Decision | None = None
        self._proxied, self._hold = proxied, hold
        asked = Asked(
            proxied.endpoint, proxied.request, proxied.policies, partial(_unanswered, proxied), proxied.prompt_checked
        )
        self._guard: Guard | None = Guard(asked, encoding=encoding, failed=failed, enforce=enforce)
        """None once the response is settled, so that the rest of a long stream takes no memory."""
        self._delivers_rest = False
        self._reserved = self._watched = 0
        self._scoring: asyncio.Task[None] | None = None
        self._refusal: Refusal | None = None

    @property
    def passes(self) -> bool:
        """Nothing that matches enforces."""
        return self._guard is not None and self._guard.state is State.PASSING

    @property
    def has_withheld(self) -> bool:
        """The response is settled, and no more of it will be delivered."""
        return self._guard is None and not self._delivers_rest

    async def feed(self, data: bytes, last: bool) -> Reply:
        """What to send for the next bytes of the body."""
        if (guard := self._guard) is None:
            return Deliver(data if self._delivers_rest else b"")
        reply = await self._feed(guard, data, last)
        if guard.is_settled:
            self._guard, self._delivers_rest = None, guard.state is State.DELIVERED
            if not self._scoring:
                self._let_go()
        return reply

    async def outcome(self) -> Decision | None:
        """Once all has been fed. None for a body with no answer in it; Refusal if it could not be scored."""
        if self._scoring:
            await asyncio.shield(self._scoring)
        if self._refusal:
            raise self._refusal
        return self.decision

    async def _feed(self, guard: Guard, data: bytes, last: bool) -> Reply:
        try:
            self._reserve(guard.kept + len(data))
        except Refusal as refusal:
            guard.take(data)
            return self._refuse(guard, refusal)
        if last and guard.is_empty:
            guard.take(data)
        elif problem := await _read(guard, data):
            return await self._conclude(guard, problem)
        # A client hangs up as soon as it has the last event, so that is when a stream that passes is scored.
        if last or guard.is_lost or (guard.is_complete and self.passes):
            return await self._conclude(guard, None)
        released = await self._release(guard)
        return await self._conclude(guard, None) if guard.is_lost and not released.body else released

    async def _release(self, guard: Guard) -> Deliver:
        before, self._watched = self._watched, guard.watched
        if work := guard.model_work():
            return await in_thread(work[1], self._proxied.namespace, guard.release, lane=work[0])
        if self._watched - before <= STREAM_STEP_CHARACTERS and self._watched <= STREAM_CHARACTERS:
            return guard.release()
        return await in_thread(self._watched - before, self._proxied.namespace, guard.release)

    def _reserve(self, size: int) -> None:
        if size > self._reserved:
            self._hold.grow(size - self._reserved)
            self._reserved = size

    def _let_go(self) -> None:
        self._hold.release()
        self._proxied.fields.pop("request", None)

    async def _conclude(self, guard: Guard, problem: UnreadableError | None) -> Reply:
        if self.passes:
            self._scoring = asyncio.create_task(self._score_delivered(guard, problem))
            _after_delivery.add(self._scoring)
            self._scoring.add_done_callback(_after_delivery.discard)
            return guard.let_through()
        try:
            response = await self._score(guard, problem, spare=False)
        except Refusal as refusal:
            return self._refuse(guard, refusal)
        return guard.settle(self.decision, response)

    async def _score_delivered(self, guard: Guard, problem: UnreadableError | None) -> None:
        try:
            await self._score(guard, problem, spare=True)
        except Refusal as refusal:
            self._refusal = refusal.with_traceback(None)
        finally:
            self._let_go()

    async def _score(self, guard: Guard, problem: UnreadableError | None, *, spare: bool) -> Response | UnreadableError:
        proxied = self._proxied
        response = await off_loop(guard.unread, proxied.namespace, guard.response) if problem is None else problem
        if not isinstance(response, NoAnswerError):
            # Only a very long stream has no body to show for it.
            size = (len(response.body or b"") or limits.RESPONSE_BYTES) if isinstance(response, Response) else 0
            self._hold.release()  # From here on the call is charged, and it must not be charged twice.
            self.decision = await proxied.score(response, size, guard.model, spare=spare)
        return response

    def _refuse(self, guard: Guard, refusal: Refusal) -> Reply:
        self._refusal = refusal.with_traceback(None)  # Its frames hold the body.
        return guard.give_up(failure_of(refusal))


async def _read(guard: Guard, data: bytes) -> UnreadableError | None:
    for start in range(0, len(data), _SLICE):
        if start:
            await asyncio.sleep(0)
        try:
            guard.feed(data[start : start + _SLICE])
        except UnreadableError as problem:
            guard.take(data[start + _SLICE :])
            return problem.with_traceback(None)
    return None
