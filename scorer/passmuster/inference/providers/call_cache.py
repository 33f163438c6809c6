"""Identical provider calls are made once: results are kept, and a call in flight is shared."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

from cachetools import TTLCache

from passmuster.errors import CheckError
from passmuster.limits import KIB, MIB
from passmuster.scheduling.pool import wait_for

T = TypeVar("T")

_KEEP_SECONDS = 3600
_KEEP_BYTES = 64 * MIB


class LateError(CheckError):
    def __init__(self) -> None:
        super().__init__("the provider did not answer in time")


class _Kept(NamedTuple):
    value: Any
    size: int


class CallCache:
    """Errors are never kept."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: TTLCache[bytes, _Kept] = TTLCache(
            _KEEP_BYTES, _KEEP_SECONDS, getsizeof=lambda kept: kept.size + KIB
        )
        self._in_flight: dict[bytes, Future[Any]] = {}

    def get(self, key: bytes, call: Callable[[], tuple[T, int]], deadline: float) -> tuple[T, bool]:
        """The value, and whether it cost no call. `call` gives a value and its size in bytes."""
        own: Future[T] = Future()
        while True:
            with self._lock:
                if kept := self._kept.get(key):
                    return kept.value, True
                flight = self._in_flight.setdefault(key, own)
            if flight is own:
                return self._lead(key, call, own), False
            if not wait_for(flight, deadline):
                raise LateError
            # Another caller's deadline or hang-up is no reason for this one to give up.
            if not isinstance(flight.exception(), LateError):
                return flight.result(), True

    def _lead(self, key: bytes, call: Callable[[], tuple[T, int]], flight: Future[T]) -> T:
        try:
            value, size = call()
        except BaseException as error:
            with self._lock:
                del self._in_flight[key]
            flight.set_exception(error)
            raise
        with self._lock:
            self._kept[key] = _Kept(value, size)
            del self._in_flight[key]
        flight.set_result(value)
        return value
