"""How much of a text is too far from its end to bear on what follows."""

import re

from passmuster.text.markup import finished_length
from passmuster.text.normalise import UNUSUAL
from passmuster.text.readings import Stage, Text

_SPECIAL = b"*_`~\\[]<>%&"
"""What markup and escapes begin with."""
# Without these too, no reading of a text is shorter than it is, anywhere.
_MAY_SHRINK = re.compile(f"{UNUSUAL.pattern.removesuffix(']')}‘’“”„«»…，！？：；\xa0\u202f]")


def settled(text: str, distance: int) -> int:
    """An offset that has at least `distance` characters after it in every reading; 0 if there is none.

    Markup and invisible characters do not count, nor does an ending that may yet become either. An escape is one
    character, and so is a run of white space.
    """
    data = text.encode()
    if len(data.translate(None, _SPECIAL)) == len(data) and (text.isascii() or not _MAY_SHRINK.search(text)):
        return _before(text, len(text), distance)
    offsets = []
    for reading in Text(text).read((Stage.RENDERED,)):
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
