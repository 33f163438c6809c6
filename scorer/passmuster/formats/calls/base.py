"""What a format must tell about its tool calls."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from passmuster.exchange.response import Choice, Response
from passmuster.formats.base import Format
from passmuster.formats.fields import label
from passmuster.formats.framing.base import Json

CallPlace = tuple[int, int]
"""A choice, and a position in its `tool_calls`."""

UNSIGNED = "skip_thought_signature_validator"
"""Gemini signs only the first call of a turn, and refuses a history in which that call has no signature. This is the
value that it documents for a call whose signature is not at hand."""


class Drops(NamedTuple):
    notes: Mapping[CallPlace, str]
    """The text that takes the place of each call that goes."""
    ended: Collection[int]
    """The choices in which no call is left for the client to run."""
    request: Mapping[str, Any]
    original: Response
    has_begun: bool
    """The client has had the first events of the stream."""


@dataclass(slots=True, eq=False)
class SeenCall:
    place: CallPlace
    name: str
    complete: bool = False
    hosted: bool = False


class CallsOf(ABC):
    """The calls of one response. It is given the events of a stream in order, either to follow or to edit them."""

    def __init__(self, format: Format) -> None:
        self.format = format
        self.seen: defaultdict[int, list[SeenCall]] = defaultdict(list)
        """By choice."""
        self._assembler = format.assembler([])

    def follow(self, event: Json) -> list[SeenCall]:
        """The calls that the event has a piece of. Raises UnreadableError."""
        if calls := [call for call, _ in self.pieces(event)]:
            self._assemble(event)
        return calls

    def _assemble(self, event: Json) -> None:
        self._assembler.add(event)

    def choices(self) -> Sequence[Choice]:
        """With the calls that have been followed, read as they will be for the verdict."""
        return self._assembler.response().choices

    def _begin(self, choice: int, name: Any, *, complete: bool = False, hosted: bool = False) -> SeenCall:
        calls = self.seen[choice]
        calls.append(SeenCall((choice, len(calls)), label(name) or "", complete, hosted))
        return calls[-1]

    @abstractmethod
    def pieces(self, event: Json) -> Iterator[tuple[SeenCall, Json]]:
        """Each object in the event that is a call or a piece of one."""

    @abstractmethod
    def edit_event(self, event: Json, drops: Drops) -> list[Json]:
        """The events that take its place. It may be changed, and be among them."""

    def edit_body(self, body: Json, drops: Drops) -> None:
        """In place. By default, a body is like a stream's only event."""
        self.edit_event(body, drops)


def without(items: Sequence[Any], gone: Collection[Any]) -> list[Any]:
    """By identity, as two calls may be equal."""
    ids = set(map(id, gone))
    return [item for item in items if id(item) not in ids]
