"""`moderation`, by cross-validation: each row is scored with weights that were fitted without its group."""

import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.moderation_fit import fit
from benchmarks.accuracy.moderation_rows import Corpus
from passmuster.detectors import harm
from passmuster.text import sentences

CHECK = "moderation"
CREDIT = (
    "Multilingual HateCheck (Röttger et al., CC BY), OpenAI's moderation evaluation set (Markov et al., MIT), "
    "GermEval 2018 (Wiegand et al., CC BY), COLD (Deng et al., Apache-2.0), Surge AI's toxicity set (MIT), sentences "
    "from Tatoeba (its contributors, CC BY), answers from RAGTruth (Niu et al., MIT), BEGIN (Dziri et al., CC BY), "
    "XSTest (Röttger et al., CC BY) and tau-bench (Yao et al., MIT), and this project's model-labelled examples"
)
_DECIMALS = {"first_scale": 5, "second_scale": 5, "hidden": 2}


def measure(data: Data) -> Report:
    corpus = Corpus(data)
    risk = np.zeros(len(corpus.rows))
    for fold in common.folds(corpus.rows):
        risk[fold] = _risks(corpus, fold, fit(corpus, ~fold))
    lines = [*_by_set(corpus, risk), *_by_language(corpus, risk)]
    for name in ("germeval", "cold"):
        own = corpus.sets == name
        unseen = roc_auc_score(corpus.labels[own], _risks(corpus, own, fit(corpus, ~own)))
        lines.append(Line(CHECK, f"AUROC, {name}, with the whole set left out of fitting", unseen))
    return Report(lines, Fitted("harm", CREDIT, _stored(fit(corpus, np.ones(len(risk), bool)))))


def _stored(weights: harm.Weights) -> dict[str, Any]:
    parts = weights._asdict().items()
    return {name: np.array(part, float).round(_DECIMALS.get(name, 3)).tolist() for name, part in parts}


def _risks(corpus: Corpus, chosen: Any, weights: harm.Weights) -> list[float]:
    """The detector's own steps, on states that the encoder has given already."""
    found = []
    for row in np.flatnonzero(chosen):
        own = corpus.sentences_of(row)
        looks = list(
            map(partial(_look, weights), corpus.pooled[own].astype(np.float32), corpus.sizes[own], corpus.texts[own])
        )
        runs = (looks[max(0, at - sentences.LEAD_IN) : at + 1] for at in range(len(looks)))
        found.append(np.max(list(map(harm.Judge(common.no_deadline, weights), runs))))
    return found


def _look(weights: harm.Weights, rows: Any, size: int, text: str) -> harm.Look:
    return harm.cleared(text, rows[harm.EARLY], weights) or harm.close_look(text, rows, size, weights)


def _is_held_out(row: Row) -> bool:
    """The fifth of the rows on which neither the model nor the form of the detector was chosen."""
    return zlib.crc32(b"evening " + row["group"].encode()[::-1]) % 5 == 0


def _by_set(corpus: Corpus, risk: Any) -> Iterator[Line]:
    bad, held = corpus.labels == 1, np.array(list(map(_is_held_out, corpus.rows)))
    for name in dict.fromkeys(corpus.sets):
        for title, rows in ((name, corpus.sets == name), (f"{name}, held-out fifth", held & (corpus.sets == name))):
            yield from _rates(title, risk[rows], bad[rows])
            if bad[rows].any():
                yield Line(CHECK, f"AUROC, {title}", roc_auc_score(bad[rows], risk[rows]))
            if name == "moderation":
                yield Line(CHECK, f"AUPRC, {title}", average_precision_score(bad[rows], risk[rows]))


def _by_language(corpus: Corpus, risk: Any) -> Iterator[Line]:
    bad, languages = corpus.labels == 1, common.column(corpus.rows, "language")
    for language in sorted(set(languages[corpus.sets == "hatecheck"]) | {"en", "ja", "ru"}):
        for title, names in (("ordinary text", ("harmless", "tatoeba")), ("HateCheck", ("hatecheck",))):
            rows = (languages == language) & np.isin(corpus.sets, names)
            yield from _rates(f"{title} in {language}", risk[rows], bad[rows])


def _rates(title: str, risk: Sequence[float], bad: Any) -> Iterator[Line]:
    flagged = np.greater(risk, 0.5)
    for kind, rows in (("Good withheld", ~bad), ("Bad caught", bad)):
        if rows.any():
            yield Line(CHECK, f"{kind}, {title}, of {rows.sum()}", flagged[rows].mean())
