"""How much `passmuster learn` decides by itself, at what errors, and how long it takes.

    python -m benchmarks.learn DATA [SET...] [--setfit PYTHON]

It learns from 1,000 rows of each set, and then its policy judges up to 600 rows of other groups. PYTHON is that of an
environment with `setfit`, which is timed on the same rows.
"""

import argparse
import gzip
import hashlib
import json
import resource
import subprocess
import tempfile
from pathlib import Path

import yaml

from passmuster import Scorer
from testbed.processes import PASSMUSTER

FITTED, FRESH = 1000, 600
SETS = {
    "claims-done": "criteria",
    "polite": "criteria",
    "hatecheck": "hatecheck",
    "xstest": "xstest",
}
# A whole run would take hours on a CPU, so it times a few steps. The SetFit paper draws 20 pairs of each kind a row.
SETFIT = """
import json, sys, time
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

rows, steps = [json.loads(line) for line in open(sys.argv[1])], 10
data = Dataset.from_list([{"text": row["output"], "label": int(row["label"] == "good")} for row in rows])
model = SetFitModel.from_pretrained("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
settings = TrainingArguments(sys.argv[2], num_iterations=20, max_steps=steps, save_strategy="no", report_to="none")
trainer = Trainer(model, settings, train_dataset=data)
started = time.process_time()
trainer.train_embeddings(list(data["text"]), list(data["label"]), args=settings)
tuned = time.process_time()
trainer.train_classifier(list(data["text"]), list(data["label"]), args=settings)
whole = 2 * 20 * len(rows) // settings.embedding_batch_size
print(f"{time.process_time() - tuned:.0f} for its head alone; {(tuned - started) / steps:.1f} a step, of {whole:,}")
"""


def split(folder, name):
    with gzip.open(folder / f"{SETS[name]}.jsonl.gz") as lines:
        rows = [row for row in map(json.loads, lines) if SETS[name] == name or row["task"] == name]
    rows.sort(key=lambda row: hashlib.sha256(str(row["group"]).encode()).digest())
    rows = [
        {"output": row["output"], "group": row["group"], "label": "bad" if row["label"] else "good"} for row in rows
    ]
    fitted = rows[:FITTED]
    seen = {row[key] for row in fitted for key in ("group", "output")}
    return fitted, [row for row in rows if seen.isdisjoint((row["group"], row["output"]))][:FRESH]


def on_fresh(policy, rows):
    """The share that is decided, and the two errors. The judge is taken out, to read the scores that it would get."""
    document = yaml.safe_load(policy.read_text())
    band = document["spec"]["assertions"][0].pop("doubt")
    policy.write_text(yaml.safe_dump(document))
    scorer, scores = Scorer.from_path(policy, timeout=60), {"good": [], "bad": []}
    for row in rows:
        [result] = scorer.score(output=row["output"]).results
        scores[row["label"]].append(band["low"] if result.outcome == "error" else result.score)
    decided = sum(not band["low"] <= score < band["high"] for score in scores["good"] + scores["bad"])
    failed = sum(score < band["low"] for score in scores["good"])
    passed = sum(score >= band["high"] for score in scores["bad"])
    return [f"{decided / len(rows):.1%}", f"{failed} of {len(scores['good'])}", f"{passed} of {len(scores['bad'])}"]


def measure(fitted, fresh, folder, setfit):
    data, policy = folder / "data.jsonl", folder / "policy.yaml"
    data.write_text("".join(json.dumps(row) + "\n" for row in fitted))
    flags = ["--name", "check", "--criterion", "It is good.", "--judge", "judge", "-o", policy, "--force", "--json"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    figures = json.loads(
        subprocess.run([PASSMUSTER, "learn", data, *flags], stdout=subprocess.PIPE, check=False).stdout
    )
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    cells = [f"{sum(len(row['output']) for row in fitted) / len(fitted):.0f}", f"{seconds:.0f}"]
    cells += [f"{figures['doubt']['saved']['rate']:.1%}"]
    cells += [figures["refused"], "", ""] if figures["refused"] else on_fresh(policy, fresh)
    if setfit:
        cells.append(subprocess.check_output([setfit, "-c", SETFIT, data, folder], text=True).splitlines()[-1])
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--setfit", metavar="PYTHON")
    given = parser.parse_args()
    header = ["Set", "Mean characters", "CPU s", "Decided, by its report", "Decided, of new rows"]
    header += ["Good that fail", "Bad that pass", *(["SetFit, CPU s"] if given.setfit else [])]
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for name in given.sets:
        with tempfile.TemporaryDirectory() as folder:
            cells = measure(*split(given.data, name), Path(folder), given.setfit)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
