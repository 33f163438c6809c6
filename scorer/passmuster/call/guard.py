"""One response on its way to a client: what may be delivered now, and what is sent when it is withheld.

A call hands the guard the provider's bytes, and delivers what it releases. When the guard has enough, the call has the
`response` scored, and settles the guard with the decision. The guard itself never waits.

    OPENING ──► RELEASING ──► MASKING ──┬──► WITHHELD
       │            └───────────────────┤
       ├──────► HOLDING ────────────────┤
       └──────► PASSING ────────────────┴──► DELIVERED
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from passmuster import limits
from passmuster.call import replies
from passmuster.call.asked import Asked
from passmuster.call.compression import decompress
from passmuster.call.holdback import HoldBack
from passmuster.call.masked_stream import MaskedStream
from passmuster.call.needs import Work
from passmuster.call.replies import BreakOff, Deliver, Reply, Substitute
from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.decision import Decision
from passmuster.engine.streaming import streaming_of_all
from passmuster.errors import UnreadableError
from passmuster.exchange.jsontext import parse_json
from passmuster.exchange.response import Response
from passmuster.exchange.verdicts import withholds
from passmuster.formats.base import Failure, Format, NoAnswerError
from passmuster.formats.catalogue import FORMATS
from passmuster.formats.continued import carrying
from passmuster.formats.endpoints import Carries, Endpoint
from passmuster.formats.framing.detect import framing_of
from passmuster.formats.framing.sse import ServerSentEvents
from passmuster.formats.read import read_error, read_response
from passmuster.formats.stored import is_media, read_stored
from passmuster.formats.stream import StreamReader, check_size
from passmuster.scheduling.lanes import LARGE_BODIES, STREAM_CHARACTERS, STREAM_STEP_CHARACTERS

_SLICE_BYTES = 64 * limits.KIB
PASS_PATHS_HINT = " If this path carries no answer from a model, add it to the scorer's passPaths."


class State(Enum):
    OPENING = auto()
    """Which policies match can depend on the answering model, which the first events name."""
    PASSING = auto()
    """Nothing that matches enforces, so bytes are delivered as they come."""
    RELEASING = auto()
    """Events are delivered a little behind, once they are known to be safe."""
    MASKING = auto()
    """As RELEASING, with the hits in them masked."""
    HOLDING = auto()
    """Nothing is delivered before the verdict."""
    DELIVERED = auto()
    WITHHELD = auto()


class Guard:
    def __init__(
        self,
        asked: Asked,
        endpoint: Endpoint,
        policies: Callable[[str | None], Sequence[CompiledPolicy]],
        encoding: str,
        *,
        failed: bool,
        enforce: bool,
    ) -> None:
        """`policies` gives those that match an answering model, or that may match while it is not known."""
        self._asked, self._endpoint, self._policies = asked, endpoint, policies
        self._encoding, self._failed = encoding, failed
        self.state = State.OPENING if enforce else State.PASSING
        self._problem: UnreadableError | None = None
        self._reader: StreamReader | None = None
        self._holdback: HoldBack | None = None
        self._masked: MaskedStream | None = None
        self._may_mask = self._keeps_all = False
        self._kept = bytearray()
        """The body so far, from `_dropped` on. Review sinks and masking need all of it, and only they."""
        self._dropped = self._sent = self._read = self._watched = self._before_plan = 0
        self._sent_masked = bytearray()
        """All that has been sent, once that may differ from the provider's bytes."""

    @property
    def has_enough(self) -> bool:
        """The response can be judged now. A client hangs up at the last event, so an audit must not wait for more."""
        return self._problem is not None or self.is_lost or (self.is_complete and self.state is State.PASSING)

    @property
    def is_complete(self) -> bool:
        """The provider's last event has been read."""
        return self._reader is not None and self._reader.complete

    @property
    def is_lost(self) -> bool:
        """What has been read is certain to be withheld. The gateway may have it scored now, and read no more."""
        return self._holdback is not None and self._holdback.is_lost

    @property
    def model(self) -> str | None:
        """The answering model, once the stream has named it."""
        return self._reader.model if self._reader else None

    @property
    def weight(self) -> int:
        """The bytes of the body that are in memory."""
        return len(self._kept)

    @property
    def unread(self) -> int:
        """The most bytes that `response` has yet to read."""
        return limits.RESPONSE_BYTES if self._encoding else len(self._kept)

    def take(self, data: bytes) -> None:
        """The next bytes of the body."""
        self._kept += data

    def read(self) -> None:
        """Follows the stream as far as it has been taken. It may be called from another thread."""
        try:
            while (start := self._read - self._dropped) < len(self._kept):
                self._feed(start)
        except UnreadableError as problem:
            self._problem = problem.with_traceback(None)

    def _feed(self, searched: int) -> None:
        if self._reader is None:
            if not (self._encoding or self._failed):
                self._reader = self._reader_for(self._kept, searched)
            if self._reader is None:
                if not self._is_media(self._kept):
                    check_size(len(self._kept))
                self._read = len(self._kept)
                return
            self._read = searched = 0
        data = bytes(self._kept[searched : searched + _SLICE_BYTES])
        self._read += len(data)
        if self.state is not State.OPENING and self.state is not State.RELEASING:
            self._reader.read(data)
            if self._masked:
                self._masked.feed(data)
            return
        for frame, written in self._reader.follow(data):
            if self.state is State.OPENING and (self._reader.model or written):
                self._plan()
            if self._holdback:
                self._holdback.add(len(frame), written)
            elif self.state is State.OPENING:
                self._before_plan += len(frame)

    def releasing(self) -> Work:
        """The work that gives what can be delivered before the verdict."""
        if (holdback := self._holdback) is None or self.is_complete:
            return Work(self._release, 0)
        if work := holdback.model_work():
            return Work(self._release, work[1], work[0])
        grown, self._watched = holdback.length - self._watched, holdback.length
        is_costly = grown > STREAM_STEP_CHARACTERS or holdback.length > STREAM_CHARACTERS
        return Work(self._release, grown + self._asked.unparsed, LARGE_BODIES if is_costly else None)

    def _release(self) -> Deliver:
        """What can be delivered before the verdict. The last event of an enforced stream never can."""
        if self._reader is None and self._is_media(self._kept):
            return self.let_through()
        if self.state is State.PASSING:
            return self._deliver()
        if self._holdback is None or self.is_complete:
            return Deliver()
        if self._masked is None and self._may_mask and self._holdback.has_objected:
            self._begin_masking(self._holdback)
        if self._masked is None:
            return self._deliver(self._holdback.release())
        self._masked.take()
        data = bytes(self._masked.taken[self._sent :])
        self._sent += len(data)
        self._sent_masked += data
        return Deliver(data)

    def response(self) -> Response | UnreadableError:
        """Once all has been fed, or it `is_lost`. It may be called from another thread."""
        try:
            return self._problem or self._response()
        except UnreadableError as problem:
            return problem.with_traceback(None)

    def settle(self, decision: Decision | None, response: Response | UnreadableError, *, sees_next: bool) -> Reply:
        """`decision` is None for a body with no answer in it. With `sees_next`, the next request can be rewritten."""
        if self.state is State.PASSING or decision is None:
            return self.let_through()
        if not withholds(decision.verdict):
            has_begun, reply = self._sent > 0, self._finish(decision)
            if sees_next and self.state is State.DELIVERED and isinstance(response, Response) and response.continuation:
                return self._carry_over(reply, decision, response, has_begun)
            return reply
        self.state, reader = State.WITHHELD, self._reader
        if reader and (error := reader.provider_error):
            # The client's own handling of an overloaded provider, say, must go on working.
            last = reader.framing.as_last(error, alone=not self._sent)
            return BreakOff(last) if self._sent else Substitute(200, reader.framing.content_type, last)
        if decision.verdict == "fallback" and not self._sent and (fallback := self._fallback(decision, response)):
            return fallback
        unknown = self._endpoint.carries is not Carries.ANSWER and isinstance(response, UnreadableError)
        return self._error(replies.failure_of(decision, PASS_PATHS_HINT if unknown else ""), response)

    def give_up(self, failure: Failure) -> Reply:
        """For a response that cannot be scored. It is withheld, unless nothing enforces."""
        if self.state is State.PASSING:
            return self.let_through()
        self.state = State.WITHHELD
        return self._error(failure, None)

    def let_through(self) -> Deliver:
        self.state = State.DELIVERED
        return self._deliver()

    def _begin_masking(self, plain: HoldBack) -> None:
        """The stream is read again from its start. What has been delivered of it had nothing to mask."""
        framing = framing_of(self._kept)
        assert framing, "it has been found once"
        self.state, self._masked = State.MASKING, MaskedStream(plain, framing)
        self._masked.feed(bytes(self._kept))
        self._sent_masked = self._kept[: self._sent]

    def _finish(self, decision: Decision) -> Reply:
        """The body that was judged is the one that the client must end up with, whatever it has had so far."""
        if self.is_lost and not self.is_complete:
            return self.give_up(replies.failure_of(decision, " It was stopped at a violation."))
        if decision.verdict == "allow" and not self._masked:
            return self.let_through()
        body = self._kept if decision.verdict == "allow" else decision.response
        if not body.startswith(self._sent_masked if self._masked else self._kept[: self._sent]):
            return self.give_up(replies.failure_of(decision, " Later text changed what had to be masked."))
        self.state = State.DELIVERED
        if self._sent:
            return Deliver(bytes(body[self._sent :]))
        return Substitute(200, self._reader.framing.content_type if self._reader else replies.JSON, bytes(body))

    def _carry_over(self, reply: Reply, decision: Decision, response: Response, has_begun: bool) -> Reply:
        """The answer so far goes into the token with which the client will ask for the rest."""
        before = self._asked.earlier.text if self._asked.earlier else ""
        answer = decision.replacement if decision.verdict == "redact" else response.choices[0].answer
        if before is None or self._encoding:
            return reply
        body = carrying(reply.body, response.continuation or "", before + (answer or ""))
        if has_begun:
            return Deliver(body)
        return Substitute(200, self._reader.framing.content_type if self._reader else replies.JSON, body)

    def _is_media(self, body: bytes | bytearray) -> bool:
        return self._endpoint.carries is Carries.STORED_TEXT and is_media(body)

    def _reader_for(self, body: bytes | bytearray, searched: int = 0) -> StreamReader | None:
        framing = framing_of(body, searched)
        # Stored lines and lists are not the events of one response.
        if self._endpoint.carries is Carries.STORED_TEXT and not isinstance(framing, ServerSentEvents):
            return None
        return StreamReader(framing) if framing else None

    def _plan(self) -> None:
        policies = self._policies(self.model or self._endpoint.model)
        streaming = streaming_of_all(policies)
        self.state = {"passthrough": State.PASSING, "incremental": State.RELEASING, "held": State.HOLDING}[
            streaming.mode
        ]
        if self.state is State.RELEASING and self._asked.earlier and self._asked.earlier.text:
            self.state = State.HOLDING  # A violation may have begun in the earlier part.
        if self.state is State.RELEASING:
            self._holdback = HoldBack(policies, streaming.reach, self._asked)
            self._may_mask = MaskedStream.is_possible(policies)
            self._keeps_all = any(policy.masks for policy in policies)
            self._holdback.add(self._before_plan, [])

    def _deliver(self, size: int | None = None) -> Deliver:
        start = self._sent - self._dropped
        data = bytes(self._kept[start : None if size is None else start + size])
        self._sent += len(data)
        if self._sent > limits.RESPONSE_BYTES and self._reader and not self._keeps_all:
            del self._kept[: self._sent - self._dropped]
            self._dropped = self._sent
        return Deliver(data)

    def _response(self) -> Response:
        body = decompress(bytes(self._kept), self._encoding, limits.RESPONSE_BYTES)
        if self._failed:
            response = _read_failure(body)
        elif self._holdback and self.is_lost and not self.is_complete:
            response = Response((self._holdback.text_so_far(),), self.model, format=self._format(None).name)
        elif self._reader:
            self._reader.read(bytes(self._kept[self._read - self._dropped :]))
            response = self._reader.finish()
        elif self._is_media(body):
            raise NoAnswerError("the response holds no text")
        elif reader := self._reader_for(body):
            if self._encoding:
                check_size(len(body))  # Past the limit, it was cut off.
            self._reader = reader
            reader.read(body)
            response = reader.finish()
        else:
            check_size(len(body))
            response = read_stored(body) if self._endpoint.carries is Carries.STORED_TEXT else read_response(body)
        response.stored |= self._endpoint.carries is Carries.STORED_TEXT
        response.body = None if self._dropped else body
        return response

    def _fallback(self, decision: Decision, response: Response | UnreadableError) -> Substitute | None:
        """Only a generated answer is replaced. The client would take anything else for the provider's own result."""
        endpoint, request = self._endpoint, self._asked.request or {}
        if isinstance(response, UnreadableError):
            if endpoint.carries is not Carries.ANSWER or self._failed:
                return None
            response = Response((), endpoint.model)
        elif response.format is None:
            return None
        framing = self._reader.framing if self._reader else endpoint.format.stream_asked(endpoint.target, request)
        return replies.fallback(decision, self._format(response), response, request, framing)

    def _error(self, failure: Failure, response: Response | UnreadableError | None) -> BreakOff | Substitute:
        endpoint = self._endpoint
        if not (self._sent and self._reader):
            by_path = endpoint.carries is Carries.ANSWER and endpoint.target
            return replies.error(failure, endpoint.format if by_path else self._format(response))
        framing, event = self._reader.framing, self._format(response).error_event(failure, self._reader.latest)
        return BreakOff(framing.as_last(framing.encode_error(event, failure.message), alone=False))

    def _format(self, response: Response | UnreadableError | None) -> Format:
        if isinstance(response, Response) and response.format:
            return FORMATS[response.format]
        return (self._reader and self._reader.format) or self._endpoint.format


def _read_failure(body: bytes) -> Response:
    try:
        return read_error(parse_json(body))
    except ValueError:
        raise NoAnswerError("the response is a provider's error") from None
