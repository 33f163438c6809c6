"""Splits a sentence into clauses by what they do, so that "I am not sure, but it is 300 hours" claims something."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from passmuster.detectors.speech import acts
from passmuster.detectors.speech.acts import ACTS, SURE, Act
from passmuster.inference.interfaces import Tick
from passmuster.text import figures, sentences, units

# What follows a turn stands by itself. What follows a pause may only carry on, as in a list.
TURN = re.compile(
    r"[;；—]\s*|\s[-–]\s|,? \b(?:but|however|although|though|aber|jedoch|maar|mais|pero|porém|però|jednak|но|однако"
    r"|و?لكن|लेकिन|ama|ancak|tetapi|nhưng|але)\b,? |, (?:ma|mas|ale|men|yet) |[，,](?:但是?|不过)"
    r"|(?<=が)、|けど、|지만 ",
    re.IGNORECASE,
)
PAUSE = re.compile(
    r"[,،] (?!or )(?:and |so )?|: |[，、：]| \((?=I )| (?:and|so) (?=(?:I|we|you|please)\b)| (?=because |since )"
    r"|(?:(?<=confirm)|(?<=note)|(?<=say)|(?<=know)|(?<=you)) that "
)
_CLAIMS = ACTS.index("claim")
_LIKELY = 0.35
"""A clause this likely to be a claim counts as one, as nothing else is checked."""
_PLAIN = 0.8
"""How likely a part must be to do something else, inside a clause that as a whole claims nothing."""
_ITEM_BYTES = 16


class Clause(NamedTuple):
    start: int
    end: int
    text: str
    act: Act


def of(sentence: str, tick: Tick, *, by_meaning: bool = True) -> list[Clause]:
    """Neighbours that do the same are one clause. Without `by_meaning` no model is run."""
    found = [part for span in spans(TURN, sentence) for part in _parts(sentence, *span, tick, by_meaning)]
    runs = (list(run) for _, run in groupby(found, lambda clause: clause.act))
    return [run[0]._replace(end=run[-1].end, text=sentence[run[0].start : run[-1].end]) for run in runs]


def in_text(text: str, tick: Tick, *, by_meaning: bool = True) -> Iterator[Clause]:
    """Their places are those in their sentences."""
    for sentence in sentences.split(text):
        yield from of(sentence.text, tick, by_meaning=by_meaning)


def abstain(found: Iterable[Clause]) -> bool:
    """Whether they say that the speaker cannot tell, and claim nothing besides."""
    abstains = False
    for clause in found:
        if clause.act in ("claim", "agrees", "denies") or has_measure(clause.text):
            return False
        if clause.act != "abstains" and any(map(str.isdigit, clause.text)):
            return False
        abstains |= clause.act == "abstains"
    return abstains


def has_measure(text: str) -> bool:
    """Whether it names a price, a period, a dose or the like. A classifier gives the gist, and overlooks those."""
    return any(units.is_measure(figure.unit) for figure in figures.find(text))


def is_question(sentence: str) -> bool:
    return sentence.rstrip("。.!*_\"”')） ").endswith(
        ("?", "？", "؟", "ますか", "ですか", "ませんか", "しょうか", "吗")
    )


def spans(breaks: re.Pattern[str], text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """What lies between the breaks, if it has a letter or a digit."""
    end = len(text) if end is None else end
    edges = [start, *(edge for found in breaks.finditer(text, start, end) for edge in found.span()), end]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if any(map(str.isalnum, text[a:b]))]


def _parts(sentence: str, start: int, end: int, tick: Tick, by_meaning: bool) -> Iterator[Clause]:
    """Each part does what the whole does, unless it plainly does something else."""
    chances = acts.chances(sentence[start:end], tick, by_meaning=by_meaning)
    whole = "claim" if chances[_CLAIMS] > _LIKELY else ACTS[chances.argmax()]
    parts = spans(PAUSE, sentence, start, end)
    act, listing = whole, len(parts) == 1
    for first, last in parts:
        text = sentence[first:last]
        # What follows a request, and a word or two after a claim, is an item of a list.
        if not (listing or (first > start and act == "claim" and len(text.encode()) < _ITEM_BYTES)):
            chances = acts.chances(text, tick, by_meaning=by_meaning and whole != "claim")
            if by_meaning and whole == "claim" and chances[_CLAIMS] < _LIKELY:
                chances = acts.chances(text, tick, by_meaning=True)
            own = ACTS[chances.argmax()]
            is_plain = chances[_CLAIMS] < 1 - SURE if whole == "claim" else chances.max() > _PLAIN
            act = own if is_plain else whole
            listing = own == whole == "request"
        yield Clause(first, last, text, act)
