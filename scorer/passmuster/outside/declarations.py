"""What the administrator declares and policies only name: model providers, review sinks and a team's own models."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, field_validator, model_validator

from passmuster.authored.documents import read_model
from passmuster.authored.strict import Problem, StrictModel, invalid, suggest
from passmuster.errors import CheckError
from passmuster.text.language import code_of


def _http_url(value: str) -> str:
    url = urlsplit(value)
    if url.scheme not in ("http", "https") or not url.hostname:
        raise ValueError("must be an http or https URL")
    return value


Url = Annotated[str, AfterValidator(_http_url)]


class SecretRef(StrictModel):
    env: str = Field(min_length=1, description="The environment variable that holds the key.")

    def read(self) -> str:
        if key := os.environ.get(self.env, "").strip():
            return key
        raise CheckError(f"the environment variable {self.env} is not set")


class DeclaredEndpoint(StrictModel):
    endpoint: Url = Field(description="The URL to call.")
    secret_key_ref: SecretRef | None = Field(None, description="Where the bearer token comes from.")
    namespaces: tuple[str, ...] | None = Field(
        None,
        description="The namespaces whose policies may name it; all by default. Cluster policies always may.",
    )


class Provider(DeclaredEndpoint):
    model: str | None = Field(None, description="The model to ask for.")
    max_concurrency: int = Field(16, ge=1, le=256, description="Calls in flight at once, for each scorer.")
    input_price: float | None = Field(None, ge=0, description="US dollars for a million input tokens.")
    output_price: float | None = Field(None, ge=0, description="US dollars for a million output tokens.")
    timeout_ms: int = Field(20_000, ge=1, description="The longest that a call may take, retries included.")
    max_completion_tokens: int | None = Field(
        None, ge=1, description="The most tokens of a reply, reasoning included. For a judge, 4,096 by default."
    )
    reasoning_effort: str | None = Field(None, min_length=1, description="For a reasoning model, such as `low`.")
    extra_body: dict[str, JsonValue] = Field(
        default_factory=dict, description="More fields for each chat request. A null leaves one of ours out."
    )

    @model_validator(mode="after")
    def _own_fields_stay(self) -> Self:
        for name in self.extra_body.keys() & {"messages", "model", "stream"}:
            raise invalid(Problem(("extraBody", name), "this field cannot be set here"))
        return self

    def chat_fields(self) -> dict[str, Any]:
        """What the administrator adds to each chat request. None stands for a field to leave out."""
        named = {"max_completion_tokens": self.max_completion_tokens, "reasoning_effort": self.reasoning_effort}
        return {name: value for name, value in named.items() if value} | self.extra_body


class Sink(DeclaredEndpoint):
    """Receives cases, with their content, for people to review."""

    ca_file: str | None = Field(None, description="The only CA certificates to trust for it, in a PEM file.")


ANY_LANGUAGE = "any"


def _language(given: str) -> str:
    if code := ANY_LANGUAGE if given.lower() == ANY_LANGUAGE else code_of(given):
        return code
    raise ValueError(f"{given!r:.40} is not a known language; use an ISO 639-1 code such as `en`, or `{ANY_LANGUAGE}`")


_FOR_ENDPOINTS = ("secret_key_ref", "inputs", "output", "max_batch_size", "max_bytes", "max_concurrency", "timeout_ms")


class Model(StrictModel):
    """A text classifier or an embedding model, which a detector takes in place of its default."""

    hub: str | None = Field(None, pattern=r"^[\w.-]+(/[\w.-]+)?$", description="Its name on huggingface.co.")
    folder: str | None = Field(None, min_length=1, description="A folder that `passmuster models export` wrote.")
    endpoint: Url | None = Field(None, description="Its URL on an inference server, ending in `/v2/models/NAME`.")
    revision: str | None = Field(
        None, pattern=r"^[\w.-]+$", description="The commit on the hub. Otherwise, any name for this version."
    )
    namespaces: tuple[str, ...] | None = Field(None, description="The namespaces whose policies may name it.")
    languages: tuple[Annotated[str, AfterValidator(_language)], ...] = Field(
        ("en",), min_length=1, description="The ISO 639 codes of the languages that it reads, or `any`."
    )
    labels: tuple[str, ...] | None = Field(None, min_length=1, description="A name for each of its scores, in order.")
    activation: Literal["softmax", "sigmoid", "none"] | None = Field(
        None, description="What turns its scores into probabilities."
    )
    secret_key_ref: SecretRef | None = Field(None, description="Where the bearer token comes from.")
    inputs: tuple[str, ...] = Field(
        ("text", "text_pair"), min_length=1, max_length=2, description="The names of the tensors that take the texts."
    )
    output: str | None = Field(None, description="The tensor to read, if the server gives several.")
    max_batch_size: int | None = Field(None, ge=1, description="Triton's `max_batch_size`, if that is above 0.")
    max_bytes: int = Field(1200, ge=64, description="A longer text is sent in pieces, so that none of it is cut off.")
    max_concurrency: int = Field(16, ge=1, le=256, description="Calls in flight at once, for each scorer.")
    timeout_ms: int = Field(5000, ge=1, description="The longest that a call may take, retries included.")

    @field_validator("languages", "inputs", mode="before")
    @classmethod
    def _one_or_a_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(source is not None for source in (self.hub, self.folder, self.endpoint)) != 1:
            raise ValueError("set one of `hub`, `folder` and `endpoint`")
        if self.hub and not re.fullmatch("[0-9a-f]{7,40}", self.revision or ""):
            raise ValueError("set `revision` to the hash of a commit, so that the scores cannot change unnoticed")
        if self.endpoint:
            path = urlsplit(self.endpoint).path.rstrip("/")
            if "/v2/models/" not in path or path.endswith("/infer"):
                raise invalid(Problem(("endpoint",), "must end in /v2/models/NAME, or in /versions/N after that"))
        elif unused := [key for key in _FOR_ENDPOINTS if key in self.model_fields_set]:
            raise invalid(Problem((self.spellings()[unused[0]],), "only a model with an `endpoint` has this setting"))
        elif self.activation == "none":
            raise invalid(Problem(("activation",), "a local model gives logits, so use `softmax` or `sigmoid`"))
        return self

    def identity(self, name: str) -> str:
        """What a calibration record calls it."""
        return "@".join(filter(None, (self.hub or f"model {name}", self.revision)))


E = TypeVar("E", bound=DeclaredEndpoint | Model)


class Declarations(StrictModel):
    """The file behind `--providers`."""

    providers: dict[str, Provider] = Field(default_factory=dict)
    sinks: dict[str, Sink] = Field(default_factory=dict)
    models: dict[str, Model] = Field(default_factory=dict)

    @classmethod
    def from_path(cls, path: str | Path | None) -> "Declarations":
        if path is None:
            return cls()
        declared = read_model(cls, Path(path))
        for name, model in declared.models.items():
            if model.folder:  # Relative to the file, wherever the command is run.
                folder = Path(path).parent / Path(model.folder).expanduser()
                declared.models[name] = model.model_copy(update={"folder": str(folder.absolute())})
        for name, sink in declared.sinks.items():
            if sink.ca_file:
                declared.sinks[name] = sink.model_copy(update={"ca_file": str(Path(path).parent / sink.ca_file)})
        return declared

    def provider(self, name: str, namespace: str | None = None) -> Provider:
        return _find("provider", self.providers, name, namespace)

    def model(self, name: str, namespace: str | None = None) -> Model:
        return _find("model", self.models, name, namespace)

    def sink(self, name: str, namespace: str | None = None) -> Sink:
        return _find("sink", self.sinks, name, namespace)


def _find(kind: str, declared: Mapping[str, E], name: str, namespace: str | None) -> E:
    # What is confined to other namespaces is not even named in the advice.
    visible = {
        key: endpoint
        for key, endpoint in declared.items()
        if namespace is None or endpoint.namespaces is None or namespace in endpoint.namespaces
    }
    if name in visible:
        return visible[name]
    scope = f" for the namespace {namespace!r}" if namespace else ""
    advice = f"declare it under `{kind}s` in the Helm values or the --providers file"
    raise ValueError(f"no {kind} {name!r} is declared{scope}; {suggest(name, visible) if visible else advice}")
