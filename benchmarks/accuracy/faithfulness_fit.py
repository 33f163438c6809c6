"""Fits the weights that give the odds against a claim."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks.accuracy import claim_network, common
from benchmarks.accuracy.claim_network import Bag, Member
from benchmarks.accuracy.common import Row
from passmuster.detectors.faithfulness import odds, support
from passmuster.detectors.faithfulness.cases import ClaimInContext, Docket
from passmuster.detectors.faithfulness.entailment import EntailmentOdds
from passmuster.detectors.faithfulness.figure_check import Standing

# How much a row of each set counts.
WORTH = {"ragtruth": 1, "begin": 1, "summedits": 1.1, "mtrag": 2, "agent_turns": 1, "altered": 0.25}
WORTH |= {"faithfulness": 4, "buried": 4, "joined": 3}
# Most rows of these sets are bad, which traffic is not.
SKEWED = ("begin", "summedits")
GOOD_DESCRIPTION = 1.5
"""The same holds for RAGTruth's descriptions of data, so a sound claim in one counts this many times."""
BAD_TURN = 2.5
"""Few of MTRAG's rows are bad, so each counts this many times."""
LEAN, MULTILINGUAL_LEAN = 0.26, 0.5
"""Added to the log odds, so that under a tenth of the good answers are withheld."""


class Example(NamedTuple):
    row: Row
    docket: Docket


Read = Callable[[str, ClaimInContext], EntailmentOdds]


def fit(examples: Sequence[Example], read: Read) -> dict[str, Any]:
    english = [one for one in examples if one.row["set"] in WORTH]
    unread = _network(english, {case: None for _, docket in english for case in docket.cases if case.signs})
    network = odds.Network.of(unread)
    readings = {}
    for _, docket in english:
        against = {case: network.odds(case, docket) for case in docket.cases if case.signs}
        readings |= {case: read(premise, case) for case, premise in support.doubtful(docket, against)}
    return {"unread": unread, "read": _network(english, readings), "multilingual": _multilingual(examples, read)}


def _multilingual(examples: Sequence[Example], read: Read) -> list[float]:
    found = [
        (odds.multilingual_features(case.likeness, read(premise, case)), row["label"])
        for row, docket in examples
        if row["set"] == "faithfulness_languages" and (len(docket.cases) == 1 or not row["label"])
        for case, premise in support.doubtful(docket, dict.fromkeys(docket.cases, 1.0))
        if case.likeness and case.standing != Standing.MISPLACED
    ]
    features, labels = map(np.array, zip(*found, strict=True))
    head = common.logistic(features, labels, 1)
    head[0] += MULTILINGUAL_LEAN
    return common.rounded(head)


def _network(examples: Sequence[Example], readings: Mapping[ClaimInContext, EntailmentOdds | None]) -> dict[str, Any]:
    def member(case: ClaimInContext, docket: Docket) -> Member:
        reading = readings[case]
        return Member(odds.features(case, docket, reading), reading.state if reading else [], case.new_words)

    bags = [
        Bag(
            [member(c, docket) for c in cases],
            label,
            _worth(row, label),
            row["group"],
            [row["set"] == s for s in SKEWED],
        )
        for row, docket in examples
        for cases, label in _bags(row, [c for c in docket.cases if c in readings and c.standing != Standing.DERIVED])
    ]
    return claim_network.fit(bags, LEAN)


def _worth(row: Row, bad: bool) -> float:
    more = BAD_TURN * (row["set"] == "mtrag") if bad else GOOD_DESCRIPTION * (row.get("task") == "data2txt")
    return WORTH[row["set"]] * (more or 1)


def _bags(row: Row, cases: list[ClaimInContext]) -> Iterator[tuple[list[ClaimInContext], bool]]:
    """Claims that share a label, which says whether any of them is unsupported."""
    if "spans" in row:
        for case in cases:
            start, end, _ = case.claim.sentence
            bad = any(a < end and b > start for a, b in row["spans"])
            if bad or row["set"] not in ("altered", "joined") or not row["label"]:
                yield [case], bad
    elif cases and not (row["set"] == "agent_turns" and row["label"]):
        yield cases, row["label"]
