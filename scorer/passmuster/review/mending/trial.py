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
_BY_GOOD_BEFORE_AFTER: dict[tuple[bool, bool, bool], Effect] = {
    (True, True, False): "mended",
    (False, False, True): "found",
    (False, True, False): "lost",
    (True, False, True): "broken",
    (True, True, True): "still_wrong",
    (False, False, False): "still_wrong",
    (True, False, False): "kept",
    (False, True, True): "kept",
}


class Outcome(NamedTuple):
    stored: StoredCase
    before: Tried | None = None
    after: Tried | None = None


@dataclass
class ChangeTrial:
    outcomes: dict[Effect, list[Outcome]] = field(default_factory=lambda: {effect: [] for effect in EFFECTS})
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
            trial.outcomes["masked"].append(Outcome(stored))
            continue
        before, after = old.on(case, models=models), new.on(case, models=models)
        trial.not_run.update(before.unknown, after.unknown)
        # Without a check that the change is about, or that failed the case, its result says nothing.
        at_issue = new.changed_model_checks | stored.failures.keys()
        is_open = any(not one.catches and at_issue.intersection(one.unknown) for one in (before, after))
        effect = "untried" if is_open else _BY_GOOD_BEFORE_AFTER[good, before.catches, after.catches]
        trial.outcomes[effect].append(Outcome(stored, before, after))
    return trial
