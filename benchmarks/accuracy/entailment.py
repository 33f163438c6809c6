"""Tunes the English entailment model: `python -m benchmarks.accuracy.entailment DATA`. It needs torch."""

import argparse
import random
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from huggingface_hub import snapshot_download
from safetensors.numpy import save_file

from benchmarks.accuracy import entailment_pairs, low_rank
from benchmarks.accuracy.common import Data
from benchmarks.accuracy.entailment_pairs import Pair
from passmuster.inference.onnx import store
from passmuster.inference.onnx.checkpoint import SMALL_FILES, WEIGHTS, Checkpoint
from passmuster.inference.onnx.vocabulary import read_vocabulary

CREDIT = (
    "RAGTruth (Niu et al., MIT), BEGIN (Dziri et al., CC BY), SummEdits (Laban et al., Apache-2.0), tau-bench (Sierra, "
    "MIT), and this project's model-labelled examples"
)
PREMISE_TOKENS, CLAIM_TOKENS = 250, 100
REHEARSED = 1500
STRENGTH = 0.7
"""This share of the change is kept. The whole of it reads the sets a little better, and other text worse."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    pairs = entailment_pairs.from_sets(Data(parser.parse_args().data, None))
    hub = store.MODELS["entailment"]
    with tempfile.TemporaryDirectory() as folder:
        snapshot_download(
            hub.repository, revision=hub.revision, local_dir=folder, allow_patterns=[*SMALL_FILES, WEIGHTS]
        )
        model = low_rank.Adapted(Checkpoint.open(Path(folder)))
        vocabulary = read_vocabulary(Path(folder, "tokenizer.json"))
    low_rank.tune(model, labelled(pairs, *vocabulary), epochs=2, rate=6e-4)
    # The sets have few everyday paraphrases, and leave the model worse at them. The sample keeps it from forgetting.
    last = [*entailment_pairs.from_documents(), *random.Random(0).sample(pairs, REHEARSED)]
    low_rank.tune(model, labelled(last, *vocabulary), epochs=1, rate=3e-4)
    changes = {name: (change.detach() * STRENGTH**0.5).half().numpy() for name, change in model.changes.items()}
    save_file(changes, hub.adapter, {"fitted_on": CREDIT})


def labelled(
    pairs: Sequence[Pair], tokens: Callable[[str], list[int]], opening: int, closing: int
) -> list[low_rank.Labelled]:
    kinds = sorted({pair.kind for pair in pairs})
    return [
        low_rank.Labelled(
            [opening, *tokens(premise)[:PREMISE_TOKENS], closing, *tokens(claim)[:CLAIM_TOKENS], closing],
            unsupported,
            kinds.index(kind),
        )
        for premise, claim, unsupported, kind in pairs
    ]


if __name__ == "__main__":
    main()
