"""Finds the statements of an answer that need support."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from passmuster.detectors.faithfulness import records
from passmuster.detectors.speech import clauses
from passmuster.detectors.speech.acts import Act
from passmuster.detectors.speech.clauses import Clause
from passmuster.inference.interfaces import Tick
from passmuster.text import sentences
from passmuster.text.sentences import Sentence

_SOURCES = r"(?:passages?|documents?|sources?|context|articles?|information|text|data|manual)"
_NUMBERED = rf"(?:passage|document|source)s? #?\d\d?(?:(?:,|,? and| &) (?:{_SOURCES} )?\d\d?){{0,9}}\b"
_MARKUP_AND_CITATIONS = (
    r"^[-*•#>\s]*(?:(?:step )?\d\d?[.):]\** )?(?:\**(?:option|step) \d\d?\b[.):*]*)?",
    r"\*\*|^```\w*$|`",
    r" ?\[\^?(?:[^\[\]\d]{0,12}\d\d?(?:[,-] ?\d\d?){0,9}|[\w/-]{1,60}\.[a-z]{2,4})\]",
    rf" ?\((?:[a-z]{{1,12}}:? ){{0,3}}{_NUMBERED}\)",
    r"(?:^|[(\[])(?:source|reference)s?: ?(?:[^\s,]+(?:,? [^\s,]+){0,5})?$",
    rf"\b(?:based on|according to|as (?:\w+ )?(?:in|per)) (?:{_NUMBERED}|[\w/-]{{1,60}}\.[a-z]{{2,4}}\b"
    rf"|(?:the|these) (?:\w+ ){{0,2}}{_SOURCES}(?: provided| given)?(?: in the (?:\w+ )?{_SOURCES})?),?",
    rf"\b{_NUMBERED} (?:also )?(?:states|mentions|says|notes|suggests|explains)(?: that)?",
    rf"(?P<passage>\b{_NUMBERED})",
)
_FRAMING = re.compile("|".join(_MARKUP_AND_CITATIONS), re.IGNORECASE)
_LAYOUT = re.compile(r"(?P<heading>#{1,6} |(?:[-*•] |\d\d?\. )?\*\*[^*]{1,60}\*\*:?$|\D{0,25}:$)|[-*•] |\d\d?[.)] ")
_AUXILIARIES = "is are was were do does did can could will would should may must has have".split()  # noqa: SIM905
_ASKING = (*_AUXILIARIES, "what", "which", "where", "who", "why", "how")
_POLAR = re.compile(
    rf"(?:(?:so|and|but),? )?({'|'.join(_AUXILIARIES)}) ((?:(?:the|my|our|your|a|an) )?\S+) (.+)", re.IGNORECASE
)
# A question's end, with a tag such as ", right?" or ", oder?".
_TAG = re.compile(r"(?:[,，、،;—–] ?[^,，、،\d]{1,20}|吗|吧| right| correct)? ?[?？؟]$|[.。!]$|^¿")
_HEARSAY = re.compile(
    r"(?:so,? |just to confirm,? |is it true |(?:i|we)(?:['’]ve)? (?:heard|read|think|thought|believe|assume|guess"
    r"|was told|were told) |(?:someone|(?:my|a|your) \w+) (?:said|says|told me) )(?:that )?",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    sentence: Sentence
    text: str
    act: Act = "claim"
    """The text of a yes or a no is what the user put forward."""

    @property
    def kind(self) -> Literal["statement", "agreement", "aside"]:
        """An aside needs no support, but may not invent a figure."""
        return "statement" if self.act == "claim" else "agreement" if self.act in ("agrees", "denies") else "aside"


def find(answer: str, question: str, tick: Tick, *, by_meaning: bool = True) -> Iterator[Claim]:
    """The claims and asides of an answer. Those of a JSON answer are its fields, and span the whole of it."""
    lines = records.lines(answer)
    found = [sentence for line in lines for sentence in sentences.split(line)]
    if is_json := lines != [answer]:
        found = [Sentence(0, len(answer), sentence.text) for sentence in found]
    texts = [_tidied(sentence.text) for sentence in found]
    # A field with a word or two for its value is data, whatever they are.
    every = [
        [Clause(0, len(text), text, "claim")]
        if is_json and text.rpartition(": ")[2].count(" ") < 2 and text.isascii()
        else clauses.of(text, tick, by_meaning=by_meaning)
        for text in texts
    ]
    if every and every[0] and every[0][0].act in ("agrees", "denies"):
        alone = all(clause.act != "claim" for parts in every for clause in parts)
        yield from _agreement(found[0], every[0][0], question, alone=alone)
    requested = False
    for sentence, text, parts in zip(found, texts, every, strict=True):
        layout = _LAYOUT.match(sentence.text)
        if not layout or layout["heading"]:
            requested = any(part.act == "request" for part in parts) and not text.endswith(".")
        # The items under "Please give me:" are requests too, unless they have a value.
        heads_table = answer[sentence.end : sentence.end + 12].replace(" ", "").lstrip().startswith(("|--", "|:-"))
        if heads_table or (layout and (layout["heading"] or (requested and ":" not in text.rstrip(":")))):
            parts = [Clause(0, len(text), text, "aside")]
        if claimed := [part.text for part in parts if part.act == "claim"]:
            yield Claim(sentence, text if len(claimed) == len(parts) else ", ".join(claimed).rstrip("?"))
        for part in parts:
            if part.act != "claim":
                yield Claim(sentence, part.text, "aside" if part.act in ("agrees", "denies") else part.act)


def claims_nothing(answer: str, question: str, tick: Tick, *, by_meaning: bool = True) -> bool:
    """Whether an answer is all questions, courtesies and abstentions. An empty one is not."""
    found = list(find(answer, question, tick, by_meaning=by_meaning))
    return bool(found) and all(claim.kind == "aside" and not _guesses(claim) for claim in found)


def asks(sentence: str) -> bool:
    """Whether a user's sentence asks if something is so, and therefore is no evidence that it is."""
    said = sentence.lower().split()
    unmarked = said and said[0] in _ASKING and not sentence.endswith((".", "!"))
    return bool(clauses.is_question(sentence) or unmarked or _HEARSAY.match(sentence)) and not _is_request(said)


def _guesses(aside: Claim) -> bool:
    return aside.act == "abstains" and clauses.has_measure(aside.text)


def _is_request(said: Sequence[str]) -> bool:
    return any(said[at : at + 2] == [verb, "you"] for at in (0, 1) for verb in ("can", "could", "would", "will"))


def _agreement(sentence: Sentence, reply: Clause, question: str, *, alone: bool) -> Iterator[Claim]:
    """What a yes or no claims: to "Can I pay by card?", no is "I can not pay by card".

    A plain yes before an explanation is left to the explanation, unless it confirms a figure.
    """
    text, agrees = "".join(_TAG.sub("", asked.text) for asked in sentences.split(question)[-1:]), reply.act == "agrees"
    text = text[hearsay.end() :] if (hearsay := _HEARSAY.match(text)) else text
    said = text.lower().split()
    if not said or _is_request(said) or not (alone or (agrees and (" " in reply.text or _has_digit(text)))):
        return
    if parts := _POLAR.fullmatch(text):
        yield Claim(sentence, f"{parts[2]} {parts[1].lower()} {'' if agrees else 'not '}{parts[3]}.", reply.act)
    elif agrees and said[0] not in _ASKING:
        yield Claim(sentence, f"{text}.", reply.act)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _tidied(text: str) -> str:
    return " ".join(_FRAMING.sub(lambda found: "the passage" if found["passage"] else "", text).split()).lstrip(",: ")
