"""A real `passmuster review`, the databases that it runs on, a sign-in provider, and cases to send it."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import httpx
import psycopg

from testbed.processes import PASSMUSTER, Process, free_port
from testbed.tools import npm_project, tool

_NOBODY = 65534


class RunningReview(Process):
    """Ready inside its block. `link` is what it printed, `url` its origin, and `sink` where cases go."""

    def __init__(self, *flags: str | Path, **options) -> None:
        super().__init__(PASSMUSTER, "review", "--listen=0", *flags, **options)

    def __enter__(self) -> Self:
        try:
            found = self.wait_until(lambda: re.search(r"the sink (\S+)\n.*:\n((https?://[^/\s]+)\S*)\n", self.log))
        except BaseException:
            self.kill()
            raise
        self.sink, self.link, self.url = found.groups()
        self.web = httpx.Client(base_url=self.url, headers={"Origin": self.url}, timeout=60)
        if "token=" in self.link:
            self.web.get(self.link)
        return self

    def __exit__(self, *exception: object) -> None:
        self.web.close()
        super().__exit__(*exception)

    def send(self, *cases: dict, **options) -> httpx.Response:
        return httpx.post(self.sink, content="\n".join(map(json.dumps, cases)), timeout=60, **options)


def case(output="I guarantee it.", *, failed=("ban",), namespace="support", time=None, **fields) -> dict:
    """As a scorer sends it, under a policy `replies` of the namespace."""
    settings = {"policy": "replies", "type": "not-contains", "layer": 1, "mode": "enforce", "severity": "critical"}
    failure = {"outcome": "fail", "score": 0, "threshold": 1, "message": "has a phrase", "choice": 0, "detail": {}}
    verdict = "block" if failed else "allow"
    review = {
        "version": 1,
        "trigger": "capture",
        "time": (datetime.fromtimestamp(time, UTC) if time else datetime.now(UTC)).isoformat(timespec="seconds"),
        "verdict": verdict,
        "policy": {"name": "replies", "namespace": namespace, "revision": "r1", "verdict": verdict, "aggregate": None},
        "reason_codes": [f"quality.assertion.{name}.below_threshold" for name in failed],
        "results": [settings | failure | {"name": name} for name in failed],
    }
    return {"output": output, "namespace": namespace, "id": uuid.uuid4().hex, "review": review} | fields


class Postgres:
    def __init__(self, port: int) -> None:
        self._url = f"postgresql://review@127.0.0.1:{port}"

    def new_database(self) -> str:
        with psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'review_{uuid.uuid4().hex}')}")
        return f"{self._url}/{name}?sslmode=disable"


@contextmanager
def postgres() -> Iterator[Postgres]:
    programs, port, folder = tool("postgres").parent, free_port(), Path(tempfile.mkdtemp(prefix="postgres-"))
    # It refuses to run as root. In a user namespace it has another id, and can still read what root has installed.
    as_user = ["unshare", f"--map-user={_NOBODY}", f"--map-group={_NOBODY}"] if os.geteuid() == 0 else []
    setup = [*as_user, programs / "initdb", "--no-sync", "-A", "trust", "-U", "review", "-E", "UTF8", "--locale=C"]
    listening = ["-p", str(port), "-h", "127.0.0.1", "-k", ""]
    try:
        subprocess.run([*setup, folder], check=True, capture_output=True)
        with Process(*as_user, programs / "postgres", "-D", folder, *listening) as server:
            server.wait_until(lambda: "ready to accept connections" in server.log)
            yield Postgres(port)
    finally:
        shutil.rmtree(folder)


_PROVIDER = """
const [port, callback, users] = process.argv.slice(1);
const groups = JSON.parse(users);
const claimsOf = (sub) => ({ sub, email: `${sub}@example.com`, groups: groups[sub] });
const { default: Provider } = await import("oidc-provider");
new Provider(`http://localhost:${port}`, {
  clients: [{ client_id: "review", client_secret: "the-secret", redirect_uris: [callback] }],
  claims: { openid: ["sub"], email: ["email"], profile: ["groups"] },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => claimsOf(sub) }),
}).listen(port, "127.0.0.1");
"""


@contextmanager
def sign_in_provider(page_url: str, groups: dict[str, list[str]]) -> Iterator[list[str]]:
    """A certified OpenID provider, at which each user has any password. Gives the flags for the review page."""
    port, project = free_port(), npm_project("oidc-provider@9")
    arguments = (str(port), f"{page_url}/signed-in", json.dumps(groups))
    with Process(tool("node"), "--input-type=module", "-e", _PROVIDER, *arguments, cwd=project) as provider:
        provider.wait_for_port(port)
        client = ["--oidc-client-id=review", "--oidc-client-secret=the-secret"]
        yield [f"--url={page_url}", f"--oidc-issuer=http://localhost:{port}", *client]
