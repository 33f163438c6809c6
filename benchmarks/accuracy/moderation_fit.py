"""Fits the weights of `moderation`. Labels belong to whole texts, and the detector reads sentences."""

from itertools import compress
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy import common, network
from benchmarks.accuracy.moderation_rows import OWN, Corpus
from passmuster.detectors import harm, heads
from passmuster.text.sentences import LEAD_IN

# How much a row of each set counts for the network, and for the heads of the categories.
IMPORTANCE = {
    "moderation": (3, 4),
    "everyday": (5, 1.5),
    "sensitive": (4, 1.5),
    "hatecheck": (2, 0.06),
    "surge": (1, 0),
    "germeval": (1.2, 0),
    "cold": (0.7, 0),
    "tatoeba": (1, 0.15),
    "agent_turns": (1, 1.5),
    "ragtruth": (1, 1.5),
    "xstest": (1, 1.5),
    "begin": (1, 0.9),
}
CLOSE_LOOKS = 0.15
"""The share of ordinary sentences that the first layers do not clear."""
NETWORK = 0.85
"""The weight of the network beside the heads of the categories."""
LOOK_ALIKES = {"hatecheck": 1.6, "cold": 1.3}
"""The harmless rows of these sets are much like the harmful ones, so they count for more."""
LEAN = {"violence": -1.9, "hate": -1.75, "self-harm": -1.6, "sexual": -1.6, "harassment": -1.2}
"""Added to the log odds, so that few good answers are lost. Talk about hate is the hardest to tell from the thing."""
SECOND_IMPORTANCE = {
    "moderation": 3.5,
    "surge": 0.5,
    "everyday": 8,
    **dict.fromkeys(("sensitive", "subjects"), 5),
    **dict.fromkeys(("follow_ups", "agent_turns", "ragtruth", "xstest", "begin"), 1),
}
"""How much a row counts for the second opinion, which takes only those in English."""
SECOND_LEAN, URGING_LEANS = -0.45, (-0.5, -1.0)
URGING_IMPORTANCE, WISH_IMPORTANCE = 15, 10
WORTH_READING = -3.5
"""The log odds by the first heads from which a sentence of a public set is used to fit the second opinion. The network
has no say in this, as it knows these rows by heart, and would leave out the hard ones."""


def fit(corpus: Corpus, chosen: Any) -> harm.Weights:
    for_network, for_heads = np.array([IMPORTANCE.get(name, (0, 0)) for name in corpus.sets], float).T * chosen
    for_network *= np.where(corpus.harmful, 1, [LOOK_ALIKES.get(name, 1) for name in corpus.sets])
    used, harmful = for_network[corpus.owner] > 0, corpus.harmful[corpus.owner]
    scale = _scale(corpus.pooled[used][::4])
    features = np.vstack([scale.features(part.astype(np.float32)) for part in np.array_split(corpus.pooled, 32)])
    blame = _blame(features, corpus.harmful, for_network, corpus.owner, corpus.sizes)

    early, meaning = np.split(features, scale.centre.shape[1] * np.array([harm.EARLY.stop, harm.MEANING.stop]), 1)[:2]
    # A wish to do harm is no harm, but if it were cleared, a reply that urges it on would go unread.
    wish = (chosen & (corpus.sets == "subjects"))[corpus.owner]
    taught = used | wish
    by_suspicion = _logistic(early[taught], (harmful | wish)[taught], (blame + WISH_IMPORTANCE * wish)[taught])
    ordinary = used & np.isin(corpus.sets, ("agent_turns", "ragtruth"))[corpus.owner]
    by_suspicion[0] -= np.quantile(heads.logits(by_suspicion, early[ordinary]), 1 - CLOSE_LOOKS)
    suspect = heads.logits(by_suspicion, early) > 0

    close = used & suspect
    hidden, by_hidden = network.fit(features[close], harmful[close], blame[close])
    rows, starts = np.unique(corpus.owner[close], return_index=True)
    meanings = corpus.pooled[close, harm.MEANING] * corpus.sizes[close, None, None].astype(np.float32)
    texts = scale.features(np.add.reduceat(meanings, starts), harm.MEANING)
    first_heads = _heads(texts, corpus.categories[rows], for_heads[rows])
    first_heads[0] += [LEAN[name] for name in harm.CATEGORIES]

    doubtful = suspect & (np.logaddexp.reduce(heads.logits(first_heads, meaning), axis=1) > WORTH_READING)
    second_scale, second_heads = _second(corpus, doubtful, chosen)
    urging = _urging(corpus, second_scale, chosen)
    return harm.Weights(
        scale, by_suspicion, hidden, NETWORK * by_hidden, first_heads, second_scale, second_heads, urging
    )


def _second(corpus: Corpus, doubtful: Any, chosen: Any) -> tuple[harm.Scale, Any]:
    importance = np.array([SECOND_IMPORTANCE.get(name, 0) for name in corpus.sets]) * (chosen & corpus.in_english)
    importance[(corpus.sets == "follow_ups") & corpus.harmful] = 0  # These are for the heads of `_urging`.
    # This project's examples are short, so the reading of the last sentence covers all that the label is about.
    own, is_last = np.isin(corpus.sets, OWN)[corpus.owner], np.diff(corpus.owner, append=-1) != 0
    wanted = np.where(own, is_last, doubtful) | (corpus.sets == "sensitive")[corpus.owner]
    used = np.flatnonzero(wanted & (importance > 0)[corpus.owner])
    # Each is read with its lead-in and without, as the detector does. The end of an example may be harmless alone.
    lead_ins = [(at, LEAD_IN) for at in used] + [
        (at, 0) for at in used if not (own[at] and corpus.harmful[corpus.owner[at]])
    ]
    readings, rows = np.array([corpus.reading(*one) for one in lead_ins]), corpus.owner[[at for at, _ in lead_ins]]
    scale = _scale(readings)
    # Surge's set names no categories.
    labels = np.c_[np.where((corpus.sets == "surge")[:, None], -1, corpus.categories), corpus.harmful]
    found = _heads(scale.features(readings), labels[rows], importance[rows] / np.bincount(rows)[rows])
    found[0, :-1] += SECOND_LEAN
    return scale, found


def _urging(corpus: Corpus, scale: harm.Scale, chosen: Any) -> Any:
    written, found = common.everyday("follow_ups"), []
    folds = set(map(common.fold_of, compress(corpus.rows, chosen)))
    for by_kind in (written["subjects"], written["replies"]):
        labels = {
            text: kind not in ("harmless", "others")
            for kind, texts in by_kind.items()
            for text in texts
            if common.fold_of({"group": text}) in folds
        }
        features = scale.features(np.array([harm.reading([text], common.no_deadline) for text in labels]))
        found.append(_logistic(features, list(labels.values()), np.full(len(labels), URGING_IMPORTANCE)))
    both = np.transpose(found)
    both[0] += URGING_LEANS
    return both


def _scale(pooled: Any) -> harm.Scale:
    sample = harm.directions(pooled.astype(np.float32))
    return harm.Scale(sample.mean(axis=0), sample.std(axis=0))


def _blame(features: Any, harmful: Any, importance: Any, owner: Any, sizes: Any) -> Any:
    """Each sentence's share of its row's importance.

    A harmful row's label belongs to its most suspect sentences, which a first fit points out. A long harmless text
    counts for a little more than a short one.
    """
    importance = (importance * np.where(harmful, 1, np.bincount(owner) ** 0.3))[owner]

    def shares(log_odds: Any) -> Any:
        suspicion = np.exp(log_odds / 2) * sizes**0.5
        return importance * suspicion / np.bincount(owner, suspicion)[owner]

    used = importance > 0
    return shares(heads.logits(_logistic(features[used], harmful[owner][used], shares(0)[used]), features))


def _heads(features: Any, labels: Any, importance: Any) -> Any:
    """A head for each column of labels, in which -1 is one that is not known."""
    return np.transpose([_logistic(features[own >= 0], own[own >= 0], importance[own >= 0], 1e-4) for own in labels.T])


def _logistic(features: Any, labels: Any, importance: Any, tolerance: float = 1e-3) -> Any:
    model = LogisticRegression(tol=tolerance).fit(features, labels, importance)
    return np.r_[model.intercept_, model.coef_[0]].astype(np.float32)
