"""A model on an inference server, called by the HTTP form of the Open Inference Protocol (KServe's "V2")."""

import string
from collections.abc import Sequence
from itertools import accumulate, pairwise, product
from math import inf
from typing import Any

import numpy as np

from passmuster.errors import CheckError
from passmuster.inference.interfaces import Passage, Tick, Vector, probabilities, unit
from passmuster.inference.languages import Languages
from passmuster.inference.providers.client import ProviderClient, StatusError
from passmuster.outside.declarations import Model, Provider
from passmuster.text import sentences

_CALL_SETTINGS = {"endpoint", "secret_key_ref", "max_concurrency", "timeout_ms"}
_BATCH = 32
_FLOATS = ("FP16", "FP32", "FP64")
_NARROWEST_EMBEDDING = 32
_REFUSALS = (400, 413, 422)
_ALWAYS_FITS = 200
"""A server that refuses a window of this size has another reason than its length."""
_OWN_TOKENS = (string.digits + string.punctuation).encode()
_CUT_REACH = 200

Window = tuple[str, ...]
"""What the model reads at once: a piece of a text, or a piece of each of a pair."""


class RemoteModel:
    """Sends texts as BYTES tensors, and gets a row of numbers for each."""

    def __init__(self, name: str, declared: Model, languages: Languages) -> None:
        self.languages = languages
        self.labels: Sequence[str] = declared.labels or ()
        self._declared = declared
        self._client = ProviderClient(name, Provider(**declared.model_dump(include=_CALL_SETTINGS, by_alias=False)))

    def embed(self, text: str, tick: Tick) -> Vector:
        embedding: Vector = self.embed_each([text], tick)[0]
        return embedding

    def embed_each(self, texts: Sequence[str], tick: Tick) -> Vector:
        windows, rows = self._read(texts, tick)
        # A classifier's few scores would make any two texts look alike.
        if rows.shape[1] < _NARROWEST_EMBEDDING:
            raise CheckError("the model's reply is too short for an embedding; if it classifies, declare its `labels`")
        if not rows.any(axis=1).all():
            raise CheckError("the model's embedding is all zeros")
        lengths = np.array([[len(piece) or 1] for each in windows for (piece,) in each], np.float32)
        return np.array([unit(own.sum(axis=0)) for own in _by_passage(rows * lengths, windows)])

    def classify(self, passages: Sequence[Passage], tick: Tick) -> list[Vector]:
        if not passages:
            return []
        windows, rows = self._read(passages, tick)
        if rows.shape[1] != len(self.labels):
            raise CheckError(f"the model gave {rows.shape[1]} scores, but {len(self.labels)} `labels` are declared")
        rows = probabilities(rows, self._declared.activation or "none")
        if rows.min() < 0 or rows.max() > 1:
            raise CheckError("the model's scores are not probabilities; declare its `activation`")
        return _by_passage(rows, windows)

    def _read(self, passages: Sequence[Passage], tick: Tick) -> tuple[list[list[Window]], Vector]:
        """The windows of each passage, and a row for each window. If the server refuses them, they are halved."""
        most = self._declared.max_bytes
        while True:
            windows = [_windows(passage, most) for passage in passages]
            in_a_row = [window for each in windows for window in each]
            try:
                return windows, self._infer(in_a_row, tick)
            except StatusError as refusal:
                if refusal.status not in _REFUSALS:
                    raise
                longest = max(sum(map(_size, window)) for window in in_a_row)
                if longest <= _ALWAYS_FITS:
                    raise CheckError(f"{refusal}; check the model's `inputs` and `maxBatchSize`") from None
                most = longest // 2

    def _infer(self, windows: Sequence[Window], tick: Tick) -> Vector:
        size = self._declared.max_batch_size or _BATCH
        batches = []
        for start in range(0, len(windows), size):
            tick()
            batches.append(self._call(windows[start : start + size]))
        return np.vstack(batches)

    def _call(self, batch: Sequence[Window]) -> Vector:
        declared, columns = self._declared, list(zip(*batch, strict=True))
        if len(columns) > len(declared.inputs):
            raise CheckError("this check gives the model two texts, so declare two `inputs`")
        shape = [len(batch), 1] if declared.max_batch_size else [len(batch)]
        tensors = [
            {"name": name, "datatype": "BYTES", "shape": shape, "data": list(texts)}
            for name, texts in zip(declared.inputs, columns, strict=False)
        ]

        def read(body: dict[str, Any]) -> Vector:
            wanted = [
                output
                for output in body["outputs"]
                if (output["name"] == declared.output if declared.output else output["datatype"] in _FLOATS)
            ]
            if len(wanted) != 1:
                raise CheckError("the reply has not exactly one such tensor of numbers; declare the model's `output`")
            rows = np.array(wanted[0]["data"], np.float32).reshape(len(batch), -1)
            if not (rows.size and np.isfinite(rows).all()):
                raise ValueError
            return rows

        return self._client.cached("infer", {"inputs": tensors}, read, inf)[0]


def _by_passage(rows: Vector, windows: Sequence[Sequence[Window]]) -> list[Vector]:
    return [rows[start:end] for start, end in pairwise(accumulate(map(len, windows), initial=0))]


def _windows(passage: Passage, most: int) -> list[Window]:
    if isinstance(passage, str):
        return [(piece,) for piece in pieces(passage, most)]
    first, second = passage
    # The shorter text stays whole if it fits in half the window, and the other gets the rest.
    room = min(_size(first), max(most // 2, most - _size(second)))
    return list(product(pieces(first, room), pieces(second, most - room)))


def pieces(text: str, most: int) -> list[str]:
    """All of a text, halved until each part fits, so that none is a scrap. They end where sentences do, if possible."""
    if _size(text) <= most:
        return [text]
    middle, reach = len(text) // 2, min(len(text) // 6, _CUT_REACH)
    near = text[middle - reach : middle + reach]
    starts = [sentence.start for sentence in sentences.split(near)[1:]]
    cut = middle - reach + min(starts, key=lambda start: abs(start - reach), default=near.find(" ") + 1 or reach)
    return pieces(text[:cut], most) + pieces(text[cut:], most)


def _size(text: str) -> int:
    """In bytes, of which a token has three or more. A digit or a mark may be a token alone, so it counts as three."""
    utf8 = text.encode(errors="replace")
    return 3 * len(utf8) - 2 * len(utf8.translate(None, _OWN_TOKENS))
