"""Cases on their way in: from a real scorer, across a kill and a full disk."""

import json
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import httpx
import psutil
import pytest
from click.testing import CliRunner

from passmuster.cli.main import main
from passmuster.review.store.database import Database
from passmuster.review.store.reading import CaseReader
from passmuster.review.store.selection import DAY, Selection
from passmuster_operator.trust.certificates import CertificateSubject, renewed_authority, renewed_leaf
from testbed.policies import resource as policy
from testbed.processes import eventually
from testbed.review import RunningReview, case
from testbed.scorer import RunningScorer, write_yaml
from testbed.secured import mount


def stored(location):
    with closing(Database(str(location))) as database:
        return list(CaseReader(database).every(Selection(None)))


def test_what_was_acknowledged_survives_a_kill_and_a_repeat_is_stored_once(location):
    sent, acknowledged = [case() for _ in range(120)], set()
    with RunningReview(f"--database={location}") as review, ThreadPoolExecutor(8) as pool:

        def send(one):
            try:
                review.web.post("/v1/cases", content=json.dumps(one)).raise_for_status()
            except httpx.TransportError:
                return
            acknowledged.add(one["id"])
            if len(acknowledged) >= 40:
                review.popen.kill()

        del review.web.headers["Origin"]
        list(pool.map(send, sent))
    assert 40 <= len(acknowledged) < len(sent)
    assert acknowledged <= {one.decision_id for one in stored(location)}
    expired = case(time=stored(location)[0].time - 31 * DAY)
    with RunningReview(f"--database={location}") as review:
        assert review.send(*sent, expired).status_code == 204
    with RunningReview(f"--database={location}"):
        eventually(lambda: len(stored(location)) == len(sent))
    assert {one.decision_id for one in stored(location)} == {one["id"] for one in sent}


def test_a_scorer_sends_each_kind_of_case_and_tries_again_while_the_disk_is_full(tmp_path):
    database = tmp_path / "review.db"
    assertions = (
        {"type": "not-contains", "name": "ban", "config": {"value": "secret"}},
        {"type": "pii", "action": "redact", "scope": ["answer", "prompt"]},
        {"type": "length", "mode": "audit", "config": {"max": 40}},
        {"type": "not-contains", "name": "note", "severity": "warning", "config": {"value": "sorry"}},
    )
    policies = write_yaml(tmp_path / "policy.yaml", policy(*assertions, capture={"sink": "review", "passRate": 1}))
    kinds = {"A secret": "withheld", "Ask a@shop.example.org": "masked", "Long " * 9: "audit", "sorry": "flagged"}
    subject, now = CertificateSubject.service("passmuster-review", "passmuster", loopback=True), datetime.now(UTC)
    own = mount(tmp_path / "own", renewed_leaf({}, subject, renewed_authority({}, now), now) | {"token": b"t0ken"})
    files = {"cert": "tls.crt", "key": "tls.key", "token-file": "token"}
    secured = ["--sink-listen=0", *(f"--sink-{flag}={own / name}" for flag, name in files.items())]
    with RunningReview(f"--database={database}", *secured) as review:
        sink = {"endpoint": review.sink, "caFile": "own/ca.crt", "secretKeyRef": {"env": "TOKEN"}}
        providers = write_yaml(tmp_path / "providers.yaml", {"sinks": {"review": sink}})
        with RunningScorer("--policy", policies, "--providers", providers, env={"TOKEN": "t0ken"}) as scorer:
            for number, output in enumerate([*kinds, "Fine"]):
                scorer.post(json={"output": output, "id": str(number)}).raise_for_status()
            eventually(lambda: scorer.metric("sink_cases_total", result="delivered") == 5)
            found = sorted(stored(database), key=lambda one: one.decision_id)
            assert [one.whole.kind for one in found] == [*kinds.values(), "passed"]
            assert found[1].summary == "Ask [EMAIL]"

            # No file of the server may grow. Its own log is far shorter than the database's.
            process, unlimited = psutil.Process(review.popen.pid), resource.RLIM_INFINITY
            process.rlimit(resource.RLIMIT_FSIZE, (database.with_name("review.db-wal").stat().st_size, unlimited))
            scorer.post(json={"output": "Another secret"}).raise_for_status()
            review.wait_until(lambda: "could not be stored" in review.log)
            assert review.web.get("/cases").is_success
            process.rlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))
            eventually(lambda: scorer.metric("sink_cases_total", result="delivered") == 6)
        assert "secret" not in review.log


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--listen=[::]:0"], "off loopback the page needs sign-in"),
        (["--url=https://review.example.com"], "sign-in also needs --oidc-issuer"),
        (["--sink-listen=[::]:0"], "give --sink-token-file too"),
        (["--listen=0", "--database=mysql://db/review"], "must be a postgresql:// URL"),
    ],
)
def test_it_refuses_to_start_in_an_unsafe_way(flags, why):
    result = CliRunner().invoke(main, ["review", *flags])
    assert (result.exit_code, why in result.stderr) == (2, True), result.output
