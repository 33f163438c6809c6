"""What the types that find spans share: failing at the first hit, and listing them all in the text as written."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

from passmuster.checks.base import PASS, Check, Finding, Span
from passmuster.checks.subject import Subject
from passmuster.exchange.edit import merged
from passmuster.text.markup import loose_marks, with_partners
from passmuster.text.normalise import escape_edits
from passmuster.text.offsets import OffsetMap
from passmuster.text.readings import Reading, Text
from passmuster.text.scanner import Scanner


class Hit(NamedTuple):
    text: Text
    reading: Reading
    start: int
    end: int
    """Offsets in `reading.text`."""
    message: str
    detail: Mapping[str, Any]
    """What a failure at this hit says, beside its place."""
    entity: str | None = None


Search = Callable[[Subject, Sequence[Text]], Iterator[Hit]]
"""Every hit in every reading, text by text, found as it is asked for."""


def forbid(scanner: Scanner, probes: frozenset[int], search: Search) -> Check:
    """A check that searches only those texts in which the shared scan has hit one of the probes."""
    misses = probes.isdisjoint

    def confirm(subject: Subject) -> Finding:
        return first_hit(subject, [text for text in subject.texts if not misses(text.hits(scanner))], search)

    def check(subject: Subject) -> Finding:
        for text in subject.texts:
            if not misses(text.hits(scanner)):
                return confirm(subject)
        return PASS

    return check


def first_hit(subject: Subject, texts: Sequence[Text], search: Search) -> Finding:
    hits = search(subject, texts)
    if (hit := next(hits, None)) is None:
        return PASS
    begun = [chain([hit], hits)]

    def spans() -> list[Span]:
        return _spans(subject, begun.pop() if begun else search(subject, texts))

    detail = {"part": hit.text.part, "start": hit.start, "end": hit.end, **hit.detail}
    return Finding(0.0, hit.message, detail, spans=spans)


def _spans(subject: Subject, hits: Iterable[Hit]) -> list[Span]:
    spans: list[Span] = []
    for text, in_text in groupby(hits, lambda hit: hit.text):
        found = []
        for hit in in_text:
            subject.exchange.tick()
            if hit.start < hit.end:
                start, end = with_partners(text.raw, *hit.reading.as_written(hit.start, hit.end))
                kept = loose_marks(text.raw[start:end], hit.reading.text[hit.start : hit.end])
                found.append(Span(text, start, end, hit.entity, kept))
        spans += merged(_around_escapes(text.raw, found) if found and "\\" in text.raw else found)
    return spans


def _around_escapes(raw: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Prose is also read with its backslashes as they stand, where a hit can start at the `n` of `\\n`."""
    escapes = list(escape_edits(raw))
    # As if each were replaced by as many characters, an offset inside one maps to its edge.
    edges = OffsetMap(escape._replace(length=escape.end - escape.start) for escape in escapes)
    starts = {span.start for span in spans}
    for text, start, end, entity, kept in spans:
        after = edges.end(start)
        found_without = after in starts and after < end
        yield Span(text, after if found_without else edges.start(start), edges.end(end), entity, kept)
