"""Namespace and labels come from what a gateway vouches for, through the administrator's map."""

import base64
import hmac
import json
import shutil

import httpx
import pytest

from passmuster.authored.documents import read_model
from passmuster.errors import InputError
from passmuster.server.gateways.identity import GatewaySettings, Identity
from testbed import bodies
from testbed.envoy import EXAMPLES, Envoy, ext_proc, filter_of
from testbed.processes import eventually
from testbed.scorer import RunningScorer, write_yaml

ISSUER = "https://login.example.com"
SIGNING_KEY = b"a key for this test only, 32 bytes"
QUESTION = {"model": "m", "messages": [{"role": "user", "content": "black walnut"}]}


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def token(key=SIGNING_KEY, **claims):
    signed = ".".join(base64url(json.dumps(part).encode()) for part in ({"alg": "HS256"}, {"iss": ISSUER, **claims}))
    return {"authorization": f"Bearer {signed}.{base64url(hmac.digest(key, signed.encode(), 'sha256'))}"}


def without_metadata(manager):
    del filter_of(manager)["typed_config"]["grpc_service"]["initial_metadata"]


def as_envoy_gateway_routes(manager):
    without_metadata(manager)
    ext_proc(request_attributes=["xds.route_metadata"])(manager)
    route = {"kind": "HTTPRoute", "name": "chat", "namespace": "support", "annotations": {"app": "helpdesk", "é": '"'}}
    manager["route_config"]["virtual_hosts"][0]["routes"][0]["metadata"] = {
        "filter_metadata": {"envoy-gateway": {"resources": [route]}}
    }


def verifying_tokens(manager):
    without_metadata(manager)
    ext_proc(metadata_options={"forwarding_namespaces": {"untyped": ["envoy.filters.http.jwt_authn"]}})(manager)
    keys = {"keys": [{"kty": "oct", "alg": "HS256", "k": base64url(SIGNING_KEY)}]}
    provider = {"issuer": ISSUER, "local_jwks": {"inline_string": json.dumps(keys)}, "payload_in_metadata": "login"}
    config = {
        "@type": "type.googleapis.com/envoy.extensions.filters.http.jwt_authn.v3.JwtAuthentication",
        "providers": {"login": provider},
        "rules": [{"match": {"prefix": "/"}, "requires": {"provider_name": "login"}}],
    }
    manager["http_filters"].insert(0, {"name": "envoy.filters.http.jwt_authn", "typed_config": config})


@pytest.fixture(scope="module")
def map_file(tmp_path_factory):
    return shutil.copy(EXAMPLES / "identities.yaml", tmp_path_factory.mktemp("map") / "gateways.yaml")


@pytest.fixture(scope="module")
def scorer(policy_file, map_file):
    with RunningScorer("--policy", policy_file, "--gateways", map_file) as scorer:
        yield scorer


@pytest.fixture(scope="module")
def ask(tmp_path_factory, scorer, running_upstream):
    variants = {"route": as_envoy_gateway_routes, "jwt": verifying_tokens, "nothing": without_metadata}
    with (
        Envoy(tmp_path_factory.mktemp("envoy"), scorer, running_upstream, variants) as envoy,
        httpx.Client(timeout=60) as web,
    ):
        yield (
            lambda variant, headers=None, path=bodies.PATHS["chat"]: (
                web.post(envoy.url(variant) + path, json=QUESTION, headers=headers).status_code
            )
        )


def test_an_http_route_gives_its_namespace_and_annotations(ask):
    assert ask("route") == 422
    assert ask("route", token(tenant="audit")) == 422


def test_a_verified_claim_gives_the_namespace(ask):
    assert ask("jwt", token(tenant="block")) == 422
    assert ask("jwt", token(tenant="audit")) == 200
    assert ask("jwt", token(key=b"another", tenant="audit")) == 401


def test_traffic_that_the_map_does_not_know_is_refused(ask):
    assert ask("jwt", token()) == 403
    assert ask("nothing", {"passmuster-namespace": "audit"}) == 403


def test_a_litellm_team_gives_the_namespace(scorer):
    def post(team):
        call = {"method": "POST", "path": "/chat/completions", "key": {"team_alias": team}}
        return scorer.post("/v1/litellm", json=call | {"response": bodies.body("chat", "fine")})

    before = scorer.metric("decisions_total", namespace="support")
    assert (post("support-eu").json(), post("sales").status_code) == ({"instead": None}, 403)
    assert scorer.metric("decisions_total", namespace="support") == before + 1


def test_the_map_is_reloaded(ask, map_file):
    write_yaml(map_file, {"passPaths": ["/internal/*"], "identities": [{"namespace": "block"}]})
    eventually(lambda: ask("nothing") == 422)
    assert ask("nothing", path="/internal/chat/completions") == 200


def test_without_a_map_metadata_comes_before_the_route():
    facts = {"route.namespace": "routed", "metadata.passmuster-label-app": "desk", "metadata.user-agent": "x"}
    assert GatewaySettings().identify(facts) == Identity("routed", {"app": "desk"})
    assert GatewaySettings().identify(facts | {"metadata.passmuster-namespace": "given"}).namespace == "given"


def test_a_value_is_not_itself_a_template():
    settings = GatewaySettings.model_validate({"identities": [{"namespace": "team-${jwt.team}"}]})
    assert settings.identify({"jwt.team": "${caller}", "caller": "x"}).namespace == "team-${caller}"


@pytest.mark.parametrize("entry", [{"namespace": "${route.namspace}"}, {"namespace": "a", "when": {"header.x": "*"}}])
def test_an_unknown_source_is_refused(tmp_path, entry):
    with pytest.raises(InputError, match=r"gateways\.yaml:\d+: identities\[0\].*unknown source"):
        read_model(GatewaySettings, write_yaml(tmp_path / "gateways.yaml", {"identities": [entry]}))
