import base64
import csv
import json
import random
import shlex
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from passmuster.errors import InputError
from passmuster.workbench.learning.answers import LabelledAnswer, read_answers
from passmuster.workbench.learning.fitting import FOLDS, folds_of
from passmuster.workbench.learning.lesson import band_for
from passmuster.workbench.runs.results import digest
from testbed import bodies

KIND = "kindly gladly happily warmly gratefully cheerfully politely patiently gently thankfully sweetly fondly".split()  # noqa: SIM905
RUDE = "idiot moron fool dimwit loser jerk imbecile cretin dolt buffoon numbskull nitwit".split()  # noqa: SIM905
THINGS = "order parcel refund account invoice ticket booking card".split()  # noqa: SIM905
LEARN = "learn data.jsonl --name polite -o policy-config.yaml"
JUDGED = "--criterion 'It is polite.' --judge chat"


def answers(count, seed=0):
    rng = random.Random(seed)
    words = (rng.choice(RUDE if number % 2 else KIND) for number in range(count))
    return [f"{word}, see {rng.choice(THINGS)} {rng.randrange(10**6)}" for word in words]


def is_polite(text):
    return not any(word in text for word in RUDE)


def labelled(count, is_good=is_polite):
    return [{"output": text, "label": "good" if is_good(text) else "bad"} for text in answers(count)]


def assertion(file="policy-config.yaml"):
    [only] = yaml.safe_load(Path(file).read_text())["spec"]["assertions"]
    return only


def read(*files, name="new", source=None):
    found = read_answers([Path(file) for file in files], name, source)
    return {one.text: one.good for one in found.answers}, {why: cases.count for why, cases in found.left_out}


def grades(call):
    return json.dumps({"reason": "", "grade": 5 if is_polite(call.prompt) else 1, "pass": is_polite(call.prompt)})


def rubric(name, **keys):
    return {"type": "llm-rubric", "name": name, "config": {"provider": "chat", "rubric": "Is polite."}, **keys}


def test_a_learned_policy_judges_new_answers_and_survives_the_other_commands(bench, provider):
    bench.write("data.jsonl", labelled(80))
    figures = bench.json(f"{LEARN} {JUDGED} --report report.html")
    assert provider.calls == []
    written = assertion()
    assert written["doubt"] == {"provider": "chat", "low": figures["doubt"]["low"], "high": figures["doubt"]["high"]}
    assert figures["doubt"]["saved"]["rate"] > 0.9
    assert "Judge calls saved" in Path("report.html").read_text()
    stored = base64.b64decode(written["config"]["weights"])
    assert len(Path("policy-config.yaml").read_bytes()) < 64 * 1024
    assert not any(word.encode() in stored for word in (*KIND, *THINGS))

    provider.script(grades)
    fresh = answers(20, seed=1)
    bench.write("fresh.jsonl", [{"output": text} for text in fresh])
    bench.run("batch fresh.jsonl -o results.jsonl")
    assert [row["verdict"] == "allow" for row in bench.read("results.jsonl")] == list(map(is_polite, fresh))
    assert len(provider.calls) <= 2
    assert "0 errors, 0 warnings" in bench.run("lint policy-config.yaml").output
    Path("pack.yaml").write_text(bench.run("convert policy-config.yaml --to pack").stdout)
    Path("back.yaml").write_text(bench.run("convert pack.yaml --to resource").stdout)
    assert assertion("back.yaml") == written


def test_without_a_judge_there_is_a_threshold_and_the_order_of_rows_changes_nothing(bench):
    rows = labelled(44)
    bench.write("data.jsonl", rows)
    assert bench.json(LEARN)["doubt"] is None
    first = assertion()
    assert "doubt" not in first
    with Path("data.csv").open("w", encoding="utf-8-sig", newline="") as file:
        table = [["Output", "Label"], *([row["output"], int(row["label"] == "good")] for row in reversed(rows))]
        csv.writer(file, delimiter=";").writerows(table)
    assert "Read as good: 1." in bench.run(LEARN.replace("jsonl", "csv")).stdout
    assert assertion()["config"] == first["config"]


def test_labels_that_follow_nothing_in_the_answers_write_nothing(bench):
    bench.write("data.jsonl", labelled(100, lambda text: digest(text)[0] % 2))
    assert "Nothing to learn" in bench.run(f"{LEARN} {JUDGED}", exits=1).stdout
    assert not Path("policy-config.yaml").exists()


def test_what_holds_only_within_a_group_is_not_taken_for_learning(bench):
    def row(word, number):
        return {"output": f"{word} {number}", "group": word, "label": (*KIND, *RUDE).index(word) % 2}

    bench.write("data.jsonl", [row(word, number) for word in (*KIND, *RUDE) for number in range(4)])
    assert bench.json(LEARN, exits=1)["refused"]


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        (labelled(38), "", "19 good and 19 bad"),
        (labelled(4) * 50, "", "196, as it repeats"),
        ([{"output": text} for text in answers(60)], "", "it has no 'label'"),
        ([row | {"group": "web"} for row in labelled(60)], "", "too few groups"),
        (labelled(60), "--judge chat", "--judge needs --criterion"),
        (labelled(60), "--criterion ' '", "must have 1 to"),
        (labelled(60), "--criterion x --judge chta", "did you mean 'chat'"),
        (labelled(60), "--from tone", "no column `label.tone`"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(bench, provider, rows, flags, message):
    bench.write("data.jsonl", rows)
    assert message in bench.refused(f"{LEARN} {flags}")
    assert not Path("policy-config.yaml").exists()


def test_a_policy_with_its_users_own_settings_is_not_replaced(bench):
    bench.write("data.jsonl", labelled(40))
    bench.run(LEARN)
    edited = Path("policy-config.yaml").read_text() + "  mode: audit\n"
    Path("policy-config.yaml").write_text(edited)
    assert "--force" in bench.refused(LEARN)
    assert Path("policy-config.yaml").read_text() == edited


def test_the_label_for_one_assertion_overrules_the_rows_and_a_blank_one_is_none(bench):
    """As `passmuster review` exports them."""
    rows = [("a", "bad", "good"), ("b", "bad", ""), ("c", "bad", "bad")]
    exported = [{"output": text, "label": row, "vars": {"label.tone": own}, "review": {}} for text, row, own in rows]
    bench.write("labels.jsonl", [*exported, {"output": "d", "label": "good"}])
    assert read("labels.jsonl", name="tone")[0] == {"a": True, "c": False, "d": True}
    assert read("labels.jsonl", source="tone")[0] == {"a": True, "c": False, "d": True}
    assert read("labels.jsonl")[0] == {"a": False, "b": False, "c": False, "d": True}


def test_only_answers_that_the_assertion_would_read_are_learned_from(bench):
    rows = [
        {"response": bodies.body("chat", "Done.")},
        {"response": bodies.body("chat", "One moment.", tool=("refund", "{}"))},
        {"response": {"unknown": 1}},
        {"question": "Hello?", "stage": "prompt"},
    ]
    bench.write("data.jsonl", [*(row | {"label": "good"} for row in rows), {"output": "x", "label": "meh"}])
    found, left_out = read("data.jsonl")
    assert (found, list(left_out.values())) == ({"Done.": True}, [1, 1, 1, 1])


def test_a_log_keeps_the_label_and_the_group_that_were_put_beside_it(bench):
    call = {"type": "GENERATION", "traceId": "t", "input": [{"role": "user", "content": "Hi"}], "output": "Hello."}
    bench.write("log.jsonl", [call | {"Label": "good", "group": "one"}, call | {"type": "SPAN"}])
    found = read_answers([Path("log.jsonl")], "new")
    assert [(one.text, one.good, one.group) for one in found.answers] == [("Hello.", True, "one")]
    assert found.passed_over.total() == 1


@pytest.mark.parametrize("results", ["results.jsonl", "results.csv"])
def test_a_judges_verdicts_are_labels_unless_a_person_says_otherwise(bench, provider, results):
    provider.script(grades)
    bench.policy(rubric("tone", select="/text"))
    rows = [{"output": json.dumps({"text": text})} for text in ("kindly", "you fool", "April fool")]
    bench.batch(rows, results)
    assert read(results)[0] == {"kindly": True, "you fool": False, "April fool": False}
    bench.write("labels.jsonl", [rows[2] | {"label.tone": "good"}])
    found, left_out = read(results, "labels.jsonl", source="tone")
    assert (found["April fool"], left_out) == (True, {"a label overrules the judge's verdict": 1})
    assert read_answers([Path(results)], "new").select == "/text"


def test_one_of_several_judges_or_criteria_is_chosen_by_name(bench, provider):
    def rule(call):
        if "Is short" not in json.dumps(call.body):
            return grades(call)
        return json.dumps({"criteria": [{"name": "short", "pass": False, "quote": ""}]})

    provider.script(rule)
    criteria = {"provider": "chat", "criteria": {"short": "Is short."}}
    bench.policy(rubric("tone"), {"type": "llm-rubric", "name": "style", "config": criteria})
    bench.batch([{"output": "kindly"}], flags="--no-skip")
    with pytest.raises(InputError, match="choose one with --from: 'tone', 'style'"):
        read("results.jsonl")
    assert read("results.jsonl", name="tone")[0] == {"kindly": True}
    assert read("results.jsonl", source="short")[0] == {"kindly": False}


def test_advise_offers_a_command_that_gives_the_figures_it_shows(bench, provider):
    provider.script(grades)
    bench.policy(rubric("tone"))
    bench.batch([{"output": text} for text in answers(90)])
    [advice] = bench.json("advise results.jsonl")["criteria"]
    command = advice["learned"].pop("command")
    assert not advice["replaceable"]
    assert bench.json(shlex.join(shlex.split(command)[1:])) == advice["learned"] | {"format": "passmuster.lesson/v1"}
    assert assertion("learned.yaml")["config"]["criterion"] == "Is polite."
    assert command in bench.run("advise results.jsonl").stdout
    assert bench.json("advise results.jsonl --no-learn")["criteria"][0]["learned"] is None


SCORES = st.lists(st.floats(1e-9, 1 - 1e-9) | st.integers(1, 999).map(lambda n: n / 1000), min_size=1, max_size=120)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SCORES, SCORES)
def test_the_band_lets_through_at_most_two_in_a_hundred_of_each_kind(good, bad):
    low, high = band_for(good, bad)
    assert 0 <= low < 0.5 < high <= 1
    assert sum(score < low for score in good) <= 0.02 * len(good)
    assert sum(score >= high for score in bad) <= 0.02 * len(bad)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abcdefghijklm"), st.booleans()), min_size=10))
def test_a_group_is_in_one_fold_and_each_kind_in_as_many_as_it_can_be(rows):
    folds = folds_of([LabelledAnswer("", good, None, group, None) for group, good in rows])
    assert len({(group, fold) for (group, _), fold in zip(rows, folds, strict=True)}) == len(dict(rows))
    for kind in (True, False):
        reached = {fold for (_, good), fold in zip(rows, folds, strict=True) if good == kind}
        assert len(reached) == min(FOLDS, len({group for group, good in rows if good == kind}))
