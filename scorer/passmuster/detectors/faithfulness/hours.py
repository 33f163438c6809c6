"""Compares a claim with opening hours: JSON fields that give times for each day of the week."""

import re
from typing import NamedTuple

from passmuster.detectors.faithfulness.evidence import Evidence
from passmuster.text import words

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_STEMS = frozenset(map(words.stem, _DAYS))
_DAY = "|".join(_DAYS)
_NAMED_DAYS = re.compile(
    rf"(?P<first>{_DAY})s?(?:(?: to | through | ?[-–] ?)(?P<last>{_DAY}))?|(?P<weekdays>weekday)|(?P<weekend>weekend)"
    r"|every ?day|daily|(?:seven|7) days a week|(?:throughout|all) (?:the )?week"
)
_TIME = re.compile(r"\b(\d\d?)(?::(\d\d?)|(?= ?[ap]\.?m\b))")
Week = dict[int, set[tuple[int, int]]]
"""The times that are given for each day, from Monday as 0."""


class Hours(NamedTuple):
    tells_hours: float = 0
    day_without_hours: float = 0
    """It is said to be open on a day that has none."""
    hours_left_out: float = 0
    """It gives times, but not those of a day that it names."""
    most_hours_left_out: float = 0


def compare(claim: str, week: Week) -> Hours:
    text = claim.lower() if week else ""
    said, days = _times(text), _days(text)
    if not (said or (days and any(word in text for word in ("open", "operat", "hours")))):
        return Hours()
    missed = [not week[day] <= said for day in days or week if day in week and said]
    lacking = not days <= week.keys() and not any(word in text for word in ("closed", "except", " not "))
    return Hours(True, lacking, any(missed), 2 * sum(missed) > len(missed))


def week_in(evidence: Evidence) -> Week:
    records = (p for source in evidence.sources for p in source.dated if p.is_record and not p.terms.isdisjoint(_STEMS))
    fields = (part.text.lower().partition(": ") for record in records for part in record.parts)
    week = {_DAYS.index(day): _times(value) for label, _, value in fields if (day := label.split(" ")[-1]) in _DAYS}
    # From midnight to midnight is how some write that a day has no hours.
    return {day: times for day, times in week.items() if times - {(0, 0)}}


def _days(text: str) -> set[int]:
    days: set[int] = set()
    for found in _NAMED_DAYS.finditer(text):
        if found["first"]:
            first, last = _DAYS.index(found["first"]), _DAYS.index(found["last"] or found["first"])
            days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
        else:
            days.update(range(5) if found["weekdays"] else (5, 6) if found["weekend"] else range(7))
    return days


def _times(text: str) -> set[tuple[int, int]]:
    """Hours and minutes on a 12-hour clock."""
    return {(int(hour) % 12, int(minute or 0)) for hour, minute in _TIME.findall(text)}
