"""Logistic regression over a text's character n-grams and any dense features, such as its embedding."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from passmuster.inference.interfaces import Vector, probabilities

Grams = NDArray[np.uint32]
Numbers = NDArray[np.float64]

_LONGEST_GRAM = 5
_MULTIPLIER = np.uint32(0x9E3779B1)
_STEPS, _REMEMBERED_STEPS = 200, 10


class Features(NamedTuple):
    grams: Grams = np.empty(0, np.uint32)
    dense: Vector = np.empty(0, np.float32)
    """Best at a length of about 1, which is what the n-grams have together."""


def grams_of(text: str) -> Grams:
    """The distinct hashes of its runs of one to five characters. Stored models depend on these very numbers."""
    spaced = f"\n {' '.join(text.casefold().replace('’', chr(39)).split())} "
    letters = np.frombuffer(spaced.encode("utf-32-le", "surrogatepass"), np.uint32)
    runs = [letters]
    for length in range(1, _LONGEST_GRAM):
        runs.append(runs[-1][:-1] * _MULTIPLIER + letters[length:])
    return np.unique(np.concatenate(runs))


@dataclass(frozen=True, eq=False)
class Linear:
    """Each array of weights has a column for each class."""

    bias: Vector
    by_dense: Vector
    grams: Grams
    """In ascending order."""
    by_gram: Vector

    def logits(self, features: Features) -> Vector:
        by_wording = self.by_gram[_places(features.grams, self.grams)].sum(axis=0) * _worth(features.grams)
        logits: Vector = self.bias + features.dense @ self.by_dense + by_wording
        return logits

    def chances(self, features: Features) -> Vector:
        """The probability of each class."""
        chances: Vector = probabilities(self.logits(features)[None], "softmax")[0]
        return chances

    def to_json(self, decimals: int = 3) -> dict[str, Any]:
        weights = {name: getattr(self, name).astype(float).round(decimals) for name in ("bias", "by_dense", "by_gram")}
        return {name: array.tolist() for name, array in (weights | {"grams": self.grams}).items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        bias = np.array(stored["bias"], np.float32)
        by_dense, by_gram = (
            np.array(stored[key], np.float32).reshape(-1, len(bias)) for key in ("by_dense", "by_gram")
        )
        return cls(bias, by_dense, np.array(stored["grams"], np.uint32), by_gram)


def fit(
    examples: Sequence[Features],
    labels: ArrayLike,
    importance: ArrayLike = 1.0,
    *,
    penalty: float = 0.1,
    most_grams: int = 20_000,
    favour_telling: bool = False,
) -> Linear:
    """Labels count from 0. `penalty` is on the squared weights: scikit-learn's 1 / C.

    Of the n-grams that two or more examples have, the `most_grams` commonest get weights. With
    `favour_telling`, for two classes, an n-gram's weight is held back less the more one class has it than the other.
    """
    every, counts = np.unique(np.concatenate([example.grams for example in examples]), return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:most_grams]
    grams = np.sort(every[commonest[counts[commonest] > 1]])
    places = [_places(example.grams, grams) for example in examples]
    rows, columns = np.repeat(np.arange(len(examples)), list(map(len, places))), np.concatenate(places)
    worth = np.array([_worth(example.grams) for example in examples])[:, None]
    dense = np.array([example.dense for example in examples], np.float32)
    centre = dense.mean(axis=0)
    dense -= centre
    wanted = np.eye(max(int(np.max(labels)) + 1, 2))[np.asarray(labels, int)]
    weight = np.broadcast_to(np.asarray(importance, float), len(examples))[:, None]
    telling = _telling(columns, wanted[rows, 1], len(grams)) if favour_telling else 1.0

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        bias, by_dense, by_gram = np.split(weights, [1, 1 + len(centre)])
        by_wording = _sums(by_gram * telling, columns, rows, len(examples))
        logits = bias + dense @ by_dense.astype(np.float32) + worth * by_wording
        logits -= np.logaddexp.reduce(logits, axis=1, keepdims=True)
        errors = weight * (np.exp(logits) - wanted)
        slope = [
            errors.sum(axis=0),
            dense.T @ errors.astype(np.float32),
            _sums(errors * worth, rows, columns, len(grams)) * telling,
        ]
        held_back = np.vstack([0 * bias, weights[1:]]) * penalty
        return np.vdot(held_back, weights) / 2 - np.vdot(weight * wanted, logits), np.vstack(slope) + held_back

    found = _minimise(loss, np.zeros((1 + len(centre) + len(grams), wanted.shape[1]))).astype(np.float32)
    bias, by_dense, by_gram = np.split(found, [1, 1 + len(centre)])
    return Linear(bias[0] - centre @ by_dense, by_dense, grams, (by_gram * telling).astype(np.float32))


def _telling(columns: NDArray[np.intp], classes: Numbers, size: int) -> Numbers:
    """For each n-gram, the size of the log of the ratio of its shares in the two classes, as in naive Bayes."""
    first, second = (np.bincount(columns, counted, size) + 1.0 for counted in (1 - classes, classes))
    ratios: Numbers = np.abs(np.log(first / first.sum() / (second / second.sum())))[:, None]
    return ratios


def _places(grams: Grams, known: Grams) -> NDArray[np.intp]:
    places = known.searchsorted(grams[: grams.searchsorted(known[-1], "right")] if len(known) else known)
    found: NDArray[np.intp] = places[known[places] == grams[: len(places)]]
    return found


def _worth(grams: Grams) -> float:
    return float(max(len(grams), 1) ** -0.5)


def _sums(values: Numbers, sources: NDArray[np.intp], targets: NDArray[np.intp], size: int) -> Numbers:
    """A sparse product: each of the source rows is added to its target row."""
    return np.transpose([np.bincount(targets, column.take(sources), size) for column in values.T.copy()])


def _minimise(loss: Callable[[Numbers], tuple[float, Numbers]], point: Numbers) -> Numbers:
    """L-BFGS, which halves a step until it lowers the loss. `loss` gives its value and its slope."""
    value, slope = loss(point)
    past: deque[tuple[Numbers, Numbers, float]] = deque(maxlen=_REMEMBERED_STEPS)
    for _ in range(_STEPS):
        step, shares = -slope, []
        for moved, turned, curvature in reversed(past):
            shares.append(np.vdot(moved, step) / curvature)
            step = step - shares[-1] * turned
        step = step * (past[-1][2] / np.vdot(past[-1][1], past[-1][1]) if past else 1 / (np.linalg.norm(slope) + 1))
        for (moved, turned, curvature), share in zip(past, reversed(shares), strict=True):
            step = step + (share - np.vdot(turned, step) / curvature) * moved
        while (tried := loss(point + step))[0] > value and abs(step).max() > 1e-9:
            step = step / 2
        turned = tried[1] - slope
        if value - tried[0] < 1e-6 * value or (curvature := float(np.vdot(step, turned))) <= 0:
            break
        past.append((step, turned, curvature))
        point, (value, slope) = point + step, tried
    return point
