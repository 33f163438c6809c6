"""The gRPC method `Guard`."""

from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from passmuster.engine import decision as decisions
from passmuster.errors import RequestError
from passmuster.guard import replies
from passmuster.guard.replies import Reply, Substitute
from passmuster.scheduling.lanes import off_loop
from passmuster.scheduling.load import Hold
from passmuster.scheduling.memory import footprint
from passmuster.score_request import Exchange
from passmuster.server.gateways.proxied_call import ProxiedCall
from passmuster.server.gateways.relay import Relay, in_pieces
from passmuster.server.refusal import Refusal
from passmuster.server.service import Call, Service
from passmuster.server.transports.rpc import Context, abort, call_of
from passmuster.server.transports.wire import encode_decision, fields_of
from passmuster.v1.scorer_pb2 import Decision, GuardRequest, GuardResponse, HttpResponse


async def guard(service: Service, requests: AsyncIterator[GuardRequest], context: Context) -> None:
    """It writes through the context: a generator that its caller abandons would keep its bytes until collected."""
    try:
        call, requests = call_of(service, context, "Guard"), aiter(requests)
        proxied = _proxied(service, call, await anext(requests, GuardRequest()))
        with proxied.hold() as hold:
            try:
                await _read_request(proxied, hold)
            except Refusal:
                if not proxied.is_enforced:  # An audit must not cost a client its response.
                    proxied.fields.clear()
                    async for request in requests:
                        await context.write(GuardResponse(chunk=request.chunk))
                raise
            if refused := await proxied.check_prompt(proxied.request, sent=True):
                instead = replies.for_prompt(refused, proxied.endpoint, proxied.request)
                await context.write(GuardResponse(instead=HttpResponse(**instead._asdict())))
                await context.write(_decided(refused))
                return
            relay = Relay(proxied, hold)
            async for request in requests:
                if not request.HasField("chunk"):
                    raise RequestError("every message after the first must be a `chunk`")
                end_turn = await hold.turn()
                for response in _responses(await relay.feed(request.chunk, last=False)):
                    await context.write(response)
                end_turn()
                if relay.has_withheld:
                    break
            for response in _responses(await relay.feed(b"", last=True)):
                await context.write(response)
        if decision := await relay.outcome():
            await context.write(_decided(decision))
    except Exception as error:
        await abort(context, service.refusal_for(error))


def _proxied(service: Service, call: Call, first: GuardRequest) -> ProxiedCall:
    fields = fields_of(first.start)
    if not first.HasField("start") or "output" in fields or "response" in fields:
        raise RequestError("the first message must be `start`, without `output` and `response`")
    if first.start.traceparent:
        call = call._replace(traceparent=first.start.traceparent, tracestate=None)
    return ProxiedCall(service, call, fields)


async def _read_request(proxied: ProxiedCall, hold: Hold) -> None:
    """A malformed request is refused now, and not when its response has been delivered."""

    def read() -> tuple[Mapping[str, Any] | None, int]:
        request = Exchange(proxied.fields | {"output": ""}).request
        return request, footprint(request, proxied.fields.get("context"))

    size = len(proxied.fields.get("request", b""))
    hold.grow(size)
    request, weight = await off_loop(size, proxied.namespace, read)
    proxied.keep_request(request, size, weight, hold)


def _decided(decision: decisions.Decision) -> GuardResponse:
    return GuardResponse(decision=Decision.FromString(encode_decision(decision)))


def _responses(reply: Reply) -> Iterator[GuardResponse]:
    if isinstance(reply, Substitute):
        yield GuardResponse(instead=HttpResponse(**reply._asdict()))
    else:
        yield from (GuardResponse(chunk=piece) for piece in in_pieces(reply.body))
