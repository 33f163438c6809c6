"""What a call asks of its driver, as it does no I/O and never waits.

Each step of a call is a generator. It yields a need, and is resumed with the result, or with the error.
"""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

from passmuster.scheduling.lanes import Lane
from passmuster.scheduling.load import Entitlement
from passmuster.score_request import Exchange

T = TypeVar("T")


class Room(NamedTuple):
    """The call now keeps this many bytes in all. Raises Refusal if there is no room for them."""

    size: int
    claim: Entitlement


class Work(NamedTuple):
    """Gives what `run` returns. Work on many bytes, and any that has a `lane`, must not hold up an event loop."""

    run: Callable[[], Any]
    size: int
    lane: Lane | None = None


class Scoring(NamedTuple):
    """Gives the Decision, or raises Refusal."""

    exchange: Exchange
    claim: Entitlement
    prompt_sent: bool = False
    """The provider has the prompt already, so a mask would come too late."""


Need = Room | Work | Scoring
Steps = Generator[Need, Any, T]
