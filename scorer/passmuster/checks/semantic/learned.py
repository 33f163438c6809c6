"""`learned`."""

from typing import Annotated

from pydantic import Field, StringConstraints, field_validator

from passmuster.checks.base import Build, Check, Finding, Layer, assertion_type
from passmuster.checks.semantic.local import LocalOptions
from passmuster.checks.subject import Subject
from passmuster.checks.variables import quoted
from passmuster.inference.onnx import store
from passmuster.limits import KIB

ENCODER = "{0.repository}@{0.revision}".format(store.MODELS["embedding"])
LONGEST_CRITERION = 20_000

Statement = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_CRITERION)]
LanguageCode = Annotated[str, StringConstraints(pattern=r"^[A-Za-z-]{2,12}$")]


class Learned(LocalOptions):
    uses = ("embedding",)

    criterion: Statement | None = Field(None, description="What is true of a good answer. `doubt` asks its judge this.")
    languages: list[LanguageCode] = Field(
        [], max_length=200, description="Those of the labelled answers. An answer in another is always in doubt."
    )
    encoder: str = Field(description="The model that the weights were fitted to.")
    weights: str = Field(max_length=64 * KIB, repr=False, description="As `passmuster learn` wrote them.")

    @field_validator("encoder")
    @classmethod
    def _is_at_hand(cls, encoder: str) -> str:
        if encoder != ENCODER:
            raise ValueError(f"this release has only {ENCODER}; run `passmuster learn` again")
        return encoder

    @field_validator("weights")
    @classmethod
    def _are_sound(cls, weights: str) -> str:
        """Here and not when the check is built, as admission and `lint` build no check that needs a model."""
        from passmuster.inference.learned import unpacked

        unpacked(weights)
        return weights


@assertion_type("learned", Learned, layer=Layer.SEMANTIC, threshold=0.5, graded=True)
def learned(config: Learned, build: Build) -> Check:
    """The answer is like those that were labelled good. `passmuster learn` writes this assertion.

    It reads the answer alone, without the question or the context. See [Learning a check](../learn.md).
    """
    from passmuster.inference.languages import MULTILINGUAL, require_readable, unreadable
    from passmuster.inference.learned import features_of, score_of, unpacked

    config.load_models()
    model, familiar = unpacked(config.weights), frozenset(config.languages)
    readable = MULTILINGUAL | familiar
    wrong = "the answer is like those that were labelled bad"
    wrong += f" for {quoted(config.criterion)}" if config.criterion else ""

    def check(subject: Subject) -> Finding:
        answer = subject.text.raw
        is_foreign = unreadable(answer, familiar or readable)
        if is_foreign:
            require_readable(readable, answer)
        score = score_of(float(model.logits(features_of(answer, subject.exchange.tick))[0]))
        message = wrong if score < build.threshold else ""
        # The encoder carries some of what was learned to another language, but nothing has measured how much.
        return Finding(score, message, estimate=build.threshold if is_foreign else None)

    return config.limited(check)
