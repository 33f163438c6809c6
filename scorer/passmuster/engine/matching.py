"""Whether a request fits a `match` block, and if not, why."""

from collections.abc import Iterator, Mapping, Sequence

from passmuster.policy.match import NAME_LABEL, Match, NamespaceLabels, Requirement, Selector, globs

Models = Sequence[str] | None
"""None stands for a model that is not known yet, and so may be any."""


class Matcher:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._labels = tuple(match.selector.match_labels.items())
        self._requirements = match.selector.match_expressions
        self._namespaces = globs(match.namespaces)
        self._excluded = globs(match.exclude_namespaces)
        self._namespace_requirements = _requirements(match.namespace_selector)
        self._chooses_namespaces = match.chooses_namespaces
        self._models = globs(match.models)
        self.reads_models = self._models is not None

    def fits(
        self, namespace: str | None, labels: Mapping[str, str], models: Models, namespace_labels: NamespaceLabels | None
    ) -> bool:
        for key, value in self._labels:
            if labels.get(key) != value:
                return False
        if self._chooses_namespaces and not self.covers(namespace, namespace_labels):
            return False
        if self._models and models is not None and not any(map(self._models.match, models)):
            return False
        return not self._requirements or all(_holds(needed, labels) for needed in self._requirements)

    def covers(self, namespace: str | None, namespace_labels: NamespaceLabels | None) -> bool:
        """Whether any call of a namespace can fit. Without `namespace_labels`, a selector is taken to hold."""
        if self._namespaces and not (namespace and self._namespaces.match(namespace)):
            return False
        if self._excluded and namespace and self._excluded.match(namespace):
            return False
        if not self._namespace_requirements or namespace_labels is None:
            return True
        labels = _labels_of(namespace, namespace_labels)
        return all(_holds(needed, labels) for needed in self._namespace_requirements)

    def objections(
        self, namespace: str | None, labels: Mapping[str, str], models: Sequence[str], namespace_labels: NamespaceLabels
    ) -> Iterator[str]:
        """Each reason why a request does not fit. There is none exactly when `fits` is true."""
        match = self._match
        if self._namespaces and not (namespace and self._namespaces.match(namespace)):
            yield f"`namespaces` covers only {_listed(match.namespaces or ())}"
        if self._excluded and namespace and self._excluded.match(namespace):
            yield f"`excludeNamespaces` leaves out {namespace}"
        for field, holder, requirements, held in (
            ("namespaceSelector", "namespace", self._namespace_requirements, _labels_of(namespace, namespace_labels)),
            ("selector", "call", _requirements(match.selector), labels),
        ):
            for needed in requirements:
                if not _holds(needed, held):
                    has = f"{needed.key}={held[needed.key]}" if needed.key in held else f"no label {needed.key}"
                    yield f"`{field}` needs {_wanted(needed)}, and the {holder} has {has}"
        if self._models and not any(map(self._models.match, models)):
            given = f"the model is {_listed(models)}" if models else "no model is named"
            yield f"`models` covers only {_listed(match.models or ())}, and {given}"


def _requirements(selector: Selector) -> list[Requirement]:
    exact = selector.match_labels.items()
    return [
        *(Requirement.model_construct(key=key, operator="In", values=[value]) for key, value in exact),
        *selector.match_expressions,
    ]


def _labels_of(namespace: str | None, namespace_labels: NamespaceLabels) -> Mapping[str, str]:
    return {**namespace_labels.get(namespace, {}), NAME_LABEL: namespace} if namespace else {}


def _holds(requirement: Requirement, labels: Mapping[str, str]) -> bool:
    present = labels.get(requirement.key) in requirement.values if requirement.values else requirement.key in labels
    return present == (requirement.operator in ("In", "Exists"))


def _wanted(requirement: Requirement) -> str:
    key, values = requirement.key, requirement.values
    return {
        "In": f"{key}={values[0]}" if len(values) == 1 else f"{key} to be one of {_listed(values)}",
        "NotIn": f"{key} to be none of {_listed(values)}",
        "Exists": f"the label {key}",
        "DoesNotExist": f"the label {key} to be absent",
    }[requirement.operator]


def _listed(words: Sequence[str]) -> str:
    return ", ".join(words[:8]) + (f" and {len(words) - 8} more" if len(words) > 8 else "")
