"""One HTTP connection: uvicorn's, with client certificates, bounds on its memory and a shortcut for small calls."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Sized
from contextlib import suppress
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from passmuster.limits import MIB
from passmuster.scheduling.lanes import LOOP_BYTES
from passmuster.server.transports.web import BEGUN, SCORE_PATH, App, Reply

_SCORE_URL = SCORE_PATH.encode()


class _Flow(FlowControl):
    """Reads nothing while pipelined requests wait. uvicorn would read on after each reply, and queue without end."""

    def __init__(self, transport: asyncio.Transport, pipeline: Sized) -> None:
        super().__init__(transport)
        self._pipeline = pipeline

    def resume_reading(self) -> None:
        if self.read_paused and not self._pipeline:
            super().resume_reading()


class Connection(HttpToolsProtocol):
    """The task and messages of an ASGI request cost as much as a verdict does.

    So a small score request that arrives in one piece is kept from uvicorn and answered here. Any other request goes
    to uvicorn, and so does one whose verdict turns out to need a wait.
    """

    app: App
    _header_bytes = 0
    _in_headers = False
    """Or in the trailers of a chunked body, which are stored as headers are."""
    _kept: bytes | None = None
    """The body so far of a request that uvicorn has not been told of."""
    _complete = False
    _running: RequestResponseCycle | None = None

    def __init__(self, waiting: list["Connection"], **arguments: Any) -> None:
        """`waiting` is shared by a listener's connections, and lists those whose kept request is complete."""
        super().__init__(**arguments)
        self._waiting = waiting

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
        if self._kept is None:
            self._header_bytes = self._header_bytes + len(data) if self._in_headers else 0
            if self._header_bytes > MIB:
                self.send_400_response("the headers are larger than the limit of 1 MiB")
        elif self._complete and len(self._kept) <= LOOP_BYTES:
            if not self._waiting:
                self.loop.call_soon(self._answer_waiting)  # By then the other connections have been read too.
            self._waiting.append(self)
        else:
            self._hand_over()

    def on_message_begin(self) -> None:
        if self._kept is not None:
            self._hand_over()  # The client sends without waiting for answers, and uvicorn keeps those in order.
        self._in_headers, self._header_bytes, self._complete = True, 0, False
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._in_headers = False
        if self.parser.should_upgrade():
            if self.parser.get_method() == b"CONNECT":
                raise HttpParserError  # It would ask for an upgrade again, whatever its headers.
        elif self.url == _SCORE_URL and self.app.scores and self._is_ordinary_post():
            self._kept = b""
        else:
            super().on_headers_complete()

    def on_chunk_header(self) -> None:
        self._in_headers, self._header_bytes = True, 0  # It may be the last chunk.

    def on_body(self, body: bytes) -> None:
        self._in_headers = False
        if self._kept is None:
            super().on_body(body)
        else:
            self._kept += body

    def on_message_complete(self) -> None:
        self._in_headers, self._complete = False, True
        if self._kept is None and not self.parser.should_upgrade():
            super().on_message_complete()

    def shutdown(self) -> None:
        if self._kept is not None:
            self._hand_over()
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

    def _is_ordinary_post(self) -> bool:
        """Nothing is ahead of its reply, and the connection stays open after it."""
        parser = self.parser
        return (
            parser.get_method() == b"POST"
            and parser.get_http_version() == "1.1"
            and parser.should_keep_alive()
            and time.monotonic() < self.deadline
            and not (self.expect_100_continue or self.flow.write_paused)
            and (self.cycle is None or self.cycle.response_complete)
        )

    def _answer_waiting(self) -> None:
        # Since it was listed, a connection may have been closed, or may have passed its request on.
        waiting = [
            each for each in dict.fromkeys(self._waiting) if each._kept is not None and not each.transport.is_closing()
        ]
        self._waiting.clear()
        requests: list[Any] = [(each.scope, each._kept) for each in waiting]
        for connection, answer in zip(waiting, self.app.begin_scores(requests), strict=True):
            connection._send(answer)

    def _send(self, answer: Reply | Awaitable[Reply]) -> None:
        if not isinstance(answer, Reply):
            self.scope[BEGUN] = answer  # type: ignore[literal-required]
            self._hand_over()
            return
        self._kept = None
        status, body, headers = answer
        lines = [b"%b: %b\r\n" % header for header in (*self.server_state.default_headers, *headers)]
        head = b"%b%bcontent-length: %d\r\n\r\n" % (STATUS_LINE[status], b"".join(lines), len(body))
        self.transport.write(head + body)
        self.on_response_complete()

    def _hand_over(self) -> None:
        body, self._kept = self._kept or b"", None
        super().on_headers_complete()
        super().on_body(body)
        if self._complete:
            super().on_message_complete()
