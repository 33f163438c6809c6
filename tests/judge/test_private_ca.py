"""Providers and sinks behind a certificate of the company's own CA."""

import subprocess
import time
from datetime import UTC, datetime

import pytest

from passmuster import PolicyError
from passmuster.engine import drive
from passmuster.errors import CheckError
from passmuster.inference.providers.client import ProviderClient
from passmuster.outside import outbound
from passmuster.outside.declarations import Declarations, Provider
from passmuster.score_request import Exchange
from passmuster.server.sinks import Sinks
from passmuster.server.transports.sockets import server_context
from passmuster.telemetry.metrics import Metrics
from passmuster_operator.trust.certificates import CertificateSubject, renewed_authority, renewed_leaf
from testbed import policies
from testbed.processes import PASSMUSTER
from testbed.provider import MockProvider, Reply
from testbed.tools import ROOT

HELLO = {"messages": [{"role": "user", "content": "hello"}]}


@pytest.fixture(autouse=True)
def no_private_ca(monkeypatch):
    for name in ("PASSMUSTER_CA_FILE", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def private(tmp_path):
    now, mock = datetime.now(UTC), MockProvider()
    files = renewed_leaf({}, CertificateSubject.service("judge", "ns", loopback=True), renewed_authority({}, now), now)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    mock.socket = server_context(tmp_path / "tls.crt", tmp_path / "tls.key").wrap_socket(mock.socket, server_side=True)
    mock.url = mock.url.replace("http:", "https:")
    with mock:
        yield mock


def test_an_unknown_ca_is_named_as_the_cause(private):
    with pytest.raises(CheckError, match=r"certificate is refused: .*PASSMUSTER_CA_FILE"):
        ProviderClient("judge", Provider(endpoint=private.url)).chat(HELLO)


@pytest.mark.parametrize("variable", ["PASSMUSTER_CA_FILE", "SSL_CERT_FILE"])
def test_a_private_ca_is_trusted_beside_the_public_roots(private, tmp_path, monkeypatch, variable):
    public = len(outbound.trust().get_ca_certs())
    monkeypatch.setenv(variable, str(tmp_path / "ca.crt"))

    assert ProviderClient("judge", Provider(endpoint=private.url)).chat(HELLO).model
    assert len(outbound.trust().get_ca_certs()) == public + 1 > 50


async def test_a_sink_trusts_it_too(private, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSMUSTER_CA_FILE", str(tmp_path / "ca.crt"))
    private.script(Reply(200, {}))
    sinks = Sinks(Declarations(sinks={"desk": {"endpoint": private.url}}), Metrics())
    engine = policies.scorer({"type": "is-json"}, failureAction={"notify": "desk"}).engine
    evaluation = engine.rehearse(Exchange({"output": ""}))
    sinks.notify(evaluation, drive.finish(evaluation, 60))
    await sinks.close(time.monotonic() + 60)
    assert len(private.calls) == 1


@pytest.mark.parametrize(("name", "cause"), [("absent.crt", "No such file"), ("empty.crt", "it holds no certificate")])
def test_a_ca_file_that_cannot_be_read_is_named(judged, tmp_path, monkeypatch, name, cause):
    (tmp_path / "empty.crt").touch()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    with pytest.raises(PolicyError, match=f"SSL_CERT_FILE: .*{name}: {cause}"):
        judged({"type": "llm-match", "config": {"provider": "judge"}})


def test_a_scorer_does_not_start_without_its_ca_file(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSMUSTER_CA_FILE", str(tmp_path / "absent.crt"))
    flags = [
        "--grpc=0",
        "--http=0",
        "--policy",
        ROOT / "examples/quickstart",
        "--providers",
        provider.declare(tmp_path),
    ]
    done = subprocess.run([PASSMUSTER, "serve", *flags], capture_output=True, text=True, timeout=120)
    assert (done.returncode, "absent.crt: No such file" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
