"""The playground's web server, which only its own page can call.

Any site that the user visits can send requests to loopback, and any local user can connect to it. So a request
must name this server as its host (against DNS rebinding), and a call must come from this origin with this
run's token. The token travels in the link's fragment, which a browser sends to no one.
"""

import json
import logging
import secrets
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError

from passmuster import limits
from passmuster.authored.strict import describe, problems_in
from passmuster.errors import InputError, TooLargeError
from passmuster.exchange.jsontext import parse_exactly
from passmuster.workbench.playground.actions import Playground
from passmuster.workbench.reports.page import stylesheet

log = logging.getLogger(__name__)

CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def static_files() -> dict[str, bytes]:
    own = {f"/{file.name}": file.read_bytes() for file in (files(__package__) / "static").iterdir()}
    return own | {"/base.css": stylesheet().encode()}


class PlaygroundServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, playground: Playground, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
        self.playground = playground
        self.token = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_port}/#{self.token}"
        self.hosts = {f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")}
        self.pages = static_files()


class _Handler(BaseHTTPRequestHandler):
    server: PlaygroundServer
    timeout = 60

    def do_GET(self) -> None:
        path = "/index.html" if self.path == "/" else self.path
        if self.headers["Host"] not in self.server.hosts:
            self._reply(403, {"error": "open the link that `passmuster playground` printed"})
        elif path in self.server.pages:
            self._send(200, CONTENT_TYPES[PurePath(path).suffix], self.server.pages[path])
        else:
            self._reply(404, {"error": "no such page"})

    def do_POST(self) -> None:
        action = self.server.playground.actions.get(self.path.removeprefix("/api/"))
        length = self.headers.get("Content-Length", "")
        if not self._from_own_page():
            self._reply(403, {"error": "open the whole link that this run of `passmuster playground` printed"})
        elif action is None:
            self._reply(404, {"error": "no such action"})
        elif not length.isdecimal() or len(length) > 12 or int(length) > limits.REQUEST_BYTES:
            self._reply(413, {"error": f"a request must state its length, of at most {limits.REQUEST_BYTES >> 20} MiB"})
        else:
            try:
                self._reply(200, action(parsed_request(self.rfile.read(int(length)))))
            except ValidationError as error:
                self._reply(400, {"error": describe(problems_in(error))})
            except InputError as error:
                self._reply(400, {"error": str(error)})
            except OSError as error:
                self._reply(500, {"error": f"{error.filename}: {error.strerror}"})
            except Exception:
                log.exception("%s failed", self.path)
                self._reply(500, {"error": "something went wrong; the terminal has the details"})

    def _from_own_page(self) -> bool:
        host, token = self.headers["Host"], self.headers.get("Authorization", "").removeprefix("Bearer ")
        same_origin = host in self.server.hosts and self.headers["Origin"] == f"http://{host}"
        return same_origin and secrets.compare_digest(token.encode(), self.server.token.encode())

    def _reply(self, status: int, body: dict[str, Any]) -> None:
        self._send(status, "application/json", json.dumps(body).encode())

    def _send(self, status: int, kind: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in (
            SAFE_HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}
        ).items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):  # The page was closed meanwhile.
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        log.debug(format, *args)


def parsed_request(body: bytes) -> Any:
    try:
        return parse_exactly(body)
    except (ValueError, TooLargeError):
        raise InputError("the request is not valid JSON, or is nested too deeply") from None
