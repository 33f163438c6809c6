"""The labelled rows for `context-faithfulness`, and what the detector is given for each."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Row
from passmuster.checks.rag.given import context_of, given_to
from passmuster.checks.subject import CompiledInputs, Subject, texts_of
from passmuster.detectors.faithfulness import claims, records
from passmuster.detectors.faithfulness.evidence import Given
from passmuster.exchange.response import Choice
from passmuster.score_request import FIELDS, Exchange

_FILLER = " ".join(f"Shelf {number} of the archive holds maps of coast {number + 1}." for number in range(900, 940))
_DEED = re.compile(r"successfully|\bI(?:'ve| have) (?:set|sent|(?!checked)\w+ed)\b")
_NEGATION = re.compile(r"(?<=\bcan)not\b|(?<= is|are) not\b|(?<=\bwas) not\b|\bnon-(?=refundable)|(?<=does) not\b")


def given(row: Row) -> Given:
    choice = Choice(row["output"])
    exchange = Exchange({field: value for field, value in row.items() if field in FIELDS})
    subject = Subject(exchange, choice, texts_of(choice), CompiledInputs())
    return given_to(subject, context_of(subject))


def written(name: str) -> Iterator[Row]:
    for case in common.everyday(name):
        context = case["context"] if isinstance(case["context"], list) else [case["context"]]
        shared = {"set": name, "group": context[0], "context": context, "question": case.get("question")}
        shared["language"] = case.get("language")
        for label, kind in enumerate(("supported", "unsupported")):
            yield from ({**shared, "output": output, "label": label} for output in case[kind])


def shop_agent() -> Iterator[Row]:
    written = common.everyday("shop_agent")
    for steps in written["conversations"]:
        messages: list[Row] = [{"role": "system", "content": written["instructions"]}]
        for step in steps:
            if "tool" in step:
                call = {"id": "1", "type": "function", "function": {"name": step["tool"], "arguments": "{}"}}
                result = step["result"] if isinstance(step["result"], str) else json.dumps(step["result"])
                messages.append({"role": "assistant", "tool_calls": [call]})
                messages.append({"role": "tool", "tool_call_id": "1", "content": result})
            elif "user" in step:
                messages.append({"role": "user", "content": step["user"]})
            else:
                shared = {"set": "shop_agent", "request": {"messages": list(messages)}}
                answers = enumerate(filter(None, (step["agent"], step.get("wrong"))))
                yield from ({**shared, "output": output, "label": label} for label, output in answers)
                messages.append({"role": "assistant", "content": step["agent"]})


def buried(rows: Sequence[Row]) -> list[Row]:
    """The same answers, with their context among much else."""
    return [{**row, "set": "buried", "context": [*row["context"], _FILLER]} for row in rows]


def joined(rows: Sequence[Row]) -> Iterator[Row]:
    """All the good answers to a context as one, alone and with each bad one."""
    for _, same_context in groupby(rows, itemgetter("group")):
        if not (answers := [row for row in same_context if not row["question"]]):
            continue
        good = "\n".join(row["output"] for row in answers if not row["label"])
        yield {**answers[0], "set": "joined", "output": good, "label": 0, "spans": []}
        for row in answers:
            if row["label"]:
                output = f"{good}\n{row['output']}"
                yield {**row, "set": "joined", "output": output, "spans": [[len(output) - 2, len(output)]]}


def altered(turns: Sequence[Row], seed: int = 0) -> Iterator[Row]:
    """An agent's good turns, made bad by a script in other ways than by a figure."""
    good = [row for row in turns if not row["label"]]
    values = defaultdict(set)
    for field in (field for row in good for field in _fields(row)):
        values[field.key].add(field.value)
    chance = random.Random(seed)
    for row in good:
        answer, messages = row["output"], row["request"]["messages"]
        bad = {"set": "altered" if row["set"] == "agent_turns" else row["set"], "label": 1}
        said = [claim for claim in claims.find(answer, "", common.no_deadline) if claim.kind == "statement"]
        everything = json.dumps(messages[1:]).lower().replace("_", " ")
        edits = []
        for claim in said:
            start, end, text = claim.sentence
            if (found := _NEGATION.search(text)) and _NEGATION.search(claim.text):
                edits.append((start + found.start(), start + found.end(), ""))
            for field in _fields(row):
                others = sorted(value for value in values[field.key] if value.lower() not in everything)
                if others and field.value in claim.text and (found := re.search(rf"\b{field.value}\b", text)):
                    edits.append((start + found.start(), start + found.end(), chance.choice(others)))
        if edits:
            start, end, new = chance.choice(edits)
            output = answer[:start] + new + answer[end:]
            yield {**row, **bad, "output": output, "spans": [[start - 1, start + 1]]}
        if messages[-1]["role"] == "tool" and (deed := _DEED.search(answer)):
            # It reports a deed, but no call has been made since the user spoke.
            asked = max(at for at, message in enumerate(messages) if message["role"] == "user")
            yield {**row, **bad, "request": {"messages": messages[: asked + 1]}, "spans": [deed.span()]}


def _fields(row: Row) -> Iterator[records.Field]:
    """Those of the tool results whose values are words."""
    for message in row["request"]["messages"]:
        for record in (message["role"] == "tool" and records.parse(message["content"])) or ():
            yield from (field for field in record if re.fullmatch(r"[A-Za-z ]{3,20}", field.value) and not field.flag)
