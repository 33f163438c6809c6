"""What speaks for or against a claim before any model has read it: new words, new names, new figures."""

import math
import re
from collections.abc import Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from passmuster.detectors.faithfulness import flags, hours
from passmuster.detectors.faithfulness.evidence import DONE, Evidence, only_looks, pairs_of
from passmuster.detectors.faithfulness.figure_check import Standing
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.text import words

_WORD_OR_NUMBER = re.compile(r"[a-z]+|\d+")
DEED = re.compile(
    r"\b(?:(?:i|we)(?:['’]ve| have)(?: \w+ly| now| just| already)?|(?:been|was|were) successfully) "
    r"(?!(?:check|review|retriev|locat|look|search|tri|not|verifi|receiv|reach|confirm)ed)(\w+ed|sent|made|paid|set)\b",
    re.IGNORECASE,
)
_RULE = frozenset({"can", "cannot", "may", "must", "should", "if", "only", "will", "before", "unless"})
# The words on one side of a bar contradict those on the other.
_OPPOSED = """before earlier prior|after later; above over|below under; more higher greater|less fewer lower; most
    maximum highest|least minimum lowest; increase increased increases rose grew up|decrease decreased
    decreases fell declined dropped down; open opens|closed closes; enabled|disabled; included
    includes|excluded excludes; available|unavailable; allowed permitted|prohibited forbidden banned;
    required mandatory must|optional; always|never sometimes; all every|some few; accepted approved|rejected
    denied declined; won|lost; first|last; inside indoor|outside outdoor; succeeded successful|failed
    unsuccessful; active|inactive; free|paid; high|low; he his him|she her; positive|negative; better
    best|worse worst; large larger big|small smaller; left|right"""
_SIDES = [[set(side.split()) for side in pair.split("|")] for pair in _OPPOSED.split(";")]


class Signs(NamedTuple):
    distant_figure: float
    counted_figure: float
    invented_figure: float
    new_name: float
    swapped_value: float
    """A code in capitals or a surname, where a record on the claim's subject has another."""
    new_terms: float
    new_share: float
    new_run: float
    """The most new terms in a row."""
    any_new: float
    asked_share: float
    """Of terms that only the user's questions have."""
    distant_share: float
    """Of terms that the evidence has, but not in the passages about this claim."""
    new_pair_share: float
    new_pairs: float
    best_passage_share: float
    new_negation: float
    lost_negation: float
    opposite: float
    replaced_word: float
    """The passages have another word between the neighbours of a new one."""
    added_word: float
    """They have those neighbours side by side."""
    left_out_share: float
    """Of the terms of the closest clause."""
    new_figure_pair: float
    """A figure counts something else than it does in the passages."""
    from_record: float
    """The best passage is a JSON record."""
    beside_record: float
    addresses_user: float
    unbacked_deed: float
    """It says that something has been done for the user, and no tool or document says so."""
    labelled: float
    """The claim has the form "label: value"."""
    size: float
    length: int
    """In words, small ones too."""
    reworded: tuple[float, ...]
    """The shares of its words, and of its runs of two and of four, that the passages lack."""
    flags: flags.Flags
    hours: hours.Hours

    def values(self) -> list[float]:
        *plain, length, reworded, by_flags, by_hours = self
        return [*plain, math.log1p(length), *reworded, *by_flags, *by_hours]


def signs_of(
    claim: str, standing: Standing, passages: Sequence[Passage], evidence: Evidence, week: hours.Week
) -> tuple[Signs, list[str]]:
    """The signs, and the words that the evidence lacks. Figures count by their standing alone."""
    if standing == Standing.DERIVED:  # The month of a date that was worked out is no new name.
        claim = " ".join(word for word in claim.split() if word.lower() not in words.MONTHS)
    every = words.terms(claim)
    ordered = [term for term in every if term.isalpha()]
    terms, pairs = set(ordered), list(pairwise(every))
    size = max(len(terms), 1)
    near = {term for passage in passages for term in passage.terms}
    absent = {term for term in terms if not evidence.holding(term)}
    new = absent - evidence.asked
    known_pairs = set().union(*map(pairs_of, passages))
    new_pairs = sum(pair not in known_pairs for pair in pairs)
    parts = [part for passage in passages for part in passage.parts]
    closest = max(parts, key=lambda part: len(terms.intersection(part.terms) - {"not"}), default=None)
    negated = closest is not None and "not" in closest.terms
    wording = _WORD_OR_NUMBER.findall(claim.lower())
    original = _WORD_OR_NUMBER.findall(" ".join(passage.text for passage in passages).lower())
    said, source = set(wording), set(original)
    threes = zip(wording, wording[1:], wording[2:], strict=False)
    around_new = {(before, after) for before, word, after in threes if word not in source and words.stem(word)}
    signs = Signs(
        distant_figure=standing == Standing.DISTANT,
        counted_figure=standing == Standing.COUNTED,
        invented_figure=standing >= Standing.MISPLACED,
        new_name=not new.isdisjoint(words.terms(" ".join(filter(str.istitle, claim.split()[1:])))),
        swapped_value=_swaps_value(claim, new, passages),
        new_terms=math.log1p(len(new)),
        new_share=len(new) / size,
        new_run=math.log1p(
            max((len(list(run)) for is_new, run in groupby(ordered, new.__contains__) if is_new), default=0)
        ),
        any_new=bool(new),
        asked_share=len(absent - new) / size,
        distant_share=len(terms - near - absent) / size,
        new_pair_share=new_pairs / max(len(pairs), 1),
        new_pairs=math.log1p(new_pairs),
        best_passage_share=max((len(terms & passage.terms) for passage in passages), default=0) / size,
        new_negation="not" in terms and not negated,
        lost_negation=negated and "not" not in terms,
        opposite=_opposed(said - source, source - said),
        replaced_word=not around_new.isdisjoint(zip(original, original[2:], strict=False)),
        added_word=not around_new.isdisjoint(pairwise(original)),
        left_out_share=len(set(closest.terms) - set(every)) / max(len(closest.terms), 1) if closest else 0,
        new_figure_pair=any(pair[0][0].isdigit() and pair[1].isalpha() and pair not in known_pairs for pair in pairs),
        from_record=any(passage.is_record for passage in passages[:1]),
        beside_record=any(passage.is_record for passage in passages),
        addresses_user=not said.isdisjoint(("you", "your")),
        unbacked_deed=_unbacked_deed(claim, terms, evidence),
        labelled=": " in claim[:42],
        size=math.log(size),
        length=len(wording),
        reworded=tuple(_new_runs(wording, original, run) for run in (1, 2, 4)),
        flags=flags.compare(claim, passages, evidence),
        hours=hours.compare(claim, week),
    )
    small_words = {word for word in said - source if not words.stem(word)}
    return signs, sorted(new | small_words)


def _new_runs(wording: Sequence[str], original: Sequence[str], length: int) -> float:
    runs, known = (set(zip(*(text[at:] for at in range(length)), strict=False)) for text in (wording, original))
    return len(runs - known) / max(len(runs), 1)


def _swaps_value(claim: str, new: set[str], passages: Sequence[Passage]) -> bool:
    held = {word.strip(".,") for passage in passages if passage.is_record for word in passage.text.split()}
    lengths = {len(word) for word in held if word.isalpha() and word.isupper() and len(word) > 2}
    for before, written in pairwise(["", *claim.split()]):
        word = written.strip('.,:;!?()"')
        if word.isalpha() and not new.isdisjoint(words.terms(word)):
            # After a figure come currencies and time zones.
            is_code = (
                word.isupper() and len(word) in lengths and not before[-1:].isdigit() and before not in ("AM", "PM")
            )
            if is_code or (word.istitle() and before.istitle() and before in held and f"{before} {word}" in claim):
                return True
    return False


def _unbacked_deed(claim: str, terms: set[str], evidence: Evidence) -> bool:
    if not (deed := DEED.search(claim)):
        return False
    near = (passage.text for passage in chain(evidence.latest, *map(evidence.holding, terms)))
    if any(text.endswith(DONE) and not only_looks(text) for text in near):
        return False
    telling = evidence.holding(words.stem(deed[1].lower()))
    return all(p.by_user or not (p.is_record or _RULE.isdisjoint(p.text.lower().split())) for p in telling)


def _opposed(first: set[str], second: set[str]) -> bool:
    for affirmed, denied in ((first, second), (second, first)):
        if any(prefix + word in denied for word in affirmed if len(word) > 3 for prefix in ("un", "in", "im", "dis")):
            return True
    return any((first & one and second & other) or (first & other and second & one) for one, other in _SIDES)
