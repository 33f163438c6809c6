"""Configs of `learned` assertions whose weights were set and not fitted."""

import numpy as np

from passmuster.checks.semantic.learned import ENCODER
from passmuster.inference.learned import BUCKETS, WIDTH, packed


def constant(logit=3.0, **config):
    """Gives every answer the same score."""
    return {"encoder": ENCODER, "weights": packed(logit, np.zeros(WIDTH), np.zeros(BUCKETS)), **config}
