"""Tokens, TLS and client certificates, and their rotation."""

import queue
import ssl
from datetime import UTC, datetime

import grpc
import httpx
import pytest

from passmuster import Client, RequestError, ScorerError
from passmuster.errors import InputError
from passmuster.server.access import CallersFile
from passmuster.server.transports.tls import Certificates
from passmuster.v1.scorer_pb2 import ScoreRequest
from passmuster_operator.trust.certificates import CertificateSubject, renewed_authority, renewed_leaf
from testbed.policies import resource
from testbed.processes import eventually
from testbed.scorer import RunningScorer, write_yaml

CALLERS = {
    "gateway": {"tokenFile": "gateway.token", "commonName": "gateway"},
    "team": {"tokenFile": "team.token", "namespaces": ["support"]},
    "pair": {"commonName": "pair", "namespaces": ["support", "sales"]},
    "pipeline": {"tokenFile": "pipeline.token", "setsResults": True},
}


class Site:
    """A folder of credentials, and a scorer that uses them."""

    def __init__(self, folder):
        self.folder = folder
        write_yaml(folder / "policy.yaml", resource({"type": "webhook"}, namespace="support"))
        write_yaml(folder / "callers.yaml", {"callers": CALLERS})
        for name in ("gateway", "team", "pipeline"):
            (folder / f"{name}.token").write_text(f"\ufeff{name}-secret\r\n\r\n", encoding="utf-8")
        self.issue()

    def issue(self):
        """A new CA, and everyone's certificates from it."""
        now = datetime.now(UTC)
        authority = renewed_authority({}, now)
        (self.folder / "ca.crt").write_bytes(authority["ca.crt"])
        for subject in (
            CertificateSubject.service("scorer", "ns", loopback=True),
            *map(CertificateSubject, ("gateway", "pair", "stranger")),
        ):
            files = renewed_leaf({}, subject, authority, now)
            for suffix in ("crt", "key"):
                (self.folder / f"{subject.common_name}.{suffix}").write_bytes(files[f"tls.{suffix}"])

    def serve(self, *flags):
        files = {"policy": "policy.yaml", "tls-cert": "scorer.crt", "tls-key": "scorer.key", "client-ca": "ca.crt"}
        self.scorer = RunningScorer(*(f"--{flag}={self.folder / name}" for flag, name in files.items()), *flags)
        return self.scorer

    def over_grpc(self, token=None, cert=None, **request):
        pair = {"cert": self.folder / f"{cert}.crt", "key": self.folder / f"{cert}.key"} if cert else {}
        address = (cert and self.scorer.grpc_mtls) or self.scorer.grpc
        try:
            with Client(address, token=token, ca=self.folder / "ca.crt", timeout=60, **pair) as client:
                return client.score(output="a", **request).verdict
        except ScorerError as error:
            return error.reason
        except RequestError:
            return "invalid"

    def web(self, token=None, cert=None):
        context = ssl.create_default_context(cafile=self.folder / "ca.crt")
        if cert:
            context.load_cert_chain(self.folder / f"{cert}.crt", self.folder / f"{cert}.key")
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=f"https://{self.scorer.http}", verify=context, headers=headers, timeout=60)

    def over_http(self, token=None, cert=None, **request):
        with self.web(token, cert) as web:
            body = web.post("/v1/score", json={"output": "a", **request}).json()
        return body.get("verdict") or body["error"]["reason"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("access"))
    with site.serve("--grpc-mtls=0", "--callers", site.folder / "callers.yaml"):
        yield site


CLAIM = {"request": {"passmuster": {"assertion_results": {"webhook": {"pass": True}}}}, "namespace": "support"}


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ({}, "unauthenticated"),
        ({"token": "wrong"}, "unauthenticated"),
        ({"token": "gateway-secret"}, "allow"),
        ({"token": "gateway-secret", "namespace": "support"}, "block"),
        ({"token": "team-secret"}, "block"),
        ({"token": "team-secret", "namespace": "sales"}, "forbidden"),
        ({"cert": "gateway"}, "allow"),
        ({"cert": "gateway", "token": "wrong"}, "unauthenticated"),
        ({"cert": "stranger"}, "unauthenticated"),
        ({"cert": "pair", "namespace": "sales"}, "allow"),
        ({"cert": "pair", "namespace": "billing"}, "forbidden"),
        ({"cert": "pair"}, "invalid"),
        ({"token": "gateway-secret", **CLAIM}, "block"),
        ({"token": "pipeline-secret", **CLAIM}, "allow"),
    ],
)
def test_who_may_call_for_what(site, call, expected):
    assert (site.over_grpc(**call), site.over_http(**call)) == (expected, expected)


def test_probes_are_open_and_metrics_are_not(site):
    with site.web() as anyone, site.web("team-secret") as team:
        assert [anyone.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [200, 200, 401]
        assert team.get("/metrics").status_code == 403
        assert anyone.get("/metrics", headers={"x-api-key": "gateway-secret"}).status_code == 200


def test_a_token_is_rotated_without_a_restart(site, connect):
    file, requests = site.folder / "team.token", queue.SimpleQueue()
    stub = connect(site.scorer.grpc, grpc.ssl_channel_credentials((site.folder / "ca.crt").read_bytes()))
    stream = stub.score_many(iter(requests.get, None), metadata=[("authorization", "Bearer team-secret")])
    requests.put(ScoreRequest(output="a"))
    assert next(stream).verdict == "block"

    file.write_text("")
    eventually(lambda: site.over_http("team-secret") == "unauthenticated")

    file.write_text("new-secret\nnewer-secret\n")
    eventually(lambda: site.over_http("new-secret") == "block")
    assert (site.over_grpc("newer-secret"), site.over_grpc("team-secret")) == ("block", "unauthenticated")
    requests.put(ScoreRequest(output="a"))
    with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
        next(stream)
    requests.put(None)
    assert "secret" not in site.scorer.log.replace(str(site.folder), "")


@pytest.mark.parametrize("trouble", ["a caller with no token file", "a mistake in the file", "a shared token"])
def test_a_revoked_token_stops_working_whatever_else_is_wrong(tmp_path, trouble):
    callers = {name: {"tokenFile": name} for name in ("leaked", "other")}
    for name in callers:
        (tmp_path / name).write_text(f"{name}-secret")
    file = write_yaml(tmp_path / "callers.yaml", {"callers": callers})
    policy = write_yaml(tmp_path / "policy.yaml", resource({"type": "is-json"}))
    with RunningScorer("--policy", policy, "--callers", file) as scorer:

        def status(token):
            return scorer.post(json={"output": "a"}, headers={"authorization": f"Bearer {token}"}).status_code

        assert status("leaked-secret") == 200
        added = {"a mistake in the file": {"tokenFil": "new"}, "a shared token": {"tokenFile": "leaked"}}
        write_yaml(file, {"callers": callers | {"new": added.get(trouble, {"tokenFile": "absent"})}})
        scorer.wait_until(lambda: "'new'" in scorer.log or "tokenFil" in scorer.log)
        (tmp_path / "leaked").write_text("replaced")
        eventually(lambda: status("leaked-secret") == 401)
        assert status("other-secret") == 200
        assert ("ERROR" in scorer.log) == (trouble == "a mistake in the file")


def test_an_idle_connection_over_tls_does_not_hold_up_the_drain(tmp_path):
    site = Site(tmp_path)
    with site.serve("--drain-timeout=600") as scorer, site.web(cert="gateway") as web:
        assert web.post("/v1/score", json={"output": "a"}).is_success
        assert scorer.stop(timeout=25) == 0  # Not killed. TLS itself would give up on the client after 30 s.


def test_certificates_are_rotated_without_a_restart(tmp_path):
    site = Site(tmp_path)
    with site.serve() as scorer:
        # With no callers file, any certificate of the CA is admitted, and nothing else.
        assert (site.over_grpc(cert="stranger"), site.over_http(cert="stranger")) == ("allow", "allow")
        assert (site.over_grpc(), site.over_http()) == ("unavailable", "unauthenticated")
        for suffix in ("crt", "key"):
            (tmp_path / f"stranger.{suffix}").rename(tmp_path / f"old.{suffix}")

        (tmp_path / "scorer.key").write_bytes((tmp_path / "old.key").read_bytes())
        eventually(lambda: scorer.metric("reload_ok", what="tls") == 0)
        assert site.over_http(cert="old") == "allow"

        site.issue()
        eventually(lambda: site.over_http(cert="gateway") == "allow", ignoring=(httpx.TransportError,))
        assert (site.over_grpc(cert="gateway"), site.over_grpc(cert="old")) == ("allow", "unavailable")
        with pytest.raises(httpx.TransportError):
            site.over_http(cert="old")


@pytest.mark.parametrize(
    ("callers", "cause"),
    [
        ({"a": {}}, "give a `tokenFile`"),
        ({"a": {"tokenFile": "absent"}}, "absent: No such file"),
        ({"a": {"commonName": "x", "namespace": ["n"]}}, "did you mean 'namespaces'"),
        ({"a": {"commonName": "x", "namespaces": []}}, "must not be empty"),
        ({"a": {"commonName": "x", "namespaces": None}}, "must not be empty"),
        ({"a": {"commonName": "x"}, "b": {"commonName": "x"}}, "'a' and 'b' have the same credential"),
    ],
)
def test_mistakes_in_the_callers_file(tmp_path, callers, cause):
    with pytest.raises(InputError, match=cause):
        CallersFile(write_yaml(tmp_path / "callers.yaml", {"callers": callers})).first_access(strict=True)


def test_a_key_of_another_certificate_is_named(site):
    with pytest.raises(InputError, match=r"pair\.key: cannot be used for TLS: key values mismatch"):
        Certificates.read(site.folder / "scorer.crt", site.folder / "pair.key", None)
