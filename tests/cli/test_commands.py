import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from passmuster.authored.documents import dump_yaml
from passmuster.cli.main import main
from testbed.policies import resource
from testbed.processes import run

LABEL = {"type": "contains", "name": "has-source", "config": {"value": "Source:"}}
PACK = {
    "pack": {"name": "format"},
    "policies": {"chain": ["quality-scorer"]},
    "policy": {"quality-scorer": {"assertions": [LABEL]}},
}


def case(name, content, verdict, **expected):
    response = {"choices": [{"message": {"role": "assistant", "content": content}}]}
    given = {"messages": [{"role": "user", "content": "When?"}], "upstream_response": response}
    return {"name": name, "input": given, "expected": {"verdict": verdict, **expected}}


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("policy-config.yaml", PACK)
    return lambda *args, **kwargs: CliRunner().invoke(main, args, catch_exceptions=False, **kwargs)


def write(name, *documents):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(*documents) if name.endswith(".json") else dump_yaml(documents), "utf-8")


def test_a_mask_and_a_prompt_can_be_checked_tested_and_scored_again(cli):
    prompt, masked = {"stage": "prompt", "question": "I am ann@shop.example.org"}, "I am [EMAIL]"
    tests = [{"input": prompt, "expected": {"verdict": "redact", "replacement": one}} for one in (masked, "I am Ann")]
    write("policy-config.yaml", resource({"type": "pii", "action": "redact", "scope": ["prompt"]}, tests=tests))
    checked = cli("check", "--stage", "prompt", prompt["question"])
    assert (checked.exit_code, f"replacement: {masked}" in checked.output) == (1, True)
    assert [test["problems"] for test in json.loads(cli("test", "--json").output)["tests"]] == [
        [],
        ["expected the replacement 'I am Ann', got 'I am [EMAIL]'"],
    ]
    Path("cases.jsonl").write_text(json.dumps(prompt | {"review": {"version": 1}}))
    for source, results in (("cases.jsonl", "first.jsonl"), ("first.jsonl", "second.jsonl")):
        cli("batch", source, "-o", results)
        assert json.loads(Path(results).read_text())["replacement"] == masked


def test_check_exits_by_verdict(cli):
    assert cli("check", "Six. Source: hours").exit_code == 0
    blocked = cli("check", input="Six.\n")
    assert blocked.exit_code == 1
    assert 'has-source  "Source:" is missing' in blocked.stdout
    assert json.loads(cli("check", "--json", "").stdout)["verdict"] == "block"


def test_check_matches_only_when_given_a_namespace(cli):
    write("ns.yaml", resource(LABEL, namespace="support"))
    assert cli("check", "Six.", env={"PASSMUSTER_POLICY": "ns.yaml"}).exit_code == 1
    assert "no_policy" in cli("check", "-p", "ns.yaml", "--namespace", "sales", "Six.").stdout


def test_check_reads_bodies_and_requests_from_files(cli):
    write("body.json", case("", "Source: a", "allow")["input"]["upstream_response"])
    write("in.yaml", {"output": "Six."})
    assert cli("check", "--response", "body.json").exit_code == 0
    assert cli("check", "--input", "in.yaml").exit_code == 1


@pytest.mark.parametrize(
    ("args", "complaint"),
    [(("check", "-p", "absent.yaml", "x"), "absent.yaml: No such file"), (("check", "--var", "a", "x"), "NAME=VALUE")],
)
def test_bad_input_exits_with_2(cli, args, complaint):
    refused = cli(*args)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert complaint in refused.stderr


@pytest.mark.parametrize("command", ["test", "lint"])
def test_the_policy_variable_names_the_path(cli, command):
    assert "absent.yaml: No such file" in cli(command, env={"PASSMUSTER_POLICY": "absent.yaml"}).stderr


def test_finding_no_test_is_a_failure(cli):
    outcome = cli("test")
    assert outcome.exit_code == 1
    assert "No test was found" in outcome.stderr


def test_test_reports_each_way_of_being_wrong(cli):
    code = "quality.assertion.has_source.below_threshold"
    write("tests/a.json", case("right", "Six.", "block", reason_code=code, outcomes={"has-source": "fail"}))
    wrong = [
        case("verdict <&\x01", "Six.", "allow"),
        case("reason", "Six.", "block", reason_code="quality.too_large"),
        case("outcome", "Six.", "block", outcomes={"has-source": "pass"}),
        case("name", "Six.", "block", outcomes={"has-sorce": "fail"}),
    ]
    write("tests/more/b.yaml", wrong)
    outcome = cli("test", "--json", "--junit", "out/junit.xml")
    report = json.loads(outcome.stdout)
    assert (outcome.exit_code, report["passed"], report["failed"]) == (1, 1, 4)
    assert "did you mean 'has-source'" in report["tests"][-1]["problems"][0]
    assert len(ElementTree.parse("out/junit.xml").findall(".//failure")) == 4
    assert "tests/more/b.yaml:1: expected allow, got block" in cli("test").stdout


def test_each_folder_is_tested_against_its_own_policies(cli):
    write("packs/a/p.yaml", resource(LABEL, name="a"))
    write("packs/a/tests/t.json", case("a", "Source: x", "allow"))
    write("packs/b/p.yaml", resource({"type": "is-json"}, name="b", tests=[case("b", "{}", "allow")]))
    outcome = cli("test", "packs")
    assert (outcome.exit_code, outcome.stdout.splitlines()[-1]) == (0, "2 passed, 0 failed")


def test_lint_fails_a_policy_that_fails_its_own_tests(cli):
    outcome = cli("lint", "-", input=dump_yaml([resource(LABEL, tests=[case("wrong", "Six.", "allow")])]))
    assert outcome.exit_code == 1
    assert "spec.tests[0]: the test 'wrong' fails" in outcome.stdout


def test_lint_leaves_tests_that_need_a_model_to_test(cli):
    similar = {"type": "semantic-similarity", "config": {"reference": "hours"}}
    tests = [case("needs a model", "Source: x", "allow"), case("decided without", "Six.", "allow")]
    write("policy-config.yaml", resource(LABEL, similar, tests=tests))
    errors = [found for found in json.loads(cli("lint", "--json").stdout)["findings"] if found["level"] == "error"]
    assert ["decided without" in found["message"] for found in errors] == [True]


SPREAD = {"count": 9, "min": 0.1, "median": 0.5, "max": 0.9}
RECORD = {"good": SPREAD, "bad": SPREAD, "gap": 0.1, "threshold": 0.7, "model": "other", "date": "2030-01-01"}


@pytest.mark.parametrize(
    ("assertion", "remark", "strict_exit"),
    [
        (LABEL | {"threshold": 0}, "cannot fail", 1),
        ({"type": "not-regex", "config": {"pattern": "\bcat"}}, "backspace", 1),
        ({"type": "not-contains", "config": {"value": "“walnut”"}}, "curly quotes", 1),
        ({"type": "answer-relevance"}, "no calibration record", 0),
        ({"type": "answer-relevance", "calibration": RECORD}, "calibrated with other", 1),
        ({"type": "llm-rubric", "config": {"provider": "x", "rubric": "The answer is good and helpful."}}, "vague", 1),
        ({"type": "llm-rubric", "config": {"provider": "x", "rubric": "Names the refund date."}}, "0 warnings", 0),
    ],
)
def test_lint_points_out_weak_spots(cli, assertion, remark, strict_exit):
    write("policy-config.yaml", resource(assertion))
    assert cli("lint").exit_code == 0
    outcome = cli("lint", "--strict")
    assert (remark in outcome.stdout, outcome.exit_code) == (True, strict_exit)


@pytest.mark.parametrize(
    ("args", "absent"),
    [(["--help"], {"pydantic", "yaml"}), (["check", "Source: x"], {"grpc", "numpy", "httpx", "kubernetes", "jinja2"})],
)
def test_commands_import_only_what_they_use(cli, args, absent):
    code = f"""
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from passmuster.cli.main import main
main({args})"""
    imported = set(run(sys.executable, "-c", code).splitlines()[-1].split())
    assert imported & (absent | {"click"}) == {"click"}
