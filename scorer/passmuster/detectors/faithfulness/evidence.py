"""All that the model was given, and the passages of it that bear on a claim."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import groupby, islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from passmuster.detectors.faithfulness import sources
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.inference.interfaces import Tick

_CANDIDATES, _MOST_PASSAGES, _LATEST = 20, 4, 3
_FIELD_CHARS = 200
"""The room that an agent's records get in a premise beyond its budget."""
# A term in more passages than this says little about any of them, and would make a search quadratic.
_COMMON = 200
# A passage with this share of a claim's terms is about the same thing.
_SAME_SUBJECT = 0.6
_LOOKS_UP = {"get", "list", "find", "search", "look", "lookup", "fetch", "read", "check", "query", "retrieve", "view"}
_LOOKS_UP |= {"inspect", "track", "show", "calculate", "compute", "think"}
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
        self.has_acted = any(text.endswith(DONE) and not only_looks(text) for text in given.documents)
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
        """A few passages that between them cover the terms, the best first. Of an agent's equal ones, the latest.

        What the user said counts only on a subject that nothing else covers, so a user cannot overrule a document.
        """
        direction = -1 if self.acting else 1
        matches = {passage: None for term in sorted(set(terms)) for passage in self.holding(term)[::direction]}
        subject = {term for term in terms if term.isalpha() and term != "not"}
        stated = [passage for passage in matches if not passage.by_user]
        covered = any(len(subject & p.terms) >= max(_SAME_SUBJECT * len(subject), 2) for p in stated if not p.is_record)
        cover, pairs = _Cover({term: self.weight(term) for term in terms}), set(pairwise(terms))

        def gain(passage: Passage) -> float:
            return cover.gain(passage.terms, passage) / math.pow(min(len(passage.text), 300) + 100, 0.3)

        ranked = sorted(matches if from_user and not covered else stated, key=gain, reverse=True)
        candidates = [*ranked[:_CANDIDATES], *islice((p for p in ranked if p.is_record), _MOST_PASSAGES)]
        order = {p: 1 + 0.15 * len(pairs & pairs_of(p)) for p in candidates}
        chosen: list[Passage] = []
        while order and len(chosen) < _MOST_PASSAGES + self.acting:
            del order[best := max(order, key=lambda passage: gain(passage) * order[passage])]
            if len(chosen) < 2 or cover.lacks(best):
                chosen.append(best)
                cover.take(best.terms, best)
        return chosen

    def premise(
        self, terms: Sequence[str], passages: Sequence[Passage], budget: int, beside: Sequence[Passage] = ()
    ) -> str:
        """About `budget` characters for a model to read: the parts of the passages that matter most, in order."""
        english = all(p.is_english for p in passages) and len(self.foreign) < self.size
        opening = [p for p in self.opening(_CANDIDATES, english=english) if not p.by_user or not passages]
        # The sentence before says who "she" is; the opening says what a document is about.
        around = [*(p.previous for p in passages[:1] if p.previous), *opening]
        ranked = list(dict.fromkeys([*passages, *beside, *([] if beside and passages else around)]))
        parts = {(rank, at): part for rank, passage in enumerate(ranked) for at, part in enumerate(passage.parts)}
        cover = _Cover({term: self.weight(term) for term in terms})
        chosen: list[tuple[int, int]] = []

        def gain(place: tuple[int, int]) -> float:
            matched = cover.gain(parts[place].terms, ranked[place[0]])
            return matched / math.pow(len(parts[place].text) + 30, 0.3) / (1 + 0.3 * place[0])

        def take(places: Iterable[tuple[int, int]], room: int) -> int:
            for place in places:
                if place not in chosen and (not chosen or len(parts[place].text) <= room):
                    chosen.append(place)
                    room -= len(parts[place].text) + 1
                    cover.take(parts[place].terms, ranked[place[0]])
            return room

        matching = [place for place in parts if place[0] < len(passages) and gain(place)]
        while matching:
            matching.remove(best := max(matching, key=gain))
            budget = take([best], budget)
        # A field that contradicts a claim need not share a word with it. Figures have been traced already.
        prose = [(rank, at) for rank, at in parts if not (ranked[rank].is_record or ranked[rank] in beside)]
        fields = [place for place in sorted(parts.keys() - prose) if not any(map(str.isdigit, parts[place].text))]
        if beside:
            take(fields, _FIELD_CHARS)
        take(prose + fields, budget)
        chosen.sort(key=lambda place: (ranked[place[0]].place, place))
        said = (
            (ranked[rank], " ".join(parts[one].text for one in own)) for rank, own in groupby(chosen, itemgetter(0))
        )
        return " ".join(f"User: {text}" if passage.by_user else text for passage, text in said)

    @cached_property
    def latest(self) -> list[Passage]:
        """What an agent has just done, and the first records of its latest results."""
        given = [source for source in self.sources if self.acting and not source.by_user]
        results = [source.passages[0] for source in given if source.has_records]
        steps = [source.passages[0] for source in given if source.text.endswith(DONE)]
        return [*steps[-1:], *reversed(results[-_LATEST:])]


class _Cover:
    """Values a text by the terms of a claim that it has, and less for those that are covered already.

    Records, prose and the user's words are counted apart: a rule about insurance does not say who has any.
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self._seen: Counter[tuple[str, bool, bool]] = Counter()

    def gain(self, terms: Iterable[str], of: Passage) -> float:
        return sum(self._weights[key[0]] * 0.2 ** self._seen[key] for key in self._keys(terms, of))

    def lacks(self, passage: Passage) -> bool:
        return not all(map(self._seen.get, self._keys(passage.terms, passage)))

    def take(self, terms: Iterable[str], of: Passage) -> None:
        self._seen.update(self._keys(terms, of))

    def _keys(self, terms: Iterable[str], of: Passage) -> list[tuple[str, bool, bool]]:
        return [(term, of.is_record, of.by_user) for term in sorted(self._weights.keys() & terms)]


def only_looks(tools: str) -> bool:
    """Whether each of these names, which commas part, is that of a tool that changes nothing."""
    return not any(_LOOKS_UP.isdisjoint(name.removesuffix(DONE).split()) for name in tools.split(", "))


def covers(passage: Passage, terms: Sequence[str]) -> bool:
    return len(passage.terms.intersection(terms)) >= _SAME_SUBJECT * len(set(terms))


def pairs_of(passage: Passage) -> set[tuple[str, str]]:
    return set(pairwise(term for part in passage.parts for term in part.terms))
