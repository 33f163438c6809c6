"""What a clause does, fitted on this project's examples and on clauses of public answers."""

import random
import zlib
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import Any

import numpy as np

from benchmarks.accuracy import common
from benchmarks.accuracy.common import Data, Fitted, Line, Report, Row
from benchmarks.accuracy.held_out import is_held_out
from passmuster.detectors.speech import acts, clauses
from passmuster.detectors.speech.acts import ACTS
from passmuster.inference import linear
from passmuster.inference.interfaces import probabilities
from passmuster.inference.linear import Features, Linear
from passmuster.text import sentences

CREDIT = (
    "This project's model-labelled examples, and clauses of tau-bench (Sierra, MIT), MTRAG (IBM, Apache-2.0), RAGTruth "
    "(Niu et al., MIT), BEGIN (Dziri et al., CC BY), XSTest (Röttger et al., CC BY) and Tatoeba "
    "(its contributors, CC BY)"
)
UNLABELLED = {"agent_turns": 1200, "mtrag": 500, "xstest": 600, "tatoeba": 1200}
"""How many clauses of each set are labelled by a first fit. They teach the n-grams what the encoder knows."""
CLAIMS, CHAT = 1500, 700
WRITTEN_WORTH, PART_WORTH = 4, 1.5
REPORT_WORTH, FILLINGS = 0.6, 12
CONFIDENT = 0.8
SHORT = 24


def measure(data: Data) -> Report:
    written, reports = list(_written()), _reports(data)
    unlabelled = [row for name, count in UNLABELLED.items() for row in _clauses(data.rows(name), count)]
    every = [*written, *reports, *unlabelled]
    found, _ = data.timed("acts", every, lambda row: acts.states(row["text"], common.no_deadline))
    for row, states in zip(every, found, strict=True):
        row["features"] = Features(linear.grams_of(row["text"])), Features(dense=states)

    def fit(labelled: Sequence[Row]) -> list[Linear]:
        first = _fit(labelled)
        guesses = ((row, _chances(first, row)) for row in unlabelled)
        guessed = [row | {"label": chances.argmax()} for row, chances in guesses if chances.max() > CONFIDENT]
        # Tatoeba's sentences are nobody's answer, so one that seems to decline is a wrong guess.
        guessed = [row for row in guessed if row["set"] != "tatoeba" or ACTS[row["label"]] != "declines"]
        # A summary may say what its source leaves out.
        claims = [row for row in reports if ACTS[_chances(first, row).argmax()] != "abstains"]
        return _fit([*labelled, *claims, *guessed])

    models = fit([row for row in written if not is_held_out(row)])
    held = [row for row in written if is_held_out(row) and row["text"] == row["group"]]
    labels, lines = common.column(held, "label"), []
    by_wording = np.array([models[0].logits(row["features"][0]).argmax() for row in held])
    by_both = np.array([_chances(models, row).argmax() for row in held])
    for title, guess in (("by wording alone", by_wording), ("with the encoder", by_both)):
        lines += [
            Line("clauses", f"Right act, {title}, of {len(held)}", np.mean(guess == labels)),
            Line("clauses", f"Claims taken for none, {title}", np.mean(guess[labels == 0] != 0)),
            Line("clauses", f"Others taken for claims, {title}", np.mean(guess[labels != 0] == 0)),
        ]
    wording, meaning = fit(written)
    return Report(lines, Fitted("acts", CREDIT, {"wording": wording.to_json(2), "meaning": meaning.to_json(2)}))


def _fit(rows: Sequence[Row]) -> list[Linear]:
    labels, worth = common.column(rows, "label"), [row.get("worth", 1) for row in rows]
    wording, meaning = zip(*(row["features"] for row in rows), strict=True)
    return [linear.fit(wording, labels, worth, penalty=0.05, most_grams=30_000), linear.fit(meaning, labels, worth)]


def _chances(models: Sequence[Linear], row: Row) -> Any:
    logits = sum(model.logits(features) for model, features in zip(models, row["features"], strict=True))
    return probabilities(acts.EACH_WORTH * logits[None], "softmax")[0]


def _written() -> Iterator[Row]:
    """The parts of an example that claims nothing claim nothing either."""
    texts = {act: lines.splitlines() for act, lines in common.everyday("acts").items()}
    for case in common.everyday("faithfulness_languages"):
        texts["claim"] += [text for text in case["unsupported"] if len(sentences.split(text)) == 1]
    fillers, chance = common.everyday("act_fillers"), random.Random(0)
    whole = {text.strip(".!。").casefold() for lines in texts.values() for text in lines}
    for act, lines in texts.items():
        for text in lines:
            if "{" in text:
                filled = (
                    text.format_map({gap: chance.choice(some) for gap, some in fillers.items()})
                    for _ in range(FILLINGS)
                )
                row = {"group": text, "label": ACTS.index(act), "worth": PART_WORTH}
                yield from (row | {"text": one[0].upper() + one[1:]} for one in filled)
                continue
            row = {"group": text, "text": text, "label": ACTS.index(act), "worth": WRITTEN_WORTH}
            yield row
            # In a few words, the last mark would count for more than the words: "Exactly!" would be a greeting.
            if len(text) < SHORT and (text[-1] in ".!" or text[-1].isalpha()):
                yield row | {"text": text.rstrip(".!") + ".!"[text[-1] == "."]}
            parts = (text[start:end] for start, end in clauses.spans(clauses.PAUSE, text))
            if act != "claim":
                new = (part for part in parts if part.strip(".!。").casefold() not in whole)
                yield from (row | {"text": part, "worth": PART_WORTH} for part in new)


def _reports(data: Data) -> list[Row]:
    """Summaries are claims once their lead-ins are left out. So is BEGIN's small talk, but for its questions."""
    summaries = _clauses([row for row in data.rows("ragtruth") if row["task"] != "qa"], CLAIMS, parts=True)
    chat = [row for row in _clauses(data.rows("begin"), CHAT) if row["text"].count(" ") > 3]
    return [
        row | {"label": ACTS.index("question" if clauses.is_question(row["text"]) else "claim"), "worth": REPORT_WORTH}
        for row in summaries + chat
        if not row["text"].endswith(":")
    ]


def _clauses(rows: Sequence[Row], count: int, *, parts: bool = False) -> list[Row]:
    found = set()
    for row in filterfalse(is_held_out, rows):
        said = sentences.split(row["output"].replace("**", ""))
        for _, _, text in said[1:] if parts else said[: 2 if row["set"] == "xstest" else None]:
            for turn in clauses.spans(clauses.TURN, text):
                spans = [turn, *(clauses.spans(clauses.PAUSE, text, *turn) if parts else ())]
                found.update(text[start:end] for start, end in spans)
    return [
        {"set": rows[0]["set"], "text": text}
        for text in sorted(found, key=lambda text: zlib.crc32(text.encode()))[:count]
    ]
