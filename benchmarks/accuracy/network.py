"""Fits a network of one hidden layer, with dropout, which scikit-learn's lacks and these few rows need."""

from typing import Any

import numpy as np

UNITS, EPOCHS, BATCH = 96, 40, 256
RATE, DECAY, KEPT = 0.02, 0.15, 0.5


def fit(features: Any, labels: Any, importance: Any) -> tuple[Any, Any]:
    """The heads of the hidden units, and the head over them. AdamW, at a rate that falls in the second half."""
    chance = np.random.default_rng(0)
    inputs = np.c_[np.full(len(features), 0.1), features].astype(np.float32)
    importance = (importance / importance.mean()).astype(np.float32)
    hidden = chance.normal(0, 0.5, (inputs.shape[1], UNITS)).astype(np.float32)
    head = chance.normal(0, 0.1, UNITS + 1).astype(np.float32)
    moments = [np.zeros((2, *weights.shape), np.float32) for weights in (hidden, head)]
    order = np.concatenate([chance.permutation(len(inputs)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, 1):
        rows = inputs[batch]
        kept = (chance.random((len(batch), UNITS), np.float32) < KEPT) / np.float32(KEPT)
        units = np.maximum(rows @ hidden, 0) * kept
        likelihood = 0.5 + np.tanh((units @ head[1:] + head[0]) / 2) / 2
        error = ((likelihood - labels[batch]) * importance[batch] / len(batch)).astype(np.float32)
        gradients = rows.T @ (np.outer(error, head[1:]) * kept * (units > 0)), np.r_[error.sum(), error @ units]
        rate = RATE * min(1, 2 * (1 - step / len(batches)) + 0.01)
        for weights, gradient, (mean, square) in zip((hidden, head), gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights *= 1 - rate * DECAY
            weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    hidden[0] *= 0.1
    return hidden, head
