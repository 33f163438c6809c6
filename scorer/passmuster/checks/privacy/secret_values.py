"""Tells a secret from the placeholders, names and code that stand where one might."""

import re
from itertools import pairwise
from pathlib import Path

from passmuster.text.words import stem

OPENING = 64
"""A secret is judged by this many characters, so that a stream need not wait for its end."""

CHARACTERS = "".join(map(chr, range(ord("!"), ord("~") + 1)))
PAIRS_FILE = Path(__file__).with_name("character_pairs.txt")
"""A row for each character, and in it a hex digit for each that may follow: how rare that is in text, in bits.

`benchmarks/ordinary/fit_pairs.py` writes it.
"""
_BITS_BY_CHANCE = 6
"""How rare each character is when one of 64 is drawn."""
_EVIDENCE = {
    (first, second): int(bits, 16) - _BITS_BY_CHANCE
    for first, row in zip(CHARACTERS, PAIRS_FILE.read_text("ascii").split(), strict=True)
    for second, bits in zip(CHARACTERS, row, strict=True)
}
_LIKELY, _SURE = 4, 15
"""Bits of evidence that a value was generated."""

_BLANKED = re.compile(r"(?i:x{8})|0{16}|EXAMPLE(?:KEY)?\b|\.\.\.|\w\.\.\Z")
"""AWS ends the sample keys in its documentation with `EXAMPLE`."""
_DESCRIBES_ITSELF = re.compile(
    r"(?<![A-Za-z0-9])(?:[Yy]our(?![a-z0-9])|YOUR|(?i:your(?:\w*(?:pass|key|token|secret))))"
    r"|(?i:placeholder|redacted|changeme|[-_](?:here|example)(?![a-z])|(?<=[a-z])(?-i:Here)\Z"
    r"|(?:pass(?:word|wd|phrase)|secret|(?:\A\w{0,6}|[_-]|example|secret)pass)\d*\Z)"
)
_SOMETHING_ELSE = re.compile(
    r"\$[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)*\Z|\$[{(][\w.]+[-:}) ]|%\w+%\Z|<[\w-]+>\W*\Z|\{+\.?[a-z_.]+\d*\}+\Z"  # A variable.
    r"|\$\w{1,9}\$[\w=]+[$,]"  # A hash, such as bcrypt's.
    r"|(?:[.~]{0,2}/[a-z][\w.-]+){2}|\w+://|[\w.+-]+@[\w.-]+\.[a-z]{2,}\Z|\d{4}-\d\d-\d\d"  # A place or a time.
    r"|[a-z][\w-]*/[\w/.-]+\.[a-z]\w{1,4}\Z"  # A file, such as the key of a stored object.
    r"|0x[0-9a-fA-F]{40}\Z|pk_(?:live|test)_"  # A wallet's address, and Stripe's publishable key.
    r"|r?/?\^?(?:\(\?[=!:]|\[\w-\w)"  # A regular expression.
    r"|[a-z_]{3,}(?::\w+)?\|[a-z]{3}"  # Rules for a field, as in `required|min:8`.
)
_CODE_OR_PROSE = re.compile(
    r"[$<{()\[%*:&,;+]|[A-Za-z_][\w.:]*[(\[<]|[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+\Z|[A-Za-z_]+\Z"
    r"|[a-z0-9]+(?:_[a-z0-9]+)+\Z|[A-Z0-9]+(?:_[A-Z0-9]+)+\Z|[a-z]+(?:[A-Z][a-z]+)+\d\Z"
    r"|[\w+-]+-[a-z]{3,}\Z|\d+[-+]|.*:\Z|(?i:(?:scram-)?(?:sha|aes|wpa|md|rsa|argon|pbkdf|base|utf|u?int|n?varchar)-?\d)"
)
_MIXED = re.compile(r"(?=.*[A-Za-z])(?=.*\d)|(?=.*[a-z])(?=.*[A-Z]).*[!#$%&*@^].*\w")
_PLAIN_LETTERS = re.compile(
    r"""(?<=["'`])[a-z]{3,12}(?:(?: [a-z]{3,12}){2,7}|(?:-[a-z]{3,12}){3,7})|(?:(?<=\w=)|(?<=["']))[a-z]{10,64}"""
)
"""A passphrase, or one word. Most that stand there by chance, such as "required", are shorter."""
_OF_A_MESSAGE = re.compile(r"\b(?:pass|secret|enter|not\b|cannot|(?:in)?valid|incorrect|wrong|required|missing|empty)")
_ALTERNATING_OR_HEX = re.compile(r"\d(?:[A-Za-z]++\d++){2}[A-Za-z]|\A[0-9a-fA-F-]{32,}\Z")
_NAME_OR_VARIABLE = re.compile(r"[$<{\[%*]|[a-z_-]+\Z|[A-Z_-]+\Z|\W+\Z")


def _evidence(value: str) -> int:
    """By how many bits its pairs of characters are likelier by chance than in words, names and code."""
    return sum(_EVIDENCE.get(pair, 0) for pair in pairwise(value))


def is_stand_in(value: str) -> bool:
    return bool(_BLANKED.search(value) or (_DESCRIBES_ITSELF.search(value) and _evidence(value) < _SURE))


def _is_candidate(value: str, shortest: int) -> bool:
    return len(value) >= shortest and not _SOMETHING_ELSE.match(value) and not is_stand_in(value)


def is_surely_generated(value: str) -> bool:
    """The stricter test, for a value that only stands near a secret's name.

    It wants both letter cases, which order codes and ids lack.
    """
    return value not in (value.upper(), value.lower()) and _evidence(value) > _SURE and _is_candidate(value, 8)


def is_key(value: str) -> bool:
    if sum(map(str.isalnum, value)) < 16 or len(set(value)) <= 6 or not _is_candidate(value, 16):
        return False
    return bool(_ALTERNATING_OR_HEX.search(value)) or (_evidence(value) > _SURE and not value.isdigit())


def is_literal(text: str, start: int, end: int) -> bool:
    """Small letters alone, where no variable can stand. A message has small words, or speaks of a password."""
    if not _PLAIN_LETTERS.fullmatch(text, start, end) or text.startswith((",", ")"), end):
        return False
    value = text[start:end]
    return all(map(stem, re.split("[ -]", value))) and not (_OF_A_MESSAGE.search(value) or is_stand_in(value))


def is_password_in_url(value: str) -> bool:
    """Nothing but a password or its placeholder stands there."""
    return _is_candidate(value, 6) and (not _NAME_OR_VARIABLE.match(value) or _evidence(value) > _SURE)


def is_password(value: str, *, quoted: bool) -> bool:
    """Generated, or chosen by a person. Without quotes, a variable's name or "12-character" may stand there too."""
    if not _is_candidate(value, 8) or not any(map(str.isalpha, value)):
        return False
    if not quoted and _CODE_OR_PROSE.match(value):
        return _evidence(value) > _SURE
    return bool(_MIXED.match(value)) or _evidence(value) > _LIKELY
