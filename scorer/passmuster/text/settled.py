"""How much of a text is too far from its end to bear on what follows."""

import re

from passmuster.text.markup import finished_length
from passmuster.text.normalise import UNUSUAL
from passmuster.text.readings import Depth, Text

_NOT_PLAIN = re.compile(rf"[*_`~\\\[\]<>%&\x1b]|{UNUSUAL.pattern}")
"""What markup and escapes begin with, and what normalising may change."""


def is_plain(text: str) -> bool:
    """It reads the same in every reading, and cannot end in the first part of any markup."""
    return _NOT_PLAIN.search(text) is None


def settled(text: str, distance: int) -> int:
    """An offset that has at least `distance` characters after it in every reading; 0 if there is none.

    Markup and invisible characters do not count, nor does an ending that may yet become either. An escape is one
    character, and so is a run of white space.
    """
    if is_plain(text):
        return _before(text, len(text), distance)
    offsets = []
    for reading in Text(text).read((Depth.RENDERED,)):
        position = _before(reading.text, finished_length(reading.text), distance)
        offsets.append(position and reading.as_written(position, position)[0])
    return min(offsets)


def _before(text: str, end: int, distance: int) -> int:
    position, step = end - distance, 2
    while position > 0:
        missing = distance - len(" ".join(text[position:end].split()))
        if missing <= 0:
            return position
        position, step = position - max(missing, step), step * 2
    return 0
