"""The example for Envoy AI Gateway, through the real one: its controller, Envoy Gateway's, its processor and Envoy.

The provider speaks Chat Completions, so the gateway translates for a client of Anthropic's.
"""

import base64
import os
import signal
import time
from functools import partial

import httpx
import pytest
import yaml

from testbed import bodies, envoy, isolated
from testbed.guarding import text_in
from testbed.processes import Process, eventually, free_port, run
from testbed.scorer import write_yaml
from testbed.sdks import ERRORS
from testbed.secured import SecuredScorer
from testbed.tools import tool
from testbed.upstream import EVENTS, Answer

pytestmark = pytest.mark.slow_gateway

GOOD = "The shop opens at nine — every day."
BAD = "The shop sells black walnut cake."
GROUP = "gateway.envoyproxy.io"
EG, AI, API = f"{GROUP}/v1alpha1", "aigateway.envoyproxy.io/v1beta1", "gateway.networking.k8s.io/v1"
ENVOY = "1.40.2"

each_format = pytest.mark.parametrize("format", ["chat", "anthropic"])
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def manifest(version, kind, name, namespace, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, **fields}


def backend(name, namespace, port):
    endpoint = {"ip": {"address": "127.0.0.1", "port": int(port)}}
    return manifest(EG, "Backend", name, namespace, spec={"endpoints": [endpoint]})


def example(scorer, folder, lua):
    """As it is shipped, except for how the scorer is found.

    Outside Kubernetes there are no Services, and a ReferenceGrant is not honoured for a policy. So a Backend in the
    Gateway's own namespace stands for the scorer.
    """
    examples = os.path.relpath(envoy.EXAMPLES, folder)
    components = {"components": [f"{examples}/envoy-gateway-lua"]} if lua else {}
    write_yaml(folder / "kustomization.yaml", {"resources": [f"{examples}/envoy-ai-gateway"]} | components)
    built = yaml.safe_load_all(run(tool("kustomize"), "build", folder))
    kinds = {each["kind"]: each for each in built}
    reference = {"group": GROUP, "kind": "Backend", "name": "passmuster-scorer"}
    kinds["BackendTLSPolicy"]["metadata"]["namespace"] = "gateway"
    kinds["BackendTLSPolicy"]["spec"]["targetRefs"] = [reference]
    kinds["EnvoyExtensionPolicy"]["spec"]["extProc"][0]["backendRefs"] = [reference]
    kinds["HTTPRoute"]["spec"]["rules"][0]["backendRefs"] = [reference]
    kinds["EnvoyProxy"]["spec"]["provider"] = {"type": "Host", "host": {"envoyVersion": ENVOY}}
    return [*kinds.values(), backend("passmuster-scorer", "gateway", scorer.grpc_mtls.split(":")[1])]


def client_secret(scorer):
    data = {name: base64.b64encode(content).decode() for name, content in scorer.client_secret().items()}
    return manifest("v1", "Secret", "passmuster-client-tls", "gateway", type="kubernetes.io/tls", data=data)


def routed(namespace, model, upstream, **spec):
    name = f"to-{namespace}"
    served = {"schema": {"name": "OpenAI"}, "backendRef": {"group": GROUP, "kind": "Backend", "name": name}}
    match = {"headers": [{"type": "Exact", "name": "x-ai-eg-model", "value": model}]}
    parent = {"group": "gateway.networking.k8s.io", "kind": "Gateway", "name": "llm", "namespace": "gateway"}
    spec |= {
        "parentRefs": [parent],
        "rules": [{"matches": [match], "backendRefs": [{"name": name, "modelNameOverride": "gpt-1"}]}],
    }
    return [
        backend(name, namespace, upstream.server_port),
        manifest(AI, "AIServiceBackend", name, namespace, spec=served),
        manifest(AI, "AIGatewayRoute", name, namespace, spec=spec),
    ]


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "lua"])
def lua(request):
    return request.param


@pytest.fixture(scope="module")
def scorer(tmp_path_factory, policy_file, lua):
    with SecuredScorer(tmp_path_factory.mktemp("scorer"), "--policy", policy_file) as scorer:
        yield scorer


@pytest.fixture(scope="module")
def gateway(tmp_path_factory, scorer, running_upstream, lua):
    isolated.require_isolation()
    home, port = tmp_path_factory.mktemp("aigw"), free_port()
    listener = {"name": "http", "protocol": "HTTP", "port": port, "allowedRoutes": {"namespaces": {"from": "All"}}}
    proxy = {"parametersRef": {"group": GROUP, "kind": "EnvoyProxy", "name": "passmuster-client"}}
    spec = {"gatewayClassName": "envoy", "listeners": [listener], "infrastructure": proxy}
    config = write_yaml(
        home / "config.yaml",
        manifest(API, "GatewayClass", "envoy", None, spec={"controllerName": f"{GROUP}/gatewayclass-controller"}),
        manifest(API, "Gateway", "llm", "gateway", spec=spec),
        *example(scorer, home, lua),
        *routed("block", "gpt", running_upstream),
        *routed("fallback", "gpt", running_upstream, hostnames=["fallback.test"]),
        *routed("lenient", "other", running_upstream),
    )
    installed = home / "data" / "envoy-versions" / ENVOY / "bin"
    installed.mkdir(parents=True)
    (installed / "envoy").symlink_to(envoy.program())
    folders = {"HOME": str(home), "AIGW_DATA_HOME": str(home / "data"), "AIGW_RUNTIME_DIR": str(home / "run")}
    with Process(isolated.ai_gateway(), "run", config, "--run-id=0", env=folders) as process:
        process.wait_for_port(port, timeout=60)
        # `aigw run` keeps Secrets from Envoy Gateway, which reads its resources from this folder.
        (resources,) = home.rglob("envoy-ai-gateway-resources")
        write_yaml(resources / "secrets.yaml", client_secret(scorer))
        if lua:
            # `aigw run` has no flag for this, but Envoy Gateway follows its file.
            process.wait_until(lambda: "Gateway listening on" in process.log)
            (settings,) = home.rglob("envoy-gateway-config.yaml")
            settings.write_text(settings.read_text().replace("extensionApis:", "extensionApis:\n  enableLua: true"))
        url, question = f"http://127.0.0.1:{port}", {"model": "gpt", "messages": [{"role": "user", "content": GOOD}]}
        answered = partial(httpx.post, f"{url}/v1/chat/completions", json=question, timeout=60)
        process.wait_until(lambda: answered().is_success, timeout=40, interval=0.5, ignoring=(httpx.TransportError,))
        yield url


@pytest.fixture
def ask(gateway, sdks, upstream):
    urls = {"chat": gateway, "anthropic": f"{gateway}/anthropic"}
    return lambda format, text, **options: sdks.ask(urls[format], format, text, model="gpt", **options)


@each_format
@streamed_or_not
class TestVerdicts:
    def test_allow(self, ask, sdks, upstream, format, stream):
        ask(format, GOOD, stream=stream, extra_body={"passmuster": {"context_documents": ["x"]}})
        assert sdks.heard == GOOD
        (seen,) = upstream.seen
        assert seen.path == bodies.PATHS["chat"]
        assert "passmuster" not in seen.json

    def test_block(self, ask, sdks, format, stream):
        with pytest.raises(ERRORS, match=r"blocked by a quality policy: quality\.assertion\.ban"):
            ask(format, BAD, stream=stream)
        assert "walnut" not in sdks.heard

    def test_fallback(self, ask, sdks, format, stream):
        ask(format, BAD, stream=stream, extra_headers={"host": "fallback.test"})
        assert sdks.heard == "A colleague will reply."


@each_format
def test_a_stream_is_released_as_it_comes_and_cut_with_an_error_in_the_clients_format(ask, sdks, upstream, format):
    def paced():
        for index, event in enumerate(bodies.events("chat", f"{GOOD * 9} {BAD}")):
            if index == 40:
                eventually(lambda: sdks.heard)
            yield event

    upstream.reply = lambda _: Answer(paced(), headers=EVENTS)
    with pytest.raises(ERRORS, match="blocked by a quality policy"):
        ask(format, "hi", stream=True)
    assert sdks.heard.startswith(GOOD[:8])
    assert "walnut" not in sdks.heard


def test_the_script_gathers_a_stream_into_few_pieces(gateway, upstream, lua):
    events = bodies.events("chat", GOOD * 30)

    def apart():
        for event in events:
            time.sleep(0.005)
            yield event

    upstream.reply = lambda _: Answer(apart(), headers=EVENTS)
    question = {"model": "gpt", "stream": True, "messages": [{"role": "user", "content": "hi"}]}
    with httpx.stream("POST", f"{gateway}/v1/chat/completions", json=question, timeout=60) as response:
        pieces = list(response.iter_raw())
    assert text_in(b"".join(pieces)) == GOOD * 30
    assert not lua or len(pieces) < len(events) / 4


def test_a_client_cannot_borrow_the_namespace_of_another_route(ask):
    with pytest.raises(ERRORS, match="blocked by a quality policy"):
        ask("chat", BAD, extra_headers={"x-ai-eg-model": "other"})


def test_a_long_prompt_and_answer_pass(ask, sdks):
    ask("anthropic", GOOD * 30_000)
    assert sdks.heard == GOOD * 30_000


def test_it_fails_closed_once_the_scorer_is_gone(ask, scorer, upstream):
    scorer.stop()
    with pytest.raises(ERRORS) as raised:
        ask("chat", GOOD)
    assert (raised.value.status_code, upstream.seen) == (503, [])


def test_it_gives_up_on_a_scorer_that_hangs(gateway, scorer):
    question = {"model": "gpt", "messages": [{"role": "user", "content": GOOD}]}
    scorer.popen.send_signal(signal.SIGSTOP)
    try:
        assert httpx.post(f"{gateway}/v1/chat/completions", json=question, timeout=60).status_code == 503
    finally:
        scorer.popen.send_signal(signal.SIGCONT)
