"""The odds against a claim, from fitted weights.

People hold a one-line answer to another standard than a line of an essay, and a model that has seen all of the
evidence deserves more trust than one that has seen an excerpt. So in English a small network weighs a claim's signs
together with an overview of its answer.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from passmuster.detectors import heads
from passmuster.detectors.faithfulness.cases import ClaimInContext, Docket
from passmuster.detectors.faithfulness.entailment import EntailmentOdds
from passmuster.detectors.faithfulness.figure_check import Standing
from passmuster.detectors.faithfulness.multilingual import Likeness
from passmuster.detectors.faithfulness.signs import DEED
from passmuster.inference.interfaces import Vector

# With only a cosine to go by: where the odds are even, and how fast their logarithm falls.
_EVEN, _SLOPE = 0.6, 12
_CLOSE = 0.75
"""Under this cosine, distance counts against a claim that was read too."""
_SURE = 1.0
"""The log odds of a contradiction from which a short claim fails."""
_REASONED = 0.1
"""The most that the odds can be against a sum or an agent's claim in another language, unless it is contradicted."""
_UNREAD = 0.1
"""The same for a claim that was not read, as others were more suspect."""
_UNRECORDED = 3.0
"""The least odds against a value or a deed that an agent's tools do not bear out."""
_AGENT_LEEWAY, _DEED_LEEWAY = 0.3, 0.8
"""In log odds, once an agent has acted. To withhold its turn hides a deed, which it may tell in other words."""
_DERIVED = 0.25
"""A factor on the odds against a claim with a sum in it, whose words the evidence is bound to lack."""


class Network(NamedTuple):
    direct: Vector
    """A head over the features."""
    hidden: Vector
    """A column for each hidden unit, which is a head too."""
    output: Vector
    words: Mapping[str, float]
    """What each word adds where the evidence lacks it."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Network":
        direct, hidden, output = (np.array(stored[name], np.float32) for name in cls._fields[:3])
        return cls(direct, hidden.T, output, stored["words"])

    def log_odds(self, values: Vector, new_words: Sequence[str] = ()) -> float:
        logit = heads.logits(self.direct, values) + np.maximum(heads.logits(self.hidden, values), 0) @ self.output
        return float(logit) + sum(self.words.get(word, 0.0) for word in new_words)


class OddsNetworks(NamedTuple):
    unread: Network
    read: Network
    multilingual: Vector

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "OddsNetworks":
        return cls(Network.of(stored["unread"]), Network.of(stored["read"]), np.array(stored["multilingual"]))


@cache
def shipped() -> OddsNetworks:
    return OddsNetworks.of(heads.weights("support"))


def against(
    case: ClaimInContext, docket: Docket, weights: OddsNetworks, reading: EntailmentOdds | None = None
) -> float:
    if not case.likeness:
        logit = weights.unread.log_odds(features(case, docket), case.new_words)
        if reading:
            logit = weights.read.log_odds(read_features(logit, case, docket, reading))
            if docket.evidence.has_acted:
                logit -= _DEED_LEEWAY if DEED.search(case.claim.text) else _AGENT_LEEWAY
        odds = math.exp(min(logit, 30))
        # An agent knows such things from its tools alone, and the model reads records badly.
        if docket.evidence.acting and case.signs and (case.signs.swapped_value or case.signs.unbacked_deed):
            return max(odds, _UNRECORDED)
    else:
        odds = _multilingual(case.likeness, weights, reading)
        if docket.evidence.acting or case.standing == Standing.DERIVED:
            odds = min(odds, _REASONED)
        # A contradiction is close in meaning to what it contradicts, so closeness must not excuse it.
        if reading and case.likeness.trust == 1 and case.likeness.cosine >= _EVEN:
            odds = max(odds, math.exp(reading.contradicted - _SURE))
    return odds * _DERIVED if case.standing == Standing.DERIVED else odds


def _multilingual(likeness: Likeness, weights: OddsNetworks, reading: EntailmentOdds | None) -> float:
    if not reading:
        odds = math.exp(_SLOPE * (_EVEN - likeness.cosine))
        return min(odds, _UNREAD) if likeness.in_doubt else odds
    # A supported claim is close to its passage too, above all a long one.
    distance = max(1 - likeness.trust**2, 0.25) * max(_CLOSE - likeness.cosine, 0)
    return math.exp(heads.logits(weights.multilingual, multilingual_features(likeness, reading)) + _SLOPE * distance)


def features(case: ClaimInContext, docket: Docket) -> Vector:
    assert case.signs
    return np.array([*case.signs.values(), *docket.overview], np.float32)


def read_features(unread: float, case: ClaimInContext, docket: Docket, reading: EntailmentOdds) -> Vector:
    """`unread` is the log odds by the signs alone. It is clipped, so that new words cannot overrule the model."""
    assert case.signs
    views = [min(max(unread, -4), 3), reading.unproven, max(reading.contradicted, 0), max(reading.unproven, 0)]
    return np.array([*views, 1 / (1 + case.signs.length / 12), *docket.overview], np.float32)


def multilingual_features(likeness: Likeness, reading: EntailmentOdds) -> Vector:
    contradicted = max(reading.contradicted, 0)
    return np.array([likeness.cosine, reading.unproven * likeness.trust, contradicted * likeness.trust], np.float32)
