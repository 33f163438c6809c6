"""The gRPC and HTTP servers, on one event loop."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

import grpc
import uvicorn
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from passmuster.server.service import Service
from passmuster.server.settings import MESSAGE_BYTES, Address, Settings
from passmuster.server.transports import rpc
from passmuster.server.transports.backlog import Backlog
from passmuster.server.transports.connection import Connection
from passmuster.server.transports.sockets import listen, usable
from passmuster.server.transports.tls import Tls
from passmuster.server.transports.web import App, Route
from passmuster.v1 import scorer_pb2

_SCORER = scorer_pb2.DESCRIPTOR.services_by_name["Scorer"].full_name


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
        self.backlog = Backlog()
        methods = rpc.handlers(service, self.backlog)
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
    }
    if settings.max_connection_age:
        # Streams that are open by then run to their end, however long that takes.
        options["grpc.max_connection_age_ms"] = int(settings.max_connection_age * 1000)
    return list(options.items())


class HttpListener(uvicorn.Server):
    def __init__(self, app: App, address: Address, settings: Settings, tls: Tls | None = None) -> None:
        config = uvicorn.Config(
            app,
            http=partial(Connection, []),  # type: ignore[arg-type]
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            # Longer than clients and load balancers keep an idle connection, so that it is they who close it.
            timeout_keep_alive=620,
            limit_connection_max_age=settings.max_connection_age or None,  # type: ignore[arg-type]
            ssl_context_factory=(lambda *_: tls.http_context()) if tls else None,
        )
        super().__init__(config)
        self._socket = listen(address)
        self.address = address._replace(port=self._socket.getsockname()[1])

    def capture_signals(self) -> Any:
        return contextlib.nullcontext()  # The scorer stops all of its listeners itself, in order.

    def start(self) -> None:
        self._serving = asyncio.create_task(self.serve([self._socket]))

    def retire_connections(self) -> None:
        """Each reply now tells its client to connect again, which leads it to another replica."""
        self.server_state.lame_duck = True
        for connection in self.server_state.connections:
            connection.retire(within=0)

    async def stop(self, grace: float) -> None:
        self.config.timeout_graceful_shutdown = grace  # type: ignore[assignment]
        self.should_exit = True
        await self._serving
