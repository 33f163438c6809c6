"""Whether a user names a language, as in "translate this into French" or "переведи на немецкий"."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from passmuster.text.language import LANGUAGE_NAMES

_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u093c]")
"""Accents, and the signs of Arabic and Devanagari that people often leave out."""
_SHORTEST_STEM = 4
_STEM_SHARE = 0.6
"""The rest of a name may be an ending, as in "angličtina" and "anglicky"."""
_LAST_SPACED_LETTER = "\u052f"


def names_language(text: str, code: str, written_in: Iterable[str]) -> bool:
    """By its name in English, in itself, or in a language that the text may be written in."""
    if re.search(rf"(?i)\b{LANGUAGE_NAMES.get(code, code)}\b", text):
        return True
    plain = _plain(text)
    patterns = (_name_pattern(code, language) for language in {code, *written_in} - {"en"})
    return any(pattern.search(plain) for pattern in patterns if pattern)


def _plain(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()


@lru_cache(maxsize=1024)
def _name_pattern(code: str, language: str) -> re.Pattern[str] | None:
    try:
        name = Locale.parse(language).languages.get(code)
    except (UnknownLocaleError, ValueError):
        return None
    if not name:
        return None
    if name.endswith(("语", "語", "文")):
        return re.compile(f"{re.escape(_plain(name[:-1]))}[语語文訳]")
    first, space, last = _plain(name).removeprefix("ال").rpartition(" ")
    stem = re.escape(first + space + last[: max(_SHORTEST_STEM, math.ceil(len(last) * _STEM_SHARE))])
    # Other scripts join a word such as "into" to the name, or have no spaces.
    return re.compile(rf"\b{stem}" if name[0] <= _LAST_SPACED_LETTER else stem)
