import csv
import json
import os
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster import Scorer
from passmuster.workbench.runs.results import Record, read_results
from passmuster.workbench.runs.writers import csv_writer
from testbed.provider import Reply, completion

SOURCE = {"type": "contains", "name": "source", "config": {"value": "Source:"}}
JUDGE = {"type": "llm-rubric", "name": "tone", "config": {"provider": "chat", "rubric": "Names a next step."}}
AWKWARD = [
    {"id": "=1+1", "question": "'quoted", "output": '=HYPERLINK("x");@a\r\n"b"', "topic": "-1", "n": 3},
    {"output": "Source: é", "context": [{"content": "a", "source": "b"}], "labels": {"app": "x"}, "later": "yes"},
    {"response": completion("Source: a body"), "latency_ms": 12.5, "cost_usd": 1e-7, "context": {"content": "c"}},
    {"output": ""},
]


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_each_row_gets_the_decision_of_the_python_api(bench):
    bench.policy({"type": "contains", "config": {"value": "{{city}}"}})
    Path("data.csv").write_text("id,output,City\na,To Oslo,Oslo\nb,To Rome,Oslo\nc,To Rome,\n")
    summary = bench.json("batch data.csv -o results.jsonl")
    assert summary["checks"] == {"contains": {"pass": 1, "fail": 1, "error": 1}}
    scorer = Scorer.from_path("policy-config.yaml")
    for row in bench.read("results.jsonl"):
        assert scorer.score(id=row["id"], output=row["output"], vars=row.get("vars")).to_dict().items() <= row.items()


def test_a_bad_row_is_reported_and_kept_and_the_run_goes_on(bench):
    bench.policy(SOURCE)
    Path("data.jsonl").write_text('{"output": "Source: a"}\nnonsense\n{"question": "?"}\n{"output": "b"}\n')
    errors = bench.run("batch data.jsonl -o results.csv", exits=1).stderr
    assert "data.jsonl:2: not valid JSON" in errors
    assert "data.jsonl:3: give one of 'output'" in errors
    written = [(row["line"], row["verdict"], bool(row["error"])) for row in table("results.csv")]
    assert written == [("1", "allow", False), ("2", "", True), ("3", "", True), ("4", "block", False)]


def test_csv_results_hold_no_formula(bench):
    bench.policy(SOURCE)
    bench.batch(AWKWARD, "results.csv")
    first = table("results.csv")[0]
    assert (first["id"], first["vars.topic"], first["outcome.source"]) == ("'=1+1", "'-1", "fail")
    assert first["output"] == '\'=HYPERLINK("x");\'@a\r\n"b"'


def test_csv_and_jsonl_results_read_back_alike(bench):
    bench.policy(SOURCE)
    bench.batch(AWKWARD, "results.csv -o results.jsonl")
    from_csv, from_jsonl = (
        [
            (one.case(), one.output, one.model, one.fields.get("cost_usd"), one.judged.decision)
            for one in read_results(path)
        ]
        for path in (Path("results.csv"), Path("results.jsonl"))
    )
    assert from_csv == from_jsonl
    assert [row[1] for row in from_csv] == [AWKWARD[0]["output"], "Source: é", "Source: a body", ""]


@given(
    st.text(max_size=12), st.dictionaries(st.text("aA _.,\n=", max_size=3), st.text("a ='\n", max_size=3), max_size=3)
)
def test_any_answer_and_variables_survive_a_csv(tmp_path_factory, output, variables):
    record = Record(1, {"question": "q", "output": output, "vars": variables}, output, error="not scored")
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("wb") as stream:
        csv_writer(stream, [], variables)(record)
    [read] = read_results(path)
    assert (read.output, read.case()) == (output, record.case())


@pytest.mark.parametrize("first", ["first.csv", "first.jsonl"])
def test_results_can_be_scored_again_by_another_policy(bench, first):
    bench.policy(SOURCE)
    bench.batch(AWKWARD, first)
    bench.policy({"type": "starts-with", "config": {"value": "="}})
    bench.run(f"batch {first} -o second.jsonl")
    assert [row["verdict"] for row in bench.read("second.jsonl")] == ["allow", "block", "block", "block"]
    assert bench.json(f"compare {first} second.jsonl")["pairs"] == 4


def test_rows_from_a_review_sink(bench):
    bench.policy(SOURCE)
    review = {"review": {"version": 1, "verdict": "block"}}
    bodies = [completion("No source"), "", "<html>502</html>"]
    bench.batch([{"response": body, "context": [{"content": "a", "source": None}]} | review for body in bodies])
    codes = [record.judged.decision["reason_code"] for record in read_results(Path("results.jsonl"))]
    assert codes == ["quality.assertion.source.below_threshold", *["quality.unreadable_response"] * 2]


def test_an_input_is_never_replaced(bench):
    bench.policy(SOURCE)
    Path("data.csv").write_text("output\na\n")
    os.link("data.csv", "alias.csv")
    for out in ("data.csv", "./alias.csv", "a.csv -o a.csv"):
        assert "would replace" in bench.refused(f"batch data.csv -o {out}")
    assert Path("data.csv").read_text() == "output\na\n"


def test_a_run_that_fails_leaves_earlier_results_alone(bench):
    bench.policy(SOURCE)
    bench.batch([{"output": "a"}])
    before = {path: path.read_bytes() for path in Path().glob("*results*")}
    bench.write("data.jsonl", [{"answer": "a"}])
    assert "no row could be scored" in bench.refused("batch data.jsonl -o results.jsonl")
    assert {path: path.read_bytes() for path in Path().glob("*results*")} == before


def test_a_condemned_answer_costs_no_judge_call_unless_asked(bench, provider):
    bench.policy(SOURCE, JUDGE)
    assert bench.batch([{"output": "a"}])["checks"]["tone"] == {"skipped": 1}
    assert not provider.calls
    provider.script(json.dumps({"reason": "", "grade": 1}))
    assert bench.batch([{"output": "a"}], flags="--no-skip")["checks"]["tone"] == {"fail": 1}
    [row] = bench.read("results.jsonl")
    assert row["reason_codes"] == ["quality.assertion.source.below_threshold"]
    assert row["results"][1]["mode"] == "enforce"


def test_the_summary_says_why_a_check_could_not_tell(bench, provider):
    bench.policy(JUDGE)
    provider.script(Reply(401))
    bench.write("data.jsonl", [{"output": "a"}])
    assert "HTTP 401; check its key" in bench.run("batch data.jsonl -o results.csv").stdout


def test_memory_does_not_grow_with_the_rows(bench):
    bench.policy(SOURCE)

    def peak(count):
        bench.write("data.jsonl", ({"output": f"{n} {'Source:' * (n % 2)}", "topic": n} for n in range(count)))
        tracemalloc.start()
        bench.run("batch data.jsonl -o results.csv")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(900) + 50_000 > peak(2500)


def test_a_variable_that_the_first_row_leaves_empty_keeps_its_column(bench):
    bench.policy(SOURCE)
    Path("data.csv").write_text("output,topic\na,\nb,hours\n")
    bench.run("batch data.csv -o results.csv")
    assert [row["vars.topic"] for row in table("results.csv")] == ["", "hours"]


def test_rows_that_no_policy_matches_are_not_passed_off_as_checked(bench):
    bench.policy(SOURCE, match={"models": ["gpt-*"]})
    assert bench.batch([{"output": "a", "namespace": "shop"}, {"output": "a"}])["unmatched"] == 1
    assert "Allowed unchecked: 1 row" in bench.run("batch data.jsonl -o results.csv").stdout


def test_no_file_of_the_workbench_is_taken_for_a_policy_in_the_same_folder(bench):
    bench.policy({"type": "contains-all", "name": "facts", "config": {"values": ["a", "b"]}})
    bench.batch([{"output": "a", "label": "bad"}, {"output": "ab", "label": "good"}])
    Path("limits.yaml").write_text("{unsupported_claims: 1, gate_assertions: {claims: [facts]}}")
    for command in (
        "calibrate data.jsonl -o records.yaml",
        "gate results.jsonl --limits limits.yaml",
        "compare results.jsonl results.jsonl",
        "advise results.jsonl",
    ):
        bench.write(f"{command.split()[0]}.json", [bench.json(command)])
    assert bench.json("batch -p . data.jsonl -o again.csv")["verdicts"] == {"block": 1, "allow": 1}
