"""`select`: a check on one field of a JSON answer, or of the arguments of a call."""

import json
from dataclasses import replace
from functools import partial

from passmuster.checks.base import Check, Finding, Span
from passmuster.checks.json import pointers
from passmuster.checks.json.answers import MAY_PASS_64_BITS
from passmuster.checks.subject import Subject
from passmuster.engine.rule import not_an_answer
from passmuster.exchange.jsontext import as_text


def selecting(pointer: str, check: Check) -> Check:
    steps = pointers.split(pointer)
    absent = Finding(0.0, f"the answer has no JSON field {pointer}", outcome="fail")
    not_given = Finding(0.0, f"it has no argument {pointer}", outcome="fail")

    def on_field(subject: Subject) -> Finding:
        parsed = subject.text.json()
        try:
            if parsed.problem:
                raise LookupError(pointer)
            value = pointers.follow(parsed.value, steps)
        except LookupError:
            return not_given if subject.call else not_an_answer(subject.choice) or absent
        written = value
        if isinstance(value, float):
            # A float has lost its spelling, and an integer past 64 bits its last digits.
            written = pointers.follow(json.loads(subject.text.json_source()[0], parse_float=str, parse_int=str), steps)
        elif isinstance(value, dict | list) and MAY_PASS_64_BITS.search(subject.text.utf8):
            written = pointers.follow(json.loads(subject.text.json_source()[0]), steps)
        finding = check(subject.field(value, as_text(written)))
        return replace(finding, spans=partial(spans_in_answer, subject, value)) if finding.spans else finding

    def spans_in_answer(subject: Subject, value: object) -> list[Span]:
        """The field is searched again as it is written in the answer, escapes and all."""
        text = subject.text
        start, end = pointers.span_of(text.raw, text.raw.index(text.json_source()[0].strip().decode()), steps)
        spans = check(subject.field(value, text.raw[start:end])).spans
        found = spans() if spans else ()
        return [span._replace(text=text, start=start + span.start, end=start + span.end) for span in found]

    return on_field
