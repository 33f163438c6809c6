"""Which traffic a policy or an exception applies to."""

import fnmatch
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from passmuster.authored.strict import StrictModel

Word = Annotated[str, Field(min_length=1, max_length=253)]
NamespaceLabels = Mapping[str, Mapping[str, str]]
"""The labels of each namespace. One that is absent has none."""

NAME_LABEL = "kubernetes.io/metadata.name"
"""Kubernetes gives every namespace this label, with its name."""

# A match is tested on every call, so one tenant's long lists would slow them all.
_MOST = 256


def globs(patterns: Sequence[str] | None) -> re.Pattern[str] | None:
    return re.compile("|".join(map(fnmatch.translate, patterns))) if patterns else None


class Requirement(StrictModel):
    key: Word = Field(description="The label's name.")
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"] = Field(description="How to test the label.")
    values: list[str] = Field([], max_length=_MOST, description="For `In` and `NotIn`.")

    @model_validator(mode="after")
    def _values_fit_operator(self) -> Self:
        if bool(self.values) != (self.operator in ("In", "NotIn")):
            raise ValueError(f"`{self.operator}` {'takes no' if self.values else 'needs'} `values`")
        return self


class Selector(StrictModel):
    match_labels: dict[str, str] = Field({}, max_length=_MOST, description="Labels that must be there.")
    match_expressions: list[Requirement] = Field(
        [], max_length=_MOST, description="Further tests, which must all hold."
    )

    @property
    def label_names(self) -> set[str]:
        return {*self.match_labels, *(requirement.key for requirement in self.match_expressions)}


class Match(StrictModel):
    models: list[Word] | None = Field(
        None,
        min_length=1,
        max_length=_MOST,
        description="Globs with `*` and `?`. The requested or the answering model may match.",
    )
    selector: Selector = Field(Selector(), description="A label selector over the request's labels.")
    namespaces: list[Word] | None = Field(
        None,
        min_length=1,
        max_length=_MOST,
        description="Cluster policies only: the namespaces to cover, as names or globs.",
    )
    exclude_namespaces: list[Word] = Field(
        [], max_length=_MOST, description="Cluster policies only: namespaces to leave out."
    )
    namespace_selector: Selector = Field(
        Selector(), description="Cluster policies only: a label selector over the labels of the call's Namespace."
    )

    @property
    def chooses_namespaces(self) -> bool:
        return bool(self.namespaces or self.exclude_namespaces or self.namespace_selector.label_names)
