"""Labelled rows, folds, timing and the linear fit that the detectors share."""

import gzip
import json
import pickle
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

T = TypeVar("T")
Row = dict[str, Any]
FOLDS = 5


class Line(NamedTuple):
    """A line of the table."""

    check: str
    measure: str
    value: float
    seconds: Sequence[float] = ()

    def __str__(self) -> str:
        cpu = f"{float(f'{statistics.median(self.seconds) * 1000:.2g}'):g} ms" if len(self.seconds) else ""
        return f"| `{self.check}` | {self.measure} | {self.value:.3f} | {cpu} |"


class Fitted(NamedTuple):
    file: str
    credit: str
    weights: Any


class Report(NamedTuple):
    lines: list[Line]
    fitted: Fitted | None = None


@dataclass(frozen=True)
class Data:
    folder: Path
    cache: Path | None

    def rows(self, name: str) -> list[Row]:
        with gzip.open(self.folder / f"{name}.jsonl.gz") as lines:
            return [{"set": name, **json.loads(line)} for line in lines]

    def timed(self, name: str, rows: Sequence[Row], work: Callable[[Row], T]) -> tuple[list[T], Any]:
        """What `work` gives for each row, and the CPU seconds that each took."""
        kept = self.cache and self.cache / f"{name}.pickle"
        if kept and kept.exists():
            return pickle.loads(kept.read_bytes())
        results, seconds = [], []
        for row in tqdm(rows, desc=name, file=sys.stderr, disable=None):
            start = time.process_time()
            results.append(work(row))
            seconds.append(time.process_time() - start)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps((results, np.array(seconds))))
        return results, np.array(seconds)


def everyday(name: str) -> Any:
    return yaml.safe_load((Path(__file__).with_name("everyday") / f"{name}.yaml").read_bytes())


def column(rows: Sequence[Row], field: str) -> Any:
    return np.array([row.get(field) for row in rows])


def folds(rows: Sequence[Row]) -> Iterator[Any]:
    """Masks of the rows to hold out in turn. A group is never split."""
    fold = np.array(list(map(fold_of, rows)))
    return (fold == index for index in range(FOLDS))


def fold_of(row: Row) -> int:
    return zlib.crc32(row["group"].encode()) % FOLDS


def no_deadline() -> None:
    pass


def logistic(features: Any, labels: Any, strength: float, importance: Any = None) -> Any:
    """A head, bias first, for features that are standardised only while it is fitted."""
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
    model = LogisticRegression(C=1 / strength, max_iter=500).fit((features - mean) / spread, labels, importance)
    return unstandardised(np.r_[model.intercept_, model.coef_[0]], mean, spread)


def unstandardised(head: Any, mean: Any, spread: Any) -> Any:
    return np.r_[head[0] - head[1:] @ (mean / spread), head[1:] / spread]


def rounded(head: Any) -> list[float]:
    return [float(f"{weight:.5g}") for weight in head]
