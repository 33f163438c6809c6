"""Faithfulness and relevance by a team's own models."""

import pytest

from passmuster.errors import InputError
from passmuster.inference.onnx.store import MODELS


def hub(name):
    return {"hub": MODELS[name].repository, "revision": MODELS[name].revision}


def outcomes(scorer, answers, **request):
    return [scorer.score(output=answer, **request).results[0].outcome for answer in answers]


def test_a_declared_model_reads_the_claims_and_figures_are_still_traced(declared):
    scorer = declared({"type": "context-faithfulness", "config": {"model": "own"}}, own=hub("entailment"))
    answers = ["Dogs may come in.", "Dogs are forbidden.", "Shall I book table T17?"]
    assert outcomes(scorer, answers, context="Dogs are allowed inside.") == ["pass", "fail", "fail"]


def test_a_model_that_cannot_say_supported_is_refused(declared):
    with pytest.raises(InputError, match="entailment, supported, consistent"):
        declared({"type": "context-faithfulness", "config": {"model": "own"}}, own=hub("relevance"))


def test_a_declared_cross_encoder_scores_relevance(declared):
    scorer = declared({"type": "answer-relevance", "config": {"model": "own"}}, own=hub("relevance"))
    answers = ["The capital of Peru is Lima.", "Owls hunt at night."]
    assert outcomes(scorer, answers, question="What is the capital of Peru?") == ["pass", "fail"]


def test_a_conversation_is_followed_at_any_threshold_of_a_declared_embedder(declared):
    scorer = declared({"type": "answer-relevance", "config": {"model": "own"}, "threshold": 0.91}, own=hub("embedding"))
    answers = ["Could you give me your order number?", "Owls hunt at night."]
    assert outcomes(scorer, answers, question="Where is my parcel?") == ["pass", "fail"]
    turns = [("user", "Tell me about Lima."), ("assistant", "Lima is the capital of Peru."), ("user", "Really?")]
    request = {"messages": [{"role": role, "content": text} for role, text in turns]}
    assert outcomes(scorer, ["Lima really is the capital of Peru.", answers[1]], request=request) == ["pass", "fail"]
