"""The fitted weights that turn a detector's features into a score.

`python -m benchmarks.accuracy DATA --fit` writes them, with credit to the data in each file.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from passmuster.inference.linear import Linear

FOLDER = Path(__file__).with_name("weights")


def stored(detector: str) -> Any:
    """For a caller that keeps them as arrays, which take a tenth of the memory."""
    return json.loads((FOLDER / f"{detector}.json").read_bytes())["weights"]


weights = cache(stored)


@cache
def linear(detector: str, part: str) -> Linear:
    return Linear.from_json(stored(detector)[part])


def logits(head: Sequence[float] | NDArray[Any], features: NDArray[Any]) -> NDArray[Any]:
    """A head is its bias, then a weight for each feature."""
    return features @ head[1:] + head[0]  # type: ignore[no-any-return]


def sigmoid(logit: float) -> float:
    return 0.5 + math.tanh(logit / 2) / 2
