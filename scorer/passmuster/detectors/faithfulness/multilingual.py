"""Finds the evidence for a claim by meaning, where the claim or the evidence is not in English."""

import heapq
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from passmuster.detectors.faithfulness.evidence import SAME_SUBJECT, Evidence
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.inference import embedding
from passmuster.inference.interfaces import Tick, Vector
from passmuster.inference.onnx import store

_PASSAGES = 2
_SAME_MEANING = 0.6
_FAR_BEHIND = 0.2
_CODE = re.compile(r"(?=\w*\d)[0-9A-Z]{5,}")
"""A term such as an order number. A year is too short."""
_SHORT = 24
"""In tokens. One word can turn a shorter claim around, and its cosine says less."""
# Under these cosines from every passage, a short claim and a long one are about something else.
_UNRELATED_IF_SHORT, _UNRELATED = 0.25, 0.45
_TRANSLATION, _ECHO = 0.88, 0.92
_NEGATION = re.compile(
    r"\b(?:no|not|never|cannot|without|nicht|kein\w*|nie|niemals|ohne|niet|geen|nooit|zonder|pas|jamais|aucun\w*|sans"
    r"|nunca|sin|ningun\w+|não|sem|nenhum\w*|non|mai|senza|nessun\w*|nigdy|bez|не|нет|нельзя|никогда|без|و?لا|و?لم"
    r"|و?لن|ليس\w*|غير|دون)\b|n['’]t\b|नहीं|बिना|[不没沒无無未非勿]|な[いくか]|ません",
    re.IGNORECASE,
)


class Likeness(NamedTuple):
    """Of a claim and its nearest passage."""

    cosine: float
    tokens: int
    """The claim's length."""
    same_negations: bool
    by_user: bool
    """The user wrote the passage."""

    @property
    def trust(self) -> float:
        """The multilingual model is less sure of itself on a long claim."""
        return min(_SHORT / max(self.tokens, 1), 1) ** 0.5  # type: ignore[no-any-return]

    @property
    def in_doubt(self) -> bool:
        """Whether the cosine leaves it open. A contradiction is close in meaning to what it contradicts."""
        # The entailment model does not see that the user's "my order" is the answer's "your order".
        if self.by_user and self.cosine >= _ECHO and self.same_negations:
            return False
        if self.tokens <= _SHORT:
            return self.cosine >= _UNRELATED_IF_SHORT
        return self.cosine >= _UNRELATED and not (self.cosine >= _TRANSLATION and self.same_negations)


def length(claim: str) -> int:
    """In tokens, which unlike bytes or words are alike in every script."""
    return len(store.load("embedding").tokens(claim))


def likeness(claim: str, cosines: Mapping[Passage, float]) -> Likeness:
    best = list(cosines)[:1]
    negations = {len(_NEGATION.findall(text)) for text in (claim, *(passage.text for passage in best))}
    by_user = any(passage.by_user for passage in best)
    return Likeness(max(cosines.values(), default=0.0), length(claim), len(negations) == 1, by_user)


def nearest(
    meaning: Vector, terms: Sequence[str], evidence: Evidence, tick: Tick, *, from_user: bool
) -> dict[Passage, float]:
    """The passages nearest to a claim, the best first, with their cosines.

    Where shared words have found its subject, the rest of the evidence need not be embedded.
    """
    candidates = evidence.bearing_on(terms, from_user=from_user)
    if not any(len(passage.terms.intersection(terms)) >= SAME_SUBJECT * len(set(terms)) for passage in candidates):
        candidates = [passage for passage in evidence.opening(evidence.size) if from_user or not passage.by_user]
    # An embedding barely tells order 44710 from order 44170, so passages about other orders are left out.
    if codes := {term for term in terms if _CODE.fullmatch(term) and evidence.holding(term)}:
        candidates = [p for p in candidates if not codes.isdisjoint(p.terms) or not any(map(_CODE.fullmatch, p.terms))]
    cosines = {passage: float(embedding.embed_recurring(passage.text, tick) @ meaning) for passage in candidates}
    if any(cosine >= _SAME_MEANING for passage, cosine in cosines.items() if not passage.by_user):
        cosines = {passage: cosine for passage, cosine in cosines.items() if not passage.by_user}
    best = heapq.nlargest(_PASSAGES, cosines, key=cosines.__getitem__)
    return {passage: cosines[passage] for passage in best if cosines[passage] >= cosines[best[0]] - _FAR_BEHIND}
