"""A guard and a scorer in this process, fed a stream piece by piece."""

import contextlib
from dataclasses import dataclass

from passmuster.application.scorer import Scorer
from passmuster.call.replies import Substitute
from passmuster.call.states import ANY_ANSWER
from passmuster.engine.engine import Engine
from passmuster.errors import UnreadableError
from passmuster.formats.framing.detect import framing_of
from passmuster.formats.framing.ndjson import JsonLines
from passmuster.formats.stream import StreamReader
from passmuster.outside.declarations import Declarations
from passmuster.server.service import Envelope, Service
from passmuster.server.settings import Address, Settings
from testbed.policies import compiled


@dataclass
class Outcome:
    verdict: str
    reason_codes: list
    replies: list
    """What was given for each piece, and then for the end of the body."""

    @property
    def deliveries(self):
        return [b"" if isinstance(reply, Substitute) else reply.body for reply in self.replies]

    @property
    def delivered(self):
        return b"".join(self.deliveries)


class Gateway:
    def __init__(self, *assertions, **spec):
        address = Address.parse("0")
        self.service = Service(Settings(grpc=address, http=address, decision_log_rate=0), Declarations())
        self.service.publish(Engine([compiled(*assertions, **spec)]))

    def buffered(self, body):
        decision = Scorer(self.service.engine).score(response=body)
        return decision.verdict, decision.reason_codes

    async def begin(self, endpoint=ANY_ANSWER, **fields):
        """The driver of a call whose response is about to come."""
        driver = self.service.begin(fields, Envelope("test"), endpoint)
        await driver.run(driver.call.sent())
        driver.call.respond()
        return driver

    async def stream(self, pieces, **fields):
        with await self.begin(**fields) as driver:
            replies = [await driver.run(driver.call.response(piece, last=False)) for piece in pieces]
            replies.append(await driver.run(driver.call.response(b"", last=True)))
            await driver.audited()
        if driver.call.refusal:
            raise driver.call.refusal
        decision = driver.call.decision
        return Outcome(decision.verdict, decision.reason_codes, replies)


def text_in(delivered):
    """The text that a client could put together from these bytes, up to any error event."""
    channels = {}
    with contextlib.suppress(UnreadableError):
        for _, written in StreamReader(framing_of(delivered) or JsonLines()).follow(delivered):
            for channel, text in written:
                channels[channel] = channels.get(channel, "") + text
    return max(channels.values(), key=len, default="")


def frame_by_frame(reader, stream):
    """As `reader.follow`, but each frame is parsed: pieces this small never hold a run of them."""
    for piece in cut_up(stream, [16]):
        yield from reader.follow(piece)


def cut_up(data, sizes):
    pieces, start = [], 0
    while start < len(data):
        size = sizes[len(pieces) % len(sizes)]
        pieces.append(data[start : start + size])
        start += size
    return pieces
