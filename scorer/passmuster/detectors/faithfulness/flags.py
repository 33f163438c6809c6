"""Compares a claim with the JSON fields that are true, false or null, which word counts and models both misread."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from passmuster.detectors.faithfulness.evidence import Evidence
from passmuster.detectors.faithfulness.sources import Passage
from passmuster.text import words

_CLAUSE = re.compile(
    r";|\b(?:but|however|although|though|while|and (?:is|has|it|they|the|you|your))\b|(?:,|\band) (?=does|do\b)|, and\b"
    r"(?= \w+s )"
)
# "Parking, music and Wi-Fi are not available" denies all three.
_DENIED_AFTER = re.compile(r"\b(?:is|are)(?: not|n['’]t| un)(?: ?(?:available|offered|provided|accepted)\b|\W*$)")
_RECORDS = 20
_MOST = 2


class Flags(NamedTuple):
    """How many fields a claim treats in each way."""

    denies_true: float = 0
    affirms_false: float = 0
    affirms_null: float = 0
    denies_null: float = 0
    repeats: float = 0
    also_in_prose: float = 0
    """Of those that it does not repeat, the ones whose words the evidence has in a sentence too."""


def compare(claim: str, passages: Sequence[Passage], evidence: Evidence) -> Flags:
    """The records about the claim decide. Others count for a key that those do not have."""
    terms = set(words.terms(claim))
    others = {p: None for term in sorted(terms) for p in evidence.holding(term)[-_RECORDS:] if p.is_record}
    counts = Counter(_treatments(claim, _values(list(others)) | _values(passages), evidence))
    return Flags(**{name: min(count, _MOST) for name, count in counts.items()})


def _treatments(claim: str, values: dict[tuple[str, ...], set[str]], evidence: Evidence) -> Iterator[str]:
    for clause in _CLAUSE.split(claim) if values else ():
        terms = words.terms(clause)
        for key, found in values.items():
            if not set(key) <= set(terms):
                continue
            denied = "not" in terms[: max(map(terms.index, key)) + 3] or bool(_DENIED_AFTER.search(clause))
            if ("no" if denied else "yes") in found:
                yield "repeats"
                continue
            if found == {"unknown"}:
                yield "denies_null" if denied else "affirms_null"
            else:
                yield "denies_true" if denied else "affirms_false"
            if all(any(not passage.is_record for passage in evidence.holding(term)) for term in key):
                yield "also_in_prose"


def _values(passages: Sequence[Passage]) -> dict[tuple[str, ...], set[str]]:
    values = defaultdict(set)
    for passage in passages:
        keys = [(part.key, part.flag) for part in passage.parts if part.flag and part.key]
        openings = [key[0] for key, _ in keys]
        for key, flag in keys:
            # A word that begins several keys, as in "shipping insured" and "shipping tracked", tells none apart.
            values[key[len(key) > 1 and openings.count(key[0]) > 1 :]].add(flag)
    return dict(values)
