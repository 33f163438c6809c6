"""`context-faithfulness`: by cross-validation on the public sets, and with the shipped weights on the others."""

from collections.abc import Iterator, Sequence
from functools import cache

from benchmarks.accuracy import common, faithfulness_fit, faithfulness_rows, withheld
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.faithfulness_fit import Example, Read
from benchmarks.accuracy.held_out import is_held_out
from passmuster.detectors.faithfulness import cases, entailment, odds, support

CHECK = "context-faithfulness"
CREDIT = (
    "RAGTruth (Niu et al., MIT), BEGIN (Dziri et al., CC BY), SummEdits (Laban et al., Apache-2.0), MTRAG (IBM, "
    "Apache-2.0), tau-bench (Sierra, MIT), and this project's model-labelled examples"
)
FITTED = ("agent_turns", "mtrag", "ragtruth", "begin", "summedits")


def measure(data: Data) -> Report:
    """Through a policy, on rows that no weight is fitted on."""
    sets = {
        "xquad": data.rows("xquad"),
        "replies": list(faithfulness_rows.written("faithfulness_replies")),
        "shop_agent": list(faithfulness_rows.shop_agent()),
    }
    lines = (
        withheld.lines(data, CHECK, name, rows, rows[0].get("language") and "language") for name, rows in sets.items()
    )
    return Report([line for found in lines for line in found])


def fit(data: Data) -> Report:
    everyday = list(faithfulness_rows.written("faithfulness"))
    rows = [*everyday, *faithfulness_rows.buried(everyday), *faithfulness_rows.joined(everyday)]
    rows += faithfulness_rows.written("faithfulness_languages")
    rows += [*faithfulness_rows.altered(data.rows("agent_turns")), *(row for name in FITTED for row in data.rows(name))]
    examples = [
        Example(row, cases.prepare(row["output"], faithfulness_rows.given(row), common.no_deadline)) for row in rows
    ]
    read = cache(lambda premise, case: entailment.read(premise, case, common.no_deadline))
    lines = list(_lines(rows, _cross_validated(examples, read)))
    return Report(lines, Fitted("support", CREDIT, faithfulness_fit.fit(examples, read)))


def _cross_validated(examples: Sequence[Example], read: Read) -> list[float]:
    weights = [
        odds.OddsNetworks.of(faithfulness_fit.fit([one for one in examples if common.fold_of(one.row) != fold], read))
        for fold in range(common.FOLDS)
    ]
    return [
        support.weigh(docket, weights[common.fold_of(row)], read, common.no_deadline).score for row, docket in examples
    ]


def _lines(rows: Sequence[Row], scores: Sequence[float]) -> Iterator[Line]:
    """Features and constants were chosen without the held-out groups, so those are also reported alone."""
    for name in dict.fromkeys(row["set"] for row in rows):
        own = [(row, score) for row, score in zip(rows, scores, strict=True) if row["set"] == name]
        parts = {name: own}
        if name in FITTED:
            parts[f"{name}, held out"] = [(row, score) for row, score in own if is_held_out(row)]
        if name == "ragtruth":
            tasks = sorted({row["task"] for row, _ in own})
            parts |= {f"{name}, {task}": [pair for pair in own if pair[0]["task"] == task] for task in tasks}
        for title, part in parts.items():
            bad, found = [bool(row["label"]) for row, _ in part], [score for _, score in part]
            yield from withheld.shares(CHECK, title, bad, [score < 0.5 for score in found], found)
