"""Sets each claim of an answer beside its evidence, and notes what can be seen without an entailment model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from passmuster.detectors.faithfulness import claims, hours, multilingual, signs
from passmuster.detectors.faithfulness.claims import Claim
from passmuster.detectors.faithfulness.evidence import SAME_SUBJECT, Evidence, Given
from passmuster.detectors.faithfulness.figure_check import FigureCheck, Standing
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.detectors.speech import acts, asides
from passmuster.inference import embedding
from passmuster.inference.interfaces import Tick
from passmuster.text import words
from passmuster.text.english import is_english
from passmuster.text.sentences import Sentence

# An answer is brief up to the first count of claims, and long from the second.
_BRIEF, _LONG = 2, 5
_WHOLE = 2
"""Evidence of up to this many passages is always read whole."""
_USUAL_ASIDE = 16
"""In tokens. The longer a sentence is than this, the surer the embedding must be that it claims nothing."""


@dataclass(eq=False)
class Case:
    claim: Claim
    terms: Sequence[str]
    passages: Sequence[Passage]
    standing: Standing
    likeness: multilingual.Likeness | None = None
    """Where the claim or its evidence is not in English."""
    signs: "signs.Signs | None" = None
    """Where both are."""
    new_words: Sequence[str] = ()


@dataclass
class Docket:
    """All that an answer has to answer for."""

    evidence: Evidence
    cases: list[Case] = field(default_factory=list)
    """The claims that are not a sentence of the documents word for word."""
    claims: int = 0
    invented: list[Sentence] = field(default_factory=list)
    """Sentences with a figure that cannot be traced, be they claims or asides."""
    strangeness: float = 0.0
    """The largest share of new words in a question that is no offer or request."""

    @cached_property
    def overview(self) -> list[float]:
        """What holds for all of its claims. Sizes are capped near the largest that were fitted on."""
        every = [case.signs for case in self.cases if case.signs]
        length = sum(one.length for one in every)
        new_words = {word for case in self.cases for word in case.new_words if words.stem(word)}
        return [
            # How brief the answer is, and how much of the evidence a premise holds.
            min(max((_LONG - self.claims) / (_LONG - _BRIEF), 0), 1),
            min(_WHOLE / max(self.evidence.size, 1), 1),
            math.log1p(min(self.claims, 20)),
            math.log1p(min(length, 300)),
            math.log1p(min(len(new_words), 60)),
            math.log1p(min(self.evidence.size, 150)),
            self.evidence.acting,
            any(source.has_records for source in self.evidence.sources),
            sum(one.new_share for one in every) / max(self.claims, 1),
            *(sum(one.length * one.reworded[run] for one in every) / max(length, 1) for run in range(3)),
        ]


def prepare(answer: str, given: Given, tick: Tick, *, by_meaning: bool = True) -> Docket:
    """Without `by_meaning` no model is run, and evidence in any language is found by shared words."""
    found = []
    for claim in claims.find(answer, given.question):
        tick()
        found.append((claim, words.terms(claim.text)))
    wanted = {term for _, terms in found for term in terms}.union(words.terms(given.question))
    clerk = _Clerk(answer, given, Evidence(given, wanted, tick), [claim for claim, _ in found], tick, by_meaning)
    for claim, terms in found:
        tick()
        clerk.take(claim, terms)
    return clerk.docket


class _Clerk:
    def __init__(
        self, answer: str, given: Given, evidence: Evidence, found: Sequence[Claim], tick: Tick, by_meaning: bool
    ) -> None:
        self.docket = Docket(evidence)
        self._answer, self._question, self._evidence, self._tick = answer, given.question, evidence, tick
        self._figures = FigureCheck(evidence, found, tick)
        self._alone = sum(claim.kind != "aside" for claim in found) == 1
        self._by_meaning = by_meaning
        self._week = hours.week_in(evidence)

    @cached_property
    def _answer_is_english(self) -> bool:
        return is_english(self._answer, self._question)

    def take(self, claim: Claim, terms: Sequence[str]) -> None:
        passages = self._evidence.bearing_on(terms, from_user=claim.kind != "agreement")
        if claim.kind != "aside" and any(claim.text == p.text for p in passages):
            self.docket.claims += 1
            return
        accented = any(not term.isascii() and not self._evidence.holding(term) for term in terms)
        english = is_english(claim.text, default=self._answer_is_english and not accented)
        if claim.kind == "aside":
            self._aside(claim, terms, passages)
        elif not self._by_meaning or (english and self._found_in_english(terms, passages)):
            case = self._case(claim, terms, passages, english=english)
            case.signs, case.new_words = signs.signs_of(claim.text, case.standing, passages, self._evidence, self._week)
        else:
            self._by_embedding(claim, terms, passages)

    def _found_in_english(self, terms: Sequence[str], passages: Sequence[Passage]) -> bool:
        if all(source.is_english for source in self._evidence.sources):
            return True
        covering = (p for p in passages if len(p.terms.intersection(terms)) >= SAME_SUBJECT * len(set(terms)))
        return any(is_english(passage.text, default=False) for passage in covering)

    def _by_embedding(self, claim: Claim, terms: Sequence[str], passages: Sequence[Passage]) -> None:
        meaning = embedding.embed(claim.text, self._tick)
        lean = max(multilingual.length(claim.text) - _USUAL_ASIDE, 0) / 3
        act = acts.act_of(meaning, lean) if claim.kind == "statement" else "claim"
        if act == "agreement" and claim.sentence.start == 0 and len(terms) <= acts.LONGEST_AGREEMENT:
            if statement := claims.agreed_to(self._question, alone=self._alone):
                self._by_embedding(Claim(claim.sentence, statement, "agreement"), words.terms(statement), passages)
        elif act != "claim" and acts.may_claim_nothing(claim.text):
            self._aside(claim._replace(kind="aside"), terms, passages)
        else:
            cosines = multilingual.nearest(
                meaning, terms, self._evidence, self._tick, from_user=claim.kind != "agreement"
            )
            case = self._case(claim, terms, list(cosines), english=False)
            case.likeness = multilingual.likeness(claim.text, cosines)

    def _case(self, claim: Claim, terms: Sequence[str], passages: Sequence[Passage], *, english: bool) -> Case:
        case = Case(claim, terms, passages, self._figures.standing(claim, passages, english=english))
        self.docket.claims += 1
        if case.standing >= Standing.MISPLACED:
            self.docket.invented.append(claim.sentence)
        self.docket.cases.append(case)
        return case

    def _aside(self, claim: Claim, terms: Sequence[str], passages: Sequence[Passage]) -> None:
        if self._figures.standing(claim, passages) == Standing.INVENTED:
            self.docket.invented.append(claim.sentence)
        if asides.is_open_question(claim.text):
            new = sum(not self._evidence.holding(term) and term not in self._evidence.asked for term in terms)
            self.docket.strangeness = max(self.docket.strangeness, (new + 1) / (len(terms) + 1))
