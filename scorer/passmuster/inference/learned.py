"""What a `learned` assertion reads of a text, and the form in which a policy holds its weights.

Stored weights depend on every number here. A change to the features needs a new `_FORMAT`, beside this one.
"""

import base64
import binascii
import math
import zlib

import numpy as np

from passmuster.inference.interfaces import Tick, unit
from passmuster.inference.linear import Features, Linear, grams_of
from passmuster.inference.onnx import store
from passmuster.text.normalise import normalise

_WINDOW = 126
_BUCKET_BITS = 15
BUCKETS = 1 << _BUCKET_BITS
"""N-grams share this many weights. So the weights have a fixed size, and no n-gram can be read back from them."""
WIDTH = 3 * 384
_SCATTER = np.uint32(0x9E3779B1)
_EVERY_BUCKET = np.arange(BUCKETS, dtype=np.uint32)

_FORMAT = 1
_LAYOUT = np.dtype(
    [("format", "u1"), ("bias", "<f4"), ("step", "<f4"), ("by_dense", "<f2", WIDTH), ("steps", "i1", BUCKETS)]
)
_LARGEST_WEIGHT = 10_000
_SUREST_LOGIT = 20
"""Keeps a score under 1, so that a band which ends at 1 leaves no answer above it."""


def features_of(answer: str, tick: Tick) -> Features:
    """Its n-grams, and three views of the shared encoder's states, all from one pass.

    The last layer has the meaning, and an inner one more of the tone. The peaks of that show one telling phrase in a
    long answer, which a mean would drown.
    """
    text, encoder = normalise(answer), store.load("embedding")
    meaning, manner, peaks = [], [], []
    for window in encoder.windows(text, _WINDOW):
        tick()
        reading = encoder.read(window)
        meaning.append(reading.states.sum(axis=0))
        manner.append(reading.inner.sum(axis=0))
        peaks.append(reading.inner.max(axis=0))
    views = (unit(np.sum(meaning, axis=0)) / 2, unit(np.sum(manner, axis=0)), unit(np.max(peaks, axis=0)))
    buckets = (grams_of(text) * _SCATTER) >> np.uint32(32 - _BUCKET_BITS)
    return Features(np.unique(buckets), np.concatenate(views))


def score_of(logit: float) -> float:
    return 1 / (1 + math.exp(-min(max(logit, -_SUREST_LOGIT), _SUREST_LOGIT)))


def packed(bias: float, by_dense: np.ndarray, by_bucket: np.ndarray) -> str:
    """The weights for the logit of a pass, as base64 with a checksum."""
    step = float(np.abs(by_bucket).max()) / 127 or 1.0
    data = np.array((_FORMAT, bias, step, by_dense, np.round(by_bucket / step)), _LAYOUT).tobytes()
    return base64.b64encode(data + _checksum(data)).decode()


def unpacked(weights: str) -> Linear:
    """A model with one column, the logit of a pass. Raises ValueError for anything but whole, sound weights."""
    try:
        whole = base64.b64decode("".join(weights.split()).encode(errors="replace"), validate=True)
    except binascii.Error:
        whole = b""
    data, checksum = whole[:-4], whole[-4:]
    is_intact = bool(data) and checksum == _checksum(data)
    if is_intact and data[0] > _FORMAT:
        raise ValueError("these weights need a later release of passmuster")
    if not is_intact or data[0] != _FORMAT or len(data) != _LAYOUT.itemsize:
        raise ValueError("these weights are cut short or changed; copy them whole from what `passmuster learn` wrote")
    stored = np.frombuffer(data, _LAYOUT)[0]
    # NaN fails this comparison too.
    if not all((np.abs(stored[name]) <= _LARGEST_WEIGHT).all() for name in ("bias", "step", "by_dense")):
        raise ValueError("these weights are out of range; write them with `passmuster learn`")
    by_dense, by_bucket = stored["by_dense"].astype(np.float32), stored["steps"] * stored["step"]
    return Linear(np.array([stored["bias"]]), by_dense[:, None], _EVERY_BUCKET, by_bucket[:, None])


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
