"""What the types that run a model have in common."""

import math
import time
from typing import TYPE_CHECKING, ClassVar, Self

from pydantic import model_validator

from passmuster.checks.base import Build, Check, Finding, Options
from passmuster.checks.subject import Subject
from passmuster.errors import CheckError
from passmuster.inference.onnx import store

if TYPE_CHECKING:
    from passmuster.inference.interfaces import Classifier, Embedder
    from passmuster.inference.providers.client import ProviderClient

# Within the 8,192 tokens that embedding endpoints commonly take, in any script.
_PIECE_CHARS = 4000
_DEFAULT_TIMEOUT = 10


class LocalOptions(Options):
    uses: ClassVar[tuple[str, ...]] = ()
    """The local models behind the type's scores."""

    def model_name(self) -> str | None:
        return "+".join(store.MODELS[name].repository for name in self.uses)

    def load_models(self) -> None:
        """Called while the policy loads, so that no response waits for a model or finds it missing."""
        for name in self.uses:
            try:
                store.load(name)
            except store.ModelUnavailable as error:
                raise ValueError(str(error)) from error

    def limited(self, check: Check) -> Check:
        """The check behind `require_short`, unless a declared model or a provider, of unknown speed, does its work."""

        def of_short_answer(subject: Subject) -> Finding:
            if subject.text.part not in ("prompt", "tool_results"):
                require_short(subject)
            return check(subject)

        return check if getattr(self, "model", None) or getattr(self, "provider", None) else of_short_answer


class ModelOptions(LocalOptions):
    """For a type that can use a declared model. Each subclass declares the `model` field, with its own description."""

    model: str | None = None

    @model_validator(mode="after")
    def _model_or_provider(self) -> Self:
        if self.model and getattr(self, "provider", None):
            raise ValueError("set only one of `model` and `provider`")
        return self

    def load_models(self) -> None:
        if not self.model:
            super().load_models()

    def embedder(self, build: Build) -> "Embedder":
        """The declared model, or else the shared encoder."""
        from passmuster.inference import declared, embedding

        self.load_models()
        return declared.embedder(self.model, build.model) if self.model and build.model else embedding.shared()

    def classifier(self, build: Build) -> "Classifier | None":
        """The declared model, if one is named."""
        from passmuster.inference import declared

        return declared.classifier(self.model, build.model) if self.model and build.model else None


class ProviderOptions(LocalOptions):
    """For a type whose work a provider can do.

    Each subclass declares the `provider` field, with its own description.
    """

    provider: str | None = None

    def model_name(self) -> str | None:
        return f"provider {self.provider}" if self.provider else super().model_name()

    def client(self, build: Build) -> "ProviderClient | None":
        """The provider's client. Without one, the local models are loaded."""
        if not (self.provider and build.provider):
            self.load_models()
            return None
        from passmuster.inference.providers.client import ProviderClient

        return ProviderClient(self.provider, build.provider)


def pieces(text: str) -> list[str]:
    """A text in even parts that a provider takes whole."""
    count = -(-len(text) // _PIECE_CHARS)
    return [text[len(text) * i // count : len(text) * (i + 1) // count] for i in range(count)]


def readings_of(subject: Subject) -> list[str]:
    """For a type that forbids: each way to read each text in scope, normalised."""
    readings = (reading.decode() for text in subject.texts for reading in text.readings())
    return [text for text in dict.fromkeys(readings) if text.strip()]


def require_short(subject: Subject, kilobytes: int = 100, what: str = "an answer") -> None:
    """Raises CheckError at once for an answer that a local model could not read in time.

    The limit is for the default timeout, and grows with a longer one.
    """
    # Rounded up, so that the time which a call has spent already does not move the limit.
    periods = max(math.ceil(min(subject.exchange.deadline - time.monotonic(), 1e6) / _DEFAULT_TIMEOUT), 1)
    if len(subject.text.raw.encode(errors="surrogatepass")) > 1000 * kilobytes * periods:
        raise CheckError(f"{what} can have at most {kilobytes} KB for each {_DEFAULT_TIMEOUT} seconds of the timeout")


def question_of(subject: Subject) -> str:
    if not (question := subject.question) or question.isspace():
        raise CheckError("the request has no question")
    return question
