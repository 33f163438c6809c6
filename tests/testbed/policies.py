"""Policies for tests, without files."""

from passmuster.application.scorer import Scorer
from passmuster.authored.documents import AuthoredDocument
from passmuster.engine.compile import Environment, compile_policy
from passmuster.engine.engine import Engine
from passmuster.policy.resources import API_VERSION, read_resource


def resource(*assertions, name="p", namespace=None, kind="QualityPolicy", **spec):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    spec = ({"assertions": list(assertions)} if assertions else {}) | spec
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": metadata, "spec": spec}


def compiled(*assertions, **settings):
    return compile_policy(read_resource(AuthoredDocument(resource(*assertions, **settings))), Environment())


def scorer(*assertions, **settings):
    return Scorer(Engine([compiled(*assertions, **settings)]))


def result(kind, config, output=None, *, beside=None, **request):
    """The one result of one assertion."""
    (only,) = scorer({"type": kind, "config": config, **(beside or {})}).score(output=output, **request).results
    return only


def exception(*assertions, policy="p", namespace=None, **spec):
    reference = {"kind": "QualityPolicy", "name": policy}
    spec |= {
        "policyRef": reference,
        "assertions": list(assertions),
        "reason": "A test",
        "expires": "2999-01-01T00:00:00Z",
    }
    return resource(name="desk", namespace=namespace, kind="QualityPolicyException") | {"spec": spec}
