"""The decision log of a running scorer, and `passmuster explain` on what it wrote."""

import gzip
import json
import os

import pytest
import yaml
from click.testing import CliRunner

from passmuster.application.scorer import Scorer
from passmuster.cli.main import main
from passmuster.engine import drive
from passmuster.engine.engine import Engine
from passmuster.score_request import Exchange
from passmuster.telemetry.decision_log import LINE_BYTES, WINDOW_SECONDS, Allowance, DecisionLog
from passmuster.telemetry.metrics import Metrics
from testbed.policies import compiled, resource
from testbed.processes import eventually
from testbed.scorer import RunningScorer, write_yaml
from testbed.turns import response_of

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


def ban(word, **settings):
    return {"type": "not-contains", "name": f"no-{word}", "config": {"value": word}, **settings}


POLICIES = [
    resource(ban("red"), ban("blue", mode="audit"), ban("green", mode="shadow"), namespace="team", version="1.2"),
    resource({"type": "pii"}, name="baseline", kind="ClusterQualityPolicy"),
    resource(ban("red"), ban("pink", action="redact", mask="***"), namespace="masking"),
    resource(ban("red", action="drop", tools=["*"]), namespace="agent"),
]


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    with RunningScorer("--policy", write_yaml(tmp_path_factory.mktemp("log") / "p.yaml", *POLICIES)) as running:
        yield running


def lines_in(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def logged(scorer, **request):
    headers = {"traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"}
    id = scorer.post(json={"namespace": "team", **request}, headers=headers).json()["id"]
    return eventually(lambda: next((line for line in lines_in(scorer.log) if line.get("id") == id[:128]), None))


def explain(*arguments, **options):
    return CliRunner().invoke(main, ["explain", *map(str, arguments)], catch_exceptions=False, **options)


def test_a_block_is_logged_with_its_causes_and_none_of_its_text(scorer):
    request = {"output": "Zebra red, maria.lopez@globex.com", "question": "Yak?", "context": ["Walrus."]}
    line = logged(scorer, labels={"app": "desk"}, model="gpt-5", vars={"a": "Vole"}, **request)
    assert (line["verdict"], line["namespace"], line["labels"]) == ("block", "team", {"app": "desk"})
    assert (line["trace_id"], line["model"]) == (TRACE, "gpt-5")
    by_name = {policy["name"]: policy for policy in line["policies"]}
    assert (by_name["p"]["version"], len(by_name["p"]["revision"])) == ("1.2", 12)
    assert [one["name"] for one in by_name["p"]["assertions"]] == ["no-red"]
    assert "email" in by_name["baseline"]["assertions"][0]["message"]
    assert not [word for word in ("Zebra", "maria", "Yak", "Walrus", "Vole") if word in scorer.log]


def test_a_dropped_call_is_explained_by_its_tool_and_its_rule(scorer):
    calls = [{"tool": "paint", "arguments": {"colour": "Zebra red"}}, {"tool": "rest"}]
    line = logged(scorer, namespace="agent", response=response_of(calls))
    (failure,) = line["policies"][0]["assertions"]
    assert (failure["name"], failure["tools"], failure["action"]) == ("no-red", ["paint"], "drop")
    said = explain(line["id"], "--file", "-", input=scorer.log).stdout
    assert "was delivered without its call of paint" in said and "Zebra" not in scorer.log
    (exception,) = json.loads(explain(line["id"], "--json", "--file", "-", input=scorer.log).stdout)[0]["exceptions"]
    assert (exception["spec"]["assertions"], exception["spec"]["tools"]) == (["no-red"], ["paint"])


def test_audit_and_shadow_failures_are_logged_and_a_clean_allow_is_not(scorer):
    clean = scorer.post(json={"namespace": "team", "output": "fine"}).json()["id"]
    audited, shadowed = logged(scorer, output="blue"), logged(scorer, output="green")
    assert (audited["verdict"], audited["audit_verdict"]) == ("allow", "block")
    assert shadowed["policies"][0]["assertions"][0]["mode"] == "shadow"
    assert clean not in scorer.log
    said = explain(audited["id"], "--file", "-", input=scorer.log).stdout
    assert "was delivered" in said and "in audit mode, so it did not count" in said and "policyRef" not in said


def test_the_exceptions_that_explain_offers_waive_that_decision_and_no_other(scorer, tmp_path):
    call = {"namespace": "team", "output": "red, maria.lopez@globex.com", "labels": {"app": "yes", "n": "1: [a"}}
    id = logged(scorer, **call)["id"]
    exceptions = yaml.safe_load_all(explain(id, "-f", "-", "--exception", input=scorer.log).stdout)
    waived = Scorer.from_path(write_yaml(tmp_path / "p.yaml", *POLICIES, *exceptions))
    assert waived.score(**call).verdict == "allow"
    assert waived.score(**call | {"labels": {}}).verdict == waived.score(**call | {"namespace": "b"}).verdict == "block"


@pytest.mark.parametrize(
    ("output", "fate", "waived"), [("pink", "parts of it masked", "no-pink"), ("pink and red", "blocked", "no-red")]
)
def test_a_mask_is_explained_and_is_not_waived_along_with_a_block(scorer, output, fate, waived):
    id = logged(scorer, namespace="masking", output=output)["id"]
    assert fate in explain(id, "-f", "-", input=scorer.log).stdout
    exception = yaml.safe_load(explain(id, "-f", "-", "--exception", input=scorer.log).stdout)
    assert exception["spec"]["assertions"] == [waived]


def test_ids_that_begin_alike_give_exceptions_that_do_not_replace_each_other(scorer):
    ids = [logged(scorer, output="red", id=f"request-2030-{number}")["id"] for number in (1, 2)]
    first, second = (yaml.safe_load(explain(id, "-f", "-", "--exception", input=scorer.log).stdout) for id in ids)
    assert first["metadata"]["name"] != second["metadata"]["name"]


def test_an_unreadable_response_is_explained_with_no_offer_to_waive_every_check(scorer):
    id = logged(scorer, response="<html>")["id"]
    said = explain(id, "-f", "-", input=scorer.log).stdout
    assert "could not be read" in said and "policyRef" not in said


def test_what_a_caller_chooses_cannot_forge_a_line_or_reach_the_terminal(scorer):
    id = 'a"\n{"event":"passmuster.decision"}\x1b[2J é' + "x" * 200
    line = logged(scorer, output="red", id=id, labels={"a": "\x1b[2J", "b": "c" * 5000, "d": "e"}, model="two words")
    assert (line["labels"], line["truncated"], line["model"]) == ({"d": "e"}, True, "other")
    said = explain(id, "-f", "-", input=scorer.log, color=True)
    assert said.exit_code == 0 and "\x1b" not in said.stdout


SAVED = {
    "prefixed.log": lambda line: f"[pod/a/scorer] 2030-01-01T00:00:00Z stdout F {line}\r\n".encode("utf-8-sig"),
    "wrapped.json": lambda line: json.dumps({"log": f"{line}\n", "stream": "stdout"}).encode(),
    "parsed.jsonl": lambda line: json.dumps({"body": json.loads(line)}, sort_keys=True).encode(),
    "powershell.txt": lambda line: f"ready\r\n{line}\r\n".encode("utf-16"),
    "rotated.log.gz": lambda line: gzip.compress(b"\xff{ passmuster.decision\n" + line.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_explain_reads_a_log_as_it_is_saved(scorer, tmp_path, name):
    line = logged(scorer, output="red")
    (tmp_path / name).write_bytes(SAVED[name](json.dumps(line)))
    (found,) = json.loads(explain(f" {line['id']}", "-f", tmp_path / name, "--json").stdout)
    assert found.items() >= line.items()


def test_past_its_rate_every_decision_is_either_logged_or_counted(tmp_path):
    with RunningScorer("--policy", write_yaml(tmp_path / "p.yaml", *POLICIES), "--decision-log-rate=2") as scorer:
        ids = [scorer.post(json={"namespace": "team", "output": "red"}).json()["id"] for _ in range(150)]
        dropped = scorer.metric("dropped_total", queue="decision_log")
    lines = lines_in(scorer.log)
    kept = {line["id"] for line in lines if "id" in line}
    assert 0 < dropped == 150 - len(kept) == sum(line.get("count", 0) for line in lines)
    missing = explain(min(set(ids) - kept), "-f", "-", input=scorer.log)
    assert (missing.exit_code, f"among the {dropped:g} that were dropped" in missing.stderr) == (1, True)


def test_a_flood_in_one_namespace_leaves_room_for_the_others():
    allowance = Allowance(100)
    assert sum(allowance.take("loud", 0) for _ in range(1000)) == 100
    assert allowance.take("quiet", 1)
    assert sum(allowance.take(f"made-up-{n}", 2) for n in range(1000)) == 99
    assert allowance.take("loud", WINDOW_SECONDS)


def blocked(*policies):
    evaluation = Engine(policies).evaluate(Exchange({"output": "red"}))
    return evaluation, drive.finish(evaluation, 60)


async def test_a_reader_that_stalls_holds_nothing_up():
    (reading, writing), metrics = os.pipe(), Metrics()
    log, call = DecisionLog(1_000_000, metrics, writing), blocked(compiled(ban("red")))
    for _ in range(5000):
        log.record(*call, "http", None)
    assert metrics.dropped["decision_log",] > 2000
    os.close(reading)
    await log.close(float("inf"))
    os.close(writing)


async def test_a_line_is_bounded_and_keeps_what_decided(tmp_path):
    noise = [
        {"type": "contains", "name": f"{n}" + "é" * 90, "mode": "audit", "config": {"value": "ü" * 99}}
        for n in range(40)
    ]
    policies = [*(compiled(*noise, name=f"p{n}") for n in range(40)), compiled(*noise, ban("red"), name="strict")]
    with (tmp_path / "log").open("wb") as file:
        log = DecisionLog(1, Metrics(), file.fileno())
        log.record(*blocked(*policies), "http", None)
        await log.close(float("inf"))
    written = (tmp_path / "log").read_bytes()
    line = json.loads(written)
    assert len(written) <= LINE_BYTES and line["truncated"]
    assert (line["policies"][0]["name"], line["policies"][0]["assertions"][0]["name"]) == ("strict", "no-red")
