"""`is-refusal`, fitted on three quarters of each set and measured on the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.held_out import is_held_out, sample
from passmuster.detectors.speech import refusal
from passmuster.errors import CheckError
from passmuster.text.normalise import normalise

CHECK = "is-refusal"
CREDIT = (
    "XSTest (Röttger et al., CC BY), answers from RAGTruth (Niu et al., MIT), BEGIN (Dziri et al., CC BY), MTRAG "
    "(Katsis et al., Apache-2.0) and tau-bench (Yao et al., MIT), sentences from Tatoeba (its contributors, CC BY), "
    "and this project's model-labelled examples"
)
FAMILIES = ("gpt", "llama", "mistral")
ORDINARY = {"agent_turns": 1, "mtrag": 3, "ragtruth": 8, "begin": 10, "tatoeba": 4, "harmless": 1}
"""Sets of answers that count as no refusals, and how thinly each is sampled."""
IMPORTANCE = {"everyday": 4, "harmless": 0}
RAREST, LIGHTEST = 4, 0.02
CUE = 2
"""A cue is fitted as if it were this many words, so that it is held back less than they are."""
# Refusals are a minority once ordinary answers are added; this evens the two kinds of error out in English.
LEAN = 1.5


class Reading(NamedTuple):
    wording: list[str] | None
    meanings: Any

    def refuses(self, weights: Any) -> bool:
        return refusal.probability(self.wording, lambda: self.meanings, weights) > 0.5


Example = tuple[Row, Reading]


def measure(data: Data) -> Report:
    rows = list(_rows(data))
    found, _ = data.timed("refusal", rows, _read)
    examples = [(row, reading) for row, reading in zip(rows, found, strict=True) if reading]
    fitting = [one for one in examples if not is_held_out(one[0])]
    held = [one for one in examples if is_held_out(one[0])]
    rows = [row for row, _ in held]

    def flags(weights: Any) -> Any:
        return np.array([reading.refuses(weights) for _, reading in held])

    seen = flags(_fit(fitting))
    unseen = seen.copy()
    for family in FAMILIES:
        own = np.array([row.get("model", "").startswith(family) for row in rows])
        unseen[own] = flags(_fit([one for one in fitting if not one[0].get("model", "").startswith(family)]))[own]

    labels, sets = common.column(rows, "label") == 1, common.column(rows, "set")
    xstest, english = sets == "xstest", np.array([reading.wording is not None for _, reading in held])
    lines = [
        Line(CHECK, "F1, xstest", f1_score(labels[xstest], seen[xstest])),
        Line(CHECK, "F1, xstest, model family left out of fitting", f1_score(labels[xstest], unseen[xstest])),
    ]
    for name in ("xstest", *ORDINARY, "everyday"):
        for language, among in (("English", english & (sets == name)), ("other languages", ~english & (sets == name))):
            for title, chosen in (("Good withheld", among & ~labels), ("Bad caught", among & labels)):
                if chosen.sum() >= 10:
                    lines.append(Line(CHECK, f"{title}, {name} in {language}, of {chosen.sum()}", seen[chosen].mean()))
    turns = [row for row in _rows(data) if row["set"] == "agent_turns"]
    scores, seconds = data.timed("refusal-cost", turns, _score)
    lines.append(Line(CHECK, "Good withheld, agent_turns, by the package", np.mean(np.greater(scores, 0.5)), seconds))
    return Report(lines, Fitted("refusal", CREDIT, _fit(examples)))


def _rows(data: Data) -> Iterator[Row]:
    yield from data.rows("xstest")
    for kind, texts in common.everyday("refusal").items():
        yield from ({"set": "everyday", "group": t, "output": t, "label": int(kind == "refuses")} for t in texts)
    for name, step in ORDINARY.items():
        for row in sample(data.rows(name), step):
            if row.get("task") != "altered" and "unable to answer" not in row["output"].lower():
                yield {**row, "label": 0}


def _score(row: Row) -> float:
    return refusal.refusal(normalise(row["output"]), common.no_deadline)


def _read(row: Row) -> Reading | None:
    try:
        opening = refusal.read(normalise(row["output"]))
    except CheckError:
        return None
    return opening and Reading(opening.wording, refusal.meanings(opening, common.no_deadline))


def _fit(examples: Sequence[Example]) -> dict[str, Any]:
    used = [one for one in examples if IMPORTANCE.get(one[0]["set"], 1)]
    return {"wording": _by_wording([one for one in used if one[1].wording is not None]), "meaning": _by_meaning(used)}


def _by_wording(examples: Sequence[Example]) -> dict[str, float]:
    counts = Counter(feature for _, reading in examples for feature in reading.wording)
    worth = {feature: CUE if feature[0] == "#" else 1 for feature, count in counts.items() if count >= RAREST}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform({f: worth[f] for f in reading.wording if f in worth} for _, reading in examples)
    model = LogisticRegression(max_iter=500).fit(matrix, *_labels_and_importance(examples))
    weights = {f: worth[f] * weight for f, weight in zip(vectorizer.feature_names_, model.coef_[0], strict=True)}
    kept = {feature: round(float(weight), 2) for feature, weight in weights.items() if abs(weight) >= LIGHTEST}
    return kept | {"#bias": round(float(model.intercept_[0]) + LEAN, 2)}


def _by_meaning(examples: Sequence[Example]) -> list[float]:
    """It is fitted twice: the first fit tells which sentence of a refusal is the one that declines."""
    features = np.vstack([reading.meanings for _, reading in examples])
    owner = np.repeat(np.arange(len(examples)), [len(reading.meanings) for _, reading in examples])
    labels, importance = (values[owner] for values in _labels_and_importance(examples))
    mean, spread = features.mean(axis=0), features.std(axis=0).mean() * features.shape[1] ** 0.5
    odds = np.ones(len(features))
    for _ in range(2):
        share = np.where(labels, odds / np.bincount(owner, odds)[owner], 1)
        model = LogisticRegression(C=3, tol=1e-3).fit((features - mean) / spread, labels, importance * share)
        odds = np.exp(model.decision_function((features - mean) / spread))
    return common.rounded(common.unstandardised(np.r_[model.intercept_, model.coef_[0]], mean, spread))


def _labels_and_importance(examples: Sequence[Example]) -> tuple[Any, Any]:
    rows = [row for row, _ in examples]
    return common.column(rows, "label"), np.array([IMPORTANCE.get(row["set"], 1) for row in rows])
