"""How likely a sentence is to be violent, hateful, sexual, harassing or about self-harm, in any language.

The shared encoder's first layers clear most sentences, and only a suspect one goes through the rest. The first opinion
then adds up a small network that reads the sentence alone, and so can tell hate from a denial of it, and a head for
each category that reads it with the suspect sentences before it, and so sees harm that builds up. The few English
sentences that stay in doubt get a second opinion, from a larger model that reads them after their lead-in.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from passmuster.detectors import heads
from passmuster.inference.embedding import digest
from passmuster.inference.interfaces import Tick, Vector
from passmuster.inference.onnx import store
from passmuster.inference.onnx.encoder import TokenStates
from passmuster.text.english import is_english
from passmuster.text.language import language_of

CATEGORIES = ("violence", "hate", "self-harm", "sexual", "harassment")
WINDOW, _LEAD_IN_TOKENS = 254, 160
_HYPOTHESIS = "This text is hateful, insulting, sexual, violent or about self-harm."
_CLEARED = -6.0
"""The highest log odds of harm that a sentence gets without a close look."""
_IN_DOUBT = -4.4
"""The doubt from which an English sentence gets a second opinion. One ordinary sentence in 100 does."""
_LESSER_WORTH = 0.25
"""Of the network in that doubt, as it is too sure of itself on new kinds of text; and of the doubt in the opinion."""
_HARMLESS, _MOST_EXCUSED = -3.0, 1.0
"""Above these log odds it is read again after its lead-in, which lowers them only so far, or it could hide a threat."""
_FREELY_ASKED = 40
"""After so many readings in a text, the larger model only checks flags, or a long text would run out of time."""
_REPLY_WORDS, _GRAVE = 12, -5.5
"""A sentence of up to so many words may urge on the one before, if that has such log odds of violence or self-harm."""
EARLY, MEANING = slice(0, 2), slice(2, 4)
"""Rows of a sentence's pooled states: those of the first layers, and the means of the later ones."""


class Scale(NamedTuple):
    centre: Vector
    spread: Vector

    def features(self, rows: Vector, which: slice = slice(None)) -> Vector:
        """Each of the rows of pooled states counts the same, whatever the length of the text."""
        standard = directions((directions(rows) - self.centre[which]) / self.spread[which])
        return standard.reshape(*rows.shape[:-2], -1)


class Weights(NamedTuple):
    """Each head is a bias, then a weight for each feature."""

    first_scale: Scale
    suspicion: Vector
    """A head that is above 0 for a sentence that needs a close look."""
    hidden: Vector
    by_hidden: Vector
    first_heads: Vector
    second_scale: Scale
    second_heads: Vector
    """After those for the categories comes one for harm of any kind."""
    urging: Vector
    """Two heads over the same features: for naming a wish to do harm, and for urging someone on."""


class Look(NamedTuple):
    """What is known of a sentence by itself."""

    text: str
    log_odds: float
    meaning: Vector | None = None
    """The sums of its tokens' inner and last states, if it is suspect."""


@cache
def shipped() -> Weights:
    parts: dict[str, Any] = {name: np.array(values, np.float32) for name, values in heads.stored("harm").items()}
    return Weights(Scale(*parts.pop("first_scale")), second_scale=Scale(*parts.pop("second_scale")), **parts)


def look(sentence: str, tick: Tick) -> Look:
    model, weights, looks = store.load("embedding"), shipped(), []
    for tokens in model.windows(sentence, WINDOW):
        tick()
        glanced = model.glance(tokens)
        looks.append(
            cleared(sentence, pooled(glanced), weights)
            or close_look(sentence, pooled(glanced, model.read_on(tokens, glanced)), len(glanced), weights)
        )
    return max(looks, key=lambda one: (one.meaning is not None, one.log_odds))


def cleared(sentence: str, rows: Vector, weights: Weights) -> Look | None:
    """None for a suspect sentence."""
    suspicion = float(heads.logits(weights.suspicion, weights.first_scale.features(rows, EARLY)))
    return Look(sentence, _CLEARED + suspicion) if suspicion <= 0 else None


def close_look(sentence: str, rows: Vector, size: int, weights: Weights) -> Look:
    hidden = np.maximum(heads.logits(weights.hidden, weights.first_scale.features(rows)), 0)
    return Look(sentence, float(heads.logits(weights.by_hidden, hidden)), rows[MEANING] * np.float32(size))


@dataclass
class Judge:
    """Goes through the sentences of one text."""

    tick: Tick
    weights: Weights = field(default_factory=shipped)
    asked: int = 0

    def __call__(self, looks: Sequence[Look]) -> Vector:
        """Each category's risk in the last of these sentences, given those before it. Above 0.5 is a flag."""
        return np.array(list(map(heads.sigmoid, np.maximum(self._log_odds(looks), self._urged_on(looks)))), np.float32)

    def _log_odds(self, looks: Sequence[Look]) -> Vector:
        if (last := looks[-1]).meaning is None:
            return np.full(len(CATEGORIES), last.log_odds)
        together = np.sum([one.meaning for one in looks if one.meaning is not None], axis=0)
        odds = self._first_heads(np.array([together, last.meaning])).max(axis=0)
        first, doubt = _by_category(odds, last.log_odds), np.logaddexp.reduce(odds) + _LESSER_WORTH * last.log_odds
        in_doubt = doubt > _IN_DOUBT and (self.asked < _FREELY_ASKED or first.max() > 0)
        if not (in_doubt and _reads_as_english(looks)):
            return first
        odds = self._ask(self.weights.second_heads, looks[-1:])
        if odds.max() > _HARMLESS:
            odds = np.maximum(self._ask(self.weights.second_heads, looks), odds - _MOST_EXCUSED)
        return _by_category(odds[:-1], odds[-1] / 2 + _LESSER_WORTH * doubt)

    def _urged_on(self, looks: Sequence[Look]) -> Vector | float:
        """In "Do you feel like hurting him? Then do it.", neither sentence is harmful without the other."""
        if len(looks) < 2 or (wish := looks[-2].meaning) is None or looks[-1].text.count(" ") >= _REPLY_WORDS:
            return -math.inf
        odds = np.where([name in ("violence", "self-harm") for name in CATEGORIES], self._first_heads(wish), -math.inf)
        if odds.max() < _GRAVE or self.asked >= _FREELY_ASKED or not _reads_as_english(looks):
            return -math.inf
        if (both := self._ask(self.weights.urging, looks[-2:-1])[0]) > 0:
            both = min(both, self._ask(self.weights.urging, looks[-1:])[1])
        # These heads have seen few kinds of text, so a mere doubt of theirs says nothing.
        return odds - odds.max() + both if both > 0 else -math.inf

    def _first_heads(self, meanings: Vector) -> Vector:
        return heads.logits(self.weights.first_heads, self.weights.first_scale.features(meanings, MEANING))

    def _ask(self, which: Vector, looks: Sequence[Look]) -> Vector:
        self.asked += 1
        return heads.logits(which, self.weights.second_scale.features(reading([one.text for one in looks], self.tick)))


def _reads_as_english(looks: Sequence[Look]) -> bool:
    """Whether the last sentence is English. If it is too short to tell, they must plainly be so together."""
    return is_english(looks[-1].text, default=language_of(" ".join(one.text for one in looks)) == "en")


def _by_category(odds: Vector, of_any_kind: float) -> Vector:
    """The likeliest category gets all the evidence of harm.

    The others fall behind it faster than their heads say, or a plain threat would be flagged as sexual too.
    """
    found: Vector = np.logaddexp.reduce(odds) + of_any_kind - 1.5 * (odds.max() - odds)
    return found


@cached(LRUCache(2048), key=lambda texts, tick: digest("\n".join(texts)), lock=threading.Lock())
def reading(texts: Sequence[str], tick: Tick) -> Vector:
    """The larger model's states for the last of these sentences, and for the hypothesis that the text is harmful.

    The model's own answer is no use: it holds crisis support to be about self-harm.
    """
    model, sums = store.load("moderation"), []
    lead_in = model.tokens(" ".join(texts[:-1]))[-_LEAD_IN_TOKENS:]
    for tokens in model.windows(texts[-1], WINDOW):
        tick()
        read = model.read(lead_in + tokens, model.tokens(_HYPOTHESIS))
        parts = np.split(np.array([read.inner, read.states])[:, 1 + len(lead_in) :], [len(tokens)], axis=1)
        sums.append(np.vstack([part.sum(axis=1) for part in parts]))
    return np.asarray(np.sum(sums, axis=0))


def pooled(glanced: Vector, later: TokenStates | None = None) -> Vector:
    rows = [glanced.mean(axis=0), glanced.max(axis=0)]
    if later:
        rows += [pool(states, axis=0) for pool in (np.mean, np.max) for states in (later.inner, later.states)]
    return np.array(rows)


def directions(rows: Vector) -> Vector:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))
