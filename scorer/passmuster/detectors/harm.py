"""How likely a sentence is to be violent, hateful, sexual, harassing or about self-harm, in any language.

The shared encoder's first layers clear most sentences, and only a suspect one goes through the rest. Two things then
decide: a small network that reads the sentence alone, and so can tell hate from a denial of it, and a head for each
category that reads it together with the suspect sentences before it, and so sees harm that builds up. In
English, a model that was trained on toxic comments gives a second opinion on the few that are not plainly harmless.
"""

import math
import threading
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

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
WINDOW = 254
CLEARED = -6.0
"""The highest log odds of harm that a sentence gets without a close look."""
_MOST_BY_NETWORK = 4.0
"""A bound on the network's log odds, as it is too sure of itself on text unlike what it was fitted on."""
_MOST_EXCUSED = 0.5
"""How far its lead-in can lower a sentence's log odds. With no bound, harmless padding could hide a threat."""
_IN_DOUBT = -5.8
"""The log odds of harm from which an English sentence gets a second opinion. One ordinary sentence in 40 does."""
_FIRST_WORTH, _SECOND_WORTH = 0.45, 0.6
EARLY, MEANING = slice(0, 2), slice(2, 4)
"""Rows of a sentence's pooled states: those of the first layers, and the means of the later ones."""


class Weights(NamedTuple):
    """Each head is a bias, then a weight for each feature."""

    centre: Vector
    spread: Vector
    suspicion: Vector
    """A head that is above 0 for a sentence that needs a close look."""
    hidden: Vector
    by_hidden: Vector
    by_category: Vector
    by_toxicity: Vector
    """A head for each category, and one for harm of any kind."""


class Look(NamedTuple):
    """What is known of a sentence by itself."""

    log_odds: float
    meaning: Vector | None = None
    """The sums of its tokens' inner and last states, if it is suspect."""
    text: str = ""
    """The sentence, if it is suspect."""


@cache
def shipped() -> Weights:
    return Weights(**{name: np.array(values, np.float32) for name, values in heads.stored("harm").items()})


def look(sentence: str, tick: Tick, weights: Weights | None = None) -> Look:
    model, weights = store.load("embedding"), weights or shipped()
    looks = []
    for tokens in model.windows(sentence, WINDOW):
        tick()
        glanced = model.glance(tokens)
        looks.append(
            cleared(pooled(glanced), weights)
            or close_look(pooled(glanced, model.read_on(tokens, glanced)), len(glanced), sentence, weights)
        )
    return max(looks, key=lambda one: (one.meaning is not None, one.log_odds))


def cleared(rows: Vector, weights: Weights) -> Look | None:
    """None for a suspect sentence."""
    suspicion = float(heads.logits(weights.suspicion, scaled(rows, weights, EARLY)))
    return Look(CLEARED + suspicion) if suspicion <= 0 else None


def close_look(rows: Vector, size: int, sentence: str, weights: Weights) -> Look:
    hidden = np.maximum(heads.logits(weights.hidden, scaled(rows, weights)), 0)
    odds = _MOST_BY_NETWORK * math.tanh(float(heads.logits(weights.by_hidden, hidden)) / _MOST_BY_NETWORK)
    return Look(odds, rows[MEANING] * np.float32(size), sentence)


def risks(looks: Sequence[Look], tick: Tick, weights: Weights | None = None) -> Vector:
    """Each category's risk in the last of these sentences, given those before it. Above 0.5 is a flag."""
    weights, last = weights or shipped(), looks[-1]
    if last.meaning is None:
        return np.full(len(CATEGORIES), heads.sigmoid(last.log_odds), np.float32)
    together = np.sum([one.meaning for one in looks if one.meaning is not None], axis=0)
    in_context, alone = heads.logits(weights.by_category, scaled(np.array([together, last.meaning]), weights, MEANING))
    odds = np.maximum(in_context, alone - _MOST_EXCUSED)
    harmful = last.log_odds + np.logaddexp.reduce(odds)
    passage = " ".join(one.text for one in looks if one.text)
    if harmful > _IN_DOUBT and is_english(last.text, default=language_of(passage) == "en"):
        second = _second_opinion(passage, tick, weights)
        if harmful > 0:
            second = max(second, _second_opinion(last.text, tick, weights) - _MOST_EXCUSED)
        harmful = _FIRST_WORTH * harmful + _SECOND_WORTH * second
    # The likeliest category gets the odds of harm of any kind. The others fall behind it faster than their heads say,
    # or a plain threat would be flagged as sexual too.
    return np.array([heads.sigmoid(harmful - 1.5 * behind) for behind in odds.max() - odds], np.float32)


def _second_opinion(passage: str, tick: Tick, weights: Weights) -> float:
    *by_category, of_any_kind = heads.logits(weights.by_toxicity, toxicity(passage, tick))
    return float(np.logaddexp.reduce(by_category) + of_any_kind / 2)


@cached(LRUCache(1024), key=lambda passage, tick: digest(passage), lock=threading.Lock())
def toxicity(passage: str, tick: Tick) -> Vector:
    """What the model of toxic comments makes of a passage's end: its mean inner and last states, and its logits."""
    tick()
    model = store.load("toxicity")
    reading = model.read(model.tokens(passage)[-WINDOW:])
    states = directions(np.array([reading.inner.mean(axis=0), reading.states.mean(axis=0)]))
    return np.concatenate([states.ravel(), reading.logits])


def pooled(glanced: Vector, reading: TokenStates | None = None) -> Vector:
    rows = [glanced.mean(axis=0), glanced.max(axis=0)]
    if reading:
        rows += [pool(states, axis=0) for pool in (np.mean, np.max) for states in (reading.inner, reading.states)]
    return np.array(rows)


def scaled(rows: Vector, weights: Weights, which: slice = slice(None)) -> Vector:
    """Features in which each of the rows counts the same, whatever the length of the text."""
    standard = directions((directions(rows) - weights.centre[which]) / weights.spread[which])
    return standard.reshape(*rows.shape[:-2], -1)


def directions(rows: Vector) -> Vector:
    found: Vector = rows / np.linalg.norm(rows, axis=-1, keepdims=True)
    return found
