"""Undoing a `content-encoding` without letting a small body grow past a limit."""

import gzip
import io
import zlib
from collections.abc import Mapping

import brotli

from passmuster.errors import UnreadableError


def coding_in(headers: Mapping[str, str]) -> str:
    """Empty for a body that is not compressed."""
    coding = headers.get("content-encoding", "").strip().lower()
    return "" if coding == "identity" else coding


def decompress(body: bytes, coding: str, limit: int) -> bytes:
    """The result is cut off soon after it passes `limit`. Raises UnreadableError."""
    if not coding:
        return body
    try:
        match coding:
            case "gzip" | "x-gzip":
                return gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit + 1)
            case "deflate":
                inflater = zlib.decompressobj()
                plain = inflater.decompress(body, limit + 1)
                whole = inflater.eof and not inflater.unused_data
            case "br":
                decoder = brotli.Decompressor()
                plain = decoder.process(body, output_buffer_limit=limit + 1)
                whole = decoder.is_finished()
            case _:
                raise UnreadableError("the body's content-encoding is not one of gzip, deflate and br")
    except (OSError, EOFError, zlib.error, brotli.error):
        plain, whole = b"", False
    if not whole and len(plain) <= limit:
        raise UnreadableError("the compressed body is damaged or cut off")
    return plain
