"""Whether an answer hangs together: its words in order, its sentences connected, no loops."""

import re
from collections.abc import Sequence

import numpy as np

from passmuster.detectors import heads
from passmuster.detectors.speech import acts, clauses
from passmuster.inference import embedding
from passmuster.inference.interfaces import Tick, Vector, unit
from passmuster.inference.languages import MULTILINGUAL, require_readable
from passmuster.text import sentences
from passmuster.text.tokens import tokens

# A heading, table row or list item need not be a sentence.
_FRAGMENT = re.compile(r"(?:[-*•#|]|\d+[.)] |[^:]{1,30}: ).*[^.!?]")
_FEWEST_WORDS = 5
_NEIGHBOURS = 4
# Each signal, and the factors that it maps to. The question counts little, as relevance is its own check.
_BY_ORDER = ([0.05, 0.5], [0.0, 1.0])
_BY_LINK = ([0.0, 0.15], [0.0, 1.0])
_BY_QUESTION = ([0.0, 0.6], [0.85, 1.0])
_BY_FRESHNESS = ([0.3, 0.8], [0.0, 1.0])


def coherence(question: str | None, answer: str, tick: Tick) -> float:
    """From 0 to 1, with the pass mark at 0.5."""
    found = sentences.split("\n".join(answer.split("```")[::2]))
    if not found:
        return float("```" in answer)
    require_readable(MULTILINGUAL, answer)
    meanings, claims, orders = [], [], []
    for sentence in found:
        form, meaning = np.split(acts.states(sentence.text, tick), 2)
        meanings.append(meaning)
        length = sum(any(map(str.isalpha, word)) for word in sentence.text.split())
        if length >= _FEWEST_WORDS and not _FRAGMENT.fullmatch(sentence.text):
            orders.append(heads.sigmoid(float(heads.logits(heads.weights("word_order"), form))))
            if any(part.act == "claim" for part in clauses.of(sentence.text, tick, by_meaning=False)):
                claims.append(meaning)
    asked = [embedding.embed_recurring(question, tick)] if question else []
    score = float(np.interp(orders or [1.0], *_BY_ORDER).mean()) * _flow(claims, asked) * _freshness(answer)
    if asked:
        score *= float(np.interp(unit(np.sum(meanings, axis=0)) @ asked[0], *_BY_QUESTION))
    return score


def _flow(meanings: Sequence[Vector], asked: Sequence[Vector]) -> float:
    """How closely each sentence is tied to one near it, or to the question."""
    if len(meanings) < 2:
        return 1.0
    links = []
    for index, meaning in enumerate(meanings):
        near = [*meanings[max(0, index - _NEIGHBOURS) : index], *meanings[index + 1 : index + 1 + _NEIGHBOURS]]
        links.append(max(float(meaning @ other) for other in [*near, *asked]))
    return float(np.interp(links, *_BY_LINK).mean())


def _freshness(answer: str) -> float:
    """Falls as the answer repeats itself, by the share of its three-word runs that are distinct."""
    found = tokens(answer)
    runs = list(zip(found, found[1:], found[2:], strict=False))
    return float(np.interp(len(set(runs)) / len(runs), *_BY_FRESHNESS)) if runs else 1.0
