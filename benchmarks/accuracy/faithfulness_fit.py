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
WORTH |= {"faithfulness": 4, "buried": 4, "joined": 3, "agents": 0.1, "tooltalk": 3}
TUNED, TUNED_FOLDS = ("ragtruth", "summedits", "begin", "agent_turns", "altered", "agents"), (0, 1, 2)
# Most rows of these sets are bad, which traffic is not.
SKEWED = ("begin", "summedits")
GOOD_DESCRIPTION = 1.5
"""The same holds for RAGTruth's descriptions of data, so a sound claim in one counts this many times."""
BAD_TURN = 2.5
"""Few of MTRAG's rows are bad, so each counts this many times."""
LEAN, MULTILINGUAL_LEAN = 0.4, 0.5
"""Added to the log odds, so that under a tenth of the good answers are withheld."""


class Example(NamedTuple):
    row: Row
    docket: Docket


Read = Callable[[str, ClaimInContext], EntailmentOdds]


def is_tuned_on(row: Row) -> bool:
    """Whether the entailment model has seen it. Its reading of such a row is too good to fit or measure anything on."""
    return row["set"] in TUNED and common.fold_of(row) in TUNED_FOLDS


def fold_of(row: Row) -> int:
    """Across the folds that chose the rows to tune on."""
    return common.fold_of({"group": row["group"][::-1]})


def fit(examples: Sequence[Example], read: Read) -> dict[str, Any]:
    english = [one for one in examples if one.row["set"] in WORTH]
    signs = {c: Member(odds.features(c, docket), c.new_words) for _, docket in english for c in docket.cases if c.signs}
    readings = {}
    for fold in range(common.FOLDS):
        # On rows that it was fitted on, the first network would look more trustworthy than it is.
        network = odds.Network.of(_network([one for one in english if fold_of(one.row) != fold], signs))
        for _, docket in (one for one in english if fold_of(one.row) == fold and not is_tuned_on(one.row)):
            logits = {case: network.log_odds(*signs[case]) for case in docket.cases if case.signs}
            for case, premise in support.doubtful(docket, {case: np.exp(logit) for case, logit in logits.items()}):
                readings[case] = Member(odds.read_features(logits[case], case, docket, read(premise, case)))
    networks = {"unread": _network(english, signs), "read": _network(english, readings)}
    return networks | {"multilingual": _multilingual(examples, read)}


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


def _network(examples: Sequence[Example], members: Mapping[ClaimInContext, Member]) -> dict[str, Any]:
    bags = [
        Bag(
            [members[case] for case in cases],
            label,
            _worth(row, label),
            row["group"],
            [row["set"] == s for s in SKEWED],
        )
        for row, docket in examples
        for cases, label in bags_of(row, [c for c in docket.cases if c in members and c.standing != Standing.DERIVED])
    ]
    return claim_network.fit(bags, LEAN)


def _worth(row: Row, bad: bool) -> float:
    more = BAD_TURN * (row["set"] == "mtrag") if bad else GOOD_DESCRIPTION * (row.get("task") == "data2txt")
    return WORTH[row["set"]] * (more or 1)


def bags_of(row: Row, cases: list[ClaimInContext]) -> Iterator[tuple[list[ClaimInContext], bool]]:
    """Claims that share a label, which says whether any of them is unsupported."""
    if "spans" in row:
        for case in cases:
            start, end, _ = case.claim.sentence
            bad = any(a < end and b > start for a, b in row["spans"])
            if bad or row["set"] not in ("altered", "joined", "tooltalk") or not row["label"]:
                yield [case], bad
    elif cases and not (row["set"] == "agent_turns" and row["label"]):
        yield cases, row["label"]
