"""A fixed set of compiled policies, and which of them apply to a request."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from passmuster.authored.strict import describe
from passmuster.engine.compile import Environment, compile_policy
from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.decision import Cohort
from passmuster.engine.draw import Draw
from passmuster.engine.evaluation import Evaluation, RevisionPair
from passmuster.engine.matching import Matcher, Models
from passmuster.engine.waiving import Waived
from passmuster.errors import CheckError, PolicyError, UnreadableError
from passmuster.exchange.verdicts import Mode
from passmuster.policy.files import Loaded
from passmuster.policy.match import NamespaceLabels
from passmuster.policy.resources import PolicyKey, Waiver
from passmuster.score_request import Exchange


@dataclass(frozen=True)
class Canary:
    """Where a policy's rollout stands."""

    step: str
    """Names the step in the counts."""
    percent: float
    previous: CompiledPolicy | None


@dataclass(slots=True)
class Matched:
    policies: list[CompiledPolicy]
    pairs: list[RevisionPair]


@dataclass
class _Entry:
    policy: CompiledPolicy
    canary: Canary | None
    waivers: list[tuple[float, Matcher, list[Waived]]] = field(default_factory=list)
    """Each with the time at which it ends."""

    def add(self, waiver: Waiver) -> None:
        spec, entries = waiver.spec, frozenset(waiver.spec.entries or ())
        waived = [Waived(name, waiver.name, entries, tuple(spec.tools or ())) for name in spec.assertions]
        self.waivers.append((spec.expires.timestamp(), Matcher(spec.match), waived))
        for policy in filter(None, (self.policy, self.canary.previous if self.canary else None)):
            for rule in policy.rules:
                if entries and rule.name in spec.assertions:
                    # Compiled now, so that no call waits for it. A failure is an error of that check alone, later.
                    with suppress(ValueError, CheckError):
                        policy.narrow(rule.name, entries)


class Engine:
    """Immutable, so a scorer changes its config by swapping one reference."""

    def __init__(
        self,
        policies: Iterable[CompiledPolicy],
        waivers: Iterable[Waiver] = (),
        canaries: Mapping[PolicyKey, Canary] | None = None,
        home: str | None = None,
        namespace_labels: NamespaceLabels | None = None,
    ) -> None:
        """Without `namespace_labels`, every `namespaceSelector` is taken to hold."""
        self.namespace_labels = namespace_labels
        self.policies = list(policies)
        entries = {policy.key: _Entry(policy, (canaries or {}).get(policy.key)) for policy in self.policies}
        for waiver in waivers:
            if (target := waiver.target(home)) is not None and target in entries:
                entries[target].add(waiver)
        self._everywhere: list[_Entry] = []
        self._by_namespace: dict[str | None, list[_Entry]] = {}
        for key, entry in entries.items():
            if key.namespace is not None:
                self._by_namespace.setdefault(key.namespace, list(self._everywhere)).append(entry)
                continue
            for listed in (self._everywhere, *self._by_namespace.values()):
                listed.append(entry)
        self._revisions = revisions = (*self.policies, *(canary.previous for canary in (canaries or {}).values()))
        self.reads_prompts = any(policy and policy.reads_prompt for policy in revisions)
        self._rereads_prompts = any(policy and policy.rereads_prompt for policy in revisions)
        self._restores = any(policy and policy.restores for policy in revisions)
        self.has_rollouts = any(entry.canary for entry in entries.values())
        self._reads_models = any(
            entry.policy.matcher.reads_models or entry.canary or entry.waivers for entry in entries.values()
        )

    @classmethod
    def compile(cls, loaded: Loaded, environment: Environment, reuse: "Engine | None" = None) -> "Engine":
        """Raises one PolicyError for all the policies. Those that `reuse` has unchanged are not compiled again."""
        known = {(policy.key, policy.revision): policy for policy in reuse.policies} if reuse else {}
        compiled, errors = [], []
        for policy in loaded.policies:
            try:
                compiled.append(known.get((policy.key, policy.spec.revision)) or compile_policy(policy, environment))
            except PolicyError as error:
                errors.append(error)
        if errors:
            raise PolicyError(describe(errors))
        return cls(compiled, loaded.waivers, namespace_labels=loaded.namespace_labels)

    def evaluate(self, exchange: Exchange, draw: Draw | None = None) -> Evaluation:
        """Read the response and match it. No check has run yet."""
        models: Models = ()
        if self._reads_models:
            # An unreadable body, or stored text, may be from any model. It must not slip past that model's policies.
            response = exchange.read()
            models = exchange.models() or (None if isinstance(response, UnreadableError) or response.stored else ())
        if draw is None and self.has_rollouts:
            draw = Draw.draw().for_conversation(exchange.request)
        matched = self.match(exchange.namespace, exchange.labels, models, draw)
        return Evaluation(exchange, matched.policies, matched.pairs)

    def may_enforce(self) -> list[CompiledPolicy]:
        """The revisions that can change a call, at any step of a rollout and once any exception has ended."""
        enabled = (policy for policy in self._revisions if policy and policy.spec.enabled)
        return [policy for policy in enabled if any(rule.enforcing for rule in policy.rules)]

    def needs_prompt(self, exchange: Exchange) -> bool:
        """Whether `evaluate` may read the request's texts. Those of a large one are better read beforehand."""
        if exchange.stage == "prompt":
            return self.reads_prompts
        return self._rereads_prompts or (self._restores and not exchange.restoration)

    def rehearse(self, exchange: Exchange) -> Evaluation:
        """As offline commands do: every enabled policy applies, unless the input sets a namespace."""
        if exchange.namespace:
            return self.evaluate(exchange)
        return Evaluation(exchange, [policy for policy in self.policies if policy.spec.enabled])

    def match(
        self, namespace: str | None, labels: Mapping[str, str], models: Models, draw: Draw | None = None
    ) -> Matched:
        matched = Matched([], [])
        for entry in self._by_namespace.get(namespace, self._everywhere):
            policy = entry.policy
            if entry.canary or entry.waivers:
                traffic = namespace, labels, models, self.namespace_labels
                _match_variants(entry, traffic, draw or Draw.draw(), matched)
            elif policy.matcher.fits(namespace, labels, models, self.namespace_labels) and policy.spec.enabled:
                matched.policies.append(policy)
        return matched


def _match_variants(
    entry: _Entry,
    traffic: tuple[str | None, Mapping[str, str], Models, NamespaceLabels | None],
    draw: Draw,
    matched: Matched,
) -> None:
    namespace, labels, models, namespace_labels = traffic
    waived = [
        one
        for ends, matcher, assertions in entry.waivers
        # A model that is not known yet earns no exception.
        if draw.now < ends and matcher.fits(namespace, labels, models or (), namespace_labels)
        for one in assertions
    ]

    def variant(policy: CompiledPolicy | None, mode: Mode, cohort: Cohort | None) -> CompiledPolicy | None:
        fits = policy is not None and policy.spec.enabled and policy.matcher.fits(*traffic)
        return policy.variant(mode, cohort, waived) if policy and fits else None

    canary = entry.canary
    present: Sequence[CompiledPolicy | None]
    if canary is None:
        present = [variant(entry.policy, "enforce", None)]
    else:
        if draw.percentile < canary.percent:
            new, old = (
                variant(entry.policy, "enforce", "canary"),
                variant(canary.previous, "shadow", "canary"),
            )
            present = [new, old]
        else:
            new, old = (
                variant(entry.policy, "audit", "baseline"),
                variant(canary.previous, "enforce", "baseline"),
            )
            present = [old, new]
        if new or old:
            matched.pairs.append(RevisionPair(entry.policy.key, canary.step, new, old, draw.conversation))
    matched.policies.extend(filter(None, present))
