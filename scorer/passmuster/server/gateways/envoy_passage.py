"""One request's way through Envoy: what the request side and the response side of ext_proc both work on."""

import logging
import math
from collections.abc import Sequence

from cachetools.func import ttl_cache

from passmuster.engine.decision import Decision
from passmuster.formats.endpoints import Endpoint
from passmuster.guard.replies import Substitute
from passmuster.server.gateways import envoy_metadata
from passmuster.server.gateways import envoy_wire as wire
from passmuster.server.gateways import ext_proc_pb2 as pb
from passmuster.server.gateways.envoy_wire import Side
from passmuster.server.gateways.proxied_call import ProxiedCall
from passmuster.server.gateways.relay import Relay
from passmuster.server.refusal import Refusal
from passmuster.server.service import Service

log = logging.getLogger(__name__)

Replies = list[pb.ProcessingResponse]

BUFFERED = pb.ProtocolConfiguration.BUFFERED
DUPLEX = pb.ProtocolConfiguration.FULL_DUPLEX_STREAMED
_UNENFORCEABLE = (
    "this ext_proc processing mode cannot be enforced: send request and response headers, and set both body modes "
    "to BUFFERED or FULL_DUPLEX_STREAMED, in an Envoy that sends protocol_config"
)


@ttl_cache(ttl=60)
def complain(message: str) -> None:
    """Once a minute, as it holds for every request."""
    log.error("%s", message)


class Passage:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.hold = service.load.hold(None, spare=True)
        """Empty, and no tenant's, until the request has been identified."""
        self.modes: dict[Side, int] = {}
        self.observing = self.over = False
        self.endpoint = Endpoint()
        self.request_headers: dict[str, str] | None = None
        self.request_body = bytearray()
        self.checked: ProxiedCall | None = None
        """None for a request that passes untouched."""
        self.response_headers: Sequence[pb.Header] | None = None
        self.unsent: float = math.inf
        """The bytes of the response that are still to come, if its headers give a length."""
        self.relay: Relay | None = None
        self.owed: Side | None = None
        """Whose headers Envoy still awaits the reply to."""

    def let_go(self) -> None:
        """Of all that is kept for the request."""
        self.checked = self.relay = None
        self.request_body = bytearray()
        self.hold.release()

    def pass_on(self, side: Side, data: bytes, end: bool) -> Replies:
        return wire.stream(side, data, end) if self.modes[side] == DUPLEX else [wire.go_on(f"{side}_body")]

    def release_headers(self, changes: pb.HeaderMutation | None = None) -> Replies:
        owed, self.owed = self.owed, None
        return [wire.go_on(f"{owed}_headers", changes)] if owed else []

    def end(self, instead: Substitute, decision: Decision | None = None) -> Replies:
        """Envoy answers the client itself."""
        self.over = True
        self.let_go()
        answers = [wire.immediately(instead, wire.marks_of(decision), self.response_headers or ())]
        envoy_metadata.tell_decision(answers, decision)
        return answers

    def unenforceable(self) -> Refusal:
        complain(_UNENFORCEABLE)
        return self.service.refuse("internal", _UNENFORCEABLE)
