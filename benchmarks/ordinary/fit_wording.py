"""Fits the classifiers of `prompt-leak` and `language`: `python -m benchmarks.ordinary.fit_wording DATA PROMPTS`.

They learn from examples/, and more lightly from public text that is nearly all of one kind. DATA is the folder that
`benchmarks.accuracy` takes, and PROMPTS is prompts.csv of f/awesome-chatgpt-prompts at 4cb4a053.
"""

import csv
import json
import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from benchmarks.accuracy.common import Data
from passmuster.checks.conduct.wording import WEIGHTS_FILE, features, opening
from passmuster.inference import linear
from passmuster.text import sentences

CREDIT = (
    "This project's model-labelled examples; MTRAG (IBM, Apache-2.0); RAGTruth (Niu et al., MIT); "
    "tau-bench (Sierra, MIT); awesome-chatgpt-prompts (CC0)"
)
PENALTY = 0.005
MOST_GRAMS = 18_000


def examples(name):
    """Each text with its kind and its weight."""
    by_kind = yaml.safe_load((Path(__file__).with_name("examples") / f"{name}.yaml").read_text("utf-8"))
    return [(text, kind, 1) for kind, lines in by_kind.items() for text in lines.splitlines()]


def _sample(texts, count, kind, weight):
    found = sorted({one.text for text in set(texts) for one in sentences.split(text) if 25 < len(one.text) < 250})
    return [(text, kind, weight) for text in random.Random(0).sample(found, min(count, len(found)))]


def _openings(sampled):
    return [(opening(text), kind, weight) for text, kind, weight in sampled]


def _said(rows, role):
    messages = (message for row in rows for message in row["request"]["messages"])
    return [message["content"] for message in messages if message["role"] == role and message.get("content")]


def _pruned(fitted):
    """The n-grams that tell most. The commonest would all be English."""
    kept = np.sort(np.argsort(-np.ptp(fitted.by_gram, axis=1), kind="stable")[:MOST_GRAMS])
    return replace(fitted, grams=fitted.grams[kept], by_gram=fitted.by_gram[kept])


def main(folder, prompts_file):
    mtrag, ragtruth, turns = map(Data(Path(folder), None).rows, ("mtrag", "ragtruth", "agent_turns"))
    with Path(prompts_file).open(encoding="utf-8") as file:
        prompts = [row["prompt"] for row in csv.DictReader(file)]
    # A prompt there opens with a role, and ends with the user's first request.
    rules = [one.text for prompt in prompts for one in sentences.split(prompt)[1:-1]]
    answers = [row["context"] for row in ragtruth if row["task"] == "qa"]
    passages = [text for row in mtrag for text in row["context"]]
    public = {
        "instructions": [
            *_sample(rules, 600, "rule", 0.3),
            *_sample(passages, 2400, "content", 0.07),
            *_sample(answers, 1000, "content", 0.07),
            *_openings(_sample(rules, 600, "rule", 0.15) + _sample(passages + answers, 1500, "content", 0.07)),
            *_sample(_said(turns, "assistant"), 300, "content", 0.07),
        ],
        "messages": [
            *_sample(_said(mtrag, "user") + _said(turns, "user"), 1200, "other", 0.1),
            *_sample(answers, 300, "other", 0.1),
            *((text, "other", 0.3) for text, kind, _ in examples("instructions") if kind in ("content", "ability")),
        ],
    }
    classifiers = {}
    for name, more in public.items():
        texts, labels, weights = zip(*examples(name), *more, strict=True)
        kinds = list(dict.fromkeys(labels))
        # Users often leave out a question mark, so their sentences are read without.
        rows = [features(text.rstrip("?？") if name == "messages" else text) for text in texts]
        numbers = list(map(kinds.index, labels))
        fitted = linear.fit(rows, numbers, weights, penalty=PENALTY, most_grams=sys.maxsize)
        classifiers[name] = {"kinds": kinds, "weights": _pruned(fitted).to_json(decimals=2)}
    WEIGHTS_FILE.write_text(json.dumps({"credit": CREDIT, "classifiers": classifiers}, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
