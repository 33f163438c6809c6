"""The methods that `Scorer` and `Client` build on `score`."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from typing import Any

from passmuster.application.attempts import Answer, Attempts
from passmuster.application.streams import AsyncGuardedStream, GuardedStream, Session
from passmuster.engine.result import AnyDecision
from passmuster.errors import RequestError
from passmuster.formats.objects.convert import score_fields


class Judging(ABC):
    @abstractmethod
    def score(self, **request: Any) -> AnyDecision: ...

    @abstractmethod
    async def ascore(self, **request: Any) -> AnyDecision: ...

    @abstractmethod
    def _begin_guard(self, fields: dict[str, Any]) -> Session: ...

    def admit(self, **request: Any) -> list[Any]:
        """Judge a prompt, given as `messages` or `question`, and give the messages to send, masked.

        Raises WithheldError for one that must not be sent, even if the decision has a fallback message.
        """
        attempts = Attempts(request)
        return attempts.admitted(self.score(**attempts.prompt))

    async def aadmit(self, **request: Any) -> list[Any]:
        attempts = Attempts(request)
        return attempts.admitted(await self.ascore(**attempts.prompt))

    def generate(self, ask: Callable[[list[Any]], Any], /, **request: Any) -> Answer:
        """Judge the prompt, then call `ask` with its messages, and again with feedback while a policy says `retry`.

        `request` is a score request with `messages` or `question`, and no answer. `ask` returns the model's response,
        or its text. Raises WithheldError if there is nothing to deliver.
        """
        attempts = Attempts(request)
        answer = attempts.after_prompt(self.score(**attempts.prompt))
        while answer is None:
            returned = ask(attempts.messages)
            answer = attempts.after_answer(self.score(**attempts.judging(returned)), returned)
        return answer

    async def agenerate(self, ask: Callable[[list[Any]], Awaitable[Any]], /, **request: Any) -> Answer:
        attempts = Attempts(request)
        answer = attempts.after_prompt(await self.ascore(**attempts.prompt))
        while answer is None:
            returned = await ask(attempts.messages)
            answer = attempts.after_answer(await self.ascore(**attempts.judging(returned)), returned)
        return answer

    def guard(self, stream: Iterable[str | None] | Iterable[bytes], /, **request: Any) -> GuardedStream:
        """What may be delivered of a stream, masked, as soon as it is known to be safe.

        The stream gives pieces of the answer's text, or the provider's own bytes. `request` is a score request with
        no answer.
        """
        return GuardedStream(stream, _without_answer(request), self._begin_guard)

    def aguard(self, stream: AsyncIterable[str | None] | AsyncIterable[bytes], /, **request: Any) -> AsyncGuardedStream:
        return AsyncGuardedStream(stream, _without_answer(request), self._begin_guard)


def _without_answer(request: dict[str, Any]) -> dict[str, Any]:
    if given := request.keys() & {"output", "response", "stage"}:
        raise RequestError(f"the stream is the answer; leave out {min(given)!r}")
    fields = score_fields(request | {"output": ""})
    del fields["output"]
    return fields
