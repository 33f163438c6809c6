"""How well the evidence supports an answer, claim by claim.

Plain counts come first: new words, new names, new figures. They give odds against every claim. An entailment model
then reads the most doubtful claims beside their passages, and fitted weights combine its view with the counts.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from passmuster.detectors.faithfulness import cases, entailment, odds
from passmuster.detectors.faithfulness.cases import ClaimInContext, Docket
from passmuster.detectors.faithfulness.entailment import EntailmentOdds
from passmuster.detectors.faithfulness.evidence import Given
from passmuster.detectors.faithfulness.figure_check import Standing
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.errors import CheckError
from passmuster.inference.interfaces import Classifier, Tick
from passmuster.inference.languages import MULTILINGUAL, UNREADABLE, require_readable, unreadable
from passmuster.text.sentences import Sentence

# The model reads up to this many claims, and one more for every few beyond, but never more than the most.
_READ, _THEN_ONE_IN, _MOST_READ = 3, 8, 32
# Odds against a claim that are too slight to be worth a reading in a long answer.
_SLIGHT = 0.07
_ALWAYS_READ = 2
"""Of the claims in other languages."""
# The worst claim gets a second reading, beside other passages, if the odds against it are over this.
_AGAIN_FROM = 0.7
# Characters of evidence: for the first claims together, and the most for one.
_ANSWER_EVIDENCE, _MOST_EVIDENCE = 1050, 600
_DECLARED_EVIDENCE = 1600
# Only this many doubts add up, so that length alone cannot fail an answer.
_WORST = 4
_INVENTED_ODDS = 3.0
# A question can take for granted what nothing supports, and a sum can come out right by chance. Either lowers the
# score, but never fails the default threshold.
_UNCHECKED_ODDS = 0.24
_PRONOUNS = frozenset({"it", "its", "they", "their", "he", "his", "she", "her"})


@dataclass(frozen=True)
class Support:
    score: float
    """From 0 to 1, with the pass mark at 0.5."""
    claims: int
    unsupported: Sequence[Sentence]

    @property
    def share(self) -> float:
        """Of the claims that are supported."""
        return 1 - len(self.unsupported) / max(self.claims, len(self.unsupported), 1)


def support(answer: str, given: Given, tick: Tick, model: Classifier | None = None) -> Support:
    """Raises CheckError for a language that cannot be read. A declared `model` reads every claim."""
    languages = model.languages if model else MULTILINGUAL
    require_readable(languages, answer)
    docket = cases.prepare(answer, given, tick, by_meaning=model is None)
    if model:
        pairs = [(docket.evidence.premise(c.terms, c.passages, _DECLARED_EVIDENCE), c.claim.text) for c in docket.cases]
        found = verdict(docket, dict(zip(docket.cases, entailment.odds_against(pairs, model, tick), strict=True)))
    else:
        found = weigh(docket, odds.shipped(), lambda premise, case: entailment.read(premise, case, tick), tick)
    # With nothing retrieved that can be read, there is no telling.
    retrieved = [passage.text for source in docket.evidence.sources[: given.retrieved] for passage in source.passages]
    if found.unsupported and retrieved and all(unreadable(text, languages) for text in retrieved):
        raise CheckError(UNREADABLE)
    return found


def weigh(
    docket: Docket, weights: odds.OddsNetworks, read: Callable[[str, ClaimInContext], EntailmentOdds], tick: Tick
) -> Support:
    against = {case: odds.against(case, docket, weights) for case in docket.cases}
    premises = dict(doubtful(docket, against))
    for case, premise in premises.items():
        against[case] = odds.against(case, docket, weights, read(premise, case))
    for case in sorted(premises, key=against.__getitem__)[-1:]:
        if against[case] > _AGAIN_FROM and case.passages and (other := _other_premise(case, docket)) != premises[case]:
            against[case] = min(against[case], odds.against(case, docket, weights, read(other, case)))
    return verdict(docket, against)


def doubtful(docket: Docket, against: Mapping[ClaimInContext, float]) -> list[tuple[ClaimInContext, str]]:
    """The claims worth the model's time, each with its premise. The model cannot do sums, so it is spared those."""
    open_cases = [case for case in against if case.passages or docket.evidence.size]
    open_cases = [case for case in open_cases if case.standing not in (Standing.DERIVED, Standing.INVENTED)]
    count = min(_READ + max(len(docket.cases) - _READ, 0) // _THEN_ONE_IN, _MOST_READ)
    slight = _SLIGHT * (1 - docket.brevity)
    in_doubt = (case for case in open_cases if case.signs and against[case] > slight)
    chosen = sorted(in_doubt, key=lambda case: -against[case])[:count]
    # Words tell little across languages, so there claims are ranked by meaning, and read beside their passages alone.
    suspicion = {case: case.likeness.suspicion for case in open_cases if case.likeness and case.likeness.in_doubt}
    ranked = sorted(suspicion, key=lambda case: -suspicion[case])
    foreign = ranked[:_ALWAYS_READ] + [case for case in ranked[_ALWAYS_READ:_MOST_READ] if suspicion[case] > 1]
    return [(case, premise_for(case, docket)) for case in chosen + foreign]


def premise_for(case: ClaimInContext, docket: Docket) -> str:
    if case.likeness:
        return docket.evidence.premise(case.terms, case.passages, _length(case.passages))
    budget = min(_ANSWER_EVIDENCE // min(len(docket.cases), _READ), _MOST_EVIDENCE)
    return docket.evidence.premise(case.terms, case.passages, budget, docket.evidence.latest)


def verdict(docket: Docket, against: Mapping[ClaimInContext, float]) -> Support:
    doubts = dict.fromkeys(docket.invented, _INVENTED_ODDS)
    listed = [(case.claim.sentence, value) for case, value in against.items()]
    for sentence, value in listed:
        doubts[sentence] = max(doubts.get(sentence, 0.0), value if docket.evidence.size else _INVENTED_ODDS)
    worst = sorted(doubts, key=lambda sentence: -doubts[sentence])
    sums = np.convolve([*(doubts[sentence] for sentence in worst), 0.0], np.ones(_WORST))[_WORST - 1 :]
    # The worst claims, down to where the rest would pass without them.
    unsupported = sorted(sentence for sentence, total in zip(worst, sums, strict=False) if total > 1)
    derived = any(case.standing == Standing.DERIVED for case in against)
    total = max(float(sums[0]), _UNCHECKED_ODDS * max(docket.strangeness, derived))
    return Support(1 / (1 + total), docket.claims, unsupported)


def _other_premise(case: ClaimInContext, docket: Docket) -> str:
    """In English the best passage alone, as the others can mislead the model. Otherwise more, found by shared words."""
    evidence, passages = docket.evidence, case.passages[:1]
    if case.likeness:
        by_words = evidence.bearing_on(case.terms, from_user=case.claim.kind != "agreement")
        passages = list(dict.fromkeys([*case.passages, *by_words[:2]]))
    return evidence.premise(case.terms, passages, _length(passages), () if case.likeness else evidence.latest)


def _length(passages: Sequence[Passage]) -> int:
    """Room for the passages, and for the sentence before the best if that says who "it" is."""
    earlier = [p.previous for p in passages[:1] if p.previous and _PRONOUNS.intersection(p.text[:20].lower().split())]
    return min(sum(len(passage.text) + 1 for passage in {*passages, *earlier}), _MOST_EVIDENCE)
