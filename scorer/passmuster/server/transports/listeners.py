"""The gRPC and HTTP servers, on one event loop."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from email.utils import formatdate
from typing import Any, Protocol

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from passmuster.limits import KIB
from passmuster.server.service import Service
from passmuster.server.settings import MESSAGE_BYTES, Address, Settings
from passmuster.server.transports import rpc
from passmuster.server.transports.connection import HEADER_SECONDS, Connection, Incoming
from passmuster.server.transports.sockets import listen, usable
from passmuster.server.transports.tls import Tls
from passmuster.server.transports.web import App, Route
from passmuster.v1 import scorer_pb2

_SCORER = scorer_pb2.DESCRIPTOR.services_by_name["Scorer"].full_name
_BATCH, _BATCH_BESIDE_GRPC = 32, 2
"""How many small HTTP requests are begun in one round of the loop."""
_BYTES_LIKE_A_CALL = 8 * KIB


class Adapters(Protocol):
    """What the gateway adapters add to the servers."""

    @property
    def guard(self) -> Callable[..., Awaitable[None]]: ...
    @property
    def grpc_handlers(self) -> Sequence[grpc.GenericRpcHandler]: ...
    @property
    def routes(self) -> Mapping[str, Route]: ...
    def run(self) -> Coroutine[Any, Any, None]: ...


class GrpcListener:
    def __init__(self, service: Service, adapters: Adapters, tls: Tls | None) -> None:
        settings = service.settings
        # grpcio logs a traceback whenever a caller leaves in the middle of a write, which is no fault.
        logging.getLogger("grpc._cython.cygrpc").addFilter(lambda entry: "ExecuteBatchError" not in entry.getMessage())
        methods = rpc.handlers(service)
        methods["Guard"] = grpc.stream_stream_rpc_method_handler(
            adapters.guard, scorer_pb2.GuardRequest.FromString, scorer_pb2.GuardResponse.SerializeToString
        )
        handlers = [grpc.method_handlers_generic_handler(_SCORER, methods), *adapters.grpc_handlers]
        self._server = grpc.aio.server(handlers=handlers, options=_grpc_options(settings))
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection([_SCORER, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server)
        self._services = ["", *(each.service_name() for each in handlers if isinstance(each, grpc.ServiceRpcHandler))]
        # grpcio cannot ask for a client certificate without demanding one, hence a port for each kind of caller.
        mutual = settings.client_ca is not None and settings.grpc_mtls is None
        self.addresses = {"gRPC": self._bind(settings.grpc, tls, mutual=mutual)}
        if settings.grpc_mtls:
            self.addresses["gRPC with mutual TLS"] = self._bind(settings.grpc_mtls, tls, mutual=True)

    def _bind(self, address: Address, tls: Tls | None, *, mutual: bool) -> Address:
        # gRPC would not say why it cannot bind, and would settle for ::1 where 127.0.0.1 is taken.
        address = usable(address)
        listen(address).close()
        if tls:
            port = self._server.add_secure_port(str(address), tls.grpc_credentials(mutual=mutual))
        else:
            port = self._server.add_insecure_port(str(address))
        return address._replace(port=port)

    async def start(self) -> None:
        await self.set_ready(False)
        await self._server.start()

    async def set_ready(self, ready: bool) -> None:
        status = health_pb2.HealthCheckResponse.SERVING if ready else health_pb2.HealthCheckResponse.NOT_SERVING
        for name in self._services:
            await self._health.set(name, status)

    async def stop(self, grace: float) -> None:
        await self._server.stop(grace)


def _grpc_options(settings: Settings) -> list[tuple[str, int]]:
    options = {
        "grpc.max_receive_message_length": MESSAGE_BYTES,
        # With port reuse, a second scorer on the same port would silently take half of the calls.
        "grpc.so_reuseport": 0,
        "grpc.enable_channelz": 0,  # Bookkeeping for a debugging service that is not served.
        # Finds callers that vanished, and so frees their streams. Callers may ping as often as they like.
        "grpc.keepalive_time_ms": 60_000,
        "grpc.keepalive_permit_without_calls": 1,
        "grpc.http2.max_ping_strikes": 0,
        # No pings to gauge the bandwidth. An old connection closes right after its last call, and an unread answer to
        # one would reset it, which can fail that call. The sizes are those that gauging starts from.
        "grpc.http2.bdp_probe": 0,
        "grpc.http2.lookahead_bytes": 4 << 20,
        "grpc.http2.max_frame_size": 4 << 20,
    }
    if settings.max_connection_age:
        # Streams that are open by then run to their end, however long that takes.
        options["grpc.max_connection_age_ms"] = int(settings.max_connection_age * 1000)
    return list(options.items())


class HttpListener:
    def __init__(self, app: App, address: Address, service: Service, tls: Tls | None = None) -> None:
        self._app, self._meter, self._tls = app, service.load.meter, tls
        self._max_age = service.settings.max_connection_age or math.inf
        self._socket = listen(address)
        self.address = address._replace(port=self._socket.getsockname()[1])
        self.connections: set[Connection] = set()
        self._waiting: deque[Incoming] = deque()

    async def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._tick()
        self._server = await self._loop.create_server(
            lambda: Connection(self, time.monotonic() + self._max_age),
            sock=self._socket,
            backlog=2048,
            ssl=self._tls.http_context() if self._tls else None,
            ssl_handshake_timeout=HEADER_SECONDS if self._tls else None,
        )

    def answer_soon(self, request: Incoming) -> None:
        if not self._waiting:
            self._loop.call_soon(self._answer_some)  # By then the other connections have been read too.
        self._waiting.append(request)

    def _answer_some(self) -> None:
        """A gRPC message needs several rounds of the loop, and each round lasts as long as the work that is in it."""
        batch, room = [], _BATCH_BESIDE_GRPC if self._meter.serves_grpc else _BATCH
        while self._waiting and room > 0:
            request = self._waiting.popleft()
            room -= 1 + request.unread // _BYTES_LIKE_A_CALL
            if not request.connection.is_closing():
                batch.append(request)
        if self._waiting:
            self._loop.call_soon(self._answer_some)
        for request, answer in zip(batch, self._app.begin(batch), strict=True):
            request.connection.answer(answer)

    def _tick(self) -> None:
        self._ticking = self._loop.call_later(1, self._tick)
        self.date_line = f"date: {formatdate(usegmt=True)}\r\n".encode()
        for connection in list(self.connections):
            connection.tick()

    def retire_connections(self) -> None:
        """Each reply now tells its client to connect again, which leads it to another replica."""
        self._max_age = 0
        for connection in self.connections:
            connection.retires_at = -math.inf

    async def stop(self, grace: float) -> None:
        self._server.close()
        deadline = time.monotonic() + grace
        while self.connections and time.monotonic() < deadline:
            for connection in list(self.connections):
                connection.finish()
            await asyncio.sleep(0.02)
        self._ticking.cancel()
        for connection in list(self.connections):
            connection.abort()
