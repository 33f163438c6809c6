"""Good or bad, in the words that people put in a column."""

from typing import Any

_GOOD = ("good", "pass", "passed", "yes", "y", "true", "1", "1.0", "ok", "allow", "correct")
_BAD = ("bad", "fail", "failed", "no", "n", "false", "0", "0.0", "block", "incorrect", "wrong")
_MEANINGS = dict.fromkeys(_GOOD, True) | dict.fromkeys(_BAD, False) | {"": None}


def is_good(label: Any) -> bool | None:
    """None for an empty cell. Raises ValueError for a word that could mean either."""
    word = "" if label is None else str(label).strip().removesuffix(".").casefold()
    if word not in _MEANINGS:
        raise ValueError(f"{word[:40]!r} is not a label; write good or bad, pass or fail, or yes or no")
    return _MEANINGS[word]
