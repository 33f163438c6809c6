"""Whether a number or a date follows from others in a step or two.

Given enough numbers, some sum hits any target. So a derivation counts only where few others would have landed
as near, which makes a hit unlikely to be chance.
"""

import calendar
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from passmuster.text import units
from passmuster.text.figures import Figure

MOST_OPERANDS = 60
_MOST_SUMMED = 12
# The most of the numbers around a target, from half of it to one and a half, that may be reachable.
_CHANCE = 0.3
_ROUNDED = 0.1
Numbers = NDArray[np.float64]


def restates(figure: Figure, others: Sequence[Figure]) -> bool:
    """Whether the figure is one of the others, rounded or in another unit."""
    for value, other in product(figure.values, others):
        slack = max(figure.step / 2, _ROUNDED * value * figure.hedged)
        rounds = (figure.hedged or figure.step != 1) and (other.unit == figure.unit or not units.is_measure(other.unit))
        for given in other.values:
            if rounds and abs(given - value) <= slack:
                return True
            if figure.unit == units.PERCENT and abs(100 * given - value) < 1e-6 and given < 1:
                return True
            if any(
                abs(exact - value) <= max(min(slack, value / 8), value / 100)
                for exact in units.converted(given, other.unit, figure.unit)
            ):
                return True
    return False


def follows(figure: Figure, operands: Sequence[float], counts: Collection[float], shares: Collection[float]) -> bool:
    """Whether the figure is a sum or difference of the operands, perhaps times a count or with a percentage."""
    values = np.array(operands[:MOST_OPERANDS], dtype=float)
    times = np.array(sorted({count for count in counts if count > 1})[:_MOST_SUMMED])
    parts = np.array(sorted(shares)[:_MOST_SUMMED]) / 100
    first, second = np.triu_indices(len(values), 1)
    pairs = np.r_[values[first] + values[second], abs(values[first] - values[second])]
    totals = np.r_[0, values].cumsum()
    runs = np.concatenate([totals[size:] - totals[:-size] for size in range(2, _MOST_SUMMED)])
    ways = [np.outer(values, np.r_[times, 1 / times, parts, 1 - parts, 1 + parts]), runs, pairs, np.outer(runs, times)]
    if figure.unit == units.PERCENT:
        ratios = 100 * np.divide.outer(values, values[values > 0])
        ways = [pairs, ratios, abs(ratios - 100)]
    elif len(values) <= _MOST_SUMMED:
        ways += [np.outer(pairs, times), np.add.outer(np.outer(values, times), values)]
        ways += [np.array([sum(three) for three in combinations(values, 3)]), abs(np.subtract.outer(runs, values))]
    return any(_hits(value, figure.step, way.ravel()) for value in figure.values[:1] for way in ways)


def _hits(target: float, step: float, reachable: Numbers) -> bool:
    near = np.unique(np.rint(reachable[abs(reachable - target) <= target / 2] / step))
    return round(target / step) in near and len(near) <= max(_CHANCE * target / step, 3)


def later_and_earlier(day: date, spans: Collection[tuple[float, str]]) -> Iterator[date]:
    """The days that lie one of these spans of time from a day. Days may be working days."""
    for (length, unit), sign in product(spans, (1, -1)):
        count = sign * int(length)
        try:
            if unit in ("month", "year"):
                year, month = divmod(12 * day.year + day.month - 1 + count * (12 if unit == "year" else 1), 12)
                yield date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
            elif unit in ("hour", "day", "week"):
                yield day + timedelta(**{f"{unit}s": count})
            if unit == "day":
                yield date.fromisoformat(str(np.busday_offset(day, count, roll="backward")))
        except (ValueError, OverflowError):  # Off the calendar.
            continue
