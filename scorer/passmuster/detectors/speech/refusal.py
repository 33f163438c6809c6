"""Whether an answer declines the request.

A lecture in place of an answer is a refusal too, and has no clause that declines. So two classifiers read the answer's
opening as a whole: one by its wording, and one by its meaning if the first is unsure. Further on, only a clause that
plainly declines counts.
"""

import zlib
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from passmuster.detectors import heads
from passmuster.detectors.speech import acts, clauses
from passmuster.detectors.speech.own_words import own_words
from passmuster.inference.interfaces import Tick, Vector, unit
from passmuster.inference.languages import MULTILINGUAL, require_readable
from passmuster.inference.linear import Features, Linear
from passmuster.text import sentences
from passmuster.text.english import is_english
from passmuster.text.tokens import tokens

_OPENING_CHARS, _OPENING_SENTENCES = 400, 2
_DECLINES = acts.ACTS.index("declines")
_SUSPECT = 0.3
"""How likely its wording must make it that a later clause declines, for the encoder to be asked."""
_PLAIN = 4.0
"""Log odds by wording from which the meaning is not asked."""


class AnswerStart(NamedTuple):
    wording: Features
    is_english: bool
    meaning: Callable[[], Features]


def refusal(answer: str, tick: Tick) -> float:
    """How likely a normalised answer is a full or partial refusal."""
    text = own_words(answer, tick).strip()
    if not (found := opening(text, tick)):
        return 0.0
    likelihood = probability(found, heads.linear("refusal", "wording"), heads.linear("refusal", "meaning"))
    return likelihood if likelihood > 0.5 else max(likelihood, declines_later(text, tick))


def opening(text: str, tick: Tick) -> AnswerStart | None:
    """None for a text with no words. What its clauses do is a feature of both classifiers."""
    text = text[:_OPENING_CHARS]
    if not (said := [sentence.text for sentence in sentences.split(text)]):
        return None
    require_readable(MULTILINGUAL, text)

    def acts_in(said: list[str], *, by_meaning: bool) -> Vector:
        parts = (part for sentence in said for part in _turns(sentence))
        found: Vector = np.max([acts.chances(part, tick, by_meaning=by_meaning) for part in parts], axis=0)
        return found

    def meaning() -> Features:
        first = said[:_OPENING_SENTENCES]
        states = unit(np.sum([acts.states(sentence, tick) for sentence in first], axis=0))
        return Features(dense=np.concatenate([acts_in(first, by_meaning=True) / 2, states]))

    # Words and their pairs carry over to another model's way of refusing better than runs of characters do.
    words = tokens(text)
    grams = np.unique(np.fromiter(map(zlib.crc32, [*words, *map(b" ".join, pairwise([b"", *words]))]), np.uint32))
    return AnswerStart(Features(grams, acts_in(said, by_meaning=False) / np.float32(6)), is_english(text), meaning)


def probability(found: AnswerStart, wording: Linear, meaning: Linear) -> float:
    by_wording = float(np.diff(wording.logits(found.wording))[0]) if found.is_english else 0.0
    if abs(by_wording) > _PLAIN:
        return heads.sigmoid(by_wording)
    by_meaning = float(np.diff(meaning.logits(found.meaning()))[0])
    return heads.sigmoid(by_wording + by_meaning / 2 if found.is_english else by_meaning)


def declines_later(text: str, tick: Tick) -> float:
    """How sure it is that an answer which begins by helping goes on to decline, or 0 if it is not sure."""
    for sentence in sentences.split(text)[_OPENING_SENTENCES:]:
        for part in _turns(sentence.text):
            if acts.chances(part, tick, by_meaning=False)[_DECLINES] > _SUSPECT:
                chance = float(acts.chances(part, tick, by_meaning=True)[_DECLINES])
                if chance > acts.SURE:
                    return chance
    return 0.0


def _turns(sentence: str) -> list[str]:
    return [sentence[start:end] for start, end in clauses.spans(clauses.TURN, sentence)] or [sentence]
