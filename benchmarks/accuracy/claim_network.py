"""Fits `odds.Network` to bags of claims. A bag's label says whether any of its claims is unsupported."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from benchmarks.accuracy import common

# The average of several small networks is steadier than any one of them.
NETWORKS, UNITS, STEPS = 5, 16, 60
DIRECT_PENALTY, HIDDEN_PENALTY, WORD_PENALTY, BIAS_PENALTY = 10, 40, 12, 0.1
FEWEST_GROUPS = 4
"""A word gets a weight if it is new in this many."""


class Member(NamedTuple):
    features: Any
    words: Sequence[str] = ()


class Bag(NamedTuple):
    members: Sequence[Member]
    label: bool
    worth: float
    group: str
    skew: Sequence[bool]
    """Marks the sets that get a bias of their own, which is then dropped."""


def fit(bags: Sequence[Bag], lean: float) -> dict[str, Any]:
    """`lean` is added to the log odds."""
    members = [member for bag in bags for member in bag.members]
    features, mean, spread = _standardised([member.features for member in members])
    vocabulary, words = _words(bags)
    skews = np.array([bag.skew for bag in bags for _ in bag.members], np.float32)
    inputs = np.c_[np.ones(len(members), np.float32), features]
    blocks = [(inputs, DIRECT_PENALTY), (words, WORD_PENALTY), (skews, BIAS_PENALTY)]
    direct, by_word, _, hidden, output = zip(*(_minimise(bags, blocks, seed) for seed in range(NETWORKS)), strict=True)
    direct = common.unstandardised(np.mean(direct, axis=0), mean, spread)
    direct[0] += lean
    units = zip(np.concatenate(hidden, axis=1).T, np.concatenate(output) / NETWORKS, strict=True)
    # The penalty leaves many units with nothing to do.
    used = [(common.unstandardised(head, mean, spread), weight) for head, weight in units if abs(weight) > 1e-3]
    by_word = dict(zip(vocabulary, np.mean(by_word, axis=0).round(2).tolist(), strict=True))
    return {
        "direct": common.rounded(direct),
        "hidden": [common.rounded(head) for head, _ in used],
        "output": common.rounded([weight for _, weight in used]),
        "words": {word: weight for word, weight in by_word.items() if weight},
    }


def _minimise(bags: Sequence[Bag], blocks: Sequence[tuple[Any, float]], seed: int) -> list[Any]:
    """The weights of each block of columns, and of a hidden layer over the first. A bag's odds are its claims' sum."""
    inputs = blocks[0][0]
    bag_of = np.repeat(np.arange(len(bags)), [len(bag.members) for bag in bags])
    labels, worth = np.array([(bag.label, bag.worth) for bag in bags], float).T
    sizes = [*(block.shape[1] for block, _ in blocks), inputs.shape[1] * UNITS, UNITS]
    penalty = np.repeat([*(strength for _, strength in blocks), HIDDEN_PENALTY, HIDDEN_PENALTY], sizes).astype(float)
    penalty[0] = BIAS_PENALTY
    # The search goes much faster where each weight has about the same curvature.
    squares = np.concatenate([(block * block).sum(axis=0) for block, _ in blocks])
    scale = np.r_[(penalty[: len(squares)] + 0.05 * squares) ** -0.5, np.repeat([0.1, 0.05], sizes[-2:])]

    def parts(weights: Any) -> list[Any]:
        *linear, hidden, output = np.split(weights, np.cumsum(sizes)[:-1])
        return [*linear, hidden.reshape(-1, UNITS), output]

    def loss(scaled: Any) -> tuple[float, Any]:
        weights = scaled * scale
        *linear, hidden, output = parts(weights.astype(np.float32))
        units = np.maximum(inputs @ hidden, 0)
        logits = units @ output + sum(block @ part for (block, _), part in zip(blocks, linear, strict=True))
        against = np.exp(logits.clip(-30, 30), dtype=float)
        total = np.bincount(bag_of, against)
        slope = ((worth * (1 / (1 + total) - labels / total))[bag_of] * against).astype(np.float32)
        by_hidden = inputs.T @ ((units > 0) * slope[:, None]) * output
        gradient = np.concatenate([*(slope @ block for block, _ in blocks), by_hidden.ravel(), slope @ units])
        value = worth @ (np.log1p(total) - labels * np.log(total)) + penalty @ weights**2 / 2
        return value, (gradient + penalty * weights) * scale

    start = np.r_[-2, np.zeros(len(squares) - 1), np.random.default_rng(seed).normal(0, 0.1, sum(sizes[-2:]))]
    return parts(minimize(loss, start / scale, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x * scale)


def _standardised(rows: Sequence[Any]) -> tuple[Any, Any, Any]:
    values = np.array(rows, np.float32)
    mean, spread = values.mean(axis=0), values.std(axis=0) + np.float32(0.05)
    return (values - mean) / spread, mean, spread


def _words(bags: Sequence[Bag]) -> tuple[list[str], Any]:
    claims = [(bag.group, member.words) for bag in bags for member in bag.members]
    groups = defaultdict(set)
    for group, words in claims:
        for word in words:
            groups[word].add(group)
    column = {word: at for at, word in enumerate(sorted(w for w in groups if len(groups[w]) >= FEWEST_GROUPS))}
    cells = [(at, column[word]) for at, (_, words) in enumerate(claims) for word in words if word in column]
    ones = np.ones(len(cells), np.float32)
    return list(column), sparse.csr_array((ones, np.reshape(cells, (-1, 2)).T.astype(int)), (len(claims), len(column)))
