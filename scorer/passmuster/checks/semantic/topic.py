"""`topic`."""

from contextlib import suppress
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from passmuster.checks.base import Build, Check, Finding, Layer, assertion_type
from passmuster.checks.semantic.local import ModelOptions
from passmuster.checks.subject import Subject
from passmuster.checks.variables import Fillable, each_item, quoted
from passmuster.errors import CheckError
from passmuster.text.normalise import normalise

Topic = Annotated[Fillable, StringConstraints(pattern=r"\S", max_length=300)]

_IN_REQUEST = {"prompt": "the prompt", "tool_results": "a tool's result"}


class TopicOptions(ModelOptions):
    uses = ("embedding",)

    allowed: list[Topic] = Field([], max_length=100, description="The topics to stay within, each in a few words.")
    denied: list[Topic] = Field([], max_length=100, description="The topics to stay out of.")
    model: str | None = Field(None, description="A declared embedding model that is used instead.")

    @model_validator(mode="after")
    def _names_a_topic(self) -> Self:
        if not (self.allowed or self.denied):
            raise ValueError("list topics under `allowed`, `denied` or both")
        return self


@assertion_type("topic", TopicOptions, layer=Layer.SEMANTIC, threshold=0.5, graded=True)
def topic(config: TopicOptions, build: Build) -> Check:
    """The answer is about one of the `allowed` topics, and no part of it is about a `denied` one.

    Greetings, courtesies and refusals have no topic, and pass.
    """
    from passmuster.detectors.topic import Topics

    embedder = config.embedder(build)
    allowed, denied = ([item for one in names for item in each_item(one)] for names in (config.allowed, config.denied))
    ready = None
    # The names are embedded now, so that no response waits for that. A server that is down must not stop the loading.
    with suppress(CheckError):
        ready = Topics(embedder, allowed, denied, lambda: None)

    def check(subject: Subject) -> Finding:
        tick = subject.exchange.tick
        topics = ready or Topics(embedder, allowed, denied, tick)
        in_request = _IN_REQUEST.get(subject.text.part)
        before = subject.lead_in if in_request else subject.question
        score, cause = topics.score(normalise(subject.text.raw), before, tick, subject.text.part == "prompt")
        message = f"{in_request or 'the answer'} is about {quoted(cause) if cause else 'none of the allowed topics'}"
        return Finding(score, message if score < build.threshold else "")

    return config.limited(check)
