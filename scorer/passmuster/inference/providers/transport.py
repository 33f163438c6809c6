"""One HTTP attempt, for a caller that blocks, which ends by its deadline whatever the server does.

httpx's timeouts hold for each read, so a server that trickles its headers or body outlasts them. Only
cancellation bounds the whole, so the attempts of all threads run on one event loop of their own.
"""

import asyncio
import os
import threading
import time
from collections.abc import Mapping
from functools import cache

from passmuster.outside import outbound
from passmuster.outside.outbound import Reply

_starting = threading.Lock()


def post(url: str, content: bytes, headers: Mapping[str, str], deadline: float) -> Reply:
    """Raises TimeoutError, or what `outbound.post` does."""
    with _starting:
        loop, client = _loop(), _client(outbound.trust())
    attempt = asyncio.run_coroutine_threadsafe(outbound.post(client, url, content, headers), loop)
    try:
        return attempt.result(deadline - time.monotonic())
    finally:
        attempt.cancel()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="providers", daemon=True).start()
    return loop


_client = cache(outbound.new_client)

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_loop.cache_clear)
    os.register_at_fork(after_in_child=_client.cache_clear)
