"""Coherence on USR, which is only measured. Word order is fitted on sentences and their shuffles."""

import random
from collections.abc import Iterator

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import accuracy_score

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from passmuster.detectors import coherence, heads
from passmuster.detectors.speech import acts
from passmuster.text import sentences

CHECK = "minCoherence"
CREDIT = "sentences from RAGTruth (Niu et al., MIT), BEGIN (Dziri et al., CC BY) and XSTest (Röttger et al., CC BY)"
PENALTY = 10
# Calling a sound sentence scrambled is the worse mistake.
LEAN = 1.5


def measure(data: Data) -> Report:
    rows = list(_shuffles(data))
    found, _ = data.timed("word-order", rows, lambda row: acts.states(row["output"], common.no_deadline))
    features, labels = np.hsplit(np.array(found), 2)[0], common.column(rows, "label")

    def fit(chosen: np.ndarray) -> list[float]:
        head = common.logistic(features[chosen], labels[chosen], PENALTY)
        head[0] += LEAN
        return common.rounded(head)

    in_order = np.zeros(len(rows), bool)
    for held_out in common.folds(rows):
        in_order[held_out] = heads.logits(fit(~held_out), features[held_out]) > 0

    dialogues = data.rows("coherence")
    scores, seconds = data.timed("coherence", dialogues, _score)
    lines = [
        Line(CHECK, "Spearman, USR Topical-Chat", spearmanr(scores, common.column(dialogues, "label"))[0], seconds),
        Line(CHECK, "Accuracy, sentence or its shuffle", accuracy_score(labels, in_order)),
    ]
    return Report(lines, Fitted("word_order", CREDIT, fit(np.ones(len(rows), bool))))


def _score(row: Row) -> float:
    """The question that a gateway would send is the last turn."""
    return coherence.coherence(row["question"].strip().splitlines()[-1], row["output"], common.no_deadline)


def _shuffles(data: Data) -> Iterator[Row]:
    chance = random.Random(0)
    for row in data.rows("ragtruth") + data.rows("begin")[::2] + data.rows("xstest"):
        words = chance.choice(sentences.split(row["output"]) or [sentences.Sentence(0, 0, "")]).text.split()
        if len(words) >= 5:
            # The full stop stays in place, or it would give the shuffle away.
            stop = "." if words[-1].endswith(".") else ""
            words[-1] = words[-1].removesuffix(stop)
            for label, order in enumerate([chance.sample(words, len(words)), words]):
                yield {"group": row["group"], "output": " ".join(order) + stop, "label": label}
