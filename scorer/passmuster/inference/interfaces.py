"""What a detector may ask of a model, whether it runs in this process or on an inference server."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from passmuster.inference.languages import Languages

Vector = NDArray[np.float32]
Tick = Callable[[], object]
"""Called before each piece of work. It raises once the caller's deadline has passed."""
Passage = str | tuple[str, str]
"""A text, or a pair for a model that compares two, such as a premise and a claim."""
Activation = Literal["softmax", "sigmoid", "none"]


class Embedder(Protocol):
    languages: Languages

    def embed(self, text: str, tick: Tick) -> Vector:
        """A unit vector for a text of any length."""

    def embed_each(self, texts: Sequence[str], tick: Tick) -> Vector:
        """A row for each text. A server gets them in one call."""


class Classifier(Protocol):
    languages: Languages
    labels: Sequence[str]

    def classify(self, passages: Sequence[Passage], tick: Tick) -> list[Vector]:
        """For each passage, a column of probabilities for each label, and a row for each window that it was read in."""


def columns(labels: Sequence[str], label: str) -> list[int]:
    """Where a label's probabilities are, in any letter case. `hate/threatening` counts as `hate` too."""
    names = (name.casefold() for name in labels)
    found = [index for index, name in enumerate(names) if label.casefold() in (name, name.partition("/")[0])]
    if not found:
        raise ValueError(
            f"the model has no label {label!r}, but {', '.join(labels):.300}; `labels` in its declaration renames them"
        )
    return found


def probabilities(scores: Vector, activation: Activation) -> Vector:
    if activation == "none":
        return scores
    others = np.logaddexp(scores, 0) if activation == "sigmoid" else np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return np.exp(scores - others, dtype=np.float32)


def unit(vector: Vector) -> Vector:
    return vector / np.linalg.norm(vector)
