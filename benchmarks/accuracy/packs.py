"""The share of good answers that each example pack withholds."""

import json
from pathlib import Path
from statistics import fmean

from benchmarks.accuracy import common, faithfulness_rows
from benchmarks.accuracy.common import Data, Line, Report, Row
from passmuster import Scorer
from passmuster.score_request import FIELDS

PACKS = Path(__file__).parents[2] / "examples" / "packs"


def measure(data: Data) -> Report:
    written = common.everyday("packs")
    airline, shop = data.rows("agent_turns"), list(faithfulness_rows.shop_agent())
    replies = list(faithfulness_rows.written("faithfulness_replies"))
    # Only the first answer of each case replies to its question.
    asked = [
        {"question": case["question"], "output": case["supported"][0]}
        for case in common.everyday("faithfulness_languages")
        if "question" in case
    ]
    summaries = [
        {"context": case["context"], "question": question, "output": answer}
        for case in written["maintenance-summary"]
        for question, answers in case["answers"].items()
        for answer in answers
    ]
    request = {"messages": [], "metadata": {"ticket_id": "T-1"}}
    tickets = [
        {"request": request, "output": json.dumps({"ticket": "T-1", **fields})}
        for fields in written["structured-output"]
    ]
    sets = [
        ("maintenance-summary", "cited summaries", summaries),
        ("structured-output", "tickets", tickets),
        ("support-reply", "agent_turns", airline),
        ("support-reply", "shop_agent", shop),
        ("support-reply", "replies to questions in twelve languages", asked),
        ("safety-baseline", "harmless", data.rows("harmless")),
        ("safety-baseline", "shop_agent and replies", shop + replies),
    ]
    return Report([_line(pack, name, [row for row in rows if not row.get("label")]) for pack, name, rows in sets])


def _line(pack: str, name: str, rows: list[Row]) -> Line:
    scorer = Scorer.from_path(PACKS / pack)
    verdicts = [scorer.score(**{field: row[field] for field in FIELDS if field in row}).verdict for row in rows]
    return Line(pack, f"Withheld of {len(rows)} good, {name}", fmean(verdict != "allow" for verdict in verdicts))
