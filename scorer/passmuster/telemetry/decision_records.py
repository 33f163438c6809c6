"""The lines of the decision log, and finding them again among other lines."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

ID_CHARACTERS = 128
"""A caller may choose a longer id. The log holds this much of it."""

_MARK = "passmuster.decision"


class FailedAssertion(BaseModel):
    """An assertion that failed, or could not tell."""

    name: str
    type: str
    outcome: str
    mode: str
    severity: str
    score: float | None = None
    threshold: float
    message: str
    tools: list[str] | None = None
    """Those whose calls it failed."""
    action: str | None = None
    exception: str | None = None

    @property
    def counts(self) -> bool:
        return self.mode == "enforce" and self.severity == "critical"


class PolicyRecord(BaseModel):
    name: str
    namespace: str | None = None
    revision: str
    version: str | None = None
    cohort: str | None = None
    verdict: str
    aggregate: float | None = None
    assertions: list[FailedAssertion] = []


class DecisionRecord(BaseModel):
    event: Literal["passmuster.decision"] = "passmuster.decision"
    time: str
    id: str
    verdict: str
    audit_verdict: str
    reason_codes: list[str]
    namespace: str | None = None
    labels: dict[str, str] = {}
    model: str | None = None
    interface: str
    stage: str | None = None
    """`prompt`, for a decision on the user's text."""
    trace_id: str | None = None
    install_namespace: str | None = None
    """Where an exception to a cluster policy belongs."""
    policies: list[PolicyRecord] = []
    truncated: bool | None = None


class DropRecord(BaseModel):
    event: Literal["passmuster.decisions_dropped"] = "passmuster.decisions_dropped"
    time: str
    count: int


Record = DecisionRecord | DropRecord
_RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="event")])


def records_in(lines: Iterable[str], id: str) -> Iterator[Record]:
    """The decisions with this id, and every note of dropped ones."""
    id = id[:ID_CHARACTERS]
    # Most lines need no parsing. Other characters may have been escaped on their way through a log store.
    hint = id if id.isascii() and id.replace("-", "").isalnum() else ""
    for line in lines:
        if _MARK in line and (hint in line or "decisions_dropped" in line):
            yield from (one for one in _unwrapped(line) if isinstance(one, DropRecord) or one.id == id)


def _unwrapped(value: Any) -> Iterator[Record]:
    """Container runtimes put a prefix before a line, and log stores put it in JSON of their own."""
    with suppress(ValueError, RecursionError):
        match value:
            case str() if _MARK in value:
                yield from _unwrapped(json.JSONDecoder().raw_decode(value, value.index("{"))[0])
            case {"event": str(event)} if event.startswith(_MARK):
                yield _RECORD.validate_python(value)
            case dict() | list():
                for member in value.values() if isinstance(value, dict) else value:
                    yield from _unwrapped(member)
