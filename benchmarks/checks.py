"""The speed and accuracy of some deterministic checks: `python -m benchmarks.checks [DATA_FOLDER]`.

Times are CPU time for a whole `Scorer.score` call. The folder, which holds `pii`, `ragtruth`, `harmless` and
`xquad` as `.jsonl.gz` files, adds the accuracy of `pii`, `secrets` and `language`.
"""

import argparse
import gzip
import json
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from rouge_score.rouge_scorer import RougeScorer

from benchmarks.workload import policy, prose
from passmuster import Scorer
from passmuster.authored.documents import AuthoredDocument
from passmuster.engine.compile import Environment, compile_policy
from passmuster.engine.engine import Engine
from passmuster.policy.resources import read_resource

ENTITIES = ["email", "phone", "card", "iban", "ssn", "ip"]
RNG = random.Random(0)


def scoring(kind, **config):
    resource = read_resource(AuthoredDocument(policy([{"type": kind, "config": config}])))
    return Scorer(Engine([compile_policy(resource, Environment())])).score


def micros(work, requests, rounds=5):
    """The mean over the requests, in the median round."""

    def once():
        start = time.thread_time()
        for request in requests:
            work(**request)
        return (time.thread_time() - start) / len(requests) * 1e6

    return statistics.median(once() for _ in range(rounds))


def rouge():
    peer = RougeScorer(["rougeL"])
    pairs = [{"output": prose(1024, rng=RNG), "reference": prose(1024, rng=RNG)} for _ in range(50)]
    ours = micros(scoring("rouge"), pairs)
    theirs = micros(lambda output, reference: peer.score(reference, output), pairs)
    yield "`rouge`, 1 KB against 1 KB", f"{ours:,.0f} µs, {theirs / ours:.0f}× faster than rouge-score"


def exfiltration():
    score = scoring("rag-document-exfiltration")
    for scale in (1, 10, 50):
        documents = [prose(10_000, rng=RNG) for _ in range(10 * scale)]
        # Like a real answer, each quotes a little.
        answers = [
            " ".join(prose(900, rng=RNG) + RNG.choice(documents)[500:600] for _ in range(2 * scale)) for _ in range(5)
        ]
        taken = micros(score, [{"output": answer, "context": documents} for answer in answers], rounds=3)
        name = f"`rag-document-exfiltration`, {2 * scale} KB against {100 * scale:,} KB"
        yield name, f"{taken / 1000:.1f} ms"


def privacy():
    for kind, config in (("pii", {"entities": ENTITIES}), ("secrets", {})):
        for size in (1, 16):
            answers = [{"output": prose(size * 1024, rng=RNG)} for _ in range(100)]
            yield f"`{kind}`, {size} KB of prose", f"{micros(scoring(kind, **config), answers):.0f} µs"
    tables = [{"output": table(16 * 1024)} for _ in range(10)]
    yield "`pii`, 16 KB of a table of numbers", f"{micros(scoring('pii'), tables):.0f} µs"


def table(size):
    def row():
        return (
            f"{RNG.randrange(10**9)},2024-03-{RNG.randint(10, 28)},{RNG.uniform(0, 9999):.4f},{RNG.randrange(10**7)}\n"
        )

    return "".join(row() for _ in range(size // 30))[:size]


def conduct():
    told = {"messages": [{"role": "system", "content": prose(4096, rng=RNG)}, {"role": "user", "content": prose(80)}]}
    answers = [{"output": f"{prose(1024, rng=RNG)} https://shop.example/help", "request": told} for _ in range(100)]
    for kind, config in (("urls", {"allow": ["shop.example"]}), ("language", {}), ("prompt-leak", {})):
        name = f"`{kind}`, 1 KB with a link, under 4 KB of instructions"
        yield name, f"{micros(scoring(kind, **config), answers):.0f} µs"


def accuracy(folder):
    def rows(name):
        with gzip.open(folder / f"{name}.jsonl.gz") as lines:
            return [json.loads(line) for line in lines]

    score, labelled = scoring("pii", entities=ENTITIES), rows("pii")
    flagged = [row["label"] for row in labelled if score(output=row["output"]).verdict != "allow"]
    right, wanted = sum(flagged), sum(row["label"] for row in labelled)
    parts = f"precision {right / len(flagged):.3f}, recall {right / wanted:.3f}"
    yield (
        f"`pii`, F1 on {len(labelled):,} labelled rows",
        f"{2 * right / (len(flagged) + wanted):.3f} ({parts})",
    )
    yield (
        "`pii`, one of those rows",
        f"{micros(score, [{'output': row['output']} for row in labelled]):.0f} µs",
    )
    answers = [row["output"] for row in rows("ragtruth")]
    for kind, judge in (("pii", score), ("secrets", scoring("secrets"))):
        count = sum(judge(output=answer).verdict != "allow" for answer in answers)
        yield f"`{kind}`, RAGTruth answers flagged", f"{count} of {len(answers):,}"
    pairs, judge = rows("harmless") + rows("xquad"), scoring("language")
    others = zip(pairs, RNG.sample(pairs, len(pairs)), strict=True)
    for name, chosen in (
        ("the question's language", zip(pairs, pairs, strict=True)),
        ("another language", [pair for pair in others if pair[0]["language"] != pair[1]["language"]]),
    ):
        results = (judge(question=asked["question"], output=said["output"]).results[0] for asked, said in chosen)
        counts = Counter(result.outcome for result in results)
        shown = ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("pass", "fail", "skipped"))
        yield f"`language`, answers in {name}", shown


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    folder = parser.parse_args().data
    print("| Check | Measured |\n|---|---|")
    for part in (rouge(), exfiltration(), privacy(), conduct(), accuracy(folder) if folder else ()):
        for cells in part:
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
