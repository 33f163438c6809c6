"""Answering small score requests without ASGI, whose task and messages cost as much as a verdict does."""

import time
from collections.abc import Awaitable
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from passmuster.scheduling.lanes import LOOP_BYTES
from passmuster.server.transports.web import BEGUN, SCORE_PATH, App, Reply

_SCORE_URL = SCORE_PATH.encode()


class Shortcut(HttpToolsProtocol):
    """A connection that keeps from uvicorn each small score request that arrives in one piece, and answers it.

    Any other request goes to uvicorn, and so does one whose verdict turns out to need a wait.
    """

    app: App
    _kept: bytes | None = None
    """The body so far of a request that uvicorn has not been told of."""
    _complete = False

    def __init__(self, waiting: list["Shortcut"], **arguments: Any) -> None:
        """`waiting` is shared by a listener's connections, and lists those whose kept request is complete."""
        super().__init__(**arguments)
        self._waiting = waiting

    def on_message_begin(self) -> None:
        if self._kept is not None:
            self._hand_over()  # The client sends without waiting for answers, and uvicorn keeps those in order.
        self._complete = False
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self.url == _SCORE_URL and self.app.scores and self._is_ordinary_post():
            self._kept = b""
        else:
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if self._kept is None:
            super().on_body(body)
        else:
            self._kept += body

    def on_message_complete(self) -> None:
        self._complete = True
        if self._kept is None:
            super().on_message_complete()

    def on_data_parsed(self) -> None:
        """To be called each time that the parser has been through what was received."""
        if self._kept is None:
            return
        if self._complete and len(self._kept) <= LOOP_BYTES:
            if not self._waiting:
                self.loop.call_soon(self._answer_waiting)  # By then the other connections have been read too.
            self._waiting.append(self)
        else:
            self._hand_over()

    def shutdown(self) -> None:
        if self._kept is not None:
            self._hand_over()
        super().shutdown()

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
