"""Splits text into sentences, in linear time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A longer run is cut at a space, so that one sentence always fits a model's window.
MAX_CHARS = 600
LEAD_IN = 15
"""How many of the sentences before it may bear on the score of one, in a check that decides sentence by sentence."""

_END = re.compile(r"""[.!?]["'”’)*]{0,3}(?: ?\[[^\[\]\n]{1,20}\]){0,5}(?=\s)|[。！？؟।\n]""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|[Mm]rs?|[Mm]s|[Dd]r|Prof|[Ss]t|Jr|Sr|Inc|Ltd|Co|Corp|Gen|Gov|Sen|Rep|Lt|Sgt|Col|Capt|Mt|Ave"
    r"|vs?|approx|Fig|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Mar|Apr|Ju[nl]|Sra|Mme|Nr|bzw|ca|ggf|inkl|Mio|Mrd|np|ul|z|[гдт]|ул|руб)"
    # A German ordinal, as in "am 3. Mai".
    r"|\b(?:[Aa]m|[Ii]m|vom|zum|bis|ab|de[mnrs]) \d\d?|\.[A-Za-z]|(?:^|\n)[ \t*#]*\d{1,2})\.\Z"
)
_CONTENT = re.compile(r"[^\W_]")


class Sentence(NamedTuple):
    start: int
    end: int
    text: str


def split(text: str) -> list[Sentence]:
    """Every sentence or line that has a letter or digit, with its offsets in `text`."""
    sentences = []
    for start, end in _spans(text):
        piece = text[start:end]
        if _CONTENT.search(piece):
            start += len(piece) - len(piece.lstrip())
            piece = piece.strip()
            sentences.append(Sentence(start, start + len(piece), piece))
    return sentences


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _ends(text):
        while end - start > MAX_CHARS:
            space = text.rfind(" ", start + MAX_CHARS // 2, start + MAX_CHARS)
            cut = space if space > 0 else start + MAX_CHARS
            yield start, cut
            start = cut
        yield start, end
        start = end


def _ends(text: str) -> Iterator[int]:
    for match in _END.finditer(text):
        end = match.end()
        if match[0] != "." or not _ABBREVIATION.search(text, max(0, end - 12), end):
            yield end
    yield len(text)
