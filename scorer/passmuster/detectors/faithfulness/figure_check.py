"""Traces each number, date and identifier of an answer to the evidence."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from enum import IntEnum
from functools import cached_property
from itertools import islice

from passmuster.detectors.faithfulness import arithmetic
from passmuster.detectors.faithfulness.claims import Claim
from passmuster.detectors.faithfulness.evidence import Evidence
from passmuster.detectors.faithfulness.sources import Passage, Source
from passmuster.detectors.speech.clauses import TURN
from passmuster.inference.interfaces import Tick
from passmuster.text import dates, figures, units, words
from passmuster.text.figures import Figure

_OF_SEVERAL = re.compile(
    r"[=×]|\b(?:(?:sub)?totals?|sum|altogether|together|combined|both|all|each|comes? to"
    r"|insgesamt|zusammen|totaal|samen|totale|tutto|razem|łącznie|ensemble|junt[oa]s|insieme|вместе|всего|итого"
    r"|إجمالي|المجموع|कुल)\b|合計|合计|[一总]共",
    re.IGNORECASE,
)
_WORKED_OUT = re.compile(
    rf"{_OF_SEVERAL.pattern}|\+|\b(?:difference|more|less|fewer|extra|additional"
    r"|\w+er than|cheaper|left|remain\w*|balance|sav(?:e|ings?)|refund\w*|owed?|due|charged?|pay|discount\w*"
    r"|after|ago|old|age|later|earlier|apart|past|late|per|average|(?:in|de)creas\w+|up|down|plus|minus|including"
    r"|duration|layover|last(?:s|ed)|takes|aged|when s?he|monthly|yearly|weekly)\b",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"(?:e\.g\.|for (?:example|instance)|such as|like|format(?: of| is)?|z\. ?B\.|ex\.|ej\.)\W{0,4}\w[\w/-]*", re.I
)
_FOUND = ("found", "located", "here are", " have", " got", " see")
_ENDING = re.compile(r"(?:\bend(?:s|ing) (?:in|with)|[*x•]{3}) ?(\d{2,15})", re.IGNORECASE)
_ONE_ON = "next {}|following {}|previous {}|last {}|in a {}|one {}|{} after|{} before|{} later|{} earlier"
_SMALL = 12
"""An answer may count up to this many things by itself."""
_SHARED = 0.5
"""The least share of a claim's words that a passage must have for its figure to contradict the claim's."""
_MOST_DATES = 20
_RECENT_CHARS = 20_000
_FEW_DATES = 4
_PERIODS = {"month": 12, "year": 12, "week": 7}
_PRICE_WORDS = frozenset(map(words.stem, ("costs", "price")))
"""A table of prices has them in its heading at most."""
_TIME = ("hour", "day", "week", "month", "year")


class Standing(IntEnum):
    """Of a claim's worst figure."""

    GIVEN = 0
    DERIVED = 1
    DISTANT = 2
    """It is in the evidence, but not in the passages about this claim."""
    COUNTED = 3
    """A small number that the evidence lacks, which may be the answer's own count."""
    MISPLACED = 4
    """The passage about this claim has another figure of that unit."""
    INVENTED = 5


class FigureCheck:
    """Takes an answer's claims in order, as a later one may build on the figures of an earlier."""

    def __init__(self, evidence: Evidence, found: Sequence[Claim], tick: Tick) -> None:
        self._evidence, self._tick = evidence, tick
        self._sound: list[Figure] = []
        self._derived: set[float] = set()
        stated = (figure for claim in found[: arithmetic.MOST_OPERANDS] for figure in figures.find(claim.text))
        self._stated = [figure for figure in stated if figure.values and self._is_given(figure)]

    def standing(self, claim: Claim, passages: Sequence[Passage], *, english: bool = True) -> Standing:
        text = words.plain(claim.text)
        found = list(figures.find(text))
        if claim.kind == "aside":
            found = list(_binding(claim, text))
        if not found:
            return Standing.GIVEN
        passages = passages or self._evidence.opening(2)
        near = {value for passage in passages for value in passage.values}
        # Few such words of other languages are known, so there a price beside another figure may be worked out.
        beside = not english and len(found) > 1 and any(figure.unit == units.MONEY for figure in found)
        worked_out = beside or bool(_WORKED_OUT.search(text))
        # How many there are may go unsaid in a total, or in an agent's records. Elsewhere a half or a double is wrong.
        several = beside or self._evidence.acting or bool(_OF_SEVERAL.search(text))
        settled = dict(self._settled(text, passages))
        worst = Standing.GIVEN
        for figure in found:
            self._tick()
            if figure.kind != "identifier" and figure.start in settled:
                standing = settled[figure.start]
            elif self._counts_results(figure, text) and not self._rivals(figure, found, text, passages):
                standing = Standing.DERIVED
            elif _is_among(figure, near) and self._is_given(figure) and not self._rivals(figure, found, text, passages):
                standing = Standing.GIVEN
            elif figure.values and self._follows(figure, text, passages, worked_out=worked_out, several=several):
                standing = Standing.DERIVED
                self._derived.add(figure.values[0])
            else:
                standing = self._unexplained(figure, found, text, passages)
                if claim.kind == "aside" and standing == Standing.COUNTED and units.is_measure(figure.unit):
                    standing = Standing.INVENTED  # No model will read it.
                elif not english and standing == Standing.INVENTED and _may_be_spelled(figure, passages):
                    standing = Standing.COUNTED
            if figure.values and standing < Standing.MISPLACED:
                self._sound.append(figure)
            worst = max(worst, standing)
        return worst

    def _counts_results(self, figure: Figure, text: str) -> bool:
        """Whether it is the length of a list in the latest result that has one, as in "I found 14 hotels"."""
        before = text[max(figure.start - 22, 0) : figure.start].lower()
        if units.is_measure(figure.unit) or not any(phrase in before for phrase in _FOUND):
            return False
        lists = (source.list_lengths for source in reversed(self._evidence.sources) if source.list_lengths)
        return not next(lists, set()).isdisjoint(figure.values)

    def _is_given(self, figure: Figure) -> bool:
        # A price is not borne out by the day of a month, nor 30 years by 30 days.
        given = {unit for value in figure.values for unit in self._evidence.units.get(value, ())}
        if figure.unit == units.MONEY and any(figure.values):
            return bool(given)
        if figure.unit in _TIME and given and all(units.is_measure(unit) and unit != figure.unit for unit in given):
            return figure.values[0] <= 2  # "A day" and "both weeks" have no figure.
        return _is_among(figure, self._evidence.values)

    def _unexplained(self, figure: Figure, found: Sequence[Figure], text: str, passages: Sequence[Passage]) -> Standing:
        rivals = self._rivals(figure, found, text, passages)
        if self._is_given(figure):
            from_user = not any(_is_among(figure, s.values) for s in self._evidence.sources if not s.by_user)
            return Standing.DISTANT if not rivals else Standing.INVENTED if from_user else Standing.MISPLACED
        small = figure.values and figure.values[0] <= _SMALL and figure.step == 1 and not units.is_measure(figure.unit)
        if figure.spelled:
            return Standing.MISPLACED if rivals else Standing.COUNTED
        return Standing.COUNTED if small and not rivals else Standing.INVENTED

    def _rivals(self, figure: Figure, found: Sequence[Figure], text: str, passages: Sequence[Passage]) -> bool:
        """Whether the documents' best passage on the subject has a figure of this unit that the claim passes over."""
        stated = [passage for passage in passages if not passage.by_user]
        if not figure.unit or not stated:
            return False
        clause = next((part for part in TURN.split(text.replace(", and ", "; ")) if figure.text in part), text)
        subject = {term for term in words.terms(clause) if term.isalpha() and term != "not"} - _PRICE_WORDS
        most = max(len(subject & passage.terms) for passage in stated)
        best = [passage for passage in stated if len(subject & passage.terms) == most]
        if most < max(_SHARED * len(subject), 1) or any(_is_among(figure, passage.values) for passage in best):
            return False
        claimed = {value for other in found if other.text in clause for value in other.values}
        others = [other for passage in best for other in passage.figures if other.unit == figure.unit]
        return bool(others) and all(claimed.isdisjoint(other.values) for other in others)

    def _follows(
        self, figure: Figure, text: str, passages: Sequence[Passage], *, worked_out: bool, several: bool
    ) -> bool:
        near = [other for passage in passages for other in passage.figures if other.values]
        if figure.values[0] in self._derived or arithmetic.restates(figure, near):
            return True
        if self._is_given(figure) and not worked_out:
            return False
        own = [other for other in self._sound[-_SMALL:] if other.values != figure.values]
        stated = [other for other in self._stated if other.values != figure.values]
        at_hand = [*own, *stated, *self._asked, *near]
        counts = {o.values[0] for o in at_hand if o.unit not in (units.MONEY, units.PERCENT, figure.unit)}
        counts &= {float(count) for count in range(100)}
        shares = {other.values[0] for other in at_hand if other.unit == units.PERCENT}
        groups = [own, stated]
        if worked_out:
            groups += [near, [*near, *self._asked, *own]]
            if figure.unit == units.MONEY:
                counts |= {2, 3, 4} if several else set()
                counts |= {count for period, count in _PERIODS.items() if period in text}
                groups += [[*source.amounts[: arithmetic.MOST_OPERANDS], *own[-2:]] for source in self._latest]
                groups.append(
                    [other for source in self._latest for other in source.amounts[: arithmetic.MOST_OPERANDS]]
                )
            elif units.is_measure(figure.unit):
                # "Total downtime" adds up the figures of each passage that speaks of downtime.
                holders = (self._evidence.holding(term)[:_SMALL] for term in words.terms(text) if term.isalpha())
                groups += [[f for p in found for f in p.figures if f.unit == figure.unit] for found in holders]
            if figure.unit in (*_TIME, "minute") and figure.values[0] in self._spans(figure.unit, passages):
                return True
        elif not any(other.values[0] in counts for other in own):
            counts = set()
        else:
            groups.append(near)
        groups = [[other for other in group if other.values != figure.values] for group in groups]
        return any(arithmetic.follows(figure, _operands(figure, group), counts, shares) for group in groups)

    @cached_property
    def _latest(self) -> list[Source]:
        stated = (source for source in reversed(self._evidence.sources) if source.amounts and not source.by_user)
        return list(islice(stated, 8))

    def _settled(self, text: str, passages: Sequence[Passage]) -> Iterator[tuple[int, Standing]]:
        """The places in a claim of dates that the evidence has or implies, and of the last digits of a long number."""
        for ending in _ENDING.finditer(text):
            if any(one.text.endswith(ending[1]) for passage in self._evidence.passages for one in passage.figures):
                yield ending.start(1), Standing.GIVEN
        for claimed in dates.find(text):
            known, spans = self._dates(passages), self._stated_spans(text, passages)
            if len(known) <= _FEW_DATES:
                spans |= self._latest_spans
            if any(claimed.in_year(day.year) == day for day in known):
                standing = Standing.GIVEN
            elif any(
                claimed.in_year(to.year) == to for day in known for to in arithmetic.later_and_earlier(day, spans)
            ):
                standing = Standing.DERIVED
            elif claimed.names_month and self._lacks_month(claimed.month, known):
                standing = Standing.INVENTED
            else:
                continue
            yield from ((place, standing) for place in range(claimed.start, claimed.end))

    @cached_property
    def _latest_spans(self) -> set[tuple[float, str]]:
        amounts = (figure for source in self._latest for figure in source.amounts if figure.unit in _TIME)
        return {(figure.values[0], figure.unit) for figure in islice(amounts, _FEW_DATES)}

    def _lacks_month(self, month: int, known: Sequence[date]) -> bool:
        """Whether the evidence has dates, and nothing that could stand for this month."""
        return bool(known) and month not in self._evidence.values and all(day.month != month for day in known)

    def _stated_spans(self, text: str, passages: Sequence[Passage]) -> set[tuple[float, str]]:
        near = (figure for passage in passages for figure in passage.figures)
        spans = {(f.values[0], f.unit) for f in [*self._stated, *self._asked, *near] if f.values and f.unit in _TIME}
        said = f"{text.lower()} {self._said}".replace("tomorrow", "next day").replace("yesterday", "last day")
        return spans | {(1, unit) for unit in _TIME[1:] for form in _ONE_ON.split("|") if form.format(unit) in said}

    @cached_property
    def _said(self) -> str:
        return " ".join(source.text for source in self._evidence.said)[-_RECENT_CHARS:].lower()

    @cached_property
    def _asked(self) -> list[Figure]:
        """The user's latest amounts."""
        return [figure for source in self._evidence.said for figure in source.amounts][-_SMALL:]

    def _dates(self, passages: Sequence[Passage]) -> list[date]:
        """Those of the passages first, and then the latest. One with no year is taken to be in a leap year."""
        every = (passage for source in reversed(self._evidence.sources) for passage in source.dated)
        found = (found for passage in [*passages, *islice(every, 200)] for found in passage.dates)
        return list(dict.fromkeys(filter(None, (one.in_year(2000) for one in found))))[:_MOST_DATES]

    def _spans(self, unit: str, passages: Sequence[Passage]) -> set[float]:
        """The times between dates, and between hours of the day."""
        if unit in ("hour", "minute"):
            times = [f.parts for passage in passages for f in passage.figures if f.kind == "calendar" and ":" in f.text]
            minutes = [60 * parts[0] + parts[1] for parts in times[:_MOST_DATES]]
            spans = {(end - start) % 1440 / (60 if unit == "hour" else 1) for start in minutes for end in minutes}
            return spans | {span // 1 for span in spans}
        known = self._dates(passages)[:6]
        days = {abs((end - start).days) for start in known for end in known}
        return {count // {"day": 1, "week": 7, "month": 30.4, "year": 365.25}[unit] for count in days}


def _is_among(figure: Figure, values: set[float | str]) -> bool:
    if figure.kind == "identifier":
        return figure.text in values
    if not values.isdisjoint(figure.values) or (figure.kind == "calendar" and figure.text.lstrip("0") in values):
        return True
    loose = figure.kind == "calendar" or not figure.values or " " in figure.text
    return loose and values.issuperset(filter(None, figure.parts))


def _may_be_spelled(figure: Figure, passages: Sequence[Passage]) -> bool:
    """Whether the evidence may have it as a word that is not known, which the model can read."""
    if figure.kind != "amount" or figure.step != 1 or figure.unit == units.MONEY:
        return False
    return figure.values == (1,) or (max(figure.values, default=0) <= 100 and not any(p.figures for p in passages[:1]))


def _binding(aside: Claim, text: str) -> Iterator[Figure]:
    """The figures that need evidence even in an offer: all but counts, and samples of what a request asks for."""
    without_samples = _EXAMPLE.sub("", text) if aside.act == "request" else text
    named = {figure.text for figure in figures.find(without_samples)}
    for figure in figures.find(text):
        is_code = figure.kind != "amount" or (len(figure.text) > 4 and figure.text.isdecimal())
        if units.is_measure(figure.unit) or (is_code and figure.text in named):
            yield figure


def _operands(figure: Figure, group: Sequence[Figure]) -> list[float]:
    """The amounts that could add up to a figure: those of its unit, and those that name none."""
    if figure.unit == units.PERCENT or not figure.unit:
        return [other.values[0] for other in group]
    return [other.values[0] for other in group if other.unit in (figure.unit, "")]
