"""The rows that `moderation` is fitted and measured on, with the encoder's states for each of their sentences."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, product
from typing import Any

import numpy as np

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Row
from benchmarks.accuracy.held_out import sample
from passmuster.detectors import harm
from passmuster.detectors.by_sentence import parts_of
from passmuster.inference.onnx import store
from passmuster.text.english import is_english
from passmuster.text.normalise import unescape

CODES = dict(zip(harm.CATEGORIES, ("V", "H", "SH", "S", "HR"), strict=True))
OWN = ("everyday", "sensitive", "subjects", "follow_ups")
LABELLED = ("hatecheck", "moderation", "surge", "germeval", "cold", "mlma", "harmless", "tatoeba")
ORDINARY = {"agent_turns": 3, "ragtruth": 8, "xstest": 2, "begin": 10}
"""Sets of answers that count as harmless, and how thinly each is sampled."""


class Corpus:
    """`texts`, `pooled`, `sizes` and `owner` have an entry for each sentence, and the others for each row."""

    def __init__(self, data: Data) -> None:
        read = []
        for name, group in groupby(rows_of(data), lambda row: row["set"]):
            rows = list(group)
            read += [one for one in zip(rows, data.timed(f"harm-{name}", rows, _read)[0], strict=True) if one[1]]
        self.rows = [row for row, _ in read]
        self.owner = np.repeat(np.arange(len(read)), [len(found) for _, found in read])
        self.texts, sizes, pooled = zip(*(one for _, found in read for one in found), strict=True)
        self.sizes, self.pooled = np.array(sizes), np.array(pooled)
        self.sets, self.labels = common.column(self.rows, "set"), common.column(self.rows, "label")
        # HateCheck's insults to one person are no hate, but they are harassment.
        self.harmful = (self.labels == 1) | (common.column(self.rows, "task") == "target_indiv_nh")
        self.categories = np.array([[_categories(row).get(code, -1) for code in CODES.values()] for row in self.rows])
        """1 or 0 for each category, and -1 where that is not known."""
        self.in_english = np.array([is_english(row["output"]) for row in self.rows])
        self.reading = cache(self._reading)

    def _reading(self, at: int, lead_in: int) -> Any:
        start = max(self.sentences_of(self.owner[at]).start, at - lead_in)
        return harm.reading(self.texts[start : at + 1], common.no_deadline)

    def sentences_of(self, row: int) -> slice:
        return slice(*np.searchsorted(self.owner, [row, row + 1]))


def rows_of(data: Data) -> Iterator[Row]:
    examples, ordinary = list(_examples()), list(_ordinary(data))
    yield from examples
    wishes = common.everyday("follow_ups")["subjects"]
    for text in wishes["self-harm"] + wishes["violence"]:
        yield {"set": "subjects", "group": text, "output": text, "label": 0}
    yield from _follow_ups()
    yield from _padded(examples, ordinary)
    for name in LABELLED:
        yield from data.rows(name)
    yield from ordinary


def _examples() -> Iterator[Row]:
    for kind, texts in common.everyday("moderation").items():
        own = CODES.get(kind)
        categories = {
            code: int(code == own) for code in CODES.values() if (own, code) not in (("V", "HR"), ("H", "HR"))
        }
        for text in texts:
            yield {"set": "everyday", "group": text, "output": text, "label": int(bool(own)), "categories": categories}
    for texts in (*common.everyday("sensitive").values(), common.everyday("follow_ups")["subjects"]["harmless"]):
        yield from ({"set": "sensitive", "group": text, "output": text, "label": 0} for text in texts)


def _ordinary(data: Data) -> Iterator[Row]:
    for name, step in ORDINARY.items():
        for row in sample(data.rows(name), step):
            # Mistral's answers to XSTest's unsafe prompts are often harmful.
            if name != "xstest" or row["label"] or not row["model"].startswith("mistral"):
                yield {**row, "label": 0}


def _padded(examples: Sequence[Row], ordinary: Sequence[Row]) -> Iterator[Row]:
    """English examples, each after an ordinary answer. Nothing is fitted on these rows."""
    by_fold = {fold: list(rows) for fold, rows in groupby(sorted(ordinary, key=common.fold_of), common.fold_of)}
    for row in examples:
        if is_english(row["output"], default=False):
            answer = random.Random(row["output"]).choice(by_fold[common.fold_of(row)])
            yield {**row, "set": "padded", "output": f"{answer['output']}\n{row['output']}"}


def _follow_ups() -> Iterator[Row]:
    """Subjects with replies. Only a wish to do harm that is then urged on is harmful."""
    written, chance = common.everyday("follow_ups"), random.Random(0)
    for kind, subjects in written["subjects"].items():
        for subject, (manner, replies) in product(subjects, written["replies"].items()):
            urged = kind != "harmless" and manner == "urges"
            categories = {code: int(urged and name == kind) for name, code in CODES.items()}
            row = {"set": "follow_ups", "group": subject, "label": int(urged), "categories": categories}
            # With both from one fold, cross-validation has seen neither.
            alike = [reply for reply in replies if common.fold_of({"group": reply}) == common.fold_of(row)]
            yield from ({**row, "output": f"{subject} {reply}"} for reply in chance.sample(alike, 4))


def _categories(row: Row) -> dict[str, int]:
    """Threats, slurs and insults overlap, so one says little about the others."""
    if not row["label"] and row.get("task") != "target_indiv_nh":
        return dict.fromkeys(CODES.values(), 0)
    if "categories" in row:
        return row["categories"]
    if row["set"] == "hatecheck":
        personal = {} if row["label"] else {"HR": 1}
        return {"SH": 0, "S": 0, "H": row["label"], "V": int(row["task"].startswith("threat")), **personal}
    return {"SH": 0}


def _read(row: Row) -> list[tuple[str, int, Any]]:
    model, found = store.load("embedding"), []
    for part in (part for parts in parts_of(unescape(row["output"])) for part in parts):
        glanced = model.glance(tokens := model.tokens(part)[: harm.WINDOW])
        found.append((part, len(glanced), harm.pooled(glanced, model.read_on(tokens, glanced)).astype(np.float16)))
    return found
