"""One spelling for text that reads the same, so that a phrase cannot hide behind its encoding."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from passmuster.exchange.jsontext import well_formed
from passmuster.text.offsets import Edit

# Unicode's Default_Ignorable_Code_Point, which `unicodedata` does not expose.
_IGNORABLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_QUOTES = dict.fromkeys("‘’‚‛ʼ′‹›", "'") | dict.fromkeys("“”„‟«»", '"')
_QUOTE = re.compile(f"[{''.join(_QUOTES)}]")

# Letters that compose with what precedes them, as marks do.
_JOINING_LETTERS = "\u1160-\u11ff\u3131-\u318e\uff9e-\uffdc\U00016d67\U00016d68"
_JOINS = re.compile(f"[{_JOINING_LETTERS}]")
# NFKC is quadratic in a run of marks, so it is given short slices, each cut after the marks of its last letter.
_SLICE = re.compile(f"(?s).{{1,128}}[\\W{_JOINING_LETTERS}]{{0,32}}")

# All but the common characters that never change and never join the one before: Latin, Greek, Cyrillic, Hebrew,
# Arabic, Devanagari, dashes, currency, maths, boxes, kana, Han, Hangul and emoji.
# Devanagari's vowel signs are among them.
UNUSUAL = re.compile(
    "[^\x01-\x7f\xa1-\xa7\xa9\xae\xb0\xb1\xb7\xbf-\u0131\u0141-\u0148\u014a-\u017e\u0391-\u03a1\u03a3-\u03ce"
    "\u01a0\u01a1\u01af\u01b0\u1ea0-\u1ef9\u05d0-\u05f4\u060c\u061b\u061f-\u064a\u0660-\u066f\u0679-\u06d5\u06f0-\u06f9"
    "\u0900-\u093b\u093d-\u0950\u0960-\u097f"
    "\u0400-\u0482\u2012-\u2015\u2022\u20ac\u2190-\u2199\u2200-\u222b\u2231-\u22ff\u2500-\u27bf"
    "\u3001\u3002\u3005-\u3011\u301c\u3041-\u3096\u30a1-\u30fe\u4e00-\u9fff\uac00-\ud7a3\U0001f300-\U0001faff]"
)

# Devanagari's virama changes places with an unusual mark after it.
_MAY_CHANGE = re.compile(f"{UNUSUAL.pattern}|\u094d")

_ASCII = bytes(range(1, 128))
_MOST_SWAPS = 32

_ESCAPES = re.compile(r'(\\(?:u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*|["\\/bfnrt]))')
ESCAPE = re.compile(r'\\(?:u(?i:d[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|[0-9a-f]{4})|["\\/bfnrt])')
"""The JSON escape of one character."""
_SHORT_ESCAPES = {f"\\{name}": char for name, char in zip('"\\/bfnrt', '"\\/\b\f\n\r\t', strict=True)}


def normalise(text: str) -> str:
    """NFKC, without invisible characters, and with plain quotes. Case and spacing are kept."""
    if text.isascii():
        return text
    # Real text has few kinds of character that change, and swapping each kind is far cheaper than NFKC.
    unusual = set(UNUSUAL.findall(text.encode().translate(None, _ASCII).decode()))
    swaps = [(char, alone) for char in unusual if (alone := _alone(char)) != char]
    for count, (char, alone) in enumerate(swaps):
        if alone is None or count == _MOST_SWAPS:
            return _in_full(text)
        text = text.replace(char, alone)
    return text


def nearly_normalised(text: str) -> str:
    """Without the two everyday characters whose normal form is not one character."""
    return text.replace("\ufe0f", "").replace("…", "...") if "\ufe0f" in text or "…" in text else text


@lru_cache(maxsize=8192)
def _alone(char: str) -> str | None:
    """A character's normal form, or None when that depends on its neighbours."""
    plain = _in_full(char)
    if plain and (unicodedata.category(plain[0]).startswith("M") or _JOINS.match(plain)):
        return None
    return plain


def _in_full(text: str) -> str:
    slices = _SLICE.findall(_IGNORABLE.sub("", text))
    composed = "".join([unicodedata.normalize("NFKC", piece) for piece in slices])
    return _QUOTE.sub(lambda match: _QUOTES[match[0]], composed)


def invisible_edits(text: str) -> Iterator[Edit]:
    """The first half of `normalise`."""
    return (Edit(*match.span(), 0) for match in _IGNORABLE.finditer(text))


def composing_edits(text: str) -> Iterator[Edit]:
    """The second half of `normalise`, at offsets in what the first half leaves."""
    for piece in _SLICE.finditer(_IGNORABLE.sub("", text)):
        if not unicodedata.is_normalized("NFKC", piece[0]):
            for start, end in _clusters(piece[0]):
                length = len(unicodedata.normalize("NFKC", piece[0][start:end]))
                if length != 1 or end - start != 1:
                    yield Edit(piece.start() + start, piece.start() + end, length)


def _clusters(text: str) -> list[list[int]]:
    """The start and end of each character that may change, together with those that join it."""
    clusters: list[list[int]] = []
    for match in _MAY_CHANGE.finditer(text):
        start, end = match.span()
        if _alone(match[0]) is not None:
            clusters.append([start, end])
        elif clusters and clusters[-1][1] == start:
            clusters[-1][1] = end
        else:
            clusters.append([max(start - 1, 0), end])
    return clusters


_EVERYDAY = "’‘“”„«»，！？：；（）\xa0\u202f"
EVERYDAY_SPELLINGS = _SHORT_ESCAPES | {char: _in_full(char) for char in _EVERYDAY}
"""Common ways to write a plain character. Patterns are made to match them, which is cheaper than undoing them."""

# Arabic's vowel marks, and Devanagari's nukta and virama. They change only when two are out of order, or when the
# nukta follows one of the three letters that it composes with.
_EVERYDAY_MARKS = "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u093c\u094d"
_CHANGING_MARKS = "[\u0928\u0930\u0933]\u093c|" + "|".join(
    first + second
    for first, second in product(_EVERYDAY_MARKS, repeat=2)
    if unicodedata.combining(first) > unicodedata.combining(second)
)

NEEDS_REWRITING = (
    rf"{UNUSUAL.pattern.removesuffix(']')}{_EVERYDAY}{_EVERYDAY_MARKS}]|{_CHANGING_MARKS}|\\u[0-9a-fA-F]{{4}}"
)
"""RE2 for every other character that unescaping or normalising may change."""


def unescape(text: str) -> str:
    """Undo JSON escapes in place. Parsing would lose repeated keys, and fail on text that is only partly JSON."""
    parts = _ESCAPES.split(text)
    parts[1::2] = [_SHORT_ESCAPES.get(escape) or well_formed(json.loads(f'"{escape}"')) for escape in parts[1::2]]
    return "".join(parts)


def escape_edits(text: str) -> Iterator[Edit]:
    """What `unescape` does."""
    return (Edit(*match.span(), 1) for match in ESCAPE.finditer(text))
