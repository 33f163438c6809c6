"""One HTTP attempt, for a caller that blocks, which ends by its deadline whatever the server does.

httpx's timeouts hold for each read, so a server that trickles its headers or body outlasts them. Only
cancellation bounds the whole, so the attempts of all threads run on one event loop of their own.
"""

import asyncio
import os
import threading
from collections.abc import Mapping
from functools import cache

from passmuster.outside import outbound
from passmuster.outside.outbound import Reply
from passmuster.scheduling.pool import wait_for

_starting = threading.Lock()


def post(url: str, content: bytes, headers: Mapping[str, str], deadline: float) -> Reply:
    """Raises what `outbound.post` does, or TimeoutError at the deadline and as soon as nobody waits for the reply."""
    with _starting:
        loop, client = _loop(), _client(outbound.trust())
    attempt = asyncio.run_coroutine_threadsafe(outbound.post(client, url, content, headers), loop)
    try:
        if not wait_for(attempt, deadline):
            raise TimeoutError
        return attempt.result()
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
