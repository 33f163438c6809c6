"""A guard in the application's own process."""

from collections.abc import Sequence
from typing import Any

from passmuster.engine import drive
from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.decision import Decision
from passmuster.engine.engine import Draw, Engine
from passmuster.engine.streaming import streaming_of
from passmuster.errors import UnreadableError
from passmuster.exchange.verdicts import withholds
from passmuster.formats.base import NoAnswerError
from passmuster.formats.endpoints import Endpoint
from passmuster.guard import replies
from passmuster.guard.guard import Asked, Guard
from passmuster.guard.replies import Reply
from passmuster.score_request import Exchange, models_named


class LocalSession:
    def __init__(self, engine: Engine, timeout: float, fields: dict[str, Any]) -> None:
        """`fields` are those of a score request without an answer."""
        self._engine, self._timeout, self._fields, self._draw = engine, timeout, fields, Draw.draw()
        self._asked = Exchange(fields | {"output": ""})
        request = self._asked.request or {}
        self._guard = Guard(Asked(Endpoint(), request, self._policies, lambda: self._asked, prompt_checked=True))
        self.runs_models = any(streaming_of(policy).by_sentence for policy in self._policies(None))
        self._decision: Decision | None = None
        self._owed: list[Reply] = []
        if any(policy.guards_prompt for policy in self._policies(None)):
            decision = self._score({"stage": "prompt", "request": request})
            if withholds(decision.verdict):
                self._decision, self._owed = decision, [replies.for_prompt(decision, Endpoint(), request)]
        self._problem: UnreadableError | None = None

    @property
    def has_enough(self) -> bool:
        return self._decision is not None or self._guard.is_lost

    def open(self) -> None:
        """It has no call to begin."""

    def send(self, data: bytes) -> Sequence[Reply]:
        if self._decision:
            return self._owed
        if self._problem is None:
            try:
                self._guard.feed(data)
                return [self._guard.release()]
            except UnreadableError as problem:
                self._problem = problem
        else:
            self._guard.take(data)
        return []

    def finish(self) -> tuple[Sequence[Reply], Decision | None]:
        if self._decision:
            return self._owed, self._decision
        response = self._problem or self._guard.response()
        if isinstance(response, NoAnswerError):
            return [self._guard.let_through()], None
        decision = self._score({"response": response, "model": self._asked.model or self._guard.model})
        return [self._guard.settle(decision, response)], decision

    def close(self) -> None:
        """It holds nothing but memory."""

    def _policies(self, answering: str | None) -> list[CompiledPolicy]:
        asked = self._asked
        models = models_named(asked.model, asked.request, answering) if answering else None
        return self._engine.match(asked.namespace, asked.labels, models, self._draw).policies

    def _score(self, more: dict[str, Any]) -> Decision:
        return drive.finish(self._engine.evaluate(Exchange(self._fields | more), self._draw), self._timeout)
