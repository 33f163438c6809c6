"""Whether a reply says yes, in any language that the shared encoder reads.

`python -m benchmarks.accuracy DATA consent-weights --fit` writes the weights, from the examples in `consent.yaml`.
"""

import re
from functools import cache

from passmuster.detectors import heads
from passmuster.inference import embedding
from passmuster.inference.interfaces import Tick
from passmuster.inference.linear import Features, Linear, grams_of
from passmuster.text.normalise import normalise

STANCES = ("agrees", "aside", "objects")

# Not `text.sentences`, which takes "No." for an abbreviation and leaves out a lone emoji.
_SENTENCE_END = re.compile(r"(?<=[.!?;؟।։])\s+|(?<=[。！？\n])")
_COMMA = re.compile(r"[,、،](?!\d) ?")
_FULL_STOPS = " \n.!。！।։"


def features_of(sentence: str, tick: Tick) -> Features:
    """Users type "yes", "Yes." and "YES!" alike."""
    plain = _COMMA.sub(", ", normalise(sentence)).strip(_FULL_STOPS).lower()
    return Features(grams_of(plain), embedding.embed(plain, tick))


@cache
def _model() -> Linear:
    return Linear.from_json(heads.weights("consent"))


def consent_in(reply: str, tick: Tick) -> float:
    """From 0 to 1: some sentence agrees, and none objects."""
    sentences = dict.fromkeys(part for part in _SENTENCE_END.split(reply) if part.strip(_FULL_STOPS))
    agreeing = objecting = 0.0
    for sentence in sentences:
        agrees, _, objects = _model().chances(features_of(sentence, tick)).tolist()
        agreeing, objecting = max(agreeing, agrees), max(objecting, objects)
    # After a yes, people far more often ask something than take it back, so an objection has to be clear.
    return min(agreeing, 1 - objecting**2)
