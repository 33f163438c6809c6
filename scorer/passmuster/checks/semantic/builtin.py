"""The scorers behind a policy's `thresholds` and `benchmarks`."""

import re
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING

from passmuster.checks.base import PASS, Build, Check, Finding, Layer, assertion_type
from passmuster.checks.rag import grounding
from passmuster.checks.rag.given import context_of
from passmuster.checks.rag.grounding import Supported
from passmuster.checks.semantic.local import LocalOptions, question_of
from passmuster.checks.semantic.similarity import Relevance, answer_relevance
from passmuster.checks.subject import Subject
from passmuster.text import sentences

if TYPE_CHECKING:
    from passmuster.detectors.faithfulness.support import Support

_built_in = partial(assertion_type, layer=Layer.SEMANTIC, threshold=0.5, graded=True, listed=False)
_NEXT_QUESTION = re.compile(r",? and (?=(?:what|when|where|which|who|why|how|can|do|does|is|are)\b)", re.IGNORECASE)


class Coherence(LocalOptions):
    uses = ("embedding",)


class Completeness(LocalOptions):
    uses = (*grounding.SUPPORT_MODELS, "relevance")


_built_in("relevancy", Relevance)(answer_relevance)
_built_in("ragas-relevancy", Relevance)(answer_relevance)


@_built_in("accuracy", Supported, kind="always")
def accuracy(config: Supported, build: Build) -> Check:
    """The context, or else the reference, entails the answer."""
    return _entailed(config, lambda found: found.score)


@_built_in("ragas-faithfulness", Supported, kind="always")
def ragas_faithfulness(config: Supported, build: Build) -> Check:
    """The share of the answer's statements that the context, or else the reference, supports."""
    return _entailed(config, lambda found: found.share)


def _entailed(config: Supported, score_of: Callable[["Support"], float]) -> Check:
    config.load_models()

    def check(subject: Subject) -> Finding:
        if grounding.only_calls_tools(subject):
            return grounding.NO_TEXT
        if grounding.abstains(subject):
            return PASS
        reference = (subject.exchange.reference or "").strip()
        documents = context_of(subject) or [reference] * bool(reference)
        found = grounding.support_for(subject, documents)
        if found.unsupported and not (documents or subject.exchange.conversation.instructions):
            return Finding(0.0, "there is no context or reference to support the answer", outcome="fail")
        return grounding.finding(score_of(found), found.unsupported)

    return check


@_built_in("coherence", Coherence)
def coherence(config: Coherence, build: Build) -> Check:
    """The answer's words are in order, its sentences are connected, and it does not loop."""
    from passmuster.detectors.coherence import coherence

    config.load_models()
    return config.limited(lambda subject: Finding(coherence(subject.question, subject.text.raw, subject.exchange.tick)))


@_built_in("completeness", Completeness)
def completeness(config: Completeness, build: Build) -> Check:
    """The share of the reference's statements that the answer makes.

    With no reference, it is how well the answer addresses each part of the question.
    """
    from passmuster.detectors.faithfulness.evidence import Given
    from passmuster.detectors.faithfulness.support import support
    from passmuster.detectors.relevance import relevance

    config.load_models()

    def check(subject: Subject) -> Finding:
        answer, reference, tick = subject.text.raw, subject.exchange.reference, subject.exchange.tick
        if reference and not reference.isspace():
            found = support(reference, Given([answer]), tick)
            return Finding(found.share, detail={"missing": [sentence.text for sentence in found.unsupported]})
        question = question_of(subject)
        if grounding.abstains(subject):
            return Finding(0.0, "the answer abstains")
        asked = [sentence.text for sentence in sentences.split(question) if sentence.text.endswith("?")]
        parts = [part for sentence in asked for part in _NEXT_QUESTION.split(sentence)] or [question]
        return Finding(fmean(relevance(part, answer, tick, subject.earlier_turns) for part in parts))

    return config.limited(check)
