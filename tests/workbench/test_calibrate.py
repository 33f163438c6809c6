import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from passmuster.workbench.analysis.calibrate import propose
from testbed.processes import PASSMUSTER, run
from testbed.provider import Reply

LETTERS = {"type": "contains-all", "name": "letters", "config": {"values": ["a", "b", "c", "d"]}}
scores = st.lists(st.floats(0, 1), min_size=1, max_size=12).map(sorted)


def calibrate(bench, good, bad, flags="", exits=0):
    rows = [{"output": text, "label": label} for label, texts in (("good", good), ("BAD", bad)) for text in texts]
    bench.write("data.jsonl", rows)
    return bench.json(f"calibrate data.jsonl {flags}", exits)["graded"]


@given(scores, scores)
def test_no_other_threshold_among_the_scores_makes_fewer_mistakes(good, bad):
    def mistakes(threshold):
        return sum(s < threshold for s in good) * len(bad) + sum(s >= threshold for s in bad) * len(good)

    threshold = propose(good, bad)
    assert 0 <= threshold <= 1
    assert all(mistakes(threshold) <= mistakes(other) for other in sorted({*good, *bad})[1:])


def test_a_gap_gives_a_threshold_in_its_middle_and_a_record_that_the_policy_takes(bench):
    # The first assertion withholds every answer, which must not keep the second from being scored.
    bench.policy({"type": "is-json"}, LETTERS)
    [found] = calibrate(bench, ["abcd", "abc", "bcd"], ["a", ""], "-o records.yaml")
    assert (found["has_gap"], found["calibration"]["gap"], found["proposed"]["threshold"]) == (True, 0.5, 0.5)
    assert found["calibration"]["good"] == {"count": 3, "min": 0.75, "median": 0.75, "max": 1}
    assert (found["current"]["good_failed"]["count"], found["proposed"]["good_failed"]["count"]) == (2, 0)
    assert found["proposed"]["bad_passed"]["high"] > 0.6
    [record] = yaml.safe_load(Path("records.yaml").read_text())
    bench.policy(LETTERS | record)
    assert bench.json("check abc")["verdict"] == "allow"


def test_it_says_plainly_when_there_is_no_gap(bench):
    bench.policy(LETTERS)
    [found] = calibrate(bench, ["abcd", "abc", "a"], ["ab", ""], "-o records.yaml")
    assert (found["has_gap"], found["calibration"]["gap"]) == (False, -0.25)
    assert "There is no gap: the lowest good answer scores 0.25" in bench.run("calibrate data.jsonl").stdout
    assert "threshold" not in yaml.safe_load(Path("records.yaml").read_text())[0]
    assert "No threshold clearly beats chance" in bench.run("calibrate data.jsonl").stdout
    calibrate(bench, ["abcd"] * 20 + ["a"], ["ab"] * 20)
    assert "Every threshold makes mistakes" in bench.run("calibrate data.jsonl").stdout


def test_a_judge_is_asked_about_every_answer_and_an_error_is_not_a_low_score(bench, provider):
    def judge(call):
        return (
            Reply(401)
            if "broken" in call.prompt
            else json.dumps({"reason": "", "grade": 1 + 4 * ("kind" in call.prompt)})
        )

    provider.script(judge)
    bench.policy({"type": "is-json"}, {"type": "llm-rubric", "config": {"provider": "chat", "rubric": "Is polite."}})
    [found] = calibrate(bench, ["kind", "broken"], ["rude"])
    assert (found["unscored"], found["calibration"]["gap"]) == (1, 0.8)
    assert found["calibration"]["model"] == "mock"


def test_labels_for_one_assertion_and_rows_without_one(bench):
    bench.policy(LETTERS)
    Path("data.csv").write_text("output,Label,label.letters\nabcd,bad,yes\na,0,\nab,,\nab,so-so,\n")
    result = bench.run("calibrate data.csv --json", exits=1)
    assert json.loads(result.stdout)["graded"][0]["calibration"]["gap"] == 0.75
    assert "data.csv:4: the row has no 'label'" in result.stderr
    assert "data.csv:5: 'so-so' is not a label" in result.stderr


def test_nothing_to_calibrate_is_refused(bench):
    bench.write("data.jsonl", [{"output": "a", "label": "good"}])
    bench.policy(LETTERS)
    assert "no assertion scored both" in bench.refused("calibrate data.jsonl")
    bench.policy({"type": "is-json"})
    assert "no graded assertion" in bench.refused("calibrate data.jsonl")


@pytest.mark.parametrize(("good", "bad"), [("Pass", "FAIL"), (True, False), (1, 0), ("1", "0"), ("TRUE", "false")])
def test_labels_in_other_words(bench, good, bad):
    bench.policy(LETTERS)
    bench.write("data.jsonl", [{"output": "abcd", "label": good}, {"output": "a", "label": bad}])
    assert bench.json("calibrate data.jsonl")["graded"][0]["calibration"]["gap"] == 0.75


def test_a_new_label_or_threshold_costs_no_judge_call_but_a_new_rubric_does(bench, provider):
    judge = {"type": "llm-rubric", "config": {"provider": "chat", "rubric": "Is polite."}}
    provider.script(lambda call: json.dumps({"reason": "", "grade": 1 + 4 * ("gentle" in call.prompt)}))
    bench.policy(judge)
    calibrate(bench, ["gentle", "curt"], ["rude"])
    provider.calls.clear()
    bench.policy(judge | {"threshold": 0.9})
    bench.write(
        "data.jsonl", [{"output": text, "label": text == "gentle"} for text in ("gentle", "curt", "rude", "new")]
    )
    # In a process of its own, which has no cache of judge calls.
    run(PASSMUSTER, "calibrate", "data.jsonl", "-o", "records.yaml")
    assert len(provider.calls) == 1
    assert yaml.safe_load(Path("records.yaml").read_text())[0]["calibration"]["bad"]["count"] == 3
    bench.policy(judge | {"config": judge["config"] | {"rubric": "Is warm."}})
    bench.run("calibrate data.jsonl")
    assert len(provider.calls) == 5


def test_labels_that_mark_the_bad_answers_are_pointed_out(bench):
    bench.policy(LETTERS)
    Path("data.csv").write_text("output,label\nabcd,0\na,1\n")
    assert "Are the labels reversed?" in bench.run("calibrate data.csv").stdout
