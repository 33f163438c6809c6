"""A report accounts for every row, and each figure leads to the cases behind it."""

import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster.authored.documents import dump_yaml
from passmuster.exchange.printed import parse_literal
from testbed.policies import resource
from testbed.provider import Reply

LETTERS = {"type": "contains-all", "name": "letters", "config": {"values": ["a", "b", "c", "d"]}}
IS_JSON = {"type": "is-json"}


def write_csv(name, *rows):
    with Path(name).open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)


def lines(cases):
    return [case["line"] for case in cases["cases"]]


def causes(release):
    return {
        (gate["gate"], cause["reason"]): lines(cause)
        for gate in release["gates"]
        for cause in gate["causes"]
        if gate["status"] == "hold"
    }


def test_failed_calls_lead_a_comparison_and_are_listed(bench, provider):
    bench.policy({"type": "length", "config": {"min": 1}})
    rows = [{"id": f"case-{n}", "question": f"q{n}"} for n in range(10)]
    flags = "--provider chat --prompt {{question}}"
    bench.batch(rows, "old.jsonl", flags)
    provider.script(lambda call: Reply(400) if call.prompt < "q6" else "fine")
    bench.batch(rows, "new.jsonl", flags, exits=1)
    headline, summary, *rest = bench.run("compare old.jsonl new.jsonl").stdout.splitlines()
    assert headline.startswith("Errors: 6 of 10 cases now, 0 before. Withheld of the 4 that both runs scored")
    assert summary.startswith("10 cases paired, 6 of them not scored")
    assert [line.split()[0] for line in rest if line.startswith("case-")] == [f"case-{n}" for n in range(6)]
    failed = bench.json("compare old.jsonl new.jsonl")["errors"]["cases"]
    assert [case["new"]["error"] for case in failed] == ["the provider answered with HTTP 400"] * 6


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize("asked", ["question", "id", "model"])
@pytest.mark.parametrize("damaged", ["b,{},timeout,", "b,{},-1,", "b,{},5,{broken", 'b,"{}"x,5,', "b,{},5,,more"])
def test_a_row_with_a_bad_cell_pairs_and_counts_as_an_error(bench, asked, damaged, suffix):
    bench.policy(IS_JSON)
    for name, row in (("old", "b,{},5,"), ("new", damaged)):
        Path("data.csv").write_text(f"{asked},output,latency_ms,request\na,[],5,\n{row}\nc,[1],5,\n")
        bench.run(f"batch data.csv -o {name}.{suffix}", exits=name == "new")
    found = bench.json(f"compare old.{suffix} new.{suffix}")
    assert (found["pairs"], lines(found["errors"]["only_new"])) == (3, [3])
    assert lines(bench.json(f"compare new.{suffix} old.{suffix}")["errors"]["only_old"]) == [3]
    bench.write("limits.json", [{"max_new_block_rate": "100%"}])
    held = bench.json(f"gate new.{suffix} --baseline old.{suffix} --limits limits.json", exits=1)
    assert causes(held) == {("errors", "failed"): [3]}


def test_a_bad_cell_does_not_hide_that_the_question_differs(bench):
    bench.policy(IS_JSON)
    bench.batch([{"question": "a", "output": "{}"}, {"question": "b", "output": "{}"}], "old.jsonl")
    rows = [{"question": "a", "output": "{}"}, {"question": "c", "output": "{}", "latency_ms": "timeout"}]
    bench.batch(rows, "new.jsonl", exits=1)
    assert "differ in: question" in bench.refused("compare old.jsonl new.jsonl")


def test_rows_that_a_new_policy_no_longer_matches_lead_a_comparison(bench):
    rows = [{"question": "q", "output": "{", "namespace": "shop"}]
    bench.policy(IS_JSON)
    bench.batch(rows, "old.jsonl")
    bench.policy(IS_JSON, match={"models": ["other"]})
    bench.batch(rows, "new.jsonl")
    assert bench.run("compare old.jsonl new.jsonl").stdout.startswith("Matched by no policy: 1 of 1 case now, 0 before")


def test_a_calibration_counts_each_row_that_it_leaves_out(bench):
    bench.policy(LETTERS, match={"models": ["chat"]})
    Path("data.csv").write_text(
        "output,label,namespace\nabcd,good,\nab,good,\nabc,bad,\na,bad,shop\na,,\na,so-so,\na,bad,,more\n"
    )
    found = bench.json("calibrate data.csv", exits=1)
    [scores] = found["graded"]
    assert (found["rows"], scores["unscored"]) == (7, 4)
    assert [(why["reason"][:17], lines(why)) for why in scores["unscored_reasons"]] == [
        ("no policy matches", [5]),
        ("the row has no 'l", [6]),
        ("'so-so' is not a ", [7]),
        ("4 cells under 3 c", [8]),
    ]
    assert lines(scores["current"]["good_failed"]) == [3]
    shown = bench.run("calibrate data.csv", exits=1).stdout
    assert "4 of 7 rows could not be used" in shown.splitlines()[0]
    assert "Of 7 rows: 2 good, 1 bad and 4 left out." in shown


def test_a_row_that_is_labelled_for_one_assertion_is_counted_for_the_other(bench):
    bench.policy(LETTERS, LETTERS | {"name": "again"})
    Path("data.csv").write_text("output,label,label.letters\nabcd,good,\na,bad,\nab,,bad\n")
    assert [scores["unscored"] for scores in bench.json("calibrate data.csv")["graded"]] == [0, 1]


def test_each_hold_names_its_cases(bench):
    bench.policy(IS_JSON, match={"models": ["chat"]})
    sound = {"output": "{}", "latency_ms": 10, "cost_usd": 0.1}
    changes = [{}, {"output": "{"}, {"latency_ms": 200}, {"latency_ms": 900}, {"cost_usd": None}, {"namespace": "x"}]
    rows = [sound | {"id": f"case-{n}"} | change for n, change in enumerate([*changes, {"output": None}], 1)]
    bench.batch(rows, exits=1)
    limits = {"minimum_evaluated": 7, "p95_latency_ms": 100, "mean_cost_usd": 1, "max_new_block_rate": "1%"}
    bench.write("limits.json", [limits])
    assert causes(bench.json("gate results.jsonl --limits limits.json", exits=1)) == {
        ("coverage", "no policy matches the row's namespace, labels and model"): [6],
        ("coverage", "not scored"): [7],
        ("schema", "failed"): [2],
        ("errors", "failed"): [7],
        ("latency", "over the limit"): [4, 3],
        ("cost", "not measured"): [5],
        ("block-rate", "newly withheld"): [2],
        ("block-rate", "unchecked"): [7],
    }
    shown = bench.run("gate results.jsonl --limits limits.json", exits=1).stdout
    assert "Over the limit: case-4, case-3." in shown


@pytest.mark.parametrize(
    ("cell", "documents"),
    [
        ("['Doc one.', 'Doc two.']", ["Doc one.", "Doc two."]),
        ("['Doc one.' \"It's two.\"\n 'Three.']", ["Doc one.", "It's two.", "Three."]),
        ("[{'content': 'a', 'source': None}\n {'content': 'b'}]", [{"content": "a", "source": None}, {"content": "b"}]),
        ("[1] It's a note, ['as'] written.", "[1] It's a note, ['as'] written."),
        ("[open('x')]", "[open('x')]"),
        ("('Doc one.', 'Doc two.')", ["Doc one.", "Doc two."]),
        ("(see 'below')", "(see 'below')"),
        ("[np.str_('a'), nan, None, 'b']", ["a", "", "", "b"]),
        ("[{'content': 'a', 'score': np.float64(0.5)}]", [{"content": "a", "score": 0.5}]),
        ("[{'content': 'a', 'pages': array([1, 2], dtype=object)}]", [{"content": "a", "pages": [1, 2]}]),
        ('[{"price": 3}]', '[{"price": 3}]'),
    ],
)
def test_a_list_as_pandas_saves_it_is_a_list_of_documents(bench, cell, documents):
    bench.policy(IS_JSON)
    write_csv("data.csv", ["output", "context", "vars"], ["{}", cell, "{'vip': True}"])
    bench.run("batch data.csv -o results.jsonl")
    [result] = bench.read("results.jsonl")
    assert (result["context"], result["vars"]) == (documents, {"vip": True})


def test_a_list_of_blanks_is_no_evidence_and_a_shortened_list_is_refused(bench):
    bench.policy({"type": "abstains-without-evidence"})
    cells = ["['']", "[]", "['Paris is the capital.']", "['a' ... 'z']"]
    write_csv("data.csv", ["output", "context"], *(["Paris is the capital.", cell] for cell in cells))
    assert "data.csv:5: 'context' looks like a list" in bench.run("batch data.csv -o results.jsonl", exits=1).stderr
    assert [result["verdict"] for result in bench.read("results.jsonl")] == ["block", "block", "allow", None]


@given(st.lists(st.text() | st.dictionaries(st.text(), st.none() | st.booleans() | st.text(), max_size=2), max_size=4))
def test_a_list_is_read_back_however_it_was_printed(items):
    for printed in (json.dumps(items), repr(items), "[" + "\n ".join(map(repr, items)) + "]"):
        assert parse_literal(printed) == items


@pytest.mark.parametrize("cell", ["[{'text': 'a'}, {'text': 'b'}]", "[Document(page_content='')]", "[‘a’, ‘b’]"])
def test_a_list_of_other_objects_is_not_taken_for_one_document(bench, cell):
    bench.policy(IS_JSON)
    write_csv("data.csv", ["output", "context"], ["{}", cell])
    assert "'context' looks like a list, but not one of texts" in bench.refused("batch data.csv -o results.jsonl")


def test_an_empty_answer_in_a_table_of_one_column_is_a_row(bench):
    bench.policy(IS_JSON)
    write_csv("data.csv", ["output"], ["{}"], [""], [], ["{}"])
    assert bench.json("batch data.csv -o results.jsonl")["verdicts"] == {"block": 1, "allow": 2}


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_results_that_are_scored_again_keep_their_errors_and_can_be_asked_again(bench, provider, suffix):
    bench.policy(IS_JSON)
    bench.batch(
        [{"output": "{}"}, {"question": "Why?", "output": "{}", "latency_ms": "timeout"}], f"old.{suffix}", "", 1
    )
    bench.run(f"batch old.{suffix} -o again.jsonl", exits=1)
    assert [row["error"] for row in bench.read("again.jsonl")] == [None, "'latency_ms' must be a number, not 'timeout'"]
    bench.run(f"batch old.{suffix} --provider chat --prompt {{{{question}}}} -o asked.jsonl", exits=1)
    assert bench.read("asked.jsonl")[1]["output"] == "You said: Why?"


def test_checks_that_could_not_tell_are_in_the_headline(bench, provider):
    provider.script(Reply(401))
    bench.policy({"type": "llm-rubric", "mode": "audit", "config": {"provider": "chat", "rubric": "Is kind."}})
    assert bench.batch([{"output": "Hello"}])["with_check_errors"] == 1
    headline = bench.run("batch data.jsonl -o results.html").stdout.splitlines()[0]
    assert headline == "0 of 1 answer withheld; a check could not tell on 1"


def words_of(report):
    return " ".join(re.sub("<[^>]*>", " ", Path(report).read_text()).split())


def chat(*texts):
    return {"messages": [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]}


@pytest.mark.parametrize("reworded", ["Shall I?", "May I?"])
def test_conversations_that_end_alike_pair_by_their_earlier_turns_and_show_them(bench, reworded):
    bench.policy(IS_JSON)
    answers = {"Cancel it": "{}", "Book it": "no"}
    old = [{"request": chat(wish, "Shall I?", "Yes"), "output": answer} for wish, answer in answers.items()]
    new = [{"request": chat(wish, reworded, "Yes"), "output": answer} for wish, answer in reversed(answers.items())]
    bench.batch(old, "old.jsonl", "-o old.html")
    bench.batch(new, "new.jsonl")
    assert not any(kind["count"] for kind in bench.json("compare old.jsonl new.jsonl")["flips"].values())
    transcript = "user: Book it\nassistant: Shall I?\nuser: Yes"
    assert "user Book it assistant Shall I? user Yes" in words_of("old.html")
    Path("limits.yaml").write_text("minimum_evaluated: 1")
    bench.run("gate old.jsonl --limits limits.yaml --export-sample sample.jsonl", exits=1)
    assert transcript in [row["question"] for row in bench.read("sample.jsonl")]


def test_a_calibration_counts_the_rows_whose_namespace_has_the_wrong_labels(bench):
    bench.policy(LETTERS, kind="ClusterQualityPolicy", match={"namespaceSelector": {"matchLabels": {"tier": "gold"}}})
    rows = [{"output": "abcd", "label": "good"}, {"output": "a", "label": "bad"}]
    bench.write("data.jsonl", [*rows, rows[0] | {"namespace": "plain"}])
    assert [lines(cases) for cases in bench.json("calibrate data.jsonl", exits=1)["unusable"]] == [[3]]


def test_a_card_shows_each_choice_that_is_masked_and_the_phrase_that_was_found(bench):
    bench.policy({"type": "not-contains-any", "action": "redact", "config": {"values": ["globex", "initech"]}})
    choices = [{"index": n, "message": {"content": text}} for n, text in enumerate(("A Globex", "B", "C Initech"))]
    bench.batch([{"response": {"choices": choices}}], flags="-o results.html")
    page = words_of("results.html")
    assert all(shown in page for shown in ("A [REDACTED]", "C [REDACTED]", "“Globex”"))
    assert "choice 2 of 3" not in page


def test_hundreds_of_assertions_get_no_columns_of_their_own_and_lose_no_result(bench):
    policies = [resource(IS_JSON, name=f"p{number}", namespace=f"n{number}") for number in range(251)]
    Path("policy-config.yaml").write_text(dump_yaml(policies))
    bench.batch([{"namespace": "n7", "output": "no"}, {"output": 1, "latency_ms": "?"}], "a.csv", "-o a.jsonl", exits=1)
    assert "outcome." not in Path("a.csv").read_text()
    assert bench.json("compare a.csv a.jsonl")["checks"]["n7/p7/is-json"]["old"]["count"] == 1
