"""Cuts a run of digits and separators into the phone numbers that it may hold."""

import re
from collections.abc import Callable
from itertools import pairwise

from passmuster.checks.privacy.numbers import PLAIN_DASHES, digits_of
from passmuster.checks.privacy.sensitive import Candidate, Spans

LONGEST_PHONE = 26
_FEWEST_DIGITS = 7
_FEWEST_SIDE_BY_SIDE = 9
"""Digits in each of several numbers that only a space or a slash parts."""

# A run may take in the start of what follows a number: "(9am to 5pm)", "24/7", "8-18 Uhr", "24 hours".
_REMARK = re.compile(
    r"(?i)(?=[ (])(?<=\d)(?: ?\((?![\d ]+\))| (?=24/7\b|\d\d?(?:[.:]\d\d)?(?: ?- ?\d\d?(?:[.:]\d\d)?)?"
    r" ?(?:[ap]\.?m|h|hours|hrs|uhr|horas|heures|days|times)\b| ?\d\d?:\d\d))"
)
_SHORT_GROUP = re.compile(r"\d{1,3}( )(?=\d)")
_CODE_BEFORE = re.compile(r"(?<=[A-Za-z])(?!(?<=[A-Za-z]{2})\d\d )\d+ \Z")
"""The first digits may end a code, as in "flat B6". Two letters and two digits are left alone, as they open an IBAN."""
_TRUNK_ZERO = re.compile(r"\(?0[1-9]")
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_CARD_LAYOUT = "0000 " * 4


def numbers_in(run: Candidate, cued: Callable[[], bool]) -> Spans:
    """`cued` tells whether the words before the run speak of phones."""
    remarks = _REMARK.finditer(run.text.translate(PLAIN_DASHES) + run.after[:16])
    gaps = [remark.span() for remark in remarks if remark.end() < len(run.text)]
    if (lead := _SHORT_GROUP.match(run.text)) and _CODE_BEFORE.search(run.before[-2:] + lead[0]):
        gaps = sorted({lead.span(1), *gaps})
    gaps = sorted({*gaps, *_slashes_between_numbers(run.text)})
    if not gaps and len(run.text) > 2 * _FEWEST_SIDE_BY_SIDE:
        # In a row of a table, all groups are alike.
        has_phone_groups = run.text[0] in "0+(" and len(set(map(len, run.text.split()))) > 1
        gaps = list(_spaces_between_numbers(run.text)) if has_phone_groups or cued() else []
    start = 0
    for end, next_start in (*gaps, (len(run.text), 0)):
        if len(digits_of(run.text[start:end])) >= _FEWEST_DIGITS:
            yield start, end
        start = next_start


def _slashes_between_numbers(text: str) -> Spans:
    """A slash within one number follows its area code."""
    position = 0
    for own, following in pairwise(text.split("/")):
        position += len(own) + 1
        if min(len(digits_of(own)), len(digits_of(following))) >= _FEWEST_SIDE_BY_SIDE:
            yield position - 1, position


def _spaces_between_numbers(text: str) -> Spans:
    """The next number begins with a trunk zero, or has the layout of the one before it, or a card's."""
    layout, start = text.translate(_AS_ZEROS), 0
    for space, after in (match.span() for match in re.finditer(" ", text)):
        own, following = layout[start:space], layout[after : after + LONGEST_PHONE]
        if len(own) > LONGEST_PHONE:
            return
        opens = _TRUNK_ZERO.match(text, after) or f"{following} ".startswith((f"{own} ", _CARD_LAYOUT))
        if opens and min(own.count("0"), following.count("0")) >= _FEWEST_SIDE_BY_SIDE:
            yield space, after
            start = after
