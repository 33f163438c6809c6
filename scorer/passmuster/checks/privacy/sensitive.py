"""How `pii` and `secrets` find things: a cheap pattern first, then a close look at what stands around it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

from passmuster.checks.base import Check
from passmuster.checks.hits import Hit, forbid
from passmuster.checks.privacy.digits import HAS_OTHER_DIGITS, with_ascii_digits
from passmuster.checks.privacy.headings import headed
from passmuster.checks.subject import Subject
from passmuster.text.markup import INLINE_TAG
from passmuster.text.offsets import CharacterCounter
from passmuster.text.readings import SEARCHED, Depth, Text
from passmuster.text.scanner import HAS_RARE_MARKUP, NEVER, Regex, Scanner, compile_pattern

Spans = Iterator[tuple[int, int]]

CONTEXT = 48
"""How many characters on each side of a candidate can speak for or against it."""
_CONTEXT_BYTES = 3 * CONTEXT
_FEW = 1
"""It takes longer to sift so few numbers than to look at each."""

_MARKS = f"(?:[*`]|{INLINE_TAG})+"
_SPLIT_BY_MARKS = (
    rf"\w\\[_.@+-]|\w(?:{_MARKS}|_)@|@(?:{_MARKS}|_)\w|@[\w.-]*(?:{_MARKS}\.|\.{_MARKS})[a-z]"
    rf"|\d\d\)?(?:{_MARKS}[ .-]|[ .-]{_MARKS}|{_MARKS}[ .-]{_MARKS})\(?\d\d"
)
"""A value with Markdown inside it. Marks around a value or its label need no second reading."""
_TAGGED = rf"[^\s>]{INLINE_TAG}"
"""A tag may stand between a label and its value."""
# In a masked text, `[PHONE]` is no label for the next number, and keeps it as far from a real label as it was.
# Taking out Markdown takes its first bracket.
_MASK = re.compile(rb"\[?\b(?:EMAIL|PHONE|CARD|IBAN|SSN|IP|NATIONAL_ID|NAME|REDACTED)(?:_\d+)?\](?![:=])")
_IN_PLACE_OF_MASK = b"[00000000000000000]"
_OWN_FIELD = re.compile(r"""[{,] ?["'](?!(?i:value|text|content|data|digits|number|num|no)["'])\w+["']: ?["']?\Z""")
"""Beside a field with a name of its own, other fields say nothing about its value."""
_AFTER_ITS_KIND = re.compile(r""": ?["'][^"'\d]+["'], ?["']\w+["']: ?["']\Z""")
"""But one string may say what the next is, as in {"kind": "mobile", "digits": "..."}."""
PLAIN_DASHES = str.maketrans("‐‑‒–—―", "------")
_LONGEST_QUESTION = _LONGEST_REPLY = 300
_IN_A_NUMBER = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ ./-()+‐‑‒–—―".encode()
_REST_OF_NUMBER = re.compile(b"[%b]*+[a-z]?" % re.escape(_IN_A_NUMBER))


class Candidate(NamedTuple):
    text: str
    before: str
    after: str
    """White space on both sides is one space for each run, as it is to a stream that is being held back."""
    headed: bool = False
    """It stands under one of the detector's headings."""
    asked: bool = False
    """The turn before asked for such a value."""


@dataclass(frozen=True)
class Detector:
    name: str
    label: str
    """For messages, such as "an email address"."""
    pattern: str
    """RE2 for a candidate."""
    confirm: Callable[[Candidate], Spans] = lambda found: iter([(0, len(found.text))])
    """The spans within the candidate that are the real thing."""
    reach: int = 128 + CONTEXT
    """The most characters needed to recognise one, with its context."""
    probe: str | None = None
    """RE2 for the policy's one scan, so that text without it costs nothing more. By default, `pattern`."""
    needs: str | None = None
    """RE2 that the text must match as well. As a part of the probe, it would multiply the scan's states."""
    single: str | None = None
    """RE2 for one value, where a candidate may run on for far longer. A stream waits only for this."""
    layouts: str | None = None
    cues: str | None = None
    """RE2. With `layouts`, only the numbers that hold a layout or are close to a cue are looked at.

    A table has thousands of numbers, and nearly all can be passed over at the speed of a scan.
    """
    heading: str | None = None
    """RE2 for a heading that says what the values under it are."""
    asked_by: str | None = None
    """RE2 for the words with which a question asks for one."""
    end_of: Callable[[str, int, int], int | None] | None = None
    """Given the whole text and a confirmed span: where the value really ends, or None if it is none after all."""

    def find(self, data: bytes, tick: Callable[[], None], asked: bool = False) -> Iterator[tuple[int, int, str]]:
        """The start and end in characters of each find, and its text."""
        characters, text = CharacterCounter(data), ""
        for start, end, is_headed in self._candidates(data, asked):
            tick()
            candidate = _candidate(data, start, end, is_headed, asked)
            for first, last in self.confirm(candidate):
                offset = characters(start)
                if self.end_of is None:
                    yield offset + first, offset + last, candidate.text[first:last]
                elif stop := self.end_of(text := text or data.decode(), offset + first, offset + last):
                    yield offset + first, stop, text[offset + first : stop]

    def _candidates(self, data: bytes, asked: bool) -> Iterator[tuple[int, int, bool]]:
        pattern, layouts, cues, _, heading = self.compiled
        matches = iter(()) if self.layouts == NEVER else pattern.finditer(data)
        few = list(islice(matches, _FEW + 1))
        if layouts is None or asked or len(few) <= _FEW:
            yield from ((match.start(), match.end(), False) for match in chain(few, matches))
        else:
            # A match takes in the characters around a layout, so it may hide the next one.
            places = [(match.start(), match.end() + CONTEXT) for match in layouts.finditer(data)]
            words = (match.span() for match in (cues.finditer(data) if cues else ()))
            places += (close := [(start - _CONTEXT_BYTES, end + _CONTEXT_BYTES) for start, end in words])
            yield from ((*span, False) for span in _numbers_at(sorted(places), pattern, data))
            if cues and not close:
                return  # A heading is a cue too.
        for block in headed(data, heading) if heading else ():
            for place in block.places:
                yield from ((match.start(), match.end(), True) for match in pattern.finditer(data, *place))

    @cached_property
    def compiled(self) -> Sequence[Regex]:
        sources = self.pattern, self.layouts, self.cues, self.asked_by or NEVER, self.heading
        return [source and compile_pattern(source) for source in sources]


def _numbers_at(places: Iterable[tuple[int, int]], pattern: Regex, data: bytes) -> Spans:
    """The matches of the pattern in the places, which are in order. Each is widened, so that it cuts no number."""
    done = 0
    for start, end in places:
        if end > done and (rest := _REST_OF_NUMBER.match(data, end)):
            start, done = done + len(data[done : max(start, 0)].rstrip(_IN_A_NUMBER)), rest.end()
            yield from (match.span() for match in pattern.finditer(data, start, done))


def _candidate(data: bytes, start: int, end: int, is_headed: bool, asked: bool) -> Candidate:
    before = _context(data[max(start - _CONTEXT_BYTES, 0) : start])[-CONTEXT:]
    after = _context(data[end : end + _CONTEXT_BYTES])[:CONTEXT]
    if (field := _OWN_FIELD.search(before)) and not _AFTER_ITS_KIND.search(before):
        # The name of the object that it opens still counts, as in {"phone": {"home": ...}}.
        before, after = field[0] if field[0][0] == "," else before, after.partition(",")[0]
    return Candidate(data[start:end].decode().translate(PLAIN_DASHES), before, after, is_headed, asked)


def _context(data: bytes) -> str:
    if b"]" in data:
        data = _MASK.sub(_IN_PLACE_OF_MASK, data)
    return b" ".join((b"|%b|" % data.translate(None, b"*`")).split())[1:-1].decode(errors="ignore")


Allowance = Callable[[Subject], Callable[[str, str], bool]]
"""Whether a value may appear in a part of this exchange, such as its `answer`."""


def forbid_all(detectors: Sequence[Detector], allowance: Allowance, scanner: Scanner, *, personal: bool) -> Check:
    """The finding says where the match is but never what it is, as callers keep and show `detail`.

    What is `personal` is masked by the name of its kind, and may be written in the digits of any script.
    """
    add = partial(scanner.add, built_in=True)
    probed = [(one, add(one.probe or one.pattern), add(one.needs or one.probe or one.pattern)) for one in detectors]
    split = add(_SPLIT_BY_MARKS)
    markup = {split, HAS_RARE_MARKUP, add(_TAGGED)}
    bare = {add(r"\d(?:[ .-]?\d){8}")} if personal else set()
    other_digits = {add(HAS_OTHER_DIGITS)} if personal else set()
    disguises = markup | other_digits

    def called_for(hits: set[int]) -> list[Detector]:
        return [one for one, probe, need in probed if probe in hits and need in hits]

    def search(subject: Subject, texts: Sequence[Text]) -> Iterator[Hit]:
        allowed = allowance(subject)
        for text in texts:
            hits = text.hits(scanner)
            has_other_digits = not other_digits.isdisjoint(hits)
            disguised = not disguises.isdisjoint(hits)
            for reading in text.read(SEARCHED if disguised else (Depth.NORMALISED,) if called_for(hits) else ()):
                if has_other_digits:
                    reading = reading.rewritten(with_ascii_digits(reading.text))
                present = scanner.scan(reading.utf8) if disguised else hits
                question = _turn_before(subject, text)[-_LONGEST_QUESTION:].encode() if bare & present else b""
                for detector in called_for(present):
                    asked = bool(question and detector.compiled[3].search(question))
                    message, entity = f"holds {detector.label}", detector.name if personal else None
                    for start, end, value in detector.find(reading.utf8, subject.exchange.tick, asked):
                        if not allowed(value, text.part):
                            yield Hit(text, reading, start, end, message, {"entity": detector.name}, entity)

    return forbid(scanner, frozenset([*(probe for _, probe, _ in probed), split, *other_digits]), search)


def _turn_before(subject: Subject, text: Text) -> str:
    if text.part == "answer":
        return subject.question or ""
    # What depends on the request cannot be remembered for the next one, so a long message is judged by itself.
    if text.part != "prompt" or len(text.raw) > _LONGEST_REPLY:
        return ""
    return subject.once(_questions, _questions).get(text.raw, "")


def _questions(subject: Subject) -> dict[str, str]:
    """What the assistant said before each message, the first time that it was sent."""
    said = list(pairwise(turn for turn in subject.exchange.conversation.turns if turn.text))
    return {reply.text: first.text for first, reply in reversed(said) if first.role == "assistant"}
