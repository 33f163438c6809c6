"""Langfuse's observations and traces, as its tables, its blob storage and its API export them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from passmuster.exchange.jsontext import as_text, parse_exactly
from passmuster.formats.fields import listed
from passmuster.workbench.data.logs.entries import (
    Cells,
    Entry,
    LoggedCall,
    NoCall,
    decoded,
    elapsed_ms,
    failure,
    object_in,
)
from passmuster.workbench.data.logs.messages import answered, asked, is_conversation, request_of, split_answer

_OTHER_TYPES = ("SPAN", "EVENT", "AGENT", "TOOL", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL")


def is_observation(cells: Cells) -> bool:
    return cells["type"] in ("GENERATION", *_OTHER_TYPES)


def observation(cells: Cells) -> Iterator[Entry]:
    if cells["type"] != "GENERATION":
        yield NoCall.of(cells["type"])
    elif cells.get("level") == "ERROR":
        # Its integrations put the error, or nothing, where the answer would be.
        yield LoggedCall(_about(cells) | asked(_unquoted(cells.get("input"))), failure(cells.get("statusmessage")))
    else:
        yield from trace(cells)


def trace(cells: Cells) -> Iterator[Entry]:
    given, output = _unquoted(cells.get("input")), _unquoted(cells.get("output"))
    fields = _about(cells) | asked(given) | answered(output)
    # An agent's graph ends with its whole history, which has the tools' results that the input lacks.
    if "response" in fields and is_conversation(history := listed(object_in(output).get("messages"))):
        fields["request"] = request_of(split_answer(history)[0])
    # A score is a column, with a list of its values.
    scores = {name: one[0] for name, cell in cells.items() if name not in ("input", "output") and (one := _lone(cell))}
    yield LoggedCall(fields, metadata={**object_in(_unquoted(cells.get("metadata"))), **scores})


def _about(cells: Cells) -> dict[str, Any]:
    return {
        "id": cells.get("id"),
        "model": cells.get("model") or cells.get("providedmodelname"),
        # The unit of `latency` differs between its exports and its versions.
        "latency_ms": elapsed_ms(cells.get("starttime"), cells.get("endtime")),
        "cost_usd": cells.get("totalcost") or cells.get("calculatedtotalcost"),
    }


def _lone(cell: Any) -> list[Any] | None:
    values = decoded(cell)
    return values if isinstance(values, list) and len(values) == 1 else None


def _unquoted(value: Any) -> Any:
    """Some exports write a text as JSON, even one that is JSON already."""
    if isinstance(value, str) and value.startswith('"'):
        with suppress(ValueError):
            return as_text(parse_exactly(value.encode()))
    return value
