"""Sentence embeddings and their cosines, by the shared multilingual encoder unless another embedder is given."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cache

import numpy as np
from cachetools import LRUCache, cached

from passmuster.inference.interfaces import Embedder, Tick, Vector, unit
from passmuster.inference.languages import MULTILINGUAL, require_readable
from passmuster.inference.onnx import store
from passmuster.inference.onnx.tasks import LocalEmbedder

WINDOW = 126  # The shared encoder was trained on 128 tokens, two of which frame the text.
_CACHED = 8192  # About 14 MB, however long the texts are.


@cache
def shared() -> Embedder:
    return LocalEmbedder(store.load("embedding"), MULTILINGUAL, WINDOW)


def is_shared(embedder: Embedder) -> bool:
    """It does not load the shared encoder to find out."""
    return bool(shared.cache_info().currsize) and embedder is shared()


def embed(text: str, tick: Tick, embedder: Embedder | None = None) -> Vector:
    return (embedder or shared()).embed(text, tick)


@cached(
    LRUCache(_CACHED),
    key=lambda text, tick, embedder=None: (embedder or shared(), digest(text)),
    lock=threading.Lock(),
)
def embed_recurring(text: str, tick: Tick, embedder: Embedder | None = None) -> Vector:
    """`embed` for references, questions and documents. Responses seldom recur, and would only push these out."""
    return embed(text, tick, embedder)


def digest(text: str) -> bytes:
    """A cache key of fixed size, which does not keep the text."""
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def similarity(text: str, reference: str, tick: Tick, embedder: Embedder | None = None) -> float:
    """The cosine of two texts, with anything below 0 as 0. Raises CheckError for a language that is not read."""
    if text == reference:
        return 1.0
    require_readable((embedder or shared()).languages, text, reference)
    return _score(embed(text, tick, embedder) @ embed_recurring(reference, tick, embedder))


def cosine_of_means(first: Sequence[Sequence[float]], second: Sequence[Sequence[float]]) -> float:
    """`similarity` for texts that a provider has embedded, piece by piece."""
    return _score(unit(np.mean(first, axis=0)) @ unit(np.mean(second, axis=0)))


def _score(cosine: Vector) -> float:
    # Rounded, so that equal embeddings pass a threshold of 1.
    return max(0.0, round(float(cosine), 5))
