"""The detectors that have no fitted weights, scored through a policy as a user would."""

from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import f1_score

from benchmarks.accuracy import common, withheld
from benchmarks.accuracy.common import Data, Line, Report, Row


def pii(data: Data) -> Report:
    rows = data.rows("pii")
    scores, seconds = _score(data, "pii", rows, "pii", entities=["email", "phone", "card", "iban", "ssn", "ip"])
    found = f1_score(common.column(rows, "label"), [score < 1 for score in scores])
    return Report([Line("pii", "F1 by row, all six entities", found, seconds)])


def similarity(data: Data) -> Report:
    check, rows = "semantic-similarity", data.rows("stsb") + data.rows("stsb_multi")
    scores, seconds = _score(data, "similarity", rows, check)
    labels, languages = common.column(rows, "label"), np.array([row.get("language", "en") for row in rows])
    parts = {language: languages == language for language in sorted(set(languages))}
    lines = []
    for language, own in (parts | {"all but English": languages != "en"}).items():
        rank = spearmanr(np.array(scores)[own], labels[own])[0]
        lines.append(Line(check, f"Spearman, STS Benchmark in {language}", rank, seconds[own]))
    return Report(lines)


def _score(data: Data, name: str, rows: list[Row], check: str, **config: Any) -> tuple[list[float], Any]:
    scorer = withheld.scorer_of(check, **config)

    def score(row: Row) -> float:
        request = {field: row[field] for field in ("question", "output", "reference") if field in row}
        return scorer.score(**request).results[0].score

    return data.timed(name, rows, score)
