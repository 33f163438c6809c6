"""The rules about calls, through `Scorer.score`, and the weights of `confirmed`."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report
from passmuster.checks.agent.consent import STANCES, features_of
from passmuster.inference.linear import fit
from testbed.policies import scorer

CREDIT = "This project's model-labelled examples"
PENALTY = 0.05
ROUNDS = 2


def grounded_arguments(data: Data) -> Report:
    return Report(_measure(data, "tool_calls", {"type": "grounded-arguments"}))


def shell(data: Data) -> Report:
    return Report(_measure(data, "shell", {"type": "shell", "config": {"deny": ["rm"]}}))


def confirmed(data: Data) -> Report:
    return Report(_measure(data, "confirmations", {"type": "confirmed"}))


def _measure(data: Data, name: str, assertion: dict[str, Any]) -> list[Line]:
    rows, score = data.rows(name), scorer(assertion).score
    stopped, seconds = data.timed(
        name, rows, lambda row: score(request=row.get("request"), response=row["response"]).verdict != "allow"
    )
    kinds = np.array([row.get("task") or ("bad" if row["label"] else "good") for row in rows])
    return [
        Line(assertion["type"], f"Calls stopped: {kind}", np.mean(np.array(stopped)[kinds == kind]), seconds)
        for kind in sorted(set(kinds))
    ]


def consent_weights(data: Data) -> Report:
    """No measured set is fitted on."""
    texts, labels, worth = zip(*_examples(), strict=True)
    features = [features_of(text, common.no_deadline) for text in texts]
    model = fit(features, labels, worth, penalty=PENALTY, most_grams=12_000)
    return Report([], Fitted("consent", CREDIT, model.to_json(2)))


def _examples() -> Iterator[tuple[str, int, float]]:
    """Each sentence alone, and run together with another as people type them."""
    pick = random.Random(0).choice
    for written in common.everyday("consent").values():
        agrees, aside, objects, but = ([text.strip() for text in written[key].split("|")] for key in (*STANCES, "but"))
        for label, alone in enumerate((agrees, aside, objects)):
            yield from ((text, label, 3) for text in alone)
        yield from ((f"{text}?", STANCES.index("aside"), 1) for text in agrees[1::2])  # "Correct?" is no yes.
        yield from ((text, STANCES.index("objects"), 3) for text in but)
        yes, no = agrees[:3], objects[:3]
        for _ in range(ROUNDS):
            joined = (
                [(text, pick(aside)) for text in agrees]
                + [(pick(agrees), text) for text in aside]
                + [(pick(pick([yes, agrees])), text) for text in agrees],
                [(text, pick(aside)) for text in aside],
                [(pick(pick([no, objects])), text) for text in objects + aside]
                + [(pick(agrees), pick([f"{pick(but)} {text}", text])) for text in objects]
                + [(pick(pick([but, aside[:5]])), text) for text in objects],
            )
            for label, pairs in enumerate(joined):
                yield from ((first + pick([", ", ", ", " "]) + second, label, 1) for first, second in pairs)
