"""An encoder in this process as an embedder or a classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from passmuster.inference.interfaces import Activation, Passage, Tick, Vector, probabilities, unit
from passmuster.inference.languages import Languages
from passmuster.inference.onnx.encoder import Encoder, windows


@dataclass(eq=False)
class LocalEmbedder:
    encoder: Encoder
    languages: Languages
    window: int
    by_first_token: bool = False

    def embed(self, text: str, tick: Tick) -> Vector:
        """The mean over every token of every window."""
        total = np.zeros(1, np.float32)
        for window in self.encoder.windows(text, self.window):
            tick()
            states = self.encoder.read(window).states
            total = total + (states[0] if self.by_first_token else states.sum(axis=0))
        return unit(total)

    def embed_each(self, texts: Sequence[str], tick: Tick) -> Vector:
        return np.array([self.embed(text, tick) for text in texts])


@dataclass(eq=False)
class LocalClassifier:
    encoder: Encoder
    languages: Languages
    window: int
    labels: Sequence[str]
    activation: Activation

    def classify(self, passages: Sequence[Passage], tick: Tick) -> list[Vector]:
        return [probabilities(np.array(list(self._logits(passage, tick))), self.activation) for passage in passages]

    def _logits(self, passage: Passage, tick: Tick) -> Iterator[Vector]:
        if isinstance(passage, str):
            for window in self.encoder.windows(passage, self.window):
                tick()
                yield self.encoder.read(window).logits
            return
        first, second = map(self.encoder.tokens, passage)
        # The shorter text stays whole if it fits in half the window, and the other gets the rest.
        room = max(self.window // 2, self.window - len(second))
        for one in windows(first, room):
            for other in windows(second, self.window - len(one)):
                tick()
                yield self.encoder.read(one, other).logits
