"""What the import writes, and what it says about the rest."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster import Scorer
from passmuster.workbench.promptfoo.values import split_list

KEPT = {"type": "contains", "value": "Source:"}


def config(*asserts, **default):
    return {"prompts": ["x"], "defaultTest": {"assert": list(asserts), **default}}


def test_defaults_alone_make_one_policy_for_all_traffic(convert):
    result = convert(config(KEPT, {"type": "icontains", "value": "{{city}}", "metric": "Names the city"}))
    assert result.stderr == ""
    assert [document["spec"] for document in result.documents] == [
        {
            "assertions": [
                {"type": "contains", "name": "contains", "config": {"value": "Source:", "caseSensitive": True}},
                {"type": "contains", "name": "names-the-city", "config": {"value": "{{city}}", "caseSensitive": False}},
            ]
        }
    ]


def test_tests_that_differ_only_in_variables_share_a_policy(convert, tmp_path):
    tests = [{"vars": {"n": n}, "assert": [{"type": "contains", "value": "{{n}}"}]} for n in range(500)]
    result = convert({"tests": tests}, options=["--rows", tmp_path / "rows.jsonl", "--to", "pack"])
    assert [document["pack"]["name"] for document in result.documents] == ["promptfoo"]
    assert json.loads((tmp_path / "rows.jsonl").read_text().splitlines()[7]) == {
        "id": "8-test",
        "namespace": "default",
        "labels": {},
        "vars": {"n": 7},
    }


@pytest.mark.parametrize(
    ("assertion", "why"),
    [
        ({"type": "contains-json"}, "no counterpart of `contains-json`"),
        ({"type": "not-llm-rubric", "value": "rude"}, "no counterpart"),
        ({"type": "regex", "value": "a(?!b)"}, "look-around"),
        ({"type": "regex", "value": "a{2000}"}, "not a valid RE2 pattern"),
        ({"type": "contains", "value": "a", "transform": "output.trim()"}, "transform"),
        ({"type": "contains", "value": "{{ name | upper }}"}, "Nunjucks"),
        ({"type": "contains", "value": "{{env.HOME}}"}, "environment variable"),
        ({"type": "contains", "value": "file://absent.txt"}, "No such file"),
        ({"type": "contains", "value": "file://make.js"}, "no code is run"),
        ({"type": "contains"}, "no value"),
        ({"type": "contains-any", "value": '"open, quote'}, "not closed"),
        ({"type": "latency"}, "no threshold"),
        ({"type": "javascript", "value": "output.length < 9"}, "runs no code"),
    ],
)
def test_what_cannot_be_carried_over_is_listed_and_judges_nothing(convert, assertion, why):
    result = convert(config(KEPT, assertion), options=["--strict"], exit_code=1)
    (note,) = result.stderr.splitlines()
    assert note.startswith("left out: defaultTest.assert[1]: ")
    assert why in note
    assert result.stdout.startswith(f"# {note}\n")
    assert [one["name"] for one in result.documents[0]["spec"]["assertions"] if one.get("enabled", True)] == [
        "contains"
    ]


@pytest.mark.parametrize(
    ("assertion", "type", "threshold", "options"),
    [
        ({"type": "rouge-n", "value": "a b"}, "rouge", 0.75, {"reference": "a b", "variant": "rouge-1"}),
        ({"type": "gleu", "value": "a b"}, "gleu", 0.5, {"reference": "a b"}),
        ({"type": "meteor", "value": "a b", "threshold": 0}, "meteor", 0, {"reference": "a b"}),
        ({"type": "similar", "value": "a b"}, "semantic-similarity", 0.75, {"reference": "a b"}),
        ({"type": "answer-relevance"}, "answer-relevance", 0.5, {}),
        ({"type": "context-faithfulness", "threshold": 0.9}, "context-faithfulness", 0.9, {}),
        ({"type": "not-is-refusal"}, "is-refusal", None, {"expected": False}),
        ({"type": "moderation"}, "moderation", None, {}),
        ({"type": "llm-rubric", "value": "Kind"}, "llm-rubric", None, {"rubric": "Kind", "provider": "judge"}),
        ({"type": "g-eval", "value": ["A", "B"]}, "llm-rubric", 0.7, {"rubric": "A\nB", "provider": "judge"}),
        ({"type": "factuality", "value": "Six"}, "llm-match", None, {"reference": "Six", "provider": "judge"}),
        ({"type": "word-count", "value": {"max": 5000}}, "word-count", None, {"max": 5000}),
    ],
)
def test_a_near_counterpart_keeps_promptfoos_threshold_and_is_marked(convert, assertion, type, threshold, options):
    result = convert(config(assertion), options=["--strict"])
    (written,) = result.documents[0]["spec"]["assertions"]
    assert (written["type"], written.get("threshold"), written["config"]) == (type, threshold, options)
    assert result.stderr.startswith("changed: defaultTest.assert[0]: ")


def test_measurements(convert):
    limits = [{"type": "latency", "threshold": 900}, {"type": "cost", "threshold": 0.01}]
    result = convert(config(*limits, {"type": "finish-reason", "value": "STOP"}))
    options = [one["config"] for one in result.documents[0]["spec"]["assertions"]]
    assert options == [{"maxMs": 900}, {"maxUsd": 0.01}, {"allowed": ["stop"]}]


def test_a_mean_that_lost_a_member_says_so(convert):
    assert "mean of the assertions that are left" in convert(config(KEPT, {"type": "is-sql"}, threshold=0.5)).stderr


def test_tests_that_are_made_by_code_or_live_elsewhere_are_listed(convert):
    tests = ["file://make.py:tests", "https://sheets.example/1", {"path": "file://make.js"}]
    notes = convert(config(KEPT) | {"tests": tests}).stderr.splitlines()
    assert [note.split(": ")[:2] for note in notes] == [["left out", f"tests[{index}]"] for index in range(3)]


@pytest.mark.parametrize(
    "sheet",
    [
        "\ufeffcity,__expected\r\nRome,Rome\r\n,\r\n",
        "a;__expected\nb;Rome\n",
        "a\t__expected\nb\tRome",
        "a, __expected, __threshold\nb, Rome, ",
    ],
)
def test_a_sheet_as_a_spreadsheet_saves_it(convert, tmp_path, sheet):
    (tmp_path / "tests.csv").write_bytes(sheet.encode())
    (policy,) = convert({"tests": "file://tests.csv"}).documents
    assert policy["spec"]["assertions"] == [{"type": "regex", "name": "equals", "config": {"pattern": "^Rome$"}}]


@pytest.mark.parametrize("sheet", ["Tests\ncity,__expected\na,b\n", "__Expected\nb\n"])
def test_a_sheet_whose_assertions_would_be_missed_is_listed(convert, tmp_path, sheet):
    (tmp_path / "tests.csv").write_text(sheet)
    assert "must head a column" in convert(config(KEPT) | {"tests": "file://tests.csv"}).stderr


def test_a_note_cannot_break_out_of_its_comment(convert):
    result = convert(config(KEPT, {"type": "x\n---\nkind: Secret\u2028a: b"}))
    assert [document["kind"] for document in result.documents] == ["QualityPolicy"]


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (config({"type": "is-sql"}), "no assertion can be carried over"),
        (config(), "its tests have no assertion to import"),
        (config(KEPT, threshold=2), "no answer can reach its threshold"),
        (config(KEPT, options={"transform": "output.x"}), "transform"),
        (config({"value": "a"}), "defaultTest.assert[0].type: this key is required"),
        ({"tests": [{"assert": "contains"}]}, "tests[0].assert: must be a list"),
        ({"tests": [{"vars": 3}]}, "must be a mapping"),
        ({"tests": [{"$ref": "#/absent"}]}, "names nothing"),
        ({"tests": [{"$ref": "#/tests/0"}]}, "leads back to itself"),
        ({"tests": [{"vars": {name: list("abcdefghij") for name in "uvwxyz"}}]}, "limit of 100,000 tests"),
    ],
)
def test_a_config_that_gives_no_policy_is_an_error(convert, given, why):
    assert why in convert(given, exit_code=2).stderr


@given(st.lists(st.text()))
def test_quoted_fields_come_back_whole(fields):
    quoted = ['"{}"'.format(field.replace("\\", "\\\\").replace('"', '""')) for field in fields]
    assert split_list(" , ".join(quoted)) == fields


def test_the_assertions_of_a_lone_test_judge_all_traffic(convert, tmp_path):
    convert({"tests": [{"assert": [KEPT]}]}, options=["-o", tmp_path / "policy.yaml"])
    assert Scorer.from_path(tmp_path / "policy.yaml").score(output="At six.", namespace="shop").verdict == "block"


def test_a_policy_that_needs_a_label_is_never_written_without_a_note(convert):
    assert "matches the label" in convert({"tests": [{"assert": [KEPT]}, {"vars": {"a": 1}}]}).stderr


def test_the_rows_and_the_policy_cannot_replace_each_other(convert, tmp_path):
    both = ["-o", tmp_path / "out", "--rows", tmp_path / "out"]
    assert "would replace" in convert(config(KEPT), options=both, exit_code=2).stderr


def kept(result):
    return [one["config"] for document in result.documents for one in document["spec"]["assertions"]]


@pytest.mark.parametrize(
    "given",
    [
        config({"$ref": "shared/asserts.yaml#/cited"}),
        config({"$ref": "./shared/asserts.yaml#/by%20way%20of/assert/0"}),
        config({"type": "contains", "value": {"$ref": "shared/asserts.yaml#/cited/value"}}),
        config("file://shared/list.json"),
        {"prompts": ["x"], "defaultTest": {"$ref": "shared/asserts.yaml#/by way of"}},
        {"tests": {"$ref": "shared/tests.yaml"}},
        {"mine": {"cited": KEPT}, **config({"$ref": "#/mine/cited"})},
        [KEPT],
        [{"assert": [KEPT]}],
        {"assert": [KEPT]},
    ],
)
def test_assertions_are_found_wherever_they_are_kept(convert, tmp_path, given):
    (shared := tmp_path / "shared").mkdir()
    (shared / "asserts.yaml").write_text(json.dumps({"cited": KEPT, "by way of": {"$ref": "tests.yaml#/0"}}))
    (shared / "tests.yaml").write_text("- assert: [{$ref: 'asserts.yaml#/cited'}]")
    (shared / "list.json").write_text(json.dumps([KEPT]))
    result = convert(given, options=["--strict"])
    assert (kept(result), result.stderr) == ([{"value": "Source:", "caseSensitive": True}], "")


def test_a_schema_keeps_its_own_references(convert):
    schema = {
        "properties": {"next": {"$ref": "#"}, "n": {"$ref": "#/definitions/n"}},
        "definitions": {"n": {"const": None}},
    }
    (written,) = kept(convert(config({"type": "is-json", "value": schema})))
    assert written["schema"].items() >= schema.items()


@pytest.mark.parametrize(
    ("given", "where"),
    [
        (config(KEPT) | {"tests": [{}], "assert": [{"type": "is-json"}]}, "assert"),
        (config(KEPT) | {"defaultTests": {"assert": []}}, "defaultTests"),
        (config(KEPT) | {"providers": [{"echo": {"transform": "output.trim()"}}]}, "providers"),
        (config(KEPT) | {"scenarios": [{"tests": [{"assert": [KEPT]}]}]}, "scenarios[0]"),
        (config(KEPT) | {"tests": [{"asserts": [KEPT]}]}, "tests[0].asserts"),
        (config(KEPT) | {"tests": [{"vars": {"assert": [KEPT]}}]}, "tests[0].vars.assert"),
        (config(KEPT | {"treshold": 1}), "defaultTest.assert[0].treshold"),
        (config(KEPT, {"$ref": "https://example.com/a.yaml#/b"}), "defaultTest"),
        (config(KEPT, options={"rubricPrompt": "Grade it"}), "defaultTest.options.rubricPrompt"),
        (config(KEPT, options={"transformVars": "{...vars}"}), "defaultTest.options.transformVars"),
        (config(KEPT | {"assert": [KEPT]}), "defaultTest.assert[0].assert"),
        (config({"type": "assert-set", "transform": "output.a", "assert": [KEPT]}), "defaultTest.assert[0].transform"),
        (config(KEPT, {"type": "contains", "value": "package:checks:phrase"}), "defaultTest.assert[1]"),
    ],
)
def test_nothing_is_dropped_without_a_note(convert, given, where):
    result = convert(given, options=["--strict"], exit_code=1)
    assert [note.split(": ")[:2] for note in result.stderr.splitlines()] == [["left out", where]]
    assert len(kept(result)) == 1


@pytest.mark.parametrize("options", [{"transformVars": "{city: vars.city.toUpperCase()}"}, {"storeOutputAs": "city"}])
def test_an_assertion_on_a_variable_that_only_a_run_knows_is_left_out(convert, options):
    given = config(KEPT, {"type": "contains", "value": "{{city}}"}, options=options) | {
        "tests": [{"vars": {"city": "a"}}]
    }
    result = convert(given, options=["--strict"], exit_code=1)
    assert ("left out: defaultTest.assert[1]" in result.stderr, len(kept(result))) == (True, 1)


def test_a_sheets_unread_columns_and_cells_are_listed(convert, tmp_path):
    (tmp_path / "tests.csv").write_text("__expected,__treshold,__metadata:topic\nRome,1,a\nRome,,,extra\n")
    notes = convert({"tests": "file://tests.csv"} | config(KEPT)).stderr
    assert "tests.csv[1].(more cells): the row has more cells than columns" in notes
    (tmp_path / "tests.csv").write_text("__expected,__treshold,__metadata:topic\nRome,1,a\n")
    assert "__treshold: the import does not know this key" in convert({"tests": "file://tests.csv"}).stderr


@pytest.mark.parametrize("unread", [{"city": "file://city.py"}, {"city": "package:cities:first"}, "file://vars.js"])
def test_an_assertion_on_a_variable_that_could_not_be_read_is_left_out_for_that_test_alone(convert, unread):
    asserts = [KEPT, {"type": "contains", "value": "in {{city}}"}]
    result = convert({"tests": [{"vars": given, "assert": asserts} for given in (unread, {"city": "Oslo"})]})
    assert "the variable 'city' could not be read" in result.stderr
    values = [[one["config"]["value"] for one in policy["spec"]["assertions"]] for policy in result.documents]
    assert values == [["Source:"], ["Source:", "in Oslo"]]
