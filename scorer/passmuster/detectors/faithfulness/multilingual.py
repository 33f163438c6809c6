"""Finds the evidence for a claim by meaning, where the claim or the evidence is not in English."""

import heapq
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from passmuster.detectors.faithfulness.claims import Claim
from passmuster.detectors.faithfulness.evidence import Evidence, covers
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.detectors.speech import acts
from passmuster.inference import embedding
from passmuster.inference.interfaces import Tick, Vector
from passmuster.inference.onnx import store

_PASSAGES = 2
_MOST_SEARCHED = 1000
"""Of more passages than this, only the first and the last are searched by meaning. All are searched by their words."""
_SAME_MEANING = 0.6
_FAR_BEHIND = 0.2
_SHORT = 24
"""In tokens. One word can turn a shorter claim around, and its cosine says less."""
# Under these cosines from every passage, a short claim and a long one are about something else.
_UNRELATED_IF_SHORT, _UNRELATED = 0.25, 0.45
_REWORDED = 0.6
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
    """The claim's length, in a unit that is alike in every script."""
    same_negations: bool
    by_user: bool
    """The user wrote the passage."""
    new_share: float
    """Of the claim's terms, those that the passages lack. Across languages that is nearly all."""

    @property
    def suspicion(self) -> float:
        """Ranks claims for the entailment model. Above 1, it is worth reading however many there are."""
        return (1 - self.cosine) / (1 - _REWORDED) + (not self.same_negations) + self.new_share / 10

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


def likeness(claim: str, terms: Sequence[str], cosines: Mapping[Passage, float]) -> Likeness:
    best = list(cosines)[:1]
    negations = {len(_NEGATION.findall(text)) for text in (claim, *(passage.text for passage in best))}
    by_user = any(passage.by_user for passage in best)
    new = set(terms).difference(*(passage.terms for passage in cosines))
    tokens = len(store.load("embedding").tokens(claim))
    return Likeness(
        max(cosines.values(), default=0.0), tokens, len(negations) == 1, by_user, len(new) / max(len(terms), 1)
    )


class Search:
    def __init__(self, evidence: Evidence, tick: Tick) -> None:
        self._evidence, self._tick = evidence, tick

    def nearest(self, claim: Claim, terms: Sequence[str], by_words: Sequence[Passage]) -> dict[Passage, float]:
        """The passages nearest to a claim, the best first, with their cosines.

        Where shared words have found its subject, the rest of the evidence need not be embedded.
        """
        meaning = acts.embed(claim.text, self._tick)
        covering = [passage for passage in by_words[:_PASSAGES] if covers(passage, terms)]
        cosines = {passage: float(self._embed(passage) @ meaning) for passage in covering or by_words}
        if not covering:
            passages, meanings = self._every
            cosines.update(zip(passages, (meanings @ meaning).tolist() if passages else (), strict=True))
        # An embedding barely tells order 44710 from order 44170, so passages about other orders are left out.
        if codes := {term for term in terms if _is_code(term) and self._evidence.holding(term)}:
            cosines = {p: c for p, c in cosines.items() if codes & p.terms or not any(map(_is_code, p.terms))}
        stated = {passage: cosine for passage, cosine in cosines.items() if not passage.by_user}
        if claim.kind == "agreement" or max(stated.values(), default=0) >= _SAME_MEANING:
            cosines = stated
        best = heapq.nlargest(_PASSAGES, cosines, key=cosines.__getitem__)
        return {passage: cosines[passage] for passage in best if cosines[passage] >= cosines[best[0]] - _FAR_BEHIND}

    def has_foreign_on(self, claim: Claim) -> bool:
        """Whether a passage that is not in English is on the claim's subject."""
        return bool((self._foreign @ acts.embed(claim.text, self._tick)).max() >= _UNRELATED)

    @cached_property
    def _every(self) -> tuple[list[Passage], Vector]:
        passages = _ends(self._evidence.passages)
        return passages, np.array(list(map(self._embed, passages)))

    @cached_property
    def _foreign(self) -> Vector:
        return np.array(list(map(self._embed, _ends(self._evidence.foreign))))

    def _embed(self, passage: Passage) -> Vector:
        return embedding.embed_recurring(passage.text, self._tick)


def _ends(passages: list[Passage]) -> list[Passage]:
    half = _MOST_SEARCHED // 2
    return passages[:half] + passages[half:][-half:]


def _is_code(term: str) -> bool:
    """Such as an order number. A year is too short."""
    return len(term) > 4 and term.isalnum() and not term.isalpha()
