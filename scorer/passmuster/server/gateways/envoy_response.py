"""The response side of ext_proc: the body goes through a relay, and the headers wait for its first bytes."""

import asyncio
from contextlib import suppress

from passmuster.guard.compression import coding_in
from passmuster.guard.replies import Substitute
from passmuster.server.gateways import envoy_metadata
from passmuster.server.gateways import envoy_wire as wire
from passmuster.server.gateways import ext_proc_pb2 as pb
from passmuster.server.gateways.envoy_passage import BUFFERED, DUPLEX, Passage, Replies
from passmuster.server.gateways.relay import Relay
from passmuster.server.refusal import Refusal

# A stream that has begun may yet be broken off.
_OF_ANY_LENGTH = pb.HeaderMutation(remove_headers=["content-length"])
_AUDIT_SECONDS = 0.025
"""How long the end of an audited response waits for its decision, which Envoy could not log any later."""


def on_headers(passage: Passage, message: pb.HttpHeaders) -> Replies:
    headers, passage.response_headers = wire.headers_of(message), message.headers.headers
    passage.owed = None
    failed = not headers.get(":status", "2").startswith("2")
    # Envoy's own errors come this way too, even for a request that has not been seen.
    if message.end_of_stream or (failed and "json" not in headers.get("content-type", "")):
        return [wire.go_on("response_headers")]
    if passage.request_headers is None and not failed:
        raise passage.unenforceable()
    answers = [wire.go_on("response_headers")]
    if passage.checked:
        if (length := headers.get("content-length", "")).isdecimal():
            passage.unsent = float(length)
        passage.relay = Relay(
            passage.checked, passage.hold, encoding=coding_in(headers), failed=failed, enforce=not passage.observing
        )
        if passage.modes["response"] == DUPLEX and not passage.relay.passes:
            passage.owed = "response"
            return []
        if passage.modes["response"] == DUPLEX and "content-length" not in headers:
            envoy_metadata.tell_mode(answers, "passthrough")
    return answers


async def on_body(passage: Passage, data: bytes, end: bool, trailers: bool = False) -> Replies:
    if passage.response_headers is None:
        raise passage.unenforceable()
    if (relay := passage.relay) is None:
        return passage.pass_on("response", data, end)
    buffered, audited = passage.modes["response"] == BUFFERED, relay.passes
    passage.unsent -= len(data)
    # A client that knows the length may hang up at the last byte, before Envoy says that the body has ended.
    last = end or trailers or buffered or (audited and passage.unsent == 0)
    delivery = await relay.feed(data, last=last)
    if audited and not relay.passes and not passage.observing:
        with suppress(TimeoutError, Refusal):
            async with asyncio.timeout(_AUDIT_SECONDS):
                await relay.outcome()
    if not isinstance(delivery, Substitute):
        answers = passage.release_headers(_OF_ANY_LENGTH) if delivery.body or last else []
        if not last:
            envoy_metadata.tell_mode(answers, "passthrough" if relay.passes else "incremental")
        answers += passage.pass_on("response", delivery.body, end)
    elif delivery.status != 200 or not last:
        return passage.end(delivery, relay.decision)
    else:
        # The provider's other headers, such as its rate limits, still hold.
        changes = wire.for_new_body(wire.marks_of(relay.decision) | {"content-type": delivery.content_type})
        if buffered:
            answers = [wire.go_on("response_body", changes, delivery.body)]
        else:
            answers = [*passage.release_headers(changes), *wire.stream("response", delivery.body, end)]
    envoy_metadata.tell_decision(answers, relay.decision)
    return answers
