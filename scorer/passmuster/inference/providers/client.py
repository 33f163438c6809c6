"""Calls to a declared provider that speaks OpenAI's API: chat completions, embeddings and moderations.

Every call blocks, ends by its deadline (on the monotonic clock) or the provider's timeout, and raises
CheckError with fixed text, as a provider's own error may quote the prompt or the key.
"""

import hashlib
import json
import math
import re
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from tenacity import Retrying

from passmuster.errors import CheckError, TooLargeError
from passmuster.exchange.jsontext import parse_json
from passmuster.inference.providers import transport, usage
from passmuster.inference.providers.call_cache import CallCache, LateError
from passmuster.outside.declarations import Provider
from passmuster.outside.outbound import Reply, TransientError, retries, trust
from passmuster.scheduling.pool import note_out_of_time, take_turn, wait_for

T = TypeVar("T")
Body = dict[str, Any]
Receipt = dict[str, Any]
"""For a finding's detail: the `model` that answered and `cost_usd`, as far as they are known."""

CHAT = "chat/completions"
_OPERATION = re.compile(f"/(?:{CHAT}|embeddings|moderations)$")
_FIRST_PAUSE = 0.25
_ADVICE = {
    401: "check its key",
    403: "check its key",
    404: "check its endpoint and model",
    429: "it is over its rate limit or quota",
}

_CACHE = CallCache()


class StatusError(CheckError):
    def __init__(self, status: int, content: bytes = b"") -> None:
        advice = "redirects are not followed" if 300 <= status < 400 else _ADVICE.get(status)
        super().__init__(f"the provider answered with HTTP {status}" + (f"; {advice}" if advice else ""))
        self.status = status
        self.complaint = content[:2000].decode(errors="replace")
        """The provider's own words, which may quote the prompt or the key, and so are never shown."""


@dataclass(frozen=True)
class Completion:
    body: Body
    """The provider's reply, which a score request takes as `response`."""
    model: str | None
    """The model that answered, which may be a dated version of the one asked for."""
    input_tokens: int | None
    output_tokens: int | None
    latency_ms: float
    """Of the attempt that succeeded."""
    cost_usd: float | None


class Moderated(NamedTuple):
    """By the provider's own categories, such as `self-harm/intent`."""

    scores: dict[str, float]
    flagged: frozenset[str]


class ProviderClient:
    """Cheap to make, and safe to share between threads. `name` labels its usage."""

    def __init__(self, name: str, provider: Provider) -> None:
        self.name = name
        self.provider = provider
        trust()  # A CA file that cannot be read is better found now than at the first call.

    def chat(self, request: Mapping[str, Any], deadline: float = math.inf) -> Completion:
        """A fresh completion, never cached. The request's `model` overrules the provider's."""
        declared = {name: value for name, value in self.provider.chat_fields().items() if value is not None}
        body, _, latency_ms = self._post(CHAT, self._encode(declared | dict(request)), self.by(deadline))
        if not isinstance(body.get("choices"), list):
            raise CheckError("the provider's reply is not a chat completion")
        return Completion(body, _model(body), *_tokens(body), latency_ms, self._cost(body))

    def embed(self, texts: Sequence[str], deadline: float = math.inf) -> tuple[list[list[float]], Receipt]:
        """A vector for each text, in order."""

        def read(body: Body) -> list[list[float]]:
            rows = sorted(body["data"], key=lambda row: row.get("index", 0))
            vectors = [[_number(value) for value in row["embedding"]] for row in rows]
            if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1 or not all(map(any, vectors)):
                raise ValueError
            return vectors

        return self.cached("embeddings", {"input": list(texts)}, read, deadline)

    def moderate(self, texts: Sequence[str], deadline: float = math.inf) -> tuple[list[Moderated], Receipt]:
        """A result for each text, in order."""

        def read(body: Body) -> list[Moderated]:
            results = [
                Moderated(
                    {name: _number(score) for name, score in result["category_scores"].items()},
                    frozenset(name for name, flagged in result.get("categories", {}).items() if flagged),
                )
                for result in body["results"]
            ]
            if len(results) != len(texts) or not all(result.scores for result in results):
                raise ValueError
            return results

        return self.cached("moderations", {"input": list(texts)}, read, deadline)

    def cached(
        self, operation: str, request: Mapping[str, Any], read: Callable[[Body], T], deadline: float
    ) -> tuple[T, Receipt]:
        """What `read` makes of the reply, shared with identical calls. A reply that it refuses is not kept."""
        content, deadline = self._encode(request), self.by(deadline)
        caller = json.dumps([self.name, self.provider.endpoint, operation, self._headers()])

        def call() -> tuple[tuple[T, str | None, float | None], int]:
            body, size, _ = self._post(operation, content, deadline)
            try:
                return (read(body), _model(body), self._cost(body)), size
            except (LookupError, TypeError, ValueError, AttributeError):
                raise CheckError(f"the provider's reply is not one to a call for {operation}") from None

        (value, model, cost), hit = _CACHE.get(hashlib.sha256(caller.encode() + content).digest(), call, deadline)
        if hit:
            usage.count(self.name, "cache_hits")
        receipt = {"model": model, "cost_usd": 0.0 if hit else cost}
        return value, {key: known for key, known in receipt.items() if known is not None}

    def _cost(self, body: Body) -> float | None:
        """By the declared prices, else as a router such as OpenRouter reports it."""
        (sent, received), provider = _tokens(body), self.provider
        if sent is None or (provider.input_price is None and provider.output_price is None):
            return _usage(body, "cost")
        return (sent * (provider.input_price or 0) + (received or 0) * (provider.output_price or 0)) / 1e6

    def by(self, deadline: float) -> float:
        """When a call that starts now must end."""
        return min(deadline, time.monotonic() + self.provider.timeout_ms / 1000)

    def _encode(self, request: Mapping[str, Any]) -> bytes:
        model = {"model": self.provider.model} if self.provider.model else {}
        return json.dumps({**model, **request}).encode()

    def _headers(self) -> dict[str, str]:
        if self.provider.secret_key_ref is None:
            return {}
        key = self.provider.secret_key_ref.read()
        if not (key.isascii() and key.isprintable()):
            raise CheckError("the provider's key has characters that a header cannot carry")
        return {"authorization": f"Bearer {key}"}

    def _post(self, operation: str, content: bytes, deadline: float) -> tuple[Body, int, float]:
        """The reply, its size, and the milliseconds that it took."""
        url, headers = url_for(self.provider.endpoint, operation), self._headers()

        def attempt() -> tuple[Body, int, float]:
            if (started := time.monotonic()) >= deadline or not take_turn():
                raise LateError
            try:
                reply = self._attempt(url, content, headers, deadline)
            except TimeoutError:
                raise LateError from None
            except ConnectionError:
                raise TransientError("the provider cannot be reached") from None
            if reply.status != 200:
                failure = StatusError(reply.status, reply.content)
                raise TransientError(str(failure), reply.retry_after) if reply.is_transient else failure
            return self._read(reply.content), len(reply.content), (time.monotonic() - started) * 1000

        pauses = (_FIRST_PAUSE, 2 * _FIRST_PAUSE)
        retrying = Retrying(**retries(pauses, deadline=deadline), sleep=_pause)
        try:
            return retrying(attempt)
        except TransientError:
            if retrying.statistics["attempt_number"] <= len(pauses):
                note_out_of_time()
            raise

    def _attempt(self, url: str, content: bytes, headers: dict[str, str], deadline: float) -> Reply:
        usage.count(self.name, "calls")
        reply = None
        try:
            return (reply := transport.post(url, content, headers, deadline))
        finally:
            was_cancelled = reply is None and time.monotonic() < deadline and not take_turn()
            if not was_cancelled and (reply is None or reply.status != 200):
                usage.count(self.name, "errors")

    def _read(self, content: bytes) -> Body:
        try:
            body = parse_json(content)
        except (ValueError, TooLargeError):
            body = None
        if not isinstance(body, dict):
            raise CheckError("the provider's reply is not a JSON object")
        sent, received = _tokens(body)
        usage.count(self.name, "input_tokens", sent or 0)
        usage.count(self.name, "output_tokens", received or 0)
        usage.charge(self._cost(body))
        return body


def _pause(seconds: float) -> None:
    """It ends early if the caller leaves."""
    wait_for(Future(), time.monotonic() + seconds)


def url_for(endpoint: str, operation: str) -> str:
    """The endpoint may be a bare host, a base URL, or the full URL of any operation. Its query is kept."""
    url = urlsplit(endpoint)
    path = url.path.rstrip("/")
    return url._replace(path=f"{_OPERATION.sub('', path) if path else '/v1'}/{operation}").geturl()


def _model(body: Body) -> str | None:
    return model if isinstance(model := body.get("model"), str) else None


def _tokens(body: Body) -> tuple[int | None, int | None]:
    sent, received = _usage(body, "prompt_tokens"), _usage(body, "completion_tokens")
    return None if sent is None else int(sent), None if received is None else int(received)


def _usage(body: Body, key: str) -> float | None:
    value = body["usage"].get(key) if isinstance(body.get("usage"), dict) else None
    return value if isinstance(value, int | float) and value >= 0 else None


def _number(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError
    return float(value)
