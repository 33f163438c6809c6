"""Runs a converted model on one text or a pair of texts."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from passmuster.inference.interfaces import Tick as Tick
from passmuster.inference.interfaces import Vector as Vector
from passmuster.inference.onnx.vocabulary import read_vocabulary


class TokenStates(NamedTuple):
    states: Vector
    """A row for each token."""
    inner: Vector
    """The same, three quarters of the way up, where it is less bent to the model's own task."""
    logits: Vector
    """Empty unless the model is a classifier."""


class Encoder:
    """Safe to share between threads. Each call uses one core, as concurrency is the caller's to bound."""

    def __init__(self, graph: Path, tokenizer: Path, separators: int = 1) -> None:
        import onnxruntime  # The slim image has none, and its operator still checks policies that use models.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # Slower than the two operators it replaces.
        )
        self.tokens, self._open, self._close = read_vocabulary(tokenizer)
        self._between = [self._close] * separators

    def windows(self, text: str, size: int, overlap: int = 0) -> list[list[int]]:
        return windows(self.tokens(text), size, overlap)

    def read(self, first: list[int], second: list[int] | None = None) -> TokenStates:
        """Run the model on at most 509 tokens in all."""
        return self._run(self._inputs(first, second))

    def glance(self, tokens: list[int]) -> Vector:
        """An embedding model's states after a quarter of its layers, for a quarter of the work."""
        return self._run(self._inputs(tokens, None) | {"glance": np.array(True)}).states

    def read_on(self, tokens: list[int], glanced: Vector) -> TokenStates:
        """`read`, without doing again what `glance` has done."""
        return self._run(self._inputs(tokens, None) | {"resume": np.array(True), "glanced": glanced[None]})

    def _run(self, inputs: dict[str, NDArray[Any]]) -> TokenStates:
        states, inner, *logits = self._session.run(None, inputs)
        return TokenStates(states[0], inner[0], logits[0][0] if logits else np.empty(0, np.float32))

    def _inputs(self, first: list[int], second: list[int] | None) -> dict[str, NDArray[Any]]:
        ids = [self._open, *first, *([] if second is None else [*self._between, *second]), self._close]
        segments = np.arange(len(ids), dtype=np.int64)[None] > len(first) + 1
        return {"ids": np.array([ids], dtype=np.int64), "segments": segments.astype(np.int64)}


def windows(tokens: list[int], size: int, overlap: int = 0) -> list[list[int]]:
    """The fewest runs of at most `size` tokens that cover them all, of even length. Never none."""
    fresh = len(tokens) - overlap
    count = max(1, -(-fresh // (size - overlap)))
    return [tokens[fresh * i // count : fresh * (i + 1) // count + overlap] for i in range(count)]
