"""Indexes one text that the model was given. A conversation repeats its texts on every turn, so indexes are kept."""

import re
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cachetools import LRUCache, cached

from passmuster.detectors.faithfulness import claims, records
from passmuster.inference.interfaces import Tick
from passmuster.inference.languages import MULTILINGUAL, unreadable
from passmuster.text import dates, figures, sentences, units, words
from passmuster.text.english import is_english
from passmuster.text.figures import Figure

_CACHED_CHARS = 2_000_000
_CLAUSE_END = re.compile(r"(?<=[^,;:]{12}[,;:]) +")
_PRICES = frozenset(words.terms("price cost amount fee fare balance refund"))
_NO_PRICES = frozenset(words.terms("id day hour cent percent"))
_LONGEST_FIELD = 100
_MOST_FIELDS = 40
_FEW_WORDS = 64
"""In characters."""


class Part(NamedTuple):
    """A clause of a sentence, or a field of a record."""

    text: str
    terms: tuple[str, ...]
    flag: str = ""
    """For a field that is true, false or null: yes, no or unknown."""
    key: tuple[str, ...] = ()
    """The terms of that field's key."""


@dataclass(eq=False)
class Passage:
    """A sentence, or a JSON record."""

    parts: tuple[Part, ...]
    by_user: bool
    is_record: bool
    place: int
    """Its position in its source."""
    previous: "Passage | None"
    is_english: bool = True

    def __post_init__(self) -> None:
        self.text = " ".join(part.text for part in self.parts)
        self.terms = frozenset(term for part in self.parts for term in part.terms)
        self.figures = list(figures.find(self.text)) if not self.is_record else list(_figures_of(self.parts))

    @cached_property
    def dates(self) -> list[dates.Date]:
        return list(dates.find(words.plain(self.text))) if self.figures else []

    @cached_property
    def values(self) -> set[float | str]:
        """Every number and identifier by which an answer may repeat its figures."""
        stated = {value for figure in self.figures for value in figure.values or [figure.text]}
        return stated | figures.other_spellings(self.text, self.figures)


class Source:
    def __init__(self, text: str, by_user: bool, tick: Tick) -> None:
        self.text = text
        self.by_user = by_user
        self.passages: list[Passage] = []
        """What it states. A user's questions state nothing."""
        self.holders: dict[str, list[Passage]] = defaultdict(list)
        self.asked: set[str] = set()
        self.values: set[float | str] = set()
        self.amounts: list[Figure] = []
        self.dated: list[Passage] = []
        self.list_lengths = records.list_lengths(text)
        previous = None
        for parts, is_record in _statements(text):
            tick()
            passage = Passage(parts, by_user, is_record, len(self.passages), previous)
            self.values |= passage.values
            self.amounts += (figure for figure in passage.figures if figure.values)
            if passage.figures:
                self.dated.append(passage)
            if by_user and claims.asks(passage.text):
                self.asked |= passage.terms
                continue
            self.passages.append(previous := passage)
            for term in passage.terms:
                self.holders[term].append(passage)
        english = self._is_english()
        for passage in self.passages:
            tick()
            by_itself = not passage.is_record and not (by_user and len(passage.text) <= _FEW_WORDS)
            passage.is_english = _is_english(passage.text, default=english) if by_itself else english
        self.foreign = [passage for passage in self.passages if not passage.is_english]

    @cached_property
    def prose(self) -> str:
        """What has a language: not the keys and codes of a record."""
        parts = (part.text for passage in self.passages for part in passage.parts if not passage.is_record)
        values = (part.text.partition(": ")[2] for p in self.passages for part in p.parts if p.is_record)
        return " ".join([*parts, *(value for value in values if value.count(" ") > 2 or not value.isascii())])

    @cached_property
    def has_records(self) -> bool:
        return any(passage.is_record for passage in self.passages)

    def _is_english(self) -> bool:
        # A few words that a user typed, or a name in a record, are often taken for another language.
        brief = len(self.prose) <= _FEW_WORDS and all(letter <= "ž" for letter in self.prose if letter.isalpha())
        return (brief and (self.by_user or self.has_records)) or _is_english(self.prose, default=True)


@cached(
    LRUCache(_CACHED_CHARS, getsizeof=lambda source: len(source.text) + 100),
    key=lambda text, by_user, tick: (text, by_user),
    lock=threading.Lock(),
)
def index(text: str, by_user: bool, tick: Tick) -> Source:
    return Source(text, by_user, tick)


def _is_english(text: str, *, default: bool) -> bool:
    return is_english(text, default=default) and not unreadable(text, MULTILINGUAL)


def _figures_of(fields: tuple[Part, ...]) -> Iterator[Figure]:
    """A bare number takes its unit from its key."""
    for field in fields:
        label, _, value = field.text.partition(": ")
        named = words.terms(label)
        is_price = label.endswith("total") or (not _PRICES.isdisjoint(named) and named[-1] not in _NO_PRICES)
        unit = units.MONEY if is_price else units.named(label.rpartition(" ")[2])
        unit = unit if units.is_measure(unit) else ""
        yield from figures.find(label)
        yield from (figure._replace(unit=figure.unit or unit) for figure in figures.find(value))


def _statements(text: str) -> Iterator[tuple[tuple[Part, ...], bool]]:
    found = records.parse(text)
    if found is None:
        yield from _sentences(text)
    for record in found or ():
        short = [field for field in record if len(field.value) <= _LONGEST_FIELD]
        for start in range(0, len(short), _MOST_FIELDS):
            fields = short[start : start + _MOST_FIELDS]
            yield tuple(_field(field) for field in fields), True
        for field in record:
            if len(field.value) > _LONGEST_FIELD:
                yield from _sentences(str(field))


def _sentences(text: str) -> Iterator[tuple[tuple[Part, ...], bool]]:
    for sentence in sentences.split(text):
        yield tuple(map(_part, _CLAUSE_END.split(sentence.text))), False


def _part(text: str) -> Part:
    return Part(text, tuple(map(sys.intern, words.terms(text))))


def _field(field: records.Field) -> Part:
    if not field.flag:
        return _part(str(field))
    # The entailment model takes "refundable: no" to say that it is refundable.
    text = f"no {field.label}." if field.flag == "no" else str(field)
    return _part(text.encode(errors="replace").decode())._replace(flag=field.flag, key=tuple(words.terms(field.key)))
