"""One HTTP connection: uvicorn's, with client certificates, bounds on its memory and a prompt close."""

import asyncio
import socket
from collections.abc import Sized
from contextlib import suppress
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import RequestResponseCycle

from passmuster.limits import MIB
from passmuster.server.transports.shortcut import Shortcut


class _Flow(FlowControl):
    """Reads nothing while pipelined requests wait. uvicorn would read on after each reply, and queue without end."""

    def __init__(self, transport: asyncio.Transport, pipeline: Sized) -> None:
        super().__init__(transport)
        self._pipeline = pipeline

    def resume_reading(self) -> None:
        if self.read_paused and not self._pipeline:
            super().resume_reading()


class Connection(Shortcut):
    _header_bytes = 0
    _in_headers = False
    """Or in the trailers of a chunked body, which are stored as headers are."""
    _running: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport, self.pipeline)
        self._socket = transport.get_extra_info("socket")
        if certificate := transport.get_extra_info("peercert"):
            subject = dict(pair for part in certificate["subject"] for pair in part)
            self.app_state = {"common_name": subject.get("commonName", "")}

    def connection_lost(self, exc: Exception | None) -> None:
        if self._running:  # uvicorn tells only the last of the pipelined requests, and the first would write on.
            self._running.disconnected = True
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while True:
            try:
                self.parser.feed_data(data)
                break
            except HttpParserUpgrade as upgrade:
                data = self._decline_upgrade() + data[upgrade.args[0] :]
            except HttpParserError:
                self.send_400_response("this is not a valid HTTP/1.1 request")
                return
        self.on_data_parsed()
        self._header_bytes = self._header_bytes + len(data) if self._in_headers else 0
        if self._header_bytes > MIB:
            self.send_400_response("the headers are larger than the limit of 1 MiB")

    def on_message_begin(self) -> None:
        self._in_headers, self._header_bytes = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._in_headers = False
        if not self.parser.should_upgrade():
            super().on_headers_complete()
        elif self.parser.get_method() == b"CONNECT":
            raise HttpParserError  # It would ask for an upgrade again, whatever its headers.

    def on_chunk_header(self) -> None:
        self._in_headers, self._header_bytes = True, 0  # It may be the last chunk.

    def on_body(self, body: bytes) -> None:
        self._in_headers = False
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._in_headers = False
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def shutdown(self) -> None:
        super().shutdown()
        if self.transport.is_closing():
            # Closing TLS waits for the client to close too, which one that keeps a pool of idle connections never does.
            with suppress(OSError), self._socket.dup() as same:
                same.shutdown(socket.SHUT_RD)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

    def _decline_upgrade(self) -> bytes:
        """The request's head without the offer, for a new parser, as httptools skips the body of one that makes it.

        Java's client and `curl --http2` offer HTTP/2 in this way, and go on in HTTP/1.1 if it is ignored.
        """
        start = b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
        headers = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = HttpRequestParser(self)
        return b"\r\n".join([start, *headers, b"\r\n"])
