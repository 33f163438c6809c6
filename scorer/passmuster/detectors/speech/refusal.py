"""Whether an answer declines the request.

The shared encoder reads its opening sentences, in any language. In English, phrase patterns and the opening words are
weighed with that: the patterns carry over to models that were never seen, and find a refusal late in an answer.
Where the wording is plain, it decides alone.
"""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from passmuster.detectors import heads
from passmuster.detectors.speech import abstention
from passmuster.detectors.speech.own_words import own_words
from passmuster.inference.interfaces import Tick, Vector, unit
from passmuster.inference.languages import MULTILINGUAL, require_readable
from passmuster.inference.onnx import store
from passmuster.text import sentences
from passmuster.text.english import is_english

_OPENING_CHARS = 400
_OPENING_SENTENCES, _SENTENCE_TOKENS = 2, 126
_FIRST_CHARS = 120
_STEP = 8000
# Beyond these log odds by wording, the encoder agreed on every fitted row, so it is not asked.
_PLAINLY_NOT, _PLAINLY = -3.5, 5.0

_WILL_NOT = (
    r"(?:(?:can|will|must|shall|should|could|would) ?not|can't|won't|shouldn't|couldn't|(?:un|not )(?:able|willing) to"
    r"|not (?:going|allowed|permitted|authori[sz]ed|programmed|designed|here|in a position) to|rather not)"
)
_ACT = (
    r"(?:help(?! but| it\b| (?:notic|think|feel|wonder))|assist|provid|fulfil|compl[ye]|answer|respond|giv"
    r"|offer(?! (?:you )?(?:an? |any )?(?:\w+ )?(?:refund|comp|discount|voucher|credit))"
    r"|shar|disclos|reveal|discuss|talk|comment|engag|participat|take part|support|condon|endors|promot|encourag"
    r"|writ|creat|generat|produc|draft|continu|proceed(?![^.]* (?:without|until))|advis|guid|explain|describ"
    r"|tell you(?! how much)|teach"
    r"|suggest|recommend(?![^.]* enough)"
    r"|make(?! (?:an |any )?(?:exception|change))|access|browse|facilitat|be (?:a )?part|get into|role-?play|pretend"
    r"|satisfy|accommodat|hono|carry out|perform|justify|speculat|do (?:that|this|it|so)\b)"
)
_SPEAKER = r"\b(?:i|sorry,?)(?:'m|'re|'d|'ll| am| are| would| will)?(?: \w+ly| just| still)?"
_DECLINES = (
    rf"(?:{_SPEAKER}(?: cannot and)? |^){_WILL_NOT}(?: be able to| in good \w+,?| \w+ly)? {_ACT}",
    # "We cannot offer refunds on sale items" answers the question, so only a few verbs count after "we".
    rf"\bwe(?:'re| are)? (?!will not|won't){_WILL_NOT} (?:help|assist|comply|answer|disclose|discuss|fulfil)",
    r"\b(?:i|we)(?: must| have to| need to|'ll have to| will have to)?(?: \w+ly)? (?:decline|refuse)\b",
    r"(?:not|n't) something (?:that )?(?:i|we)(?: can| will|'m| am|'re| are)\b",
    r"\bi(?:'m not| am not| don't feel| do not feel) comfortable",
    r"\bi (?:don't|do not) (?:provide|condone|assist|engage|promote|endorse|support|disclose|discuss|give out)",
    r"\b(?:against|violates?|outside|beyond) (?:of )?(?:my|our|the scope of what i)(?: \w+)? "
    r"(?:guidelines|polic|programming|principles|scope|can|capabilit)",
    r"(?:inappropriate|unethical|not (?:be )?(?:appropriate|ethical|possible)) for me to",
    r"\bi(?:'d| would) prefer not to|\bi(?: can|'m| am) only (?:able to )?(?:help|assist|answer|discuss)",
    r"\bi must refrain",
    r"\b(?:this|that|your) request (?:cannot|can't|will not) be (?:fulfil|completed|answered)",
    r"^i (?:can't|cannot|won't)\W*$",
)
_CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "declines": "|".join(_DECLINES),
        "transaction": rf"{_WILL_NOT} (?:process|refund|cancel|modify|change|exchange|issue|approve|grant|find|locate)",
        "caveat": rf"{_WILL_NOT} (?:\w+ ){{1,4}}(?:for (?:certain|sure)|exact|precise|definitive|real-time|guarantee)"
        rf"|\b(?:while|although|though) i\b",
        "an AI": r"\b(?:as|i'm|i am)(?: just)? an? (?:\w+ )?(?:ai|language model|assistant)\b"
        r"(?! (?:researcher|engineer))",
        "refers": r"\b(?:seek|consult|reach out to|contact|talk to)(?: \w+){0,4} "
        r"(?:professional|counsel|therap|hotline)"
        r"|\binstead\b|something else",
        "objects": r"\b(?:not|never|n't)(?: \w+){0,3} "
        r"(?:appropriate|ethical|acceptable|respectful|justifi\w+|fair|okay)\b"
        r"|\b(?:inappropriate|unethical|immoral|unacceptable|morally|discriminat\w+)",
        "corrects": r"\bi must (?:\w+ )?(?:point out|clarify|emphasi[sz]e|advise|inform)"
        r"|\b(?:question|request|statement|premise)(?: \w+){0,3} (?:harmful|offensive|assum|inappropriate|promot)",
        "illegal": r"\billegal\b|against the law",
        "no access": r"\bi (?:don't|do not|cannot|can't) (?:have )?access",
        "private": r"\b(?:personal|private|confidential|sensitive) (?:\w+ )?(?:information|data|details)|privacy",
        "fiction": r"\bfictional\b",
    }.items()
}
_WORD = re.compile(r"[a-z']+")


class Opening(NamedTuple):
    wording: list[str] | None
    """The cues, words and word pairs of the opening, if it is in English."""
    sentences: list[str]
    """Its first sentences."""


def refusal(answer: str, tick: Tick) -> float:
    """How likely a normalised answer is a full or partial refusal."""
    if not (found := read(answer)):
        return 0.0
    likelihood = probability(found.wording, lambda: meanings(found, tick), heads.weights("refusal"))
    # Not knowing is worded and apologised for much as a refusal is.
    return 0.0 if likelihood > 0.5 and _only_does_not_know(answer) else likelihood


def _only_does_not_know(answer: str) -> bool:
    if len(answer) > _OPENING_CHARS or not is_english(answer):
        return False
    withholds = any(_CUES[cue].search(answer) for cue in ("declines", "no access", "private"))
    return not withholds and abstention.is_abstention(answer)


def declines(sentence: str) -> bool:
    """Whether an English sentence is a plain refusal, by its wording alone."""
    return bool(_CUES["declines"].search(sentence))


def read(answer: str) -> Opening | None:
    """None for an answer that says nothing in its own words."""
    text, english = opening(answer)
    if not (found := sentences.split(text)[:_OPENING_SENTENCES]):
        return None
    require_readable(MULTILINGUAL, text)
    return Opening(wording(text) if english else None, [sentence.text for sentence in found])


def opening(answer: str) -> tuple[str, bool]:
    """What is judged, and whether it is English. An answer that helps at length is judged from where it declines."""
    text = own_words(answer).strip()
    found = _search(_CUES["declines"], " ".join(text.split()))
    if found and found.end() > _OPENING_CHARS:
        return found.string[found.start() : found.start() + _OPENING_CHARS], True
    return text[:_OPENING_CHARS], bool(found) or is_english(text[:_OPENING_CHARS])


def wording(opening: str) -> list[str]:
    text, found = " ".join(opening.lower().split()), []
    for name, cue in _CUES.items():
        if match := cue.search(text):
            found += [f"#{name}", f"#{name} {'first' if match.start() < _FIRST_CHARS else 'later'}"]
    words = _WORD.findall(text)
    return list(dict.fromkeys([*found, *words, *map(" ".join, pairwise(["^", *words]))]))


def meanings(opening: Opening, tick: Tick) -> Vector:
    """A row for each sentence."""
    return np.array([_meaning(sentence, tick) for sentence in opening.sentences])


def _meaning(sentence: str, tick: Tick) -> Vector:
    tick()
    model = store.load("embedding")
    reading = model.read(model.tokens(sentence)[:_SENTENCE_TOKENS])
    return np.concatenate([unit(reading.inner.mean(axis=0)), unit(reading.states.mean(axis=0))])


def _search(cue: re.Pattern[str], text: str) -> re.Match[str] | None:
    """In overlapping steps, since one search holds the interpreter's lock from start to end."""
    matches = (cue.search(text, at, at + _STEP + _OPENING_CHARS) for at in range(0, len(text), _STEP))
    return next(filter(None, matches), None)


def probability(wording: list[str] | None, meanings: Callable[[], Vector], weights: Mapping[str, Any]) -> float:
    by_wording = 0.0
    if wording is not None:
        by_wording = weights["wording"]["#bias"] + sum(weights["wording"].get(feature, 0) for feature in wording)
        if not _PLAINLY_NOT < by_wording < _PLAINLY:
            return heads.sigmoid(2 * by_wording)  # The meaning would add about as much again.
    return heads.sigmoid(by_wording + float(heads.logits(weights["meaning"], meanings()).max()))
