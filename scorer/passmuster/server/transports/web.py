"""The HTTP interface: its paths, who may call them, and their bodies."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import orjson

from passmuster.engine.decision import Decision
from passmuster.errors import RequestError, TooLargeError
from passmuster.exchange.jsontext import parse_exactly, parse_json
from passmuster.formats.fields import mapping
from passmuster.formats.framing.base import BOM
from passmuster.limits import MIB, REQUEST_BYTES
from passmuster.scheduling.lanes import LOOP_BYTES, off_loop
from passmuster.server.access import Caller
from passmuster.server.service import Envelope, Service
from passmuster.server.settings import MESSAGE_BYTES
from passmuster.server.transports.connection import JSON, TEXT, UPLOAD_SECONDS, Answer, HttpReply, Incoming
from passmuster.server.transports.openapi import document
from passmuster.server.transports.wire import decision_json, fields_in
from passmuster.telemetry.metrics import CONTENT_TYPE

_ADVICE = {401: b"www-authenticate: Bearer\r\n", 429: b"retry-after: 1\r\n", 503: b"retry-after: 1\r\n"}
_SCORE_PATH = "/v1/score"
_SCORE_TARGET = _SCORE_PATH.encode()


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


Route = Callable[[Request], Awaitable[HttpReply]]


class App:
    """With `routes`, the whole API. Without, only the probes and the metrics, for which no credential is asked."""

    def __init__(self, service: Service, routes: Mapping[str, Route] | None = None) -> None:
        self._service = service
        self._posts: dict[str, Route] = {}
        self._gets = {"/healthz": self._health, "/readyz": self._readiness, "/metrics": self._metrics}
        if routes is not None:
            self._posts = {_SCORE_PATH: self._score, **routes}
            self._document = HttpReply(200, orjson.dumps(document(routes)))
            self._gets |= {"/metrics": self._guarded_metrics, "/openapi.json": self._openapi}

    def begin(self, requests: Sequence[Incoming]) -> list[Answer]:
        """A small score request that has all arrived, and whose verdict needs no wait, is answered on the spot.

        Each step is taken for all before the next, which saves a quarter: its code stays in the processor's caches.
        """
        answers: list[Any] = list(requests)
        quick = []
        for index, one in enumerate(requests):
            is_score = one.target == _SCORE_TARGET and one.method == b"POST" and self._posts
            if is_score and one.is_complete and one.unread <= LOOP_BYTES:
                quick.append(index)
            else:
                answers[index] = self._or_refusal(self._answer(one))
        for step in (self._read_small, self._start, self._reply_to):
            for index in quick:
                if not isinstance(answers[index], HttpReply):
                    try:
                        answers[index] = step(answers[index])
                    except Exception as error:
                        answers[index] = self._refusal(error)
        return answers

    def _read_small(self, incoming: Incoming) -> tuple[dict[str, Any], Envelope, int]:
        envelope = self._envelope(_SCORE_PATH, incoming)
        return fields_in(_checked(_parse(incoming.chunks)), incoming.unread), envelope, incoming.unread

    def _start(self, read: tuple[dict[str, Any], Envelope, int]) -> Decision | Awaitable[Decision]:
        return self._service.start(*read)

    def _reply_to(self, answer: Decision | Awaitable[Decision]) -> Answer:
        if isinstance(answer, Decision):
            return HttpReply(200, decision_json(answer))
        return self._or_refusal(_reply_with(answer))

    async def _or_refusal(self, reply: Awaitable[HttpReply]) -> HttpReply:
        try:
            return await reply
        except Exception as error:
            return self._refusal(error)

    def _refusal(self, error: Exception) -> HttpReply:
        refusal = self._service.refusal_for(error)
        return _error(refusal.http_status, refusal.reason, str(refusal))

    async def _answer(self, incoming: Incoming) -> HttpReply:
        try:
            url = urlsplit(incoming.target.decode("latin-1"))
        except ValueError:
            raise RequestError("the request's target is not a URL") from None
        path, method = unquote(url.path), incoming.method
        if method == b"POST" and (route := self._posts.get(path)):
            envelope = self._envelope(path, incoming)
            size, parsed = await self._body(incoming, envelope.caller)
            return await route(Request(size, incoming.headers, dict(parse_qsl(url.query)), envelope, parsed))
        if method in (b"GET", b"HEAD") and path in self._gets:
            return await self._gets[path](incoming)
        if allowed := "POST" if path in self._posts else "GET, HEAD" if path in self._gets else None:
            return _error(405, "invalid", f"use {allowed}", f"allow: {allowed}\r\n".encode())
        return _error(404, "invalid", f"no such path; there are {', '.join([*self._posts, *self._gets])}")

    def _envelope(self, path: str, incoming: Incoming) -> Envelope:
        caller, headers = self._caller(incoming), incoming.headers
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise RequestError("send the body without `content-encoding`")
        return Envelope(path, caller, headers.get("traceparent"), headers.get("tracestate"))

    def _caller(self, incoming: Incoming) -> Caller:
        key = incoming.headers.get("x-api-key")
        authorization = f"Bearer {key}" if key else incoming.headers.get("authorization")
        return self._service.identify(authorization, incoming.connection.common_name)

    async def _body(self, incoming: Incoming, caller: Caller) -> tuple[int, Any]:
        self._check_size(length := int(incoming.headers.get("content-length", MESSAGE_BYTES)))
        # The namespace is somewhere in the body, so until that is parsed its bytes count against the caller.
        # Namespaces may share a caller, so its large bodies are kept from taking the room of its small ones.
        chunks: list[bytes] = []
        with self._service.load.hold(
            f"{'small' if length <= LOOP_BYTES else 'large'} uploads of {caller.name}"
        ) as held:
            try:
                async with asyncio.timeout(UPLOAD_SECONDS):
                    while chunk := await incoming.read():
                        if incoming.is_complete and not chunks and len(chunk) <= LOOP_BYTES:
                            return len(chunk), _parse([chunk])
                        self._check_size(held.size + len(chunk))
                        held.grow(len(chunk))
                        chunks.append(chunk)
            except TimeoutError:
                raise RequestError(f"the body took longer than the limit of {UPLOAD_SECONDS} s") from None
            deadline = time.monotonic() + self._service.settings.timeout
            return held.size, await off_loop(held.size, held.tenant, partial(_parse, chunks), deadline)

    def _check_size(self, size: int) -> None:
        if size > MESSAGE_BYTES:
            message = f"the body is larger than the limit of {MESSAGE_BYTES // MIB} MiB"
            raise self._service.refuse("too_large", message)

    async def _score(self, request: Request) -> HttpReply:
        body, size = request.json(), request.size
        if size > REQUEST_BYTES:
            fields = await off_loop(size, None, partial(fields_in, body, size))
        else:
            fields = fields_in(body, size)
        return await _reply_with(self._service.score(fields, request.envelope, size=size))

    async def _health(self, incoming: Incoming) -> HttpReply:
        return HttpReply(200, b"ok\n", TEXT)

    async def _readiness(self, incoming: Incoming) -> HttpReply:
        if self._service.ready:
            return HttpReply(200, b"ok\n", TEXT)
        return HttpReply(503, b"stopping\n" if self._service.draining else b"loading policies\n", TEXT)

    async def _metrics(self, incoming: Incoming) -> HttpReply:
        return HttpReply(200, await self._service.metrics.render(), f"content-type: {CONTENT_TYPE}\r\n".encode())

    async def _guarded_metrics(self, incoming: Incoming) -> HttpReply:
        if self._caller(incoming).namespaces:
            raise self._service.refuse("forbidden", "the metrics cover every namespace, and this caller does not")
        return await self._metrics(incoming)

    async def _openapi(self, incoming: Incoming) -> HttpReply:
        return self._document


async def _reply_with(decision: Awaitable[Decision]) -> HttpReply:
    return HttpReply(200, decision_json(await decision))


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


def _error(status: int, reason: str, message: str, headers: bytes = b"") -> HttpReply:
    body = orjson.dumps({"error": {"reason": reason, "message": message}})
    return HttpReply(status, body, JSON + _ADVICE.get(status, b"") + headers)
