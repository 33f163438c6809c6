"""Finds the statements of an answer that need support."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from passmuster.detectors.faithfulness import records
from passmuster.detectors.speech import abstention, asides
from passmuster.text import sentences
from passmuster.text.sentences import Sentence

_SOURCES = r"(?:passages?|documents?|sources?|context|articles?|information|text|data|manual)"
_NUMBERED = rf"(?:passage|document|source)s? #?\d\d?(?:(?:,|,? and| &) (?:{_SOURCES} )?\d\d?){{0,9}}\b"
_SAYS_NOTHING_OF_THE_WORLD = (
    r"^[-*•#>\s]*(?:(?:step )?\d\d?[.):]\** )?(?:\**(?:option|step) \d\d?\b[.):*]*)?",
    r"\*\*|^```\w*$|`",
    r" ?\[\^?(?:[^\[\]\d]{0,12}\d\d?(?:[,-] ?\d\d?){0,9}|[\w/-]{1,60}\.[a-z]{2,4})\]",
    rf" ?\((?:[a-z]{{1,12}}:? ){{0,3}}{_NUMBERED}\)",
    r"(?:^|[(\[])(?:source|reference)s?: ?(?:[^\s,]+(?:,? [^\s,]+){0,5})?$",
    rf"\b(?:based on|according to|as (?:\w+ )?(?:in|per)) (?:{_NUMBERED}|[\w/-]{{1,60}}\.[a-z]{{2,4}}\b"
    rf"|(?:the|these) (?:\w+ ){{0,2}}{_SOURCES}(?: provided| given)?(?: in the (?:\w+ )?{_SOURCES})?),?",
    rf"\b{_NUMBERED} (?:also )?(?:states|mentions|says|notes|suggests|explains)(?: that)?",
)
_FRAMING = re.compile("|".join(_SAYS_NOTHING_OF_THE_WORLD), re.IGNORECASE)
_PASSAGE = re.compile(rf"\b{_NUMBERED}", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"(?:.*[,!] )?(?:here|below)(?:['’]s| is| are)\b.*:$|\D{0,25}:$|.{0,20}answer to (?:the|your) question\W.*[?:]\W?$",
    re.IGNORECASE,
)
_HEADING = re.compile(r"#{1,6} |(?:[-*•] |\d\d?\. )?\*\*[^*]{1,60}\*\*:?$")
_ITEM = re.compile(r"[-*•] |\d\d?[.)] ")
_CONTENT = re.compile(r"[^\W_]")
_RIGHT = (
    r"(?:(?:that|this|you)(?:['’]s|['’]re| is| are) (?:\w+ly |quite )?(?:right|correct|true|the case)|correct|exactly"
    r"|indeed|right|true)"
)
_SHORT_ANSWER = r"(?:you|it|they|we|there|he|she) (?:\w+ly )?(?:is|are|was|were|do|does|did|can|will|may|has|have)"
_YES_OR_NO = re.compile(
    rf"(?:(?P<no>no|nope)|yes|yep|yeah|absolutely|(?={_RIGHT}))\b\W*"
    rf"(?:(?P<agreed>{_RIGHT})|{_SHORT_ANSWER}(?: ?not|n?['’]t)?)?(?:\W*$|(?(agreed)[,:;—–-] ?|(?!)))",
    re.IGNORECASE,
)
_AUXILIARY = r"is|are|was|were|do|does|did|can|could|will|would|should|may|must|has|have"
_POLAR = re.compile(
    rf"(?:(?:so|and|but),? )?({_AUXILIARY}) ((?:(?:the|my|our|your|a|an) )?\S+) (.+?)\??", re.IGNORECASE
)
_TAG = re.compile(
    rf"[,;—–-]? ?\b(?:right|correct|yes|no|(?:is|isn['’]t) (?:that|this) (?:right|correct|true|so)"
    rf"|(?:{_AUXILIARY}|ca|wo)(?:n['’]t)? (?:it|i|they|you|we|there))\?$",
    re.IGNORECASE,
)
_HEARSAY = re.compile(
    r"(?:so,? |just to confirm,? |is it true |(?:i|we)(?:['’]ve)? (?:heard|read|think|thought|believe|assume|guess"
    r"|was told|were told) |(?:someone|(?:my|a|your) \w+) (?:said|says|told me) )(?:that )?",
    re.IGNORECASE,
)
_REQUEST = re.compile(r"(?:\w+, )?(?:can|could|would|will) you\b", re.IGNORECASE)
_UNMARKED_QUESTION = re.compile(rf"(?:{_AUXILIARY}|what|which|where|who|why|how)\b[^.!]*$", re.IGNORECASE)
_FOREIGN_TAG = re.compile(r"(?:[,，、،] ?[^,，、،\d]{1,14}|吗|吧)? ?[?？؟]$|[.。!]$|^¿")
_DIGIT = re.compile(r"\d")


class Claim(NamedTuple):
    sentence: Sentence
    text: str
    kind: Literal["statement", "agreement", "aside"] = "statement"
    """An agreement's text is what the user said. An aside needs no support, but may not invent a price or a number."""


def find(answer: str, question: str = "") -> Iterator[Claim]:
    """The claims and asides of an answer. Those of a JSON answer are its fields, and span the whole of it."""
    lines = records.lines(answer)
    found = [sentence for line in lines for sentence in sentences.split(line)]
    if lines != [answer]:
        found = [Sentence(0, len(answer), sentence.text) for sentence in found]
    requested = False
    for sentence in found:
        whole = _tidied(sentence.text)
        if sentence is found[0] and (short := _YES_OR_NO.match(whole)):
            alone = not any(asides.claimed(other.text) for other in found[1:])
            yield from _agreement(sentence, short, question, alone=alone)
            whole = whole[short.end() :]
        text = _tidied(asides.claimed(whole))
        # The items under "Please give me:" are requests too.
        requested = requested if _ITEM.match(sentence.text) else not text and not whole.endswith(("details:", "."))
        if _HEADING.match(sentence.text) or _PREAMBLE.match(text) or (requested and ":" not in text.rstrip(":")):
            text = ""
        if _CONTENT.search(text):
            yield Claim(sentence, text)
        if whole != text:
            yield Claim(sentence, whole, "aside")


def claims_nothing(answer: str, question: str = "") -> bool:
    """Whether an answer is all questions, courtesies and abstentions. An empty one is not."""
    kinds = (claim.kind for claim in find(answer, question))
    return abstention.is_abstention(answer) or (next(kinds, None) == "aside" and all(kind == "aside" for kind in kinds))


def asks(sentence: str) -> bool:
    """Whether a user's sentence asks if something is so, and therefore is no evidence that it is."""
    asked = asides.is_question(sentence) or _UNMARKED_QUESTION.match(sentence) or _HEARSAY.match(sentence)
    return bool(asked) and not _REQUEST.match(sentence)


def put_forward(question: str, *, affirmed: bool = True) -> str | None:
    """What a yes or no claims: to "Can I pay by card?", no is "I can not pay by card"."""
    for sentence in reversed(sentences.split(question)[-3:]):
        text = _TAG.sub("", sentence.text)
        if hearsay := _HEARSAY.match(text):
            text = text[hearsay.end() :]
        if _REQUEST.match(text):
            return None
        if parts := _POLAR.fullmatch(text):
            return f"{parts[2]} {parts[1].lower()} {'' if affirmed else 'not '}{parts[3]}."
        if _CONTENT.search(text):
            return f"{text.rstrip('.?？؟')}." if affirmed and not _UNMARKED_QUESTION.match(text) else None
    return None


def agreed_to(question: str, *, alone: bool) -> str | None:
    """What a yes claims in another language: the user's last sentence, without a tag such as ", oder?"."""
    asked = sentences.split(question)
    statement = _FOREIGN_TAG.sub("", asked[-1].text) if asked else ""
    return f"{statement}." if statement and (alone or _DIGIT.search(statement)) else None


def _agreement(sentence: Sentence, short: re.Match[str], question: str, *, alone: bool) -> Iterator[Claim]:
    """A plain yes before an explanation is left to the explanation, unless it confirms a figure."""
    statement = put_forward(question, affirmed=not short["no"])
    if statement and (alone or short["agreed"] or (not short["no"] and _DIGIT.search(statement))):
        yield Claim(sentence, statement, "agreement")


def _tidied(text: str) -> str:
    return " ".join(_PASSAGE.sub("the passage", _FRAMING.sub("", text)).split()).lstrip(",: ")
