"""The pack file: the same spec under `policy.quality-scorer`, with no Kubernetes around it."""

from typing import Any

from pydantic import Field

from passmuster.authored.documents import AuthoredDocument
from passmuster.authored.strict import Problem, StrictModel
from passmuster.policy.match import Word
from passmuster.policy.resources import Policy
from passmuster.policy.spec import PolicySpec
from passmuster.policy.waiver import PolicyKind

CONTROL = "quality-scorer"
_SPEC_PATH = ("policy", CONTROL)


class _Header(StrictModel):
    name: Word
    version: str | None = None
    description: str | None = None
    enabled: bool = True


class _Chain(StrictModel):
    chain: list[str] = Field(min_length=1)


class _Pack(StrictModel):
    pack: _Header
    policies: _Chain = _Chain(chain=[CONTROL])
    policy: dict[str, dict[str, Any] | None]


def read_pack(document: AuthoredDocument) -> Policy:
    pack = document.parse(_Pack, document.data)
    named = [(("policies", "chain", index), name) for index, name in enumerate(pack.policies.chain)]
    for path, name in (*named, *((("policy", name), name) for name in pack.policy)):
        if name != CONTROL:
            message = f"the control {name!r} is not supported, and a pack is never half applied; only {CONTROL!r} is"
            raise document.error(Problem(path, message))
    body = pack.policy.get(CONTROL) or {}
    header = {key: value for key, value in pack.pack.to_document().items() if key != "name"}
    switched_off = {} if pack.pack.enabled else {"enabled": False}
    spec = document.parse(PolicySpec, header | _with_rubric_method(body) | switched_off, _SPEC_PATH)
    kind: PolicyKind = "ClusterQualityPolicy" if spec.match.chooses_namespaces else "QualityPolicy"
    return Policy(pack.pack.name, None, spec, kind, document, _SPEC_PATH)


def _with_rubric_method(body: dict[str, Any]) -> dict[str, Any]:
    """In a pack, a rubric with no provider means the heuristic. A resource has to say so."""

    def explicit(assertion: Any) -> Any:
        match assertion:
            case {"type": "llm-rubric", "config": dict(config)} if not config.get("provider"):
                return assertion | {"config": {"method": "heuristic"} | config}
        return assertion

    assertions = body.get("assertions")
    return body | {"assertions": list(map(explicit, assertions))} if isinstance(assertions, list) else body


def to_pack(policy: Policy) -> dict[str, Any]:
    """A pack has no namespace, so the policy's own becomes a condition to match."""
    body = policy.spec.to_document()
    header = {"name": policy.name} | {
        key: body.pop(key) for key in ("version", "description", "enabled") if key in body
    }
    if policy.namespace:
        body["match"] = body.get("match", {}) | {"namespaces": [policy.namespace]}
    return {"pack": header, "policies": {"chain": [CONTROL]}, "policy": {CONTROL: body}}
