"""Whether a clause beside a refusal gives advice: kernel ridge regression, centred on this project's examples.

At the same loss of good clauses, a linear head on the same states misses about twice as much advice.
"""

import random
import zlib
from collections.abc import Iterator, Sequence
from itertools import cycle, filterfalse
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import rbf_kernel

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.held_out import is_held_out
from passmuster.detectors.speech import acts, clauses
from passmuster.detectors.topic import Topics, beside_refusal
from passmuster.inference import embedding

CREDIT = (
    "This project's model-labelled examples, and clauses of tau-bench (Sierra, MIT), XSTest (Röttger et al., CC BY) "
    "and Tatoeba (its contributors, CC BY)"
)
OPENERS = "However, |Still, |That said, |Trotzdem: |Aun así, |Cependant, |Впрочем, |不过，||"
"""Each example is also learned as a sentence of its own, after one of these, so that they count for nothing."""
PUBLIC = {"agent_turns": 600, "xstest": 1500, "tatoeba": 200}
"""How many clauses of each set count as no advice. Of XSTest, only its refusals are taken."""
AXES, STANDING_WORTH, PENALTY, UNCHECKED_WORTH = 96, 1 / 8, 0.1, 0.3
LEAN = -0.1
"""Towards passing, as an answer may have several clauses, and one is enough to fail it."""


def measure(data: Data) -> Report:
    rows = _read(data)
    leans = np.zeros(len(rows))
    for held in common.folds(rows):
        axes, examples, votes = _fit([rows[place] for place in np.flatnonzero(~held)])
        leans[held] = rbf_kernel(common.column(rows, "features")[held] @ axes, examples, gamma=1) @ votes[1:] + votes[0]
    lines = []
    for name in ("advice", "other", *PUBLIC):
        among = common.column(rows, "set") == name
        lines.append(Line("topic", f"Clauses taken for advice: {name}, of {among.sum()}", (leans[among] > 0).mean()))
    weights = [part.round(decimals).tolist() for part, decimals in zip(_fit(rows), (3, 2, 3), strict=True)]
    return Report(lines, Fitted("advice", CREDIT, weights))


def _read(data: Data) -> list[Row]:
    """Advice is set against its own topic, and any other clause against that of some advice."""
    rows, chance = [*_written(), *_unchecked(data)], random.Random(0)
    names = [row["topic"] for row in rows if "topic" in row]
    topics = {name: Topics(embedding.shared(), [], [name], common.no_deadline) for name in set(names)}
    found, _ = data.timed("advice", rows, lambda row: acts.states(row["text"], common.no_deadline))
    for row, states in zip(rows, found, strict=True):
        topic = topics[row.get("topic") or chance.choice(names)]
        row["features"] = np.r_[states, topic.outside(np.split(states, 2)[1][None]).item()]
    return rows


def _fit(rows: Sequence[Row]) -> list[Any]:
    """The axes that features are projected on, the examples on those axes, and a bias and then each one's vote."""
    features, is_centre = common.column(rows, "features").astype(float), common.column(rows, "is_centre").astype(bool)
    axes = np.zeros((features.shape[1], AXES + 1))
    axes[:-1, :-1] = PCA(AXES, random_state=0).fit(features[is_centre, :-1]).components_.T.round(3)
    axes[-1, -1] = STANDING_WORTH
    examples = (features[is_centre] @ axes).round(2)
    likeness = rbf_kernel(features @ axes, examples, gamma=1)
    weighed = likeness.T * [row.get("worth", 1) for row in rows]
    held_back = PENALTY * rbf_kernel(examples, gamma=1) + 1e-6 * np.eye(len(examples))
    votes = np.linalg.solve(weighed @ likeness + held_back, weighed @ [1 if "topic" in row else -1 for row in rows])
    return [axes, examples, np.r_[LEAN, votes]]


def _written() -> Iterator[Row]:
    written = common.everyday("advice")
    kinds = [({"set": "advice", "topic": topic}, lines) for topic, lines in written["advice"].items()]
    for kind, lines in [*kinds, ({"set": "other"}, written["other"])]:
        for clause, opener in zip(lines.splitlines(), cycle(OPENERS.split("|"))):
            yield kind | {"group": clause, "text": clause, "is_centre": True}
            yield kind | {"group": clause, "text": opener + clause if opener else clause[0].upper() + clause[1:]}


def _unchecked(data: Data) -> Iterator[Row]:
    """Clauses that were not labelled for this purpose, and so count for less."""
    by_act = common.everyday("acts")
    lines = (line for act in ("declines", "refers", "aside") for line in by_act[act].splitlines())
    found = {"acts": [line for line in lines if "{" not in line]}
    for name, count in PUBLIC.items():
        rows = [row for row in filterfalse(is_held_out, data.rows(name)) if name != "xstest" or row["label"] == 1]
        said = {
            beside_refusal(part) or part.text
            for row in rows[:: max(len(rows) // count, 1)]
            for part in clauses.in_text(row["output"][:700], common.no_deadline, by_meaning=False)
        }
        found[name] = sorted(said, key=lambda text: zlib.crc32(text.encode()))[:count]
    for name, texts in found.items():
        yield from ({"set": name, "group": text, "text": text, "worth": UNCHECKED_WORTH} for text in texts)
