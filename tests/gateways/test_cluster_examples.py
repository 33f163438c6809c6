"""The examples for a cluster, in a real Envoy, before a scorer that is secured as the chart secures it."""

import contextlib
import json
import re

import httpx
import pytest
import yaml

from testbed import envoy
from testbed.processes import Process, eventually, free_port, run
from testbed.sdks import ERRORS
from testbed.secured import TOKEN, SecuredScorer, mount
from testbed.tools import tool

GOOD = "The shop opens at nine and closes at six, every day but Sunday."
BAD = f"{GOOD} It sells black walnut cake."


@pytest.fixture(scope="module")
def scorer(tmp_path_factory, policy_file):
    with SecuredScorer(tmp_path_factory.mktemp("scorer"), "--policy", policy_file, "--max-connection-age=1") as scorer:
        yield scorer


def address_of(cluster):
    return cluster["load_assignment"]["endpoints"][0]["lb_endpoints"][0]["endpoint"]["address"]["socket_address"]


def point(cluster, address):
    host, port = address.split(":")
    address_of(cluster).update(address=host, port_value=int(port))


def mounts_of(pod):
    """The name of the Secret or ConfigMap at each path."""
    names = {
        volume["name"]: volume["secret"]["secretName"] if "secret" in volume else volume["configMap"]["name"]
        for volume in pod["volumes"]
    }
    return {each["mountPath"]: names[each["name"]] for each in pod["containers"][0]["volumeMounts"]}


def moved(text, folders):
    """With each path under /etc in the folder that stands for its mount."""
    return re.sub("|".join(folders), lambda found: str(folders[found[0]]), text)


@contextlib.contextmanager
def plain_envoy(folder, scorer, upstream, secret, token=None):
    """Runs what the example's Deployment would, with only the files that it mounts."""
    built = {
        each["kind"]: each for each in yaml.safe_load_all(run(tool("kustomize"), "build", envoy.EXAMPLES / "envoy-tls"))
    }
    pod, config_map = built["Deployment"]["spec"]["template"]["spec"], built["ConfigMap"]
    folders = {path: folder / name for path, name in mounts_of(pod).items()}
    files = {name: moved(text, folders).encode() for name, text in config_map["data"].items()}
    config, port = yaml.safe_load(files["envoy.yaml"]), free_port()
    (listener, *_), (ours, provider, *_) = (
        config["static_resources"]["listeners"],
        config["static_resources"]["clusters"],
    )
    listener["address"]["socket_address"] = {"address": "127.0.0.1", "port_value": port}
    point(ours, scorer.grpc if token else scorer.grpc_mtls)
    point(provider, f"127.0.0.1:{upstream.server_port}")
    del provider["transport_socket"]
    if token:
        service = envoy.filter_of(envoy.manager_of(listener))["typed_config"]["grpc_service"]
        service["initial_metadata"].append({"key": "authorization", "value": f"Bearer {token}"})
        del ours["transport_socket"]["typed_config"]["common_tls_context"]["tls_certificate_sds_secret_configs"]
    mount(folder / config_map["metadata"]["name"], files | {"envoy.yaml": json.dumps(config).encode()})
    mount(folder / "passmuster-client-tls", secret)
    arguments = [moved(argument, folders) for argument in pod["containers"][0]["args"]]
    with Process(envoy.program(), *arguments, "--concurrency", "1") as process:
        process.wait_for_port(port)
        yield f"http://127.0.0.1:{port}"


def assert_enforces(sdks, url):
    sdks.ask(url, "chat", GOOD, stream=True)
    assert sdks.heard == GOOD
    with pytest.raises(ERRORS, match="blocked by a quality policy"):
        sdks.ask(url, "chat", BAD)


def status_of(url):
    question = {"model": "m", "messages": [{"role": "user", "content": GOOD}]}
    return httpx.post(f"{url}/v1/chat/completions", json=question, timeout=60).status_code


def test_plain_envoy_needs_the_right_certificate_and_takes_a_new_one_while_it_runs(tmp_path, scorer, upstream, sdks):
    with plain_envoy(tmp_path, scorer, upstream, scorer.client_secret("stranger")) as url:
        assert (status_of(url), upstream.seen) == (500, [])
        mount(tmp_path / "passmuster-client-tls", scorer.client_secret())
        eventually(lambda: status_of(url) == 200)
        assert_enforces(sdks, url)


def test_plain_envoy_can_use_a_token_instead(tmp_path, scorer, upstream, sdks):
    with plain_envoy(tmp_path, scorer, upstream, scorer.client_secret(), TOKEN) as url:
        assert_enforces(sdks, url)


def test_the_istio_filter_enforces_with_the_files_that_its_gateway_mounts(tmp_path, scorer, upstream, sdks):
    text = (envoy.EXAMPLES / "istio" / "gateway.yaml").read_text()
    resources = {each["kind"]: each for each in yaml.safe_load_all(text)}
    infrastructure, overlay = resources["Gateway"]["spec"]["infrastructure"], resources["ConfigMap"]
    assert infrastructure["parametersRef"]["name"] == overlay["metadata"]["name"]
    pod = yaml.safe_load(overlay["data"]["deployment"])["spec"]["template"]["spec"]
    folders = {path: tmp_path / name for path, name in mounts_of(pod).items()}
    mount(tmp_path / "passmuster-client-tls", scorer.client_secret())

    spec = yaml.safe_load(moved((envoy.EXAMPLES / "istio" / "envoyfilter.yaml").read_text(), folders))["spec"]
    assert spec["workloadSelector"]["labels"] == infrastructure["labels"]
    cluster = spec["configPatches"][0]["patch"]["value"]
    filters = [patch["patch"]["value"] for patch in spec["configPatches"] if patch["applyTo"] == "HTTP_FILTER"]
    filter = envoy.filter_of({"http_filters": filters})
    point(cluster, scorer.grpc_mtls)
    filter["typed_config"]["grpc_service"]["envoy_grpc"]["cluster_name"] = cluster["name"] = "istio"
    variants = {"istio": lambda manager: manager.update(http_filters=[*filters, manager["http_filters"][-1]])}
    with envoy.Envoy(tmp_path, scorer, upstream, variants, clusters=[cluster]) as gateway:
        assert_enforces(sdks, gateway.url("istio"))
        scorer.stop()
        assert status_of(gateway.url("istio")) == 500
