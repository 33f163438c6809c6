"""Handing scorers the namespace labels that selectors read. A scorer has no right to read Namespaces itself."""

from functools import cache

from passmuster.cluster.config import Entry, Key
from passmuster.policy.match import NAME_LABEL, NamespaceLabels
from passmuster_operator.reconcile import State


def with_namespace_labels(state: State, known: NamespaceLabels, home: str) -> State:
    """An entry stays the same object unless a label that it reads has changed."""

    @cache
    def only(names: frozenset[str], namespace: str) -> dict[str, dict[str, str]]:
        # A team's own exception can concern no other namespace.
        chosen = known if namespace in ("", home) else {namespace: known.get(namespace, {})}
        wanted = {one: {name: labels[name] for name in sorted(names & labels.keys())} for one, labels in chosen.items()}
        return {one: wanted[one] for one in sorted(wanted) if wanted[one]}

    changed: dict[Key, Entry] = {}
    for key, entry in state.entries.items():
        if key.kind != "QualityPolicy":
            revisions = filter(None, (entry.stable, entry.candidate))
            names = frozenset(name for revision in revisions for name in revision.namespace_label_names) - {NAME_LABEL}
            if (labels := only(names, key.namespace) if names else {}) != entry.namespace_labels:
                changed[key] = entry.replacing(namespace_labels=labels)
    return state._replace(entries={**state.entries, **changed}) if changed else state
