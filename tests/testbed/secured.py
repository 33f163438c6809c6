"""A scorer with TLS and credentials as the chart sets them up, and the Secret that its gateways hold."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from passmuster_operator.trust.certificates import CertificateSubject, renewed_authority, renewed_leaf
from testbed.scorer import RunningScorer, write_yaml

TOKEN = "a-token-only-for-this-test-0123456789"


class SecuredScorer(RunningScorer):
    def __init__(self, folder, *flags):
        self._authority = renewed_authority({}, datetime.now(UTC))
        own = mount(folder / "scorer-tls", self._issue(CertificateSubject.service("passmuster-scorer", "passmuster")))
        (folder / "token").write_text(TOKEN)
        gateway = {"tokenFile": str(folder / "token"), "commonName": "gateway"}
        callers = write_yaml(folder / "callers.yaml", {"callers": {"gateway": gateway}})
        files = {"tls-cert": own / "tls.crt", "tls-key": own / "tls.key", "client-ca": own / "ca.crt"}
        tls = [f"--{flag}={path}" for flag, path in files.items()]
        super().__init__("--grpc-mtls=0", f"--callers={callers}", *tls, *flags)

    def client_secret(self, common_name="gateway"):
        """The files of passmuster-client-tls."""
        return self._issue(CertificateSubject(common_name))

    def _issue(self, subject):
        return renewed_leaf({}, subject, self._authority, datetime.now(UTC))


def mount(folder, files):
    """Writes or replaces a Secret's files as the kubelet does, by moving one link."""
    folder.mkdir(exist_ok=True)
    version = Path(tempfile.mkdtemp(prefix="..", dir=folder))
    for name, content in files.items():
        (version / name).write_bytes(content)
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
    (folder / "..next").symlink_to(version.name)
    (folder / "..next").replace(folder / "..data")
    return folder
