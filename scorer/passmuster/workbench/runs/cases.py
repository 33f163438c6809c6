"""The cases behind a figure, kept in memory that does not grow with their number."""

import heapq
from collections.abc import Iterable, Iterator
from typing import Any

from passmuster.workbench.runs.results import Record

MOST_NAMED = 200
_MOST_REASONS = 20


class CaseList:
    """Counts every case, names the first ones, and keeps the very first whole for a report to show."""

    def __init__(self, most_shown: int = 10) -> None:
        self.count = 0
        self.named: list[tuple[int, str | None]] = []
        """The line and the id of each."""
        self.anchors: list[str] = []
        """Where a report has the card of each."""
        self.shown: list[tuple[Record, ...]] = []
        self._why: dict[str, str] = {}
        self._most_shown = most_shown

    @classmethod
    def of(cls, first: Iterable[Record], count: int, most_shown: int = 10) -> "CaseList":
        """For cases that were chosen some other way, such as the worst of many."""
        cases = cls(most_shown)
        for record in first:
            cases.add(record)
        cases.count = count
        return cases

    def add(self, *runs: Record, why: str = "") -> None:
        """One case, as each run has it. The last run names it. `why` is for a case whose verdict does not say."""
        self.count += 1
        if len(self.named) < MOST_NAMED:
            self.named.append((runs[-1].line, runs[-1].fields.get("id")))
            self.anchors.append(runs[-1].anchor)
        if len(self.shown) < self._most_shown:
            self.shown.append(runs)
            if why:
                self._why[runs[-1].anchor] = why

    def why(self, record: Record) -> list[str]:
        return [why] if (why := self._why.get(record.anchor)) else []

    def to_dict(self) -> dict[str, Any]:
        return {"count": self.count, "cases": [{"line": line, "id": id} for line, id in self.named]}


class Largest:
    """The cases whose value is over a limit, the furthest first."""

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._count = 0
        self._heap: list[tuple[float, int, tuple[Record, ...]]] = []

    def offer(self, value: float, *runs: Record) -> None:
        if value > self._limit:
            self._count += 1
            keep = heapq.heappush if len(self._heap) < MOST_NAMED else heapq.heappushpop
            keep(self._heap, (value, -self._count, runs))

    def cases(self, most_shown: int = 10) -> CaseList:
        cases = CaseList(most_shown)
        for *_, runs in sorted(self._heap, reverse=True):
            cases.add(*runs)
        cases.count = self._count
        return cases


class Reasons:
    """Rows that a figure leaves out, by why."""

    def __init__(self) -> None:
        self._cases: dict[str, CaseList] = {}

    def add(self, why: str, record: Record) -> None:
        # A reason may quote its row, so there can be as many reasons as rows.
        if why not in self._cases and len(self._cases) >= _MOST_REASONS:
            why = "other reasons"
        if why not in self._cases:
            self._cases[why] = CaseList(3)
        self._cases[why].add(record)

    @property
    def count(self) -> int:
        return sum(cases.count for cases in self._cases.values())

    def __iter__(self) -> Iterator[tuple[str, CaseList]]:
        """The commonest first."""
        return iter(sorted(self._cases.items(), key=lambda item: -item[1].count))

    def to_list(self) -> list[dict[str, Any]]:
        return [{"reason": why, **cases.to_dict()} for why, cases in self]
