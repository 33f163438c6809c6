"""Good answers withheld and bad ones caught, by one assertion at its default threshold."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Line, Row
from passmuster import Scorer
from passmuster.score_request import FIELDS


def scorer_of(check: str, **config: Any) -> Scorer:
    policy = {
        "apiVersion": "passmuster.dev/v1alpha1",
        "kind": "QualityPolicy",
        "metadata": {"name": "accuracy"},
        "spec": {"assertions": [{"type": check, "config": config}]},
    }
    with TemporaryDirectory() as folder:
        path = Path(folder, "policy.json")
        path.write_text(json.dumps(policy))
        return Scorer.from_path(path)


def lines(data: Data, check: str, name: str, rows: list[Row], by: str | None = None) -> Iterator[Line]:
    """A row's label is 1 if it is bad. An error withholds the answer, as it does in a policy."""
    scorer = scorer_of(check)

    def judge(row: Row) -> tuple[bool, float]:
        (result,) = scorer.score(**{field: row[field] for field in FIELDS if field in row}).results
        return result.outcome != "pass", result.score or 0.0

    found, seconds = data.timed(f"{check}-{name}", rows, judge)
    stopped, scores = map(np.array, zip(*found, strict=True))
    bad, kinds = common.column(rows, "label") == 1, common.column(rows, by or "set")
    parts = {name: np.ones(len(rows), bool)} | {f"{name}, {kind}": kinds == kind for kind in sorted(set(kinds)) if by}
    for title, part in parts.items():
        yield from shares(check, title, bad[part], stopped[part], scores[part], seconds[part])


def shares(check: str, title: str, bad: Any, stopped: Any, scores: Any, seconds: Any = ()) -> Iterator[Line]:
    bad, stopped = np.array(bad), np.array(stopped)
    if not bad.all():
        yield Line(check, f"Withheld of {(~bad).sum()} good, {title}", stopped[~bad].mean(), seconds=seconds)
    if bad.any():
        yield Line(check, f"Caught of {bad.sum()} bad, {title}", stopped[bad].mean())
    if bad.any() and not bad.all():
        yield Line(check, f"AUROC, {title}", roc_auc_score(bad, -np.array(scores)))
