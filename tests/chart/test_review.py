"""What the chart renders for the review page. tests/cluster/ runs it."""

import pytest
import yaml

from chart.test_values import container, find
from passmuster.outside.declarations import Declarations
from testbed.cluster import render
from testbed.processes import CommandError

SIGN_IN = {
    "url": "https://review.example.com",
    "oidc": {"issuer": "https://id.example.com", "clientId": "review", "secretKeyRef": {"name": "oidc", "key": "k"}},
    "groups": {"support-team": ["support", "returns"]},
}


def test_enabling_it_declares_the_sink_and_keeps_the_page_off_the_network():
    objects = render({"review": {"enabled": True}})
    declared = yaml.safe_load(find(objects, "ConfigMap", "-settings")["data"]["providers.yaml"])
    sink = Declarations.model_validate(declared).sink("review")
    assert (sink.endpoint, sink.ca_file) == (
        "https://passmuster-review.passmuster.svc:8443/v1/cases",
        "/etc/passmuster/tls/ca.crt",
    )
    variables = {one["name"]: one.get("valueFrom") for one in container(objects, "scorer")["env"]}
    assert variables[sink.secret_key_ref.env] == {"secretKeyRef": {"name": "passmuster-review-token", "key": "token"}}
    assert not any(flag.startswith("--listen") for flag in container(objects, "review")["args"])
    assert find(objects, "Deployment", "-review")["spec"]["strategy"] == {"type": "Recreate"}


def test_with_sign_in_and_postgresql_it_has_replicas_and_no_volume():
    database = {"secretKeyRef": {"name": "db", "key": "uri"}}
    switches = {"certManager": {"enabled": True}, "networkPolicy": {"enabled": True}}
    objects = render({"review": {"enabled": True, "replicas": 2, "database": database} | SIGN_IN} | switches)
    review = container(objects, "review")
    assert {"--listen=[::]:8090", "--group=support-team=support,returns"} <= set(review["args"])
    assert {"PASSMUSTER_DATABASE", "PASSMUSTER_OIDC_CLIENT_SECRET"} <= {one["name"] for one in review["env"]}
    assert find(objects, "Certificate", "-review")["spec"]["dnsNames"] == ["passmuster-review.passmuster.svc"]
    assert "PersistentVolumeClaim" not in {one["kind"] for one in objects}


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({"review": {"enabled": True, "url": SIGN_IN["url"]}}, "review.url needs"),
        ({"review": {"enabled": True, "replicas": 2}}, "needs PostgreSQL"),
        ({"review": {"enabled": True}, "sinks": {"review": {"endpoint": "https://example.com"}}}, "another name"),
    ],
)
def test_what_would_be_unsafe_is_refused(values, why):
    with pytest.raises(CommandError, match=why):
        render(values)
