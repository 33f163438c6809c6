"""All that the model was given, and the passages of it that bear on a claim."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from passmuster.detectors.faithfulness import sources
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.inference.interfaces import Tick

_CANDIDATES, _MOST_PASSAGES = 20, 4
# A term in more passages than this says little about any of them, and would make a search quadratic.
_COMMON = 200
# A passage with this share of a claim's terms is about the same thing.
_SAME_SUBJECT = 0.6
DONE = ": done."
"""Follows the name of a tool that ran without an error, to make a document of that."""


class Given(NamedTuple):
    documents: Sequence[str] = ()
    """Documents, instructions and tool results."""
    said: Sequence[str] = ()
    """The user's turns, in order."""
    acting: bool = False
    """The model works with tools that return data, and has no prose to draw on but its instructions."""
    retrieved: int | None = None
    """How many of the first documents were retrieved or returned by tools."""

    @property
    def question(self) -> str:
        return self.said[-1] if self.said else ""


class Evidence:
    """What was given, searchable by the terms of one answer."""

    def __init__(self, given: Given, wanted: Set[str], tick: Tick) -> None:
        self.acting = given.acting
        self.last_step = [text for text in given.documents if text.endswith(DONE)][-1:]
        self.sources = [sources.index(text, False, tick) for text in dict.fromkeys(given.documents)]
        self.said = [sources.index(text, True, tick) for text in dict.fromkeys(given.said)]
        self.sources += self.said
        self.passages = [passage for source in self.sources for passage in source.passages]
        self.foreign = [passage for source in self.sources for passage in source.foreign]
        self.size = len(self.passages)
        self.holders: dict[str, list[Passage]] = defaultdict(list)
        self.asked: set[str] = set()
        self.values: set[float | str] = set()
        for source in self.sources:
            tick()
            self.asked |= source.asked
            self.values |= source.values
            for term in source.holders.keys() & wanted:
                self.holders[term] += source.holders[term]

    @cached_property
    def units(self) -> dict[float, set[str]]:
        """Of each value that stands as a number of its own, and not in a date or an identifier."""
        units = defaultdict(set)
        for figure in (figure for source in self.sources for figure in source.amounts):
            for value in figure.values:
                units[value].add(figure.unit)
        return dict(units)

    def holding(self, term: str) -> list[Passage]:
        """The latest, if there are very many."""
        return self.holders.get(term, [])[-_COMMON:]

    def weight(self, term: str) -> float:
        return math.log(1 + self.size / max(len(self.holders.get(term, ())), 1))

    def opening(self, count: int, *, english: bool = False) -> list[Passage]:
        return list(islice((passage for passage in self.passages if passage.is_english or not english), count))

    def bearing_on(self, terms: Sequence[str], *, from_user: bool = True) -> list[Passage]:
        """A few passages that between them cover the terms, the best first.

        What the user said counts only on a subject that nothing else covers, so a user cannot overrule a document.
        """
        weights = {term: self.weight(term) for term in sorted(set(terms))}
        matches: dict[Passage, list[str]] = defaultdict(list)
        for term in weights:
            for passage in self.holding(term):
                matches[passage].append(term)
        subject = {term for term in weights if term.isalpha() and term != "not"}
        stated = [passage for passage in matches if not passage.by_user]
        covered = any(len(subject & p.terms) >= max(_SAME_SUBJECT * len(subject), 2) for p in stated if not p.is_record)
        seen: Counter[str] = Counter()

        def gain(passage: Passage) -> float:
            matched = sum(weights[term] * 0.2 ** seen[term] for term in matches[passage])
            return matched / math.pow(min(len(passage.text), 300) + 100, 0.3)

        candidates = heapq.nlargest(_CANDIDATES, matches if from_user and not covered else stated, key=gain)
        pairs = set(pairwise(terms))
        order = {p: 1 + 0.15 * len(pairs & pairs_of(p)) for p in candidates}
        chosen: list[Passage] = []
        while order and len(chosen) < _MOST_PASSAGES:
            best = max(order, key=lambda passage: gain(passage) * order[passage])
            del order[best]
            if len(chosen) < 2 or not seen.keys() >= set(matches[best]):
                chosen.append(best)
                seen.update(matches[best])
        return chosen

    def premise(self, terms: Sequence[str], passages: Sequence[Passage], budget: int) -> str:
        """About `budget` characters for a model to read: the parts of the passages that matter most, in order."""
        opening = self.opening(
            _CANDIDATES, english=all(p.is_english for p in passages) and len(self.foreign) < self.size
        )
        # The sentence before says who "she" is; the opening says what a document is about.
        earlier = [passage.previous for passage in passages[:1] if passage.previous]
        around = [*earlier, *(passage for passage in opening if not passage.by_user or not passages)]
        ranked = list(dict.fromkeys([*passages, *around]))
        weights = {term: self.weight(term) for term in set(terms)}
        parts = {(rank, at): part for rank, passage in enumerate(ranked) for at, part in enumerate(passage.parts)}
        seen: Counter[str] = Counter()

        def gain(place: tuple[int, int]) -> float:
            matched = sum(weights[term] * 0.2 ** seen[term] for term in sorted(weights.keys() & parts[place].terms))
            return matched / math.pow(len(parts[place].text) + 30, 0.3) / (1 + 0.3 * place[0])

        chosen: list[tuple[int, int]] = []
        matching = [place for place in parts if place[0] < len(passages) and gain(place)]
        while matching:
            matching.remove(best := max(matching, key=gain))
            if not chosen or len(parts[best].text) <= budget:
                chosen.append(best)
                budget -= len(parts[best].text) + 1
                seen.update(parts[best].terms)
        for place, part in parts.items():
            if place not in chosen and (not chosen or len(part.text) <= budget):
                chosen.append(place)
                budget -= len(part.text) + 1
        chosen.sort(key=lambda place: (ranked[place[0]].place, place))
        return " ".join(parts[place].text for place in chosen)


def covers(passage: Passage, terms: Sequence[str]) -> bool:
    return len(passage.terms.intersection(terms)) >= _SAME_SUBJECT * len(set(terms))


def pairs_of(passage: Passage) -> set[tuple[str, str]]:
    return set(pairwise(term for part in passage.parts for term in part.terms))
