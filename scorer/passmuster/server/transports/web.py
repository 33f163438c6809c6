"""The HTTP interface, as a bare ASGI application: a framework would cost more than a verdict does."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import orjson

from passmuster.engine.decision import Decision
from passmuster.errors import RequestError, TooLargeError
from passmuster.exchange.jsontext import parse_json
from passmuster.formats.fields import mapping
from passmuster.formats.framing.base import BOM
from passmuster.formats.placed import parse_exactly
from passmuster.limits import MIB, REQUEST_BYTES
from passmuster.scheduling.lanes import LOOP_BYTES, off_loop
from passmuster.server.access import Caller
from passmuster.server.service import Envelope, Service
from passmuster.server.settings import MESSAGE_BYTES
from passmuster.server.transports.openapi import document
from passmuster.server.transports.wire import decision_json, fields_in
from passmuster.telemetry.metrics import CONTENT_TYPE

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Header = tuple[bytes, bytes]

_JSON = (b"content-type", b"application/json")
_TEXT = (b"content-type", b"text/plain; charset=utf-8")
_ADVICE: dict[int, tuple[Header, ...]] = {
    401: ((b"www-authenticate", b"Bearer"),),
    429: ((b"retry-after", b"1"),),
    503: ((b"retry-after", b"1"),),
}
_UPLOAD_SECONDS = 60

SCORE_PATH = "/v1/score"
BEGUN = "passmuster.begun"
"""The key in a scope of what `App.begin_scores` left to be awaited."""


@dataclass(slots=True)
class Request:
    size: int
    """Of the body, in bytes."""
    headers: dict[str, str]
    """By lower-case name."""
    query: dict[str, str]
    envelope: Envelope
    parsed: Any
    """The body as JSON values, or the RequestError that says why it is not JSON."""

    def json(self) -> Any:
        return _checked(self.parsed)


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: tuple[Header, ...] = (_JSON,)


Route = Callable[[Request], Awaitable[Reply]]


class App:
    """With `routes`, the whole API. Without, only the probes and the metrics, for which no credential is asked."""

    def __init__(self, service: Service, routes: Mapping[str, Route] | None = None) -> None:
        self._service = service
        self._posts: dict[str, Route] = {}
        self._gets = {"/healthz": self._health, "/readyz": self._readiness, "/metrics": self._metrics}
        self.scores = routes is not None
        if routes is not None:
            self._posts = {SCORE_PATH: self._score, **routes}
            self._document = Reply(200, orjson.dumps(document(routes)))
            self._gets |= {"/metrics": self._guarded_metrics, "/openapi.json": self._openapi}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            status, body, headers = await (scope.get(BEGUN) or self._answer(scope, receive))
        except Exception as error:
            status, body, headers = self._refusal(error)
        length = (b"content-length", b"%d" % len(body))
        await send({"type": "http.response.start", "status": status, "headers": (*headers, length)})
        await send({"type": "http.response.body", "body": body})

    def begin_scores(self, requests: Sequence[tuple[Message, bytes]]) -> list[Reply | Awaitable[Reply]]:
        """For small bodies that have all arrived. A verdict that needs no wait is given on the spot.

        Each step is taken for all before the next, which saves a quarter: its code stays in the processor's caches.
        """
        items: list[Any] = list(requests)
        for step in (self._read_small, self._start, _reply_to):
            for index, item in enumerate(items):
                if not isinstance(item, Reply):
                    try:
                        items[index] = step(item)
                    except Exception as error:
                        items[index] = self._refusal(error)
        return items

    def _read_small(self, request: tuple[Message, bytes]) -> tuple[dict[str, Any], Envelope, int]:
        scope, body = request
        envelope = self._envelope(SCORE_PATH, scope, _headers(scope))
        return fields_in(_checked(_parse([body])), len(body)), envelope, len(body)

    def _start(self, read: tuple[dict[str, Any], Envelope, int]) -> Decision | Awaitable[Decision]:
        return self._service.start(*read)

    def _refusal(self, error: Exception) -> Reply:
        refusal = self._service.refusal_for(error)
        return _error(refusal.http_status, refusal.reason, str(refusal))

    async def _answer(self, scope: Message, receive: Receive) -> Reply:
        path, method = scope["path"], scope["method"]
        if method == "POST" and (route := self._posts.get(path)):
            headers = _headers(scope)
            envelope = self._envelope(path, scope, headers)
            query = dict(parse_qsl(scope["query_string"].decode("latin-1"))) if scope["query_string"] else {}
            size, parsed = await self._body(receive, headers, envelope.caller)
            return await route(Request(size, headers, query, envelope, parsed))
        if method in ("GET", "HEAD") and path in self._gets:
            return await self._gets[path](scope)
        if allowed := "POST" if path in self._posts else "GET, HEAD" if path in self._gets else None:
            return _error(405, "invalid", f"use {allowed}", (b"allow", allowed.encode()))
        return _error(404, "invalid", f"no such path; there are {', '.join([*self._posts, *self._gets])}")

    def _envelope(self, path: str, scope: Message, headers: Mapping[str, str]) -> Envelope:
        caller = self._caller(scope, headers)
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise RequestError("send the body without `content-encoding`")
        return Envelope(path, caller, headers.get("traceparent"), headers.get("tracestate"))

    def _caller(self, scope: Message, headers: Mapping[str, str]) -> Caller:
        key = headers.get("x-api-key")
        authorization = f"Bearer {key}" if key else headers.get("authorization")
        return self._service.identify(authorization, scope["state"].get("common_name"))

    async def _body(self, receive: Receive, headers: Mapping[str, str], caller: Caller) -> tuple[int, Any]:
        self._check_size(int(headers.get("content-length", 0)))
        message = await receive()
        chunks = [_chunk(message)]
        if not message.get("more_body") and len(chunks[0]) <= LOOP_BYTES:
            return len(chunks[0]), _parse(chunks)
        # The namespace is somewhere in the body, so until that is parsed its bytes count against the caller.
        # Namespaces may share a caller, so its large bodies are kept from taking the room of its small ones.
        small = int(headers.get("content-length", MESSAGE_BYTES)) <= LOOP_BYTES
        with self._service.load.hold(f"{'small' if small else 'large'} uploads of {caller.name}") as held:
            try:
                async with asyncio.timeout(_UPLOAD_SECONDS):
                    while message.get("more_body"):
                        held.grow(len(chunks[-1]))
                        message = await receive()
                        chunks.append(_chunk(message))
                        self._check_size(held.size + len(chunks[-1]))
            except TimeoutError:
                raise RequestError(f"the body took longer than the limit of {_UPLOAD_SECONDS} s") from None
            held.grow(len(chunks[-1]))
            deadline = time.monotonic() + self._service.settings.timeout
            return held.size, await off_loop(held.size, held.tenant, partial(_parse, chunks), deadline)

    def _check_size(self, size: int) -> None:
        if size > MESSAGE_BYTES:
            message = f"the body is larger than the limit of {MESSAGE_BYTES // MIB} MiB"
            raise self._service.refuse("too_large", message)

    async def _score(self, request: Request) -> Reply:
        body, size = request.json(), request.size
        if size > REQUEST_BYTES:
            fields = await off_loop(size, None, partial(fields_in, body, size))
        else:
            fields = fields_in(body, size)
        return await _reply_with(self._service.score(fields, request.envelope, size=size))

    async def _health(self, scope: Message) -> Reply:
        return Reply(200, b"ok\n", (_TEXT,))

    async def _readiness(self, scope: Message) -> Reply:
        if self._service.ready:
            return Reply(200, b"ok\n", (_TEXT,))
        return Reply(503, b"stopping\n" if self._service.draining else b"loading policies\n", (_TEXT,))

    async def _metrics(self, scope: Message) -> Reply:
        return Reply(200, await self._service.metrics.render(), ((b"content-type", CONTENT_TYPE.encode()),))

    async def _guarded_metrics(self, scope: Message) -> Reply:
        if self._caller(scope, _headers(scope)).namespaces:
            raise self._service.refuse("forbidden", "the metrics cover every namespace, and this caller does not")
        return await self._metrics(scope)

    async def _openapi(self, scope: Message) -> Reply:
        return self._document


def _reply_to(answer: Decision | Awaitable[Decision]) -> Reply | Awaitable[Reply]:
    return Reply(200, decision_json(answer)) if isinstance(answer, Decision) else _reply_with(answer)


async def _reply_with(decision: Awaitable[Decision]) -> Reply:
    return Reply(200, decision_json(await decision))


def _headers(scope: Message) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def _parse(chunks: list[bytes]) -> Any:
    body = b"".join(chunks)
    chunks.clear()
    try:
        parsed = parse_json(body := body.removeprefix(BOM))
        # A prompt's request may be given back masked, and then its long integers must be as they were.
        return parse_exactly(body) if mapping(parsed).get("stage") == "prompt" else parsed
    except TooLargeError as error:
        return RequestError(str(error))
    except ValueError:
        return RequestError("the body is not valid JSON in UTF-8")


def _checked(parsed: Any) -> Any:
    if isinstance(parsed, RequestError):
        raise parsed
    return parsed


def _chunk(message: Message) -> bytes:
    if message["type"] == "http.disconnect":
        raise RequestError("the body was broken off")
    chunk: bytes = message["body"]
    return chunk


def _error(status: int, reason: str, message: str, *headers: Header) -> Reply:
    body = orjson.dumps({"error": {"reason": reason, "message": message}})
    return Reply(status, body, (_JSON, *_ADVICE.get(status, ()), *headers))
