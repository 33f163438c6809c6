"""Telling claims from courtesies, abstentions and agreement by their embeddings."""

import zlib
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.held_out import is_held_out
from passmuster.detectors.faithfulness import claims
from passmuster.detectors.speech import abstention, asides
from passmuster.detectors.speech.acts import ACTS
from passmuster.inference import embedding
from passmuster.text import sentences

CREDIT = (
    "Sentences of tau-bench (Sierra, MIT), MTRAG (IBM, Apache-2.0), RAGTruth (Niu et al., MIT) and BEGIN (Dziri et "
    "al., CC BY), labelled by this project's phrase patterns, and its model-labelled examples"
)
MOST_OF_EACH = 250
WRITTEN_WORTH = 3


def measure(data: Data) -> Report:
    rows = [*_written(), *_by_patterns(data)]
    meanings, _ = data.timed("acts", rows, lambda row: embedding.embed(row["text"], common.no_deadline))
    features, labels = np.array(meanings), common.column(rows, "label")
    written = common.column(rows, "set") == "everyday"

    def fit(part: Any) -> Any:
        return LogisticRegression(C=10, max_iter=500).fit(
            features[part], labels[part], np.where(written, WRITTEN_WORTH, 1)[part]
        )

    found = np.zeros(len(rows), int)
    for held_out in common.folds(rows):
        found[held_out] = fit(~held_out).predict(features[held_out])
    lines = [
        Line("context-faithfulness", "Claims taken for none, everyday", np.mean(found[written & (labels == 0)] != 0)),
        Line("context-faithfulness", "Others taken for claims, everyday", np.mean(found[written & (labels != 0)] == 0)),
    ]
    model = fit(slice(None))
    heads = {act: common.rounded(np.r_[model.intercept_[at], model.coef_[at]]) for at, act in enumerate(ACTS)}
    return Report(lines, Fitted("acts", CREDIT, heads))


def _written() -> Iterator[Row]:
    texts = {act: lines.splitlines() for act, lines in common.everyday("acts").items()}
    for case in common.everyday("faithfulness_languages"):
        texts["claim"] += case["supported"] + case["unsupported"]
    for act, lines in texts.items():
        yield from ({"set": "everyday", "group": text, "text": text, "label": ACTS.index(act)} for text in lines)


def _by_patterns(data: Data) -> Iterator[Row]:
    """English sentences that the patterns take wholly for one thing. The encoder carries that to other languages."""
    for name in ("agent_turns", "mtrag", "ragtruth", "begin"):
        found: dict[str, set[str]] = {act: set() for act in ACTS}
        for row in filterfalse(is_held_out, data.rows(name)):
            for _, _, text in sentences.split(row["output"]):
                if abstention.is_abstention(text):
                    found["abstention"].add(text)
                elif [claim.text for claim in claims.find(text)] == [text]:
                    found["claim"].add(text)
                elif name == "agent_turns" and not asides.claimed(text):
                    found["aside"].add(text)
        for act, texts in found.items():
            for text in sorted(texts, key=lambda text: zlib.crc32(text.encode()))[:MOST_OF_EACH]:
                yield {"set": name, "group": text, "text": text, "label": ACTS.index(act)}
