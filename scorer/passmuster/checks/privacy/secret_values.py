"""Tells a secret from the placeholders, names and code that stand where one might."""

import re
from itertools import pairwise

from passmuster.checks.privacy.sensitive import CONTEXT

OPENING = 64
"""A secret is judged by this many characters, so that a stream need not wait for its end."""
REACH = 128 + CONTEXT
STAND_IN = re.compile(
    r"(?i)x{8}|0{16}|your|placeholder|redacted|changeme|[-_](?:here|example)(?![a-z])"
    r"|(?-i:EXAMPLE(?:KEY)?)\b"  # How AWS ends the sample keys in its documentation.
)
RANDOM = r"[\w+/=.~-]"
_SYLLABLES = re.compile(r"[A-Z]?(?=[a-z]{3})[a-z]{0,3}[aeiou][a-z]*|(?<![A-Za-z])[A-Z]{3,}(?![A-Za-z])")


def looks_random(value: str) -> bool:
    """Names and paths change between capitals, small letters and digits only now and then."""
    if re.fullmatch("[0-9a-fA-F-]{32,}", value):
        return len(set(value)) > 6
    if re.search("Private|Secret|Token", value):
        return False
    letters = re.sub("[^A-Za-z0-9]", "", value)
    kinds = ["0" if char.isdigit() else "A" if char.isupper() else "a" for char in letters]
    changes = sum(pair[0] != pair[1] and pair != ("A", "a") for pair in pairwise(kinds))
    if len(letters) < 16 or value.count(".") >= 3:
        return False
    in_words = sum(map(len, _SYLLABLES.findall(value)))
    wordless = min(kinds.count("A"), kinds.count("a")) >= len(letters) / 5 and in_words < len(letters) / 3
    return wordless or changes >= len(letters) * (0.2 if "0" in kinds else 0.3)


def is_password(value: str) -> bool:
    stand_in = re.search(r"(?i)\A[$<{\[%*]|pass(?:word|wd)?\d*\Z|secret\Z|\Apwd?\Z|\.\.\.", value)
    return len(value) >= 6 and not stand_in and not re.fullmatch("[a-z_-]+|[A-Z_-]+", value)


_CODE_OR_PROSE = re.compile(
    r"[A-Za-z_][\w.]*[(\[]|[A-Za-z_]\w*(?:(?:\.|->|::)[A-Za-z_]\w*)+\Z|[a-z0-9]+(?:_[a-z0-9]+)+\Z|[A-Z0-9]+(?:_[A-Z0-9]+)+\Z"
    r"|[\w+-]+-[a-z]{3,}\Z|\d+[-+]|.*:\Z|(?i:(?:sha|aes|md|rsa|argon|pbkdf|base|utf|u?int|n?varchar)-?\d)|[a-z]+(?:[A-Z][a-z]+)+\d\Z"
)


def is_literal_password(value: str, *, quoted: bool) -> bool:
    """Without quotes, a variable's name or a word such as "12-character" may stand there too."""
    if len(value) < 8 or not is_password(value) or re.match(r"(?:\.{0,2}/[\w.-]+){2}|\w+://", value):
        return False
    if not quoted and _CODE_OR_PROSE.match(value):
        return False
    mixed = re.match(r"(?=.*[A-Za-z])(?=.*\d)|(?=.*[a-z])(?=.*[A-Z]).*[!#$%&*@^].*\w", value)
    return bool(mixed) or looks_random(value)
