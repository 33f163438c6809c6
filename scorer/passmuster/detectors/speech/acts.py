"""What a sentence does, in any language that the shared encoder reads. English has phrase patterns too."""

import re
from typing import Literal, get_args

import numpy as np

from passmuster.detectors import heads
from passmuster.inference.interfaces import Vector

Act = Literal["claim", "aside", "abstention", "agreement"]
ACTS: tuple[Act, ...] = get_args(Act)
LONGEST_AGREEMENT = 8
"""In terms."""
_LONGEST_ASIDE = 200
_QUANTITY = re.compile(r"(?<![\w#-])\d{1,4}(?![\d-])|[\u3040-\u9fff]\d{1,4}(?!\d)")


def may_claim_nothing(sentence: str) -> bool:
    """An embedding gives the gist of a sentence, so it cannot vouch for a long one or for one with a quantity."""
    return len(sentence) <= _LONGEST_ASIDE and not _QUANTITY.search(sentence)


def act_of(meaning: Vector, lean: float = 0.0) -> Act:
    """By the sentence's embedding. `lean` is added to the log odds that it is a claim."""
    logits = np.array([heads.logits(heads.weights("acts")[act], meaning) for act in ACTS])
    logits[ACTS.index("claim")] += lean
    return ACTS[int(logits.argmax())]
