"""`answer-relevance`, which has no fitted weights. Its constants were not chosen on the held-out groups."""

from benchmarks.accuracy import common, withheld
from benchmarks.accuracy.common import Data, Report
from benchmarks.accuracy.held_out import is_held_out


def measure(data: Data) -> Report:
    sets = {
        name: list(filter(is_held_out, data.rows(name)))
        for name in ("agent_turns", "mtrag", "xquad", "wikiqa", "harmless")
    }
    answers = common.everyday("relevance")
    sets["everyday"] = [
        {"question": question, "output": answer, "label": int(question != own)}
        for question in answers
        for own in answers
        for answer in answers[own]
    ]
    sets["wikiqa"] = [{**row, "label": 1 - row["label"]} for row in sets["wikiqa"]]
    # Their labels are about faithfulness, so only the good rows tell anything here.
    sets |= {name: [row for row in sets[name] if not row["label"]] for name in ("agent_turns", "mtrag")}
    by = {"xquad": "language"}
    return Report(
        [
            line
            for name, rows in sets.items()
            for line in withheld.lines(data, "answer-relevance", name, rows, by.get(name))
        ]
    )
