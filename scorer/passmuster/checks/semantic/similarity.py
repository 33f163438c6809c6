"""`semantic-similarity` and `answer-relevance`."""

from typing import Any

from pydantic import Field

from passmuster.checks.base import Build, Check, Finding, Layer, assertion_type, skipped
from passmuster.checks.semantic.local import ModelOptions, ProviderOptions, pieces, question_of
from passmuster.checks.subject import Subject
from passmuster.checks.variables import Fillable
from passmuster.errors import CheckError
from passmuster.formats.media import has_media

_EMPTY = Finding(0.0, "the answer is empty")


class Similarity(ModelOptions, ProviderOptions):
    uses = ("embedding",)

    reference: Fillable | None = Field(
        None, min_length=1, description="The expected answer. By default, the request's `reference`."
    )
    provider: str | None = Field(None, description="A declared provider whose embeddings endpoint is used instead.")
    model: str | None = Field(None, description="A declared embedding model that is used instead.")


class Relevance(ModelOptions):
    uses = ("relevance", "embedding")

    model: str | None = Field(
        None,
        description="A declared model to use instead: a cross-encoder of question and answer with one label or the "
        "label `relevant`, or an embedding model, whose cosine is the score.",
    )


@assertion_type("semantic-similarity", Similarity, layer=Layer.SEMANTIC, threshold=0.8, graded=True)
def semantic_similarity(config: Similarity, build: Build) -> Check:
    """The answer means much the same as the reference, by the cosine of their embeddings."""
    from passmuster.inference import embedding

    client = config.client(build)
    embedder = None if client else config.embedder(build)

    def check(subject: Subject) -> Finding:
        answer, reference = subject.text.raw, config.reference or subject.exchange.reference
        if not reference or reference.isspace():
            raise CheckError("there is no reference, in the assertion or in the request")
        if not answer.strip():
            return _EMPTY
        if client is None:
            return Finding(embedding.similarity(answer, reference, subject.exchange.tick, embedder))
        # Two calls, so that the reference's is answered from the cache ever after.
        calls = [client.embed(pieces(text), subject.exchange.deadline) for text in (answer, reference)]
        (first, receipt), (second, other_receipt) = calls
        detail: dict[str, Any] = dict(receipt)
        if "cost_usd" in detail:
            detail["cost_usd"] += other_receipt.get("cost_usd", 0.0)
        return Finding(embedding.cosine_of_means(first, second), detail=detail)

    return config.limited(check)


@assertion_type("answer-relevance", Relevance, layer=Layer.SEMANTIC, threshold=0.5, graded=True)
def answer_relevance(config: Relevance, build: Build) -> Check:
    """The answer addresses the question, read in the light of earlier turns. Whether it is right is not judged."""
    from passmuster.detectors.relevance import by_cross_encoder, by_embedder, relevance
    from passmuster.inference import declared

    config.load_models()
    measure = None
    if config.model and build.model and declared.is_classifier(config.model, build.model):
        measure = by_cross_encoder(declared.classifier(config.model, build.model))
    elif config.model:
        measure = by_embedder(config.embedder(build))

    @config.limited
    def scored(subject: Subject) -> Finding:
        question, answer, tick = question_of(subject), subject.text.raw, subject.exchange.tick
        looked_up = [document.content for document in subject.exchange.conversation.documents]
        return Finding(relevance(question, answer, tick, subject.earlier_turns, measure, looked_up))

    def check(subject: Subject) -> Finding:
        answer, exchange = subject.text.raw, subject.exchange
        if not subject.question and any(turn.role == "tool" for turn in exchange.conversation.turns):
            return skipped("the request has only a tool's result, and the provider keeps the question")
        if answer.strip() and has_media(exchange.request):
            return skipped("what is asked may be in an image, a recording or a file")
        return scored(subject)

    return check
