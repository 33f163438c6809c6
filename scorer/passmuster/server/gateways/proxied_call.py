"""A request that a gateway has passed on, while its response is still to come."""

import time
from collections.abc import Mapping
from typing import Any

from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.decision import Decision
from passmuster.engine.engine import Draw
from passmuster.engine.streaming import Delivery, streaming_of_all
from passmuster.errors import UnreadableError
from passmuster.exchange.response import Response
from passmuster.exchange.verdicts import withholds
from passmuster.formats.endpoints import Carries, Endpoint, is_beyond_checking
from passmuster.formats.fields import label
from passmuster.guard.guard import PASS_PATHS_HINT
from passmuster.scheduling.lanes import LOOP_BYTES
from passmuster.scheduling.load import Hold
from passmuster.score_request import models_named
from passmuster.server.service import Call, Service

_ANY_ANSWER = Endpoint()


class ProxiedCall:
    """It keeps the config and the rollout draw that it began with."""

    def __init__(
        self, service: Service, call: Call, fields: Mapping[str, Any], endpoint: Endpoint = _ANY_ANSWER
    ) -> None:
        """`fields` are those of a score request, with `request` parsed."""
        self.service, self.call, self.endpoint = service, call, endpoint
        self.namespace = service.namespace_for(call, fields.get("namespace"))
        self.fields = {"model": endpoint.model, **fields} if endpoint.model else dict(fields)
        self.engine, self.draw = service.engine, Draw.draw()
        self.asked_at: float | None = None
        """When the request went to the provider, for those who can tell."""
        self.request_size = 0
        """In bytes, uncompressed."""
        self.attempt = 1
        """How many times the client has made this request, counting this one."""
        self.prompt_checked = False

    @property
    def request(self) -> Mapping[str, Any]:
        return self.fields.get("request") or {}

    @property
    def is_enforced(self) -> bool:
        """Some policy may refuse the prompt or withhold the response."""
        return self.guards_response or self.guards_prompt

    @property
    def guards_response(self) -> bool:
        return streaming_of_all(self.policies()).mode != "passthrough"

    @property
    def guards_prompt(self) -> bool:
        return self.endpoint.carries is not Carries.STORED_TEXT and any(one.guards_prompt for one in self.policies())

    def enforced_stream(self) -> Delivery | None:
        """How a stream is treated under the policies for the model that was asked for. None if it may pass."""
        if not self.endpoint.format.stream_asked(self.endpoint.target, self.request):
            return None
        mode = streaming_of_all(self.policies(label(self.request.get("model")) or self.endpoint.model or "?")).mode
        return None if mode == "passthrough" else mode

    def hold(self, *, enforce: bool = True) -> Hold:
        """Its share of memory. Where nothing enforces, that is only what the scorer has to spare."""
        return self.service.load.hold(self.namespace, spare=not (enforce and self.is_enforced))

    def keep_request(self, request: Mapping[str, Any] | None, size: int, weight: int, hold: Hold) -> None:
        """Until the response is scored. It takes `weight` bytes of memory. Raises Refusal."""
        if request and not self.policies():
            # No check will read it. The model labels its count.
            request, size, weight = {"model": label(request.get("model"))}, 0, 0
        hold.resize(weight, size)
        self.fields["request"], self.request_size = request, size

    def admit(self, method: str, request: Mapping[str, Any]) -> None:
        """A request is refused now if its response would be, so that nothing happens behind the client's back.

        The method of a WebSocket is CONNECT.
        """
        if method == "CONNECT" and self.is_enforced:
            raise self.service.refuse("forbidden", "a policy is enforced here, and a WebSocket cannot be checked")
        if is_beyond_checking(self.endpoint, method, request) and self.is_enforced:
            message = f"a policy is enforced here, and the response to this request cannot be checked.{PASS_PATHS_HINT}"
            raise self.service.refuse("forbidden", message)

    def policies(self, answering: str | None = None) -> list[CompiledPolicy]:
        """Those that match. While the answering model is not known, it may be any."""
        models = models_named(self.fields.get("model"), self.request, answering) if answering else None
        return self.engine.match(self.namespace, self.fields.get("labels") or {}, models, self.draw).policies

    async def check_prompt(self, request: bytes | Mapping[str, Any], *, sent: bool = False) -> Decision | None:
        """None unless the prompt is to be masked or refused. One that has been `sent` is past masking."""
        self.prompt_checked = True
        if not self.guards_prompt:
            return None
        fields = self.fields | {"stage": "prompt", "request": request}
        size = len(request) if isinstance(request, bytes) else self.request_size
        decision = await self._score(fields, self.call._replace(prompt_sent=sent), size)
        return decision if withholds(decision.verdict) or (decision.verdict == "redact" and not sent) else None

    async def score(
        self, response: Response | UnreadableError, size: int, answering: str | None, *, spare: bool
    ) -> Decision:
        fields = self.fields | {"response": response}
        if isinstance(response, UnreadableError):
            # Policies for the answering model must match though the rest of the body cannot be read.
            fields.setdefault("model", answering)
        if self.asked_at is not None:
            fields["latency_ms"] = (time.monotonic() - self.asked_at) * 1000
        if self.request_size > LOOP_BYTES:
            size += self.request_size  # Even a look at it belongs in a thread.
        decision = await self._score(fields, self.call._replace(spare=True) if spare else self.call, size)
        decision.count_attempt(self.attempt)
        return decision

    async def _score(self, fields: Mapping[str, Any], call: Call, size: int) -> Decision:
        if call.deadline and call.deadline > time.monotonic() + self.service.settings.timeout:
            call = call._replace(deadline=None)  # It is the whole stream's.
        return await self.service.score(fields, call, size=size, engine=self.engine, draw=self.draw)
