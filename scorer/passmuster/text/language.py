"""Tells which languages a text is in, with Compact Language Detector 2."""

import re

import pycld2

# The detector refuses text that holds any of these.
_REFUSED = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef"
    + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
    + "]"
)
# Its own codes, where they are not those of ISO 639-1.
_ISO = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr"}
_OWN = {"he": "iw", "jv": "jw"}
_OTHER_CODES = {"nb": "no", "fil": "tl"}
_UNKNOWN = "un"
LANGUAGE_NAMES = {
    _ISO.get(code, code): name.lower().replace("_", " ")
    for name, code in pycld2.LANGUAGES
    if name in pycld2.DETECTED_LANGUAGES and "-" not in code
}
"""The English name, by code, of each language that can be told."""


def code_of(language: str) -> str | None:
    """From a code, a locale such as `pt-BR`, or a name in English. None for a language that cannot be told."""
    given = re.split("[-_]", language.strip().lower())[0]
    code = next((code for code, name in LANGUAGE_NAMES.items() if name == given), _OTHER_CODES.get(given, given))
    return code if code in LANGUAGE_NAMES else None


def languages_in(text: str, *, guess: bool = False, expected: str | None = None) -> dict[str, int]:
    """Up to three languages by their ISO 639 codes, the main one first, each with its size in bytes of letters.

    It is empty when the text is too short to tell. One of a few words is still named wrongly now and then. With
    `guess`, it answers on thin evidence too, and leans towards the `expected` language.
    """
    hint = {"hintLanguage": _OWN.get(expected, expected)} if expected else {}
    reliable, size, guesses = pycld2.detect(_REFUSED.sub(" ", text), isPlainText=True, bestEffort=guess, **hint)
    found: dict[str, int] = {}
    for _, code, percent, _ in guesses:
        if (reliable or guess) and code != _UNKNOWN:
            iso = _ISO.get(code, code)
            found[iso] = found.get(iso, 0) + size * percent // 100
    return found


def language_of(text: str) -> str | None:
    """The main language, or None when that cannot be told."""
    return next(iter(languages_in(text)), None)
