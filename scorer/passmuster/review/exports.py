"""Marks as the files that `calibrate`, `learn` and `gate` read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from passmuster.review.cases import WHOLE_CASE
from passmuster.review.store.reading import CaseReader, StoredCase
from passmuster.review.store.selection import Selection
from passmuster.workbench.release.evidence import TYPES
from passmuster.workbench.release.reviews import review_key
from passmuster.workbench.runs.results import digest

ExportRow = dict[str, Any]
_WORDS = {True: "good", False: "bad"}


def labelled(reader: CaseReader, selection: Selection) -> Iterator[tuple[StoredCase, bool]]:
    """Each marked case, and whether its answer is good. A masked one is left out: it is not what was judged."""
    marked = replace(selection, marks=("right", "wrong"))
    for stored in reader.every(marked):
        good = stored.markings[name].bucket.mark == "wrong" if (name := selection.assertion) else stored.is_good
        if good is not None and not stored.case().was_masked:
            yield stored, good
    if selection.assertion:
        # An answer that rightly passed is good for each assertion. Nobody has said which one missed a bad one.
        passed = replace(selection, assertion=WHOLE_CASE, kind="passed", marks=("right",))
        yield from ((stored, True) for stored in reader.every(passed) if not stored.case().was_masked)


def label_rows(cases: Iterable[tuple[StoredCase, bool]]) -> Iterator[ExportRow]:
    for stored, good in cases:
        case = stored.case()
        # A blank label keeps `calibrate` from taking an answer that is bad in one way for bad in every way.
        unknown = {} if good and stored.is_good else dict.fromkeys(case.judged.checks, "")
        if stored.whole.kind == "passed":
            unknown = {}
        labels = unknown | {name: _WORDS[good] for name, good in _failures(stored).items()}
        variables = case.fields.get("vars", {}) | {f"label.{name}": label for name, label in labels.items()}
        notes = {name or "case": one.note for name, one in stored.markings.items() if one.note}
        reviewers = sorted({one.reviewer for one in stored.markings.values()} - {""})
        about = {"policy": str(case.policy), "reviewers": reviewers, "notes": notes}
        yield case.fields | {"vars": variables, "label": _WORDS[good], "review": about}


def gate_rows(cases: Iterable[tuple[StoredCase, bool]]) -> Iterator[ExportRow]:
    """For `gate --reviews`, on the results of `batch` over the labels of the same cases."""
    given: set[tuple[str, str, bool]] = set()  # `gate` would take a repeated answer for a second reviewer's word.
    for (stored, _), row in ((one, next(label_rows([one]))) for one in cases):
        case = stored.case()
        record = replace(case.record, fields=case.fields | {"vars": row["vars"] | {"label": row["label"]}})
        key = review_key(digest(record.case().hex(), record.output))
        passed = stored.whole.kind == "passed" and stored.is_good
        verdicts = dict.fromkeys(case.judged.checks, True) if passed else _failures(stored)
        for gate, types in TYPES.items():
            own = [good for name, good in verdicts.items() if case.judged.checks[name]["type"] in types]
            if own and (key, gate, all(own)) not in given:
                given.add((key, gate, all(own)))
                yield {"key": key, "gate": gate, "verdict": "pass" if all(own) else "fail", "id": stored.decision_id}


def _failures(stored: StoredCase) -> dict[str, bool]:
    """For each failure that is marked, whether the answer is good in that respect."""
    marks = {name: marking.bucket.mark for name, marking in stored.failures.items()}
    return {name: mark == "wrong" for name, mark in marks.items() if mark != "open"}
