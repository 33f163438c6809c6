"""The quarter of each set that is kept out of fitting and tuning, and measured at the end."""

import zlib
from collections.abc import Iterable

from benchmarks.accuracy.common import Row


def is_held_out(row: Row) -> bool:
    return zlib.crc32(b"untouched " + row["group"].encode()) % 4 == 0


def sample(rows: Iterable[Row], step: int) -> list[Row]:
    """Every so many rows, of the held-out ones and of the others."""
    rows = list(rows)
    return [row for kept in (False, True) for row in [one for one in rows if is_held_out(one) == kept][::step]]
