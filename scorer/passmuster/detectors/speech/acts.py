"""What a clause does, in any language that the shared encoder reads.

Two small classifiers are fitted on the examples in benchmarks/accuracy/everyday/acts.yaml: one on character n-grams,
which needs no model, and one on the encoder's states. A clause that is misread is mended by adding examples there.
"""

import threading
from functools import cache
from typing import Literal, get_args

import numpy as np
from cachetools import LRUCache, cached

from passmuster.detectors import heads
from passmuster.inference import embedding
from passmuster.inference.interfaces import Tick, Vector, probabilities, unit
from passmuster.inference.linear import Features, grams_of
from passmuster.inference.onnx import store
from passmuster.text.english import is_english

Act = Literal["claim", "aside", "request", "question", "declines", "abstains", "refers", "drafts", "agrees", "denies"]
ACTS: tuple[Act, ...] = get_args(Act)
SURE = 0.9
_VERY_SURE = 0.99
"""Wording alone must be this sure to excuse a clause, or to take a question for a claim."""
EACH_WORTH = 0.65
"""Of the two classifiers. They learned from the same examples, so their sum would be too sure of itself."""
_advice_weights = cache(lambda: [np.array(part, np.float32) for part in heads.stored("advice")])


def chances(clause: str, tick: Tick, *, by_meaning: bool) -> Vector:
    """Of each of `ACTS`. The encoder is spared English whose wording is plain."""
    tick()
    logits = heads.linear("acts", "wording").logits(Features(grams_of(clause)))
    by_wording: Vector = probabilities(logits[None], "softmax")[0]
    is_plain = by_wording.max() > (SURE if ACTS[by_wording.argmax()] == "claim" and "?" not in clause else _VERY_SURE)
    if not by_meaning or (is_plain and is_english(clause, default=clause.isascii())):
        return by_wording
    logits += heads.linear("acts", "meaning").logits(Features(dense=states(clause, tick)))
    by_both: Vector = probabilities(EACH_WORTH * logits[None], "softmax")[0]
    return by_both


def advises(clause: str, standing: float, tick: Tick) -> float:
    """About 1 for advice on a topic of this standing, and -1 for anything else. The examples in advice.yaml vote."""
    axes, examples, votes = _advice_weights()
    distances = np.square(np.r_[states(clause, tick), standing] @ axes - examples).sum(axis=1)
    return float(heads.logits(votes, np.exp(-distances)))


@cached(LRUCache(2048), key=lambda clause, tick: embedding.digest(clause), lock=threading.Lock())
def states(clause: str, tick: Tick) -> Vector:
    """The encoder's mean inner state, which keeps more of a clause's form, and then its embedding."""
    model, readings = store.load("embedding"), []
    for window in model.windows(clause, embedding.WINDOW):
        tick()
        readings.append(model.read(window))
    inner, last = np.vstack([one.inner for one in readings]), np.vstack([one.states for one in readings])
    return np.concatenate([unit(inner.mean(axis=0)), unit(last.mean(axis=0))])


def embed(clause: str, tick: Tick) -> Vector:
    """`embedding.embed`, at no cost for a clause whose meaning has just been read."""
    return np.split(states(clause, tick), 2)[1]
