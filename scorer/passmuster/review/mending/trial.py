"""What a change does to the marked cases of its policy."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from passmuster.review.mending.version import Tried, Version
from passmuster.review.store.reading import StoredCase

Effect = Literal["mended", "found", "lost", "broken", "still_wrong", "kept", "masked", "untried"]

EFFECTS: dict[Effect, tuple[str, str]] = {
    "lost": ("Right catches lost", "fail"),
    "broken": ("Good answers now caught", "fail"),
    "mended": ("Mistakes mended", "pass"),
    "found": ("Misses now caught", "pass"),
    "still_wrong": ("Mistakes left", "error"),
    "kept": ("Right as before", "skipped"),
    "masked": ("Stored masked, so they cannot be tried", "skipped"),
    "untried": ("Waiting for a model check", "skipped"),
}
"""The title and the tone of each."""


class TriedCase(NamedTuple):
    stored: StoredCase
    before: Tried | None = None
    after: Tried | None = None


@dataclass
class ChangeTrial:
    outcomes: dict[Effect, list[TriedCase]] = field(default_factory=lambda: {effect: [] for effect in EFFECTS})
    not_run: set[str] = field(default_factory=set)
    """The model checks that have no result on some case."""

    @property
    def total(self) -> int:
        return sum(map(len, self.outcomes.values()))


def try_change(cases: Iterable[StoredCase], old: Version, new: Version, *, models: bool) -> ChangeTrial:
    trial = ChangeTrial()
    for stored in cases:
        if (good := stored.is_good) is None:
            continue
        if (case := stored.case()).was_masked:
            trial.outcomes["masked"].append(TriedCase(stored))
            continue
        before, after = old.on(case, models=models), new.on(case, models=models)
        trial.not_run.update(before.unknown, after.unknown)
        # Without a check that the change is about, or that failed the case, its result says nothing.
        at_issue = new.changed_model_checks | stored.failures.keys()
        is_open = any(one.decision.verdict == "allow" and at_issue & {*one.unknown} for one in (before, after))
        effect = "untried" if is_open else _effect(before.severity, after.severity, good=good)
        if stored.mistakes and not (good or is_open):
            # Caught both rightly and wrongly. The mistake must neither hide the loss of the catch nor count as one.
            rest = [one.on(case, models=models, without=stored.mistakes).severity for one in (old, new)]
            if (effect := _effect(*rest, good=False)) == "kept":
                had, has = (stored.mistakes & one.failed for one in (before, after))
                effect = "mended" if has < had else "still_wrong" if has else "kept"
        trial.outcomes[effect].append(TriedCase(stored, before, after))
    return trial


def _effect(before: int, after: int, *, good: bool) -> Effect:
    if after < before:
        return "mended" if good else "lost"
    if after > before:
        return "broken" if good else "found"
    return "kept" if good == (after == 0) else "still_wrong"
