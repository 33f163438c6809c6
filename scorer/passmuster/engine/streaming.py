"""What a policy does to a streamed response: lets it pass, releases it a little behind, or holds it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from passmuster.checks.base import Layer
from passmuster.checks.variables import variables_in
from passmuster.engine.compiled import CompiledPolicy
from passmuster.engine.rule import Rule
from passmuster.exchange.response import REQUEST_PARTS

Delivery = Literal["passthrough", "incremental", "held"]


class Streaming(NamedTuple):
    mode: Delivery
    reach: int = 0
    """For `incremental`: the most characters that a violation can span."""
    cause: str = ""
    """For `held`: what in the policy needs the whole response."""
    by_sentence: bool = False
    """For `incremental`: a model reads each sentence before it is released."""
    only_calls: bool = False
    """For `incremental`: no rule reads the text."""

    def __str__(self) -> str:
        if self.mode == "held":
            return f"streams are held until the verdict, as {self.cause}"
        if self.only_calls:
            return "text is released as it comes, and each tool call once it has passed"
        if self.by_sentence:
            return "streams are released sentence by sentence"
        if self.mode == "incremental":
            return "streams are released as they come"
        return "streams pass untouched, and are scored at their end"


PASSTHROUGH = Streaming("passthrough")
_known: WeakKeyDictionary[CompiledPolicy, Streaming] = WeakKeyDictionary()


def streaming_of(policy: CompiledPolicy) -> Streaming:
    """As the policy stands now."""
    if (known := _known.get(policy)) is None:
        known = _known[policy] = _under(policy, [rule for rule in policy.rules if rule.enforcing])
    return known


def streaming_once_enforced(policy: CompiledPolicy) -> Streaming:
    """As it will be when the policy's own `mode` is `enforce`."""
    critical = (rule for rule in policy.rules if rule.assertion.severity == "critical")
    return _under(policy, [rule for rule in critical if rule.assertion.mode == "enforce"])


def streaming_of_all(policies: Iterable[CompiledPolicy]) -> Streaming:
    """For the policies that match one response. The most demanding decides."""
    each = map(streaming_of, policies)
    return max(each, key=lambda one: (one.mode == "held", one.mode == "incremental", one.reach), default=PASSTHROUGH)


def _under(policy: CompiledPolicy, counting: list[Rule]) -> Streaming:
    if not (counting := [rule for rule in counting if rule.reads_response]):
        return PASSTHROUGH
    if policy.action == "fallback":
        return Streaming("held", cause="`fallback` replaces the whole response")
    if policy.action == "retry":
        return Streaming("held", cause="a stream that has begun cannot be asked for again")
    reach = 0
    for rule in counting:
        if REQUEST_PARTS.issuperset(rule.assertion.parts):
            continue  # It only puts values back.
        if obstacle := _obstacle(policy, rule):
            return Streaming("held", cause=f"`{rule.name}` {obstacle}")
        if rule.layer > Layer.DETERMINISTIC or rule.on_calls:
            continue
        if (bound := rule.assertion.config.reach()) is None:
            return Streaming("held", cause=f"`{rule.name}` has no bound on the length of a match")
        reach = max(reach, bound)
    on_text = [rule for rule in counting if not rule.on_calls]
    by_sentence = any(rule.layer > Layer.DETERMINISTIC for rule in on_text)
    return Streaming("incremental", reach, by_sentence=by_sentence, only_calls=not on_text)


def _obstacle(policy: CompiledPolicy, rule: Rule) -> str | None:
    assertion = rule.assertion
    outvoted = None if rule.required or policy.spec.pass_policy.strategy == "all" else "can be outvoted"
    if rule.on_calls:
        return outvoted
    if assertion.declared.kind != "forbids" or (
        rule.layer > Layer.DETERMINISTIC and not assertion.config.by_sentence()
    ):
        return "judges the whole answer"
    if assertion.select is not None:
        return "selects a field of the answer"
    if policy.inputs.answer_tools and "answer" in assertion.parts and "tool_calls" not in assertion.parts:
        return "reads only those tool calls that are the answer"
    if variables_in(assertion.config):
        return "takes a variable, whose length is not known"
    return outvoted
