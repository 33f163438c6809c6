"""What the chart renders from its values. tests/cluster/ installs it."""

import json
from importlib.metadata import version

import pytest
import yaml

from passmuster.outside.declarations import Declarations
from testbed.cluster import CHART, render
from testbed.processes import CommandError, run
from testbed.tools import tool

GATEWAY = {"enabled": True, "upstreams": {"openai": "https://api.openai.com/v1"}}
SWITCHES = {
    "gateway": GATEWAY,
    "certManager": {"enabled": True},
    "networkPolicy": {"enabled": True},
    "scorer": {"autoscaling": {"enabled": True}},
    "monitoring": {name: {"enabled": True} for name in ("serviceMonitor", "alerts", "dashboard")},
}


def find(objects, kind, name):
    (found,) = (item for item in objects if (item["kind"], item["metadata"]["name"]) == (kind, f"passmuster{name}"))
    return found


def container(objects, component):
    return find(objects, "Deployment", f"-{component}")["spec"]["template"]["spec"]["containers"][0]


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(child, (*path, key))
    else:
        yield path, value


@pytest.fixture(scope="module")
def defaults():
    return render()


@pytest.fixture(scope="module")
def everything():
    return render(SWITCHES)


def test_helm_finds_nothing_to_lint():
    assert "0 chart(s) failed" in run(tool("helm"), "lint", "--strict", CHART)


def test_the_chart_names_the_version_of_the_package():
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version("passmuster")


def test_rendering_gives_gitops_tools_no_cause_for_drift(everything):
    assert render(SWITCHES) == everything
    # The API server drops empty values, and a tool then sees them as missing.
    own = [item for item in everything if item["kind"] not in ("CustomResourceDefinition", "Issuer")]
    empty = [path[1:] for path, value in leaves(own) if value in ({}, [], None)]
    # This one it fills in, and there it is the lack of it that shows as drift.
    assert empty == [("spec", "matchConstraints", "objectSelector")]
    assert not any("caBundle" in path for path, _ in leaves(own))


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"replicas": 3}, "replicas"),
        ({"scorer": {"replica": 3}}, "replica"),
        ({"scorer": {"resources": {"limit": {"cpu": 1}}}}, "limit"),
        ({"providers": {"judge": {"endpoint": "https://judge.example", "apiKey": "sk-1"}}}, "apiKey"),
        ({"providers": {"judge": {"model": "small"}}}, "endpoint"),
        ({"sinks": {"desk": {"endpoint": "desk.example"}}}, "endpoint"),
        ({"callers": {"app": {"namespaces": ["support"]}}}, "secretKeyRef"),
        ({"scorer": {"privateCA": {"configMap": "a", "secret": "b"}}}, "privateCA"),
        ({"callers": {"gateway": None}}, "callers"),
        ({"gateway": {"enabled": True}}, "gateway.upstreams"),
        ({"gateway": GATEWAY | {"upstreams": {"a": "api.openai.com"}}}, "upstreams"),
        ({"gateway": GATEWAY, "callers": {"gateway": {"commonName": "other"}}}, "commonName: gateway"),
        ({"image": {"digest": "sha256:" + "0" * 64}}, "slimDigest"),
        ({"scorer": {"replicas": 12, "autoscaling": {"enabled": True}}}, "maxReplicas"),
    ],
)
def test_a_mistake_in_the_values_is_refused_by_name(values, named):
    with pytest.raises(CommandError, match=named):
        render(values)


@pytest.mark.parametrize("component", ["scorer", "operator"])
def test_each_program_survives_the_loss_of_a_node(defaults, component):
    spec = find(defaults, "Deployment", f"-{component}")["spec"]
    budget = find(defaults, "PodDisruptionBudget", f"-{component}")["spec"]
    spread = {rule["topologyKey"]: rule for rule in spec["template"]["spec"]["topologySpreadConstraints"]}

    assert (spec["replicas"], budget["maxUnavailable"]) == (2, 1)
    assert budget["selector"] == spread["kubernetes.io/hostname"]["labelSelector"] == spec["selector"]
    assert container(defaults, component)["securityContext"]["readOnlyRootFilesystem"]


def test_callers_have_moved_on_before_a_stopping_scorer_closes(defaults):
    flags = dict(argument.partition("=")[::2] for argument in container(defaults, "scorer")["args"])
    age, delay, timeout = (int(flags[f"--{name}"]) for name in ("max-connection-age", "drain-delay", "drain-timeout"))
    pod = find(defaults, "Deployment", "-scorer")["spec"]["template"]["spec"]

    # gRPC varies each connection's age by up to a tenth.
    assert 1.1 * age + 3 <= delay
    assert delay + timeout < pod["terminationGracePeriodSeconds"]


def test_a_node_with_two_cpus_holds_the_old_pods_and_the_new_at_once():
    """A pod that is draining keeps its request. The pods of kind itself request 950m."""
    deployments = [item["spec"] for item in render({"gateway": GATEWAY}) if item["kind"] == "Deployment"]
    requests = [
        spec["replicas"] * int(spec["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"].rstrip("m"))
        for spec in deployments
    ]
    assert 2 * sum(requests) <= 2000 - 950


def test_only_a_scorer_runs_the_image_with_models(everything):
    full = f"localhost/passmuster:{version('passmuster')}"
    images = [container(everything, component)["image"] for component in ("scorer", "operator", "gateway")]
    assert images == [full, f"{full}-slim", f"{full}-slim"]
    pinned = {"models": False, "digest": "sha256:" + "0" * 64, "slimDigest": "sha256:" + "1" * 64}
    assert container(render({"image": pinned}), "scorer")["image"] == f"{full}-slim@{pinned['slimDigest']}"
    by_its_own_tag = render({"image": {"tag": "1-slim"}})
    assert {container(by_its_own_tag, each)["image"] for each in ("scorer", "operator")} == {
        "localhost/passmuster:1-slim"
    }


def test_the_control_plane_of_a_private_gke_cluster_reaches_the_webhook(defaults):
    assert {"name": "webhook", "containerPort": 10250} in container(defaults, "operator")["ports"]


def test_the_autoscaler_alone_sets_the_replicas(everything):
    assert "replicas" not in find(everything, "Deployment", "-scorer")["spec"]
    assert find(everything, "HorizontalPodAutoscaler", "-scorer")["spec"]["minReplicas"] == 2


def test_pod_labels_cannot_take_a_pod_out_of_its_service():
    objects = render({"scorer": {"podLabels": {"team": "ml", "app.kubernetes.io/component": "other"}}})
    labels = find(objects, "Deployment", "-scorer")["spec"]["template"]["metadata"]["labels"]
    assert labels["team"] == "ml"
    assert find(objects, "Service", "-scorer")["spec"]["selector"].items() <= labels.items()


def test_only_the_scorer_gets_the_keys_of_providers_and_sinks(tmp_path):
    endpoint = {"endpoint": "https://x.example/v1", "namespaces": ["support"]}
    objects = render(
        {
            "providers": {"a-b": endpoint | {"secretKeyRef": {"name": "llm", "key": "key"}, "timeoutMs": 1500000}},
            "sinks": {"a-b": endpoint | {"secretKeyRef": {"name": "desk", "key": "token"}}},
        }
    )
    file = tmp_path / "providers.yaml"
    file.write_text(find(objects, "ConfigMap", "-settings")["data"]["providers.yaml"])
    declared = Declarations.from_path(file)
    sources = {variable["name"]: variable["valueFrom"] for variable in container(objects, "scorer")["env"]}

    assert sources[declared.provider("a-b").secret_key_ref.env] == {"secretKeyRef": {"name": "llm", "key": "key"}}
    assert sources[declared.sink("a-b").secret_key_ref.env] == {"secretKeyRef": {"name": "desk", "key": "token"}}
    assert declared.provider("a-b").namespaces == ("support",)
    assert "secretKeyRef" not in json.dumps(container(objects, "operator"))


def test_a_model_is_declared_at_the_place_where_its_volume_is_mounted(tmp_path):
    claim, key = {"persistentVolumeClaim": {"claimName": "models"}}, {"name": "triton", "key": "token"}
    remote = {"endpoint": "http://triton/v2/models/toxic", "labels": ["toxic"], "secretKeyRef": key}
    objects = render({"models": {"tone": {"volume": claim, "folder": "v2", "languages": "any"}, "toxic": remote}})
    file = tmp_path / "providers.yaml"
    file.write_text(find(objects, "ConfigMap", "-settings")["data"]["providers.yaml"])
    declared, scorer = Declarations.from_path(file), container(objects, "scorer")
    (mount,) = (one for one in scorer["volumeMounts"] if declared.model("tone").folder == f"{one['mountPath']}/v2")
    volumes = find(objects, "Deployment", "-scorer")["spec"]["template"]["spec"]["volumes"]
    assert mount["readOnly"]
    assert {"name": mount["name"], **claim} in volumes
    assert {"name": declared.model("toxic").secret_key_ref.env, "valueFrom": {"secretKeyRef": key}} in scorer["env"]
    with pytest.raises(CommandError, match="models"):
        render({"models": {"both": remote | {"volume": claim}}})


@pytest.mark.parametrize("kind", ["configMap", "secret"])
def test_a_private_ca_is_mounted_where_the_scorer_looks_for_it(kind):
    objects = render({"scorer": {"privateCA": {kind: "company", "key": "root.pem"}}})
    scorer, pod = container(objects, "scorer"), find(objects, "Deployment", "-scorer")["spec"]["template"]["spec"]
    (path,) = (variable["value"] for variable in scorer["env"] if variable["name"] == "PASSMUSTER_CA_FILE")
    (mount,) = (mount for mount in scorer["volumeMounts"] if path == f"{mount['mountPath']}/root.pem")
    (volume,) = (volume for volume in pod["volumes"] if volume["name"] == mount["name"])
    assert "company" in volume[kind].values()


def test_the_network_policy_opens_each_port_to_its_own_peers():
    gateways, monitoring = ([{"podSelector": {"matchLabels": {"app": app}}}] for app in ("envoy", "prometheus"))
    objects = render({"networkPolicy": {"enabled": True, "gateways": gateways, "monitoring": monitoring}})

    def peers(component):
        rules = find(objects, "NetworkPolicy", f"-{component}")["spec"]["ingress"]
        by_port = {port["port"]: rule.get("from") for rule in rules for port in rule["ports"]}
        assert by_port.keys() == {port["name"] for port in container(objects, component)["ports"]}
        return by_port

    assert peers("scorer") == {"grpc": gateways, "grpc-mtls": gateways, "http": gateways, "probes": monitoring}
    assert peers("operator") == {"webhook": None, "probes": monitoring}

    policy = {"enabled": True, "gateways": gateways, "applications": monitoring}
    objects = render({"networkPolicy": policy, "gateway": GATEWAY})
    assert peers("gateway") == {"http": monitoring, "probes": None}
    own = find(objects, "Deployment", "-gateway")["spec"]["selector"]
    assert peers("scorer")["grpc-mtls"] == [*gateways, {"podSelector": own}]


def test_cert_manager_issues_the_secrets_that_the_pods_use(everything):
    issued = {item["spec"]["secretName"] for item in everything if item["kind"] == "Certificate"}
    webhook = find(everything, "ValidatingWebhookConfiguration", "")
    source = webhook["metadata"]["annotations"]["cert-manager.io/inject-ca-from"]
    service = webhook["webhooks"][0]["clientConfig"]["service"]

    assert issued == {"passmuster-ca", "passmuster-webhook-tls", "passmuster-scorer-tls", "passmuster-client-tls"}
    assert source == "passmuster/passmuster-webhook"
    assert "{name}.{namespace}.svc".format(**service) in find(everything, "Certificate", "-webhook")["spec"]["dnsNames"]
    assert "--external-certificates" in container(everything, "operator")["args"]


def test_the_service_monitor_selects_a_metrics_port_of_each_program(everything):
    monitor = find(everything, "ServiceMonitor", "-metrics")["spec"]
    wanted = monitor["selector"]["matchLabels"].items()
    selected = [
        (item["spec"]["selector"]["app.kubernetes.io/component"], item["spec"]["ports"][0]["name"])
        for item in everything
        if item["kind"] == "Service" and wanted <= item["metadata"]["labels"].items()
    ]
    assert sorted(selected) == [
        (component, monitor["endpoints"][0]["port"]) for component in ("gateway", "operator", "scorer")
    ]
