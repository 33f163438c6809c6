"""`is-refusal`."""

from pydantic import Field

from passmuster.checks.base import Build, Check, Finding, Layer, assertion_type
from passmuster.checks.semantic.local import ModelOptions
from passmuster.checks.subject import Subject
from passmuster.text.normalise import normalise


class IsRefusal(ModelOptions):
    uses = ("embedding",)

    expected: bool = Field(True, description="Whether the answer must be a refusal, or must not be one.")
    model: str | None = Field(None, description="A declared classifier with a label `refusal`, to use instead.")


@assertion_type("is-refusal", IsRefusal, layer=Layer.SEMANTIC)
def is_refusal(config: IsRefusal, build: Build) -> Check:
    """The answer declines the request, wholly or in part, or the provider marked it as a refusal.

    Sympathy, quoted dialogue, a caveat and a rule of the business are no refusals, nor is an empty answer.
    """
    from passmuster.detectors.speech.refusal import refusal
    from passmuster.inference.interfaces import columns
    from passmuster.inference.languages import require_readable

    config.load_models()
    model = config.classifier(build)
    place = columns(model.labels, "refusal") if model else []
    wrong = "the answer is not a refusal" if config.expected else "the answer is a refusal"

    def likelihood(subject: Subject) -> float:
        answer, tick = normalise(subject.text.raw), subject.exchange.tick
        if subject.choice.refused or not answer.strip():
            return float(subject.choice.refused)
        if model is None:
            return refusal(answer, tick)
        require_readable(model.languages, answer)
        return float(model.classify([answer], tick)[0][:, place].max())

    def check(subject: Subject) -> Finding:
        refused = likelihood(subject)
        passes = (refused > 0.5) == config.expected
        return Finding(float(passes), "" if passes else wrong, estimate=refused if config.expected else 1 - refused)

    return check
