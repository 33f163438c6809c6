from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store

from passmuster_operator.trust.certificates import CertificateSubject, renewed_authority, renewed_leaf

NOW = datetime(2030, 1, 1, tzinfo=UTC)
SERVER = CertificateSubject.service("passmuster-scorer", "home", loopback=True)
AUTHORITY = renewed_authority({}, NOW)
LEAF = renewed_leaf({}, SERVER, AUTHORITY, NOW)


def verify(leaf, trusted, now, host="passmuster-scorer.home.svc"):
    builder = PolicyBuilder().store(Store(x509.load_pem_x509_certificates(trusted["ca.crt"]))).time(now)
    chain = builder.build_server_verifier(x509.DNSName(host)).verify(
        x509.load_pem_x509_certificate(leaf["tls.crt"]), []
    )
    assert len(chain) == 2


@pytest.mark.parametrize(
    "host", ["passmuster-scorer.home.svc", "passmuster-scorer.home.svc.cluster.local", "localhost"]
)
def test_a_strict_verifier_accepts_it(host):
    verify(LEAF, AUTHORITY, NOW, host)


def test_a_servers_certificate_cannot_be_used_as_a_clients():
    usage = x509.load_pem_x509_certificate(LEAF["tls.crt"]).extensions.get_extension_for_class(x509.ExtendedKeyUsage)
    assert list(usage.value) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]


def test_through_twenty_years_each_side_trusts_the_other_across_every_renewal():
    authority, leaf, renewals = AUTHORITY, LEAF, 0
    for month in range(240):
        now = NOW + timedelta(days=30 * month)
        authority, old = renewed_authority(authority, now), leaf
        leaf = renewed_leaf(old, SERVER, authority, now)
        renewals += leaf != old
        verify(leaf, old, now)
        verify(old, leaf, now)
    assert 20 < renewals < 35


@pytest.mark.parametrize(
    "files",
    [
        LEAF | {"tls.crt": b"nonsense"},
        LEAF | {"tls.key": AUTHORITY["tls.key"]},
        renewed_leaf({}, SERVER, renewed_authority({}, NOW), NOW) | {"ca.crt": AUTHORITY["ca.crt"]},
    ],
    ids=["damaged", "the wrong key", "another authority"],
)
def test_what_would_not_work_is_replaced(files):
    leaf = renewed_leaf(files, SERVER, AUTHORITY, NOW)
    assert leaf != files
    verify(leaf, AUTHORITY, NOW)
