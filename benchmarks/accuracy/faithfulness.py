"""`context-faithfulness`: by cross-validation on the public sets, and with the shipped weights on the others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain

from benchmarks.accuracy import agent_rows, common, faithfulness_fit, faithfulness_rows, withheld
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.faithfulness_fit import Example, Read, fold_of
from passmuster.detectors.faithfulness import cases, entailment, odds, support

CHECK = "context-faithfulness"
CREDIT = (
    "RAGTruth (Niu et al., MIT), BEGIN (Dziri et al., CC BY), SummEdits (Laban et al., Apache-2.0), MTRAG (IBM, "
    "Apache-2.0), tau-bench (Sierra, MIT), ToolTalk (Microsoft, MIT), and this project's model-labelled examples"
)
FITTED = ("agent_turns", "mtrag", "ragtruth", "begin", "summedits", "tooltalk")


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


def rows_of(data: Data) -> list[Row]:
    everyday = list(faithfulness_rows.written("faithfulness"))
    rows = [*everyday, *faithfulness_rows.buried(everyday), *faithfulness_rows.joined(everyday)]
    rows += [*faithfulness_rows.written("faithfulness_languages"), *agent_rows.rows()]
    return [
        *rows,
        *chain(*(faithfulness_rows.altered(data.rows(name)) for name in ("agent_turns", "tooltalk"))),
        *chain(*map(data.rows, FITTED)),
    ]


def prepared(rows: Iterable[Row]) -> list[Example]:
    return [
        Example(row, cases.prepare(row["output"], faithfulness_rows.given(row), common.no_deadline)) for row in rows
    ]


def fit(data: Data) -> Report:
    examples = prepared(rows_of(data))
    return Report(*cross_validated(examples, cache(partial(entailment.read, tick=common.no_deadline))))


def cross_validated(examples: Sequence[Example], read: Read) -> tuple[list[Line], Fitted]:
    """Rows that the entailment model was tuned on are not measured."""
    weights = [
        odds.OddsNetworks.of(faithfulness_fit.fit([one for one in examples if fold_of(one.row) != fold], read))
        for fold in range(common.FOLDS)
    ]
    scored = [
        (row, support.weigh(docket, weights[fold_of(row)], read, common.no_deadline).score)
        for row, docket in examples
        if not faithfulness_fit.is_tuned_on(row)
    ]
    return list(_lines(scored)), Fitted("support", CREDIT, faithfulness_fit.fit(examples, read))


def _lines(scored: Sequence[tuple[Row, float]]) -> Iterator[Line]:
    parts = defaultdict(list)
    for row, score in scored:
        parts[row["set"]].append((row["label"] == 1, score < 0.5, score))
        if row["set"] == "ragtruth":
            parts[f"ragtruth, {row['task']}"].append(parts["ragtruth"][-1])
    for title, part in sorted(parts.items()):
        yield from withheld.shares(CHECK, title, *zip(*part, strict=True))
