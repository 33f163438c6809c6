"""What was worked out from a text, kept for when it comes again. An agent sends its whole history on each turn.

No text is kept, only its length and a keyed hash. What is kept for it must not copy it either: keep offsets, or
the few fields that a rule reads.
"""

import os
import sys
from collections.abc import Hashable
from typing import Any, Generic, TypeVar

from passmuster.limits import MIB

T = TypeVar("T")

_GENERATION_BYTES = 16 * MIB
_ENTRY_BYTES = 250
# Python hashes a string once, with SipHash under a secret key, unless this variable makes the key known.
_SALT = os.urandom(16).hex() if os.environ.get("PYTHONHASHSEED", "random") != "random" else ""

assert sys.hash_info.width >= 64, "two texts could be taken for one"


class _Generations:
    """When the newer is full the older is dropped, and with it all that was not asked for since it was the newer.

    Threads share it without a lock: a race can only lose an entry, or miscount one.
    """

    def __init__(self) -> None:
        self.newer: dict[Hashable, tuple[Any, int]] = {}
        self.older: dict[Hashable, tuple[Any, int]] = {}
        self._used = 0

    def add(self, key: Hashable, entry: tuple[Any, int]) -> None:
        if self._used + entry[1] > _GENERATION_BYTES:
            self.newer, self.older, self._used = {}, self.newer, 0
        self.newer[key] = entry
        self._used += entry[1]


_kept = _Generations()


class Recall(Generic[T]):
    """Make one for each piece of work, such as a compiled check. It sees only its own entries, and all share one bound.

    `among` has the namespace, so that no tenant can time what another sent, and all else that the result depends on.
    """

    def __init__(self) -> None:
        self._own = object()

    def get(self, text: str, among: Hashable) -> T | None:
        key = self._own, among, len(text), hash(_SALT + text)
        if (entry := _kept.newer.get(key)) is None:
            if (entry := _kept.older.get(key)) is None:
                return None
            _kept.add(key, entry)
        result: T = entry[0]
        return result

    def keep(self, text: str, among: Hashable, result: T, size: int = 0) -> None:
        """`size` is about the bytes that the result takes, unless it is shared."""
        if size < _GENERATION_BYTES // 8:
            _kept.add((self._own, among, len(text), hash(_SALT + text)), (result, _ENTRY_BYTES + size))
