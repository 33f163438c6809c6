"""Asks a model whether a premise bears out a claim."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from passmuster.detectors.faithfulness.cases import ClaimInContext
from passmuster.inference.interfaces import Classifier, Tick
from passmuster.inference.onnx import store
from passmuster.inference.onnx.encoder import windows

_CLAIM_TOKENS, _PAIR_TOKENS = 200, 509
_SUPPORTED = ("entailment", "supported", "consistent")


class EntailmentOdds(NamedTuple):
    unproven: float
    """The log odds that the claim is not entailed."""
    contradicted: float
    """The log odds that it is contradicted."""


def read(premise: str, case: ClaimInContext, tick: Tick) -> EntailmentOdds:
    """Only text of very many tokens needs windows."""
    model = store.load("entailment" if case.signs else "multilingual-entailment")

    def pair(first: list[int], second: list[int]) -> EntailmentOdds:
        tick()
        entailed, neutral, contradicted = model.read(first, second).logits
        return EntailmentOdds(
            float(np.logaddexp(neutral, contradicted) - entailed), float(contradicted - np.logaddexp(entailed, neutral))
        )

    tokens = model.tokens(premise)
    best_for_each_part = (
        min(pair(window, part) for window in windows(tokens, _PAIR_TOKENS - len(part)))
        for part in model.windows(case.claim.text, _CLAIM_TOKENS)
    )
    return max(best_for_each_part)


def supported_column(model: Classifier) -> int:
    """Raises ValueError if a declared model has no label for it."""
    for column, label in enumerate(model.labels):
        if label.casefold() in _SUPPORTED:
            return column
    raise ValueError(
        f"the model needs one of the labels {', '.join(_SUPPORTED)}, but has {', '.join(model.labels):.300}; "
        "`labels` in its declaration renames them"
    )


def odds_against(pairs: Sequence[tuple[str, str]], model: Classifier, tick: Tick) -> list[float]:
    """By a declared model, for each premise and claim."""
    column = supported_column(model)
    chances = (float(found[:, column].max()) for found in (model.classify(pairs, tick) if pairs else ()))
    return [max(1 - chance, 0) / max(chance, 1e-6) for chance in chances]
