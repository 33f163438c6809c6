"""The premises and claims that the entailment model is tuned on, as the detector would set them before it."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.accuracy import faithfulness, faithfulness_rows
from benchmarks.accuracy.common import Data, Row
from benchmarks.accuracy.faithfulness_fit import Example, bags_of, is_tuned_on
from passmuster.detectors.faithfulness import odds, support
from passmuster.detectors.faithfulness.figure_check import Standing

KEPT = {"ragtruth": 0.2, "begin": 0.5, "agent_turns": 0.7}
"""The share of a set's good claims that is kept, of those whose signs leave little doubt."""
DOUBTED = 0.1
ALTERATIONS = 4
"""How many times each turn of the airline's agent is made bad."""


class Pair(NamedTuple):
    premise: str
    claim: str
    unsupported: bool
    kind: str
    """Each kind has a bias of its own in tuning, so that the model does not learn how often a set is bad."""


def from_sets(data: Data) -> list[Pair]:
    turns = list(filter(is_tuned_on, data.rows("agent_turns")))
    altered = (row for seed in range(1, ALTERATIONS) for row in faithfulness_rows.altered(turns, seed))
    return _pairs([*filter(is_tuned_on, faithfulness.rows_of(data)), *altered])


def from_documents() -> list[Pair]:
    """Each is read beside its own document, and beside several."""
    rows, chance = list(faithfulness_rows.written("documents")), random.Random(0)
    crowds = ([*row["context"], *(other["group"] for other in chance.sample(rows, 4))] for row in rows)
    mixed = [row | {"context": chance.sample(crowd, len(crowd))} for row, crowd in zip(rows, crowds, strict=True)]
    return _pairs(rows + mixed)


def _pairs(rows: Sequence[Row]) -> list[Pair]:
    examples = faithfulness.prepared(rows)
    good = {(row["group"], case.claim.text) for row, docket in examples if not row["label"] for case in docket.cases}
    chance = random.Random(0)

    def of(example: Example) -> Iterator[Pair]:
        row, docket = example
        kind = row["task"] if row["set"] == "ragtruth" else row["set"].replace("altered", "agent_turns")
        # A bad summary is a good one with an edit, so the claim that no good one has is to blame.
        edited = row["set"] == "summedits" and row["label"]
        suspects = [case for case in docket.cases if not (edited and (row["group"], case.claim.text) in good)]
        for cases, bad in bags_of(row, suspects):
            for case in cases if len(cases) == 1 or not bad else ():
                if case.signs and case.standing not in (Standing.DERIVED, Standing.INVENTED):
                    doubted = odds.against(case, docket, odds.shipped()) > DOUBTED
                    if bad or doubted or chance.random() < KEPT.get(row["set"], 1):
                        yield Pair(support.premise_for(case, docket), case.claim.text, bool(bad), kind)

    return list(dict.fromkeys(pair for example in examples for pair in of(example)))
