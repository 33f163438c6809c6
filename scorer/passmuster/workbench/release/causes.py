"""The cases behind each gate."""

from collections import defaultdict

from passmuster.workbench.release.evidence import Standings
from passmuster.workbench.release.limits import ReleaseLimits
from passmuster.workbench.runs.cases import CaseList, Largest
from passmuster.workbench.runs.results import NO_POLICY, Record

_MOST_SHOWN = 50
Causes = dict[str, CaseList]
"""The cases that count against one gate, by what is wrong with them."""


class CauseCollector:
    def __init__(self, limits: ReleaseLimits) -> None:
        self._causes: defaultdict[str, Causes] = defaultdict(lambda: defaultdict(lambda: CaseList(_MOST_SHOWN)))
        self.masked = CaseList(_MOST_SHOWN)
        amounts = (("latency", "latency_ms", limits.p95_latency_ms), ("cost", "cost_usd", limits.mean_cost_usd))
        self._amounts = [(gate, field, Largest(limit)) for gate, field, limit in amounts if limit is not None]

    def add(self, record: Record, graded: Standings, standings: Standings) -> None:
        """`standings` is what reviewers have made of `graded`."""
        for gate, standing in standings.items():
            if standing in ("fail", "unchecked"):
                cause = "failed" if standing == "fail" else standing
                why = overruling(graded, {gate: standing}) or f"{gate.capitalize()}: {cause}."
                self._causes[gate][cause].add(record, why=why)
        if record.answered and record.answered.verdict == "redact":
            self.masked.add(record)
        if "evaluated" not in standings:
            self._causes["coverage"][_why_not_evaluated(record)].add(record)
        for gate, field, largest in self._amounts if record.answered and not record.is_prompt else ():
            if (value := record.fields.get(field)) is None:
                self._causes[gate]["not measured"].add(record)
            else:
                largest.offer(value, record)

    def causes(self) -> dict[str, Causes]:
        found = {gate: dict(causes) for gate, causes in self._causes.items()}
        for gate, _, largest in self._amounts:
            if (over := largest.cases(_MOST_SHOWN)).count:
                found[gate] = {"over the limit": over, **found.get(gate, {})}
        return found


def overruling(graded: Standings, standings: Standings) -> str:
    changed = ((gate, standing) for gate, standing in standings.items() if standing != graded.get(gate))
    return " ".join(
        f"On {gate}, reviewers say {standing}; the grader said {graded.get(gate, 'nothing')}."
        for gate, standing in changed
    )


def _why_not_evaluated(record: Record) -> str:
    if record.answered is None:
        return "not scored"
    return "no check passed or failed" if record.answered.decision["policies"] else NO_POLICY
