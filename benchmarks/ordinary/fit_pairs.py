"""Counts how often each character follows another in prose and code: `python -m benchmarks.ordinary.fit_pairs FOLDER`.

It writes the table by which `secrets` tells a generated value from a name. Only the `read` half is counted.
"""

import math
import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from benchmarks.ordinary.sources import answers
from passmuster.checks.privacy.secret_values import CHARACTERS, PAIRS_FILE

COUNTED = (
    *("tatsu-lab/alpaca_eval", "lmarena/arena-hard-auto", "VikhrModels/ru_llm_arena", "qwopqwop200/ko-arena-hard-auto"),
    *("laravel/docs", "docker-library/docs"),
)
"""Their terms are no narrower than MIT's and Apache's."""
MOST_BITS = 12


def main(folder):
    texts = (one.output for one in answers(folder) if one.part == "read" and one.source in COUNTED)
    # Each word counts once, as it is the variety of names that matters. The longest are links and encoded data.
    words = {word for text in texts for word in re.findall("[!-~]+", text) if len(word) <= 40}
    pairs = Counter(pair for word in words for pair in pairwise(word))
    rows = []
    for first in CHARACTERS:
        counts = [pairs[first, second] + 1 for second in CHARACTERS]
        rows.append("".join(f"{min(round(math.log2(sum(counts) / count)), MOST_BITS):x}" for count in counts))
    PAIRS_FILE.write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
