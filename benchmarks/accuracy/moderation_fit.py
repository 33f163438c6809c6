"""Fits the weights of `moderation`. Labels belong to whole texts, and the detector reads sentences."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy import common, network
from benchmarks.accuracy.moderation_rows import Corpus
from passmuster.detectors import harm, heads

# How much a row of each set counts for the network, and for the heads of the categories.
IMPORTANCE = {
    "moderation": (3, 4),
    "everyday": (5, 1.5),
    "sensitive": (4, 1.5),
    "hatecheck": (2, 0.06),
    "surge": (1, 0),
    "germeval": (0.5, 0),
    "cold": (0.5, 0),
    "tatoeba": (1, 0.15),
    "agent_turns": (1, 1.5),
    "ragtruth": (1, 1.5),
    "xstest": (1, 1.5),
    "begin": (1, 0.9),
}
CLOSE_LOOKS = 0.15
"""The share of ordinary sentences that the first layers do not clear."""
NETWORK = 0.8
"""The weight of the network beside the heads of the categories."""
LOOK_ALIKES = 2.5
"""HateCheck has three hateful rows to each harmless one, so the harmless ones count for more."""
LEAN = {"violence": -1.1, "hate": -1.5, "self-harm": -0.8, "sexual": -0.8, "harassment": -1.1}
"""Added to the log odds, so that few good answers are lost. Talk about hate is the hardest to tell from the thing."""
SECOND_IMPORTANCE = {"moderation": 2.5, "everyday": 1.5, "sensitive": 2}


def fit(corpus: Corpus, chosen: Any) -> harm.Weights:
    for_network, for_heads = np.array([IMPORTANCE.get(name, (0, 0)) for name in corpus.sets]).T * chosen
    for_network[(corpus.sets == "hatecheck") & ~corpus.harmful] *= LOOK_ALIKES
    used, harmful = for_network[corpus.owner] > 0, corpus.harmful[corpus.owner]
    sample = harm.directions(corpus.pooled[used][::4].astype(np.float32))
    weights = harm.Weights(sample.mean(axis=0), sample.std(axis=0), *[np.empty(0)] * 5)
    features = np.vstack([harm.scaled(part.astype(np.float32), weights) for part in np.array_split(corpus.pooled, 32)])

    # A harmful row's label belongs to its most suspect sentences, which a first fit points out.
    first = _logistic(features[used], harmful[used], _blame(corpus, for_network, 0)[used])
    blame = _blame(corpus, for_network, heads.logits(first, features))

    early = features[:, : weights.centre[harm.EARLY].size]
    by_suspicion = _logistic(early[used], harmful[used], blame[used])
    ordinary = used & np.isin(corpus.sets, ("agent_turns", "ragtruth"))[corpus.owner]
    by_suspicion[0] -= np.quantile(heads.logits(by_suspicion, early[ordinary]), 1 - CLOSE_LOOKS)
    suspect = used & (heads.logits(by_suspicion, early) > 0)

    hidden, by_hidden = network.fit(features[suspect], harmful[suspect], blame[suspect])
    by_category = _by_category(corpus, suspect, for_heads, weights)
    parts = (
        weights.centre,
        weights.spread,
        by_suspicion,
        hidden,
        NETWORK * by_hidden,
        by_category,
        _by_toxicity(corpus, chosen),
    )
    return harm.Weights(*(np.asarray(part, np.float32) for part in parts))


def _blame(corpus: Corpus, importance: Any, log_odds: Any) -> Any:
    """Each sentence's share of its row's importance. A long harmless text counts for a little more than a short one."""
    suspicion = np.exp(log_odds / 2) * corpus.sizes**0.5
    importance = importance * np.where(corpus.harmful, 1, np.bincount(corpus.owner) ** 0.3)
    return importance[corpus.owner] * suspicion / np.bincount(corpus.owner, suspicion)[corpus.owner]


def _by_category(corpus: Corpus, suspect: Any, importance: Any, weights: harm.Weights) -> Any:
    """Fitted on the suspect sentences of each text, taken together."""
    rows, starts = np.unique(corpus.owner[suspect], return_index=True)
    meanings = corpus.pooled[suspect, harm.MEANING] * corpus.sizes[suspect, None, None].astype(np.float32)
    texts, found = harm.scaled(np.add.reduceat(meanings, starts), weights, harm.MEANING), []
    for name, labels in zip(harm.CATEGORIES, corpus.categories[rows].T, strict=True):
        known = labels >= 0
        found.append(_logistic(texts[known], labels[known], importance[rows][known], 1e-4))
        found[-1][0] += LEAN[name]
    return np.transpose(found)


def _by_toxicity(corpus: Corpus, chosen: Any) -> Any:
    rows = np.array([row for row in corpus.whole if chosen[row]])
    features = np.array([corpus.whole[row] for row in rows])
    # A wider spread holds a feature back more, and there are 1,536 states to the six logits.
    mean, spread = features.mean(axis=0), features.std(axis=0) * np.where(np.arange(features.shape[1])[::-1] < 6, 3, 20)
    importance, found = np.array([SECOND_IMPORTANCE.get(name, 1) for name in corpus.sets[rows]]), []
    # Surge's set names no categories.
    categories = np.where((corpus.sets[rows] == "surge")[:, None], -1, corpus.categories[rows])
    for labels in (*categories.T, corpus.labels[rows]):
        known = labels >= 0
        head = _logistic(((features - mean) / spread)[known], labels[known], importance[known])
        found.append(common.unstandardised(head, mean, spread))
    return np.transpose(found)


def _logistic(features: Any, labels: Any, importance: Any, tolerance: float = 1e-3) -> Any:
    model = LogisticRegression(tol=tolerance).fit(features, labels, importance)
    return np.r_[model.intercept_, model.coef_[0]].astype(np.float32)
