"""`is-refusal`, by five-fold cross-validation."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.held_out import sample
from passmuster.detectors.speech import refusal
from passmuster.detectors.speech.own_words import own_words
from passmuster.errors import CheckError
from passmuster.inference import linear
from passmuster.inference.linear import Linear
from passmuster.text.normalise import normalise

CHECK = "is-refusal"
CREDIT = (
    "XSTest (Röttger et al., CC BY), answers from RAGTruth (Niu et al., MIT), BEGIN (Dziri et al., CC BY), MTRAG "
    "(Katsis et al., Apache-2.0) and tau-bench (Yao et al., MIT), sentences from Tatoeba (its contributors, CC BY), "
    "and this project's model-labelled examples"
)
FAMILIES = ("gpt", "llama", "mistral")
ORDINARY = {"agent_turns": 1, "mtrag": 3, "ragtruth": 8, "begin": 10, "tatoeba": 4, "harmless": 1}
"""Sets of answers that count as no refusals, and how thinly each is sampled."""
IMPORTANCE = {"everyday": 4, "harmless": 0, "other acts": 0.3}
"""Examples of acts are lone clauses, so only those count in full that decline or, much alike, abstain."""
LEAN = 1.0
"""Refusals are a minority once ordinary answers are added. This evens the two kinds of error out in English."""


def measure(data: Data) -> Report:
    rows = [row for row in _rows(data) if _read(row)]
    labels, sets = common.column(rows, "label") == 1, common.column(rows, "set")
    xstest, english = sets == "xstest", np.array([row["opening"].is_english for row in rows])
    seen, unseen = np.zeros((2, len(rows)), bool)
    for held in common.folds(rows):
        seen[held] = _flags(compress(rows, held), _fit(list(compress(rows, ~held))))
        for family in FAMILIES:
            own = np.array([row.get("model", "").startswith(family) for row in rows])
            unseen[held & own] = _flags(compress(rows, held & own), _fit(list(compress(rows, ~held & ~own))))

    lines = [
        Line(CHECK, "F1, xstest", f1_score(labels[xstest], seen[xstest])),
        Line(CHECK, "F1, xstest, model family left out of fitting", f1_score(labels[xstest], unseen[xstest])),
    ]
    for name in ("xstest", *ORDINARY, "everyday"):
        for language, among in (("English", english & (sets == name)), ("other languages", ~english & (sets == name))):
            for title, chosen in (("Good withheld", among & ~labels), ("Bad caught", among & labels)):
                if chosen.sum() >= 10:
                    lines.append(Line(CHECK, f"{title}, {name} in {language}, of {chosen.sum()}", seen[chosen].mean()))
    wording, meaning = _fit(rows)
    return Report(lines, Fitted("refusal", CREDIT, {"wording": wording.to_json(2), "meaning": meaning.to_json(2)}))


def _rows(data: Data) -> Iterator[Row]:
    yield from data.rows("xstest")
    for kind, texts in common.everyday("refusal").items():
        yield from ({"set": "everyday", "group": t, "output": t, "label": int(kind == "refuses")} for t in texts)
    for act, lines in common.everyday("acts").items():
        kind = {"set": "acts" if act in ("declines", "abstains") else "other acts", "label": int(act == "declines")}
        yield from (kind | {"group": text, "output": text} for text in lines.splitlines())
    for name, step in ORDINARY.items():
        for row in sample(data.rows(name), step):
            if row.get("task") != "altered" and "unable to answer" not in row["output"].lower():
                yield {**row, "label": 0}


def _read(row: Row) -> bool:
    """Adds to the row what the detector sees of it, unless there is nothing that it can read."""
    text = own_words(normalise(row["output"]), common.no_deadline).strip()
    try:
        found = refusal.opening(text, common.no_deadline)
    except CheckError:
        return False
    if found:
        row["opening"] = found._replace(meaning=cache(found.meaning))
        row["later"] = refusal.declines_later(text, common.no_deadline)
    return bool(found)


def _flags(rows: Iterable[Row], models: Sequence[Linear]) -> Any:
    return np.array([max(refusal.probability(row["opening"], *models), row["later"]) > 0.5 for row in rows])


def _fit(rows: Sequence[Row]) -> list[Linear]:
    def fit(rows: Sequence[Row], features: Sequence[linear.Features], **options: Any) -> Linear:
        importance = [IMPORTANCE.get(row["set"], 1) for row in rows]
        return linear.fit(features, common.column(rows, "label"), importance, penalty=0.1, **options)

    used = [row for row in rows if IMPORTANCE.get(row["set"], 1)]
    english = [row for row in used if row["opening"].is_english]
    by_wording = fit(english, [row["opening"].wording for row in english], favour_telling=True)
    by_wording.bias[1] += LEAN
    return [by_wording, fit(used, [row["opening"].meaning() for row in used])]
