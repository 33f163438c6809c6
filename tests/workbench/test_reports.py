"""The HTML reports, in a real browser."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from testbed.browser import launch, open_page
from testbed.provider import Reply

MARKUP = '</pre><script>document.title = "run"</script><img src="x.png"><b>{{ 7 * 7 }}</b>'
LETTERS = {"type": "contains-all", "name": "<i>letters</i>", "config": {"values": ["1", "2", "3", "4"]}}

CELLS = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()))"


@pytest.fixture(scope="module")
def browser():
    with launch() as launched:
        yield launched


@contextmanager
def report(browser, **options):
    with open_page(browser, Path("report.html").resolve().as_uri(), **options) as page:
        assert page.title().startswith("passmuster ")
        assert page.locator("script, img, i, link, [src], [href]:not([href^='#line-'])").count() == 0
        assert page.evaluate("[...document.links].every((link) => document.querySelector(link.hash))")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        yield page


def test_a_batch_report_shows_model_output_as_text_even_on_a_phone(bench, browser):
    bench.policy(LETTERS)
    bench.batch([{"id": MARKUP, "output": MARKUP, MARKUP: "w" * 300}, {"output": "1234"}], "report.html")
    with report(browser, viewport={"width": 375, "height": 700}, color_scheme="dark") as page:
        assert page.locator("h1").inner_text() == "1 of 2 answers withheld"
        withheld = page.locator(".cases", has_text="Withheld")
        assert withheld.locator("pre").inner_text() == MARKUP
        assert "<i>letters</i>: 4 of 4 phrases missing" in withheld.locator("li").inner_text()
        withheld.locator("summary").click()
        assert not withheld.locator("pre").is_visible()


def remarks(card):
    return [" ".join(text.split()).partition(":")[0] for text in card.locator("li").all_inner_texts()]


def test_a_batch_report_says_which_assertion_withheld_an_answer_and_leads_to_it(bench, browser):
    bench.policy(
        {"type": "contains", "name": "polite", "mode": "audit", "config": {"value": "please"}},
        {"type": "contains", "name": "outvoted", "config": {"value": "x"}},
        {"type": "not-contains", "name": "ban", "config": {"value": "secret"}},
        {"type": "length", "name": "short", "config": {"max": 50}},
        {"type": "length", "name": "some", "config": {"min": 1}},
        passPolicy={"strategy": "quorum"},
    )
    rows = [{"output": "x please"}] * 150 + [{"id": "leak", "output": "secret"}, {"id": "curt", "output": "x"}]
    assert list(bench.batch(rows, "report.html")["decided_by"]) == ["ban"]
    with report(browser) as page:
        table = {row[0]: row[1:3] for row in page.eval_on_selector_all("tbody tr", CELLS)}
        assert [table[name] for name in ("polite", "outvoted", "ban")] == [
            ["audit", ""],
            ["enforce", "0"],
            ["enforce", "1"],
        ]
        failures = page.locator("tr", has_text="polite").locator(".behind")
        failures.locator("summary").click()
        failures.get_by_role("link", name="leak").click()
        assert remarks(page.locator(":target")) == ["withheld it ban", "audit polite", "did not decide outvoted"]
        # It is past the first hundred allowed answers, and has a card only because a figure counts it.
        failures.get_by_role("link", name="curt").click()
        assert remarks(page.locator(":target")) == ["audit polite"]


def test_the_choice_that_fails_is_the_one_shown(bench, browser):
    bench.policy({"type": "not-contains", "name": "ban", "config": {"value": "secret"}})
    body = {"choices": [{"index": n, "message": {"content": text}} for n, text in enumerate(["fine", "a secret"])]}
    bench.batch([{"response": body}], "old.jsonl", "-o report.html")
    assert bench.read("old.jsonl")[0]["output"] == "a secret"
    with report(browser) as page:
        assert page.locator(".case pre").all_inner_texts() == ["a secret"]
        assert "choice 2 of 2" in page.locator(".answers").inner_text()
    bench.policy({"type": "not-contains", "config": {"value": "other"}})
    bench.run("batch data.jsonl -o new.jsonl")
    assert bench.json("compare old.jsonl new.jsonl")["flips"]["newly_allowed"]["count"] == 1


def test_a_masked_answer_counts_as_itself_and_stands_beside_the_original(bench, browser):
    texts = ["Hello.", "Write to ada@example.com."]
    body = {"choices": [{"index": n, "message": {"content": text}} for n, text in enumerate(texts)]}
    rows = [{"id": "mail", "response": body}, {"id": "both", "output": f"A secret. {texts[1]}"}]
    ban = {"type": "not-contains", "name": "ban", "config": {"value": "secret"}}
    bench.policy(ban)
    bench.batch(rows, "old.csv")
    bench.policy(ban, {"type": "pii", "action": "redact"})
    found = bench.batch(rows, "new.csv", "-o report.html")
    assert (found["verdicts"], found["withheld"]["count"]) == ({"block": 1, "redact": 1}, 1)
    assert {name: cases["count"] for name, cases in found["decided_by"].items()} == {"ban": 1, "pii": 1}
    with report(browser) as page:
        assert page.locator("h1").inner_text() == "1 of 2 answers withheld and 1 masked"
        original, masked = page.locator("[id^=line-1-] pre").all()
        assert (original.inner_text(), masked.inner_text()) == (texts[1], "Write to [EMAIL].")
        assert original.bounding_box()["y"] == masked.bounding_box()["y"]
    assert bench.json("compare old.csv new.csv")["flips"]["newly_masked"]["count"] == 1
    assert bench.json("compare new.csv old.csv")["flips"]["no_longer_masked"]["count"] == 1
    bench.write("limits.json", [{"privacy_leaks": "100%"}])
    release = bench.json("gate new.csv --limits limits.json")
    assert (release["masked"]["count"], release["withheld"]["count"]) == (1, 1)


def test_an_answer_that_only_the_aggregate_withholds_has_its_reason(bench, browser):
    bench.policy(LETTERS | {"threshold": 0.5}, thresholds={"minAggregate": 0.9})
    bench.batch([{"output": "123"}], "report.html")
    with report(browser) as page:
        assert remarks(page.locator(".case")) == ["reason quality.aggregate_below_threshold"]


def test_a_comparison_shows_both_outputs_side_by_side(bench, browser):
    bench.policy(LETTERS)
    bench.batch([{"question": "q", "output": "1234"}], "old.csv")
    bench.batch([{"question": "q", "output": MARKUP}], "new.csv")
    bench.run("compare old.csv new.csv --report report.html")
    with report(browser) as page:
        old, new = page.locator(".case pre").all()
        assert (old.inner_text(), new.inner_text()) == ("1234", MARKUP)
        assert old.bounding_box()["y"] == new.bounding_box()["y"]


def test_a_plot_has_the_threshold_between_the_distributions(bench, browser):
    bench.policy(LETTERS)
    bench.write("data.jsonl", [{"output": text, "label": len(text) > 1} for text in ("", "1", "123", "1234")])
    bench.run("calibrate data.jsonl --report report.html")
    with report(browser) as page:
        bad, good = (
            [bar.bounding_box() for bar in page.locator(f".series.{tone} rect").all()] for tone in ("fail", "pass")
        )
        proposed = page.locator(".mark", has_text="proposed 0.5").locator("line").bounding_box()
        assert (len(bad), len(good)) == (2, 2)
        assert bad[-1]["x"] + bad[-1]["width"] < proposed["x"] < good[0]["x"]


def test_a_gate_report_gives_each_rate_with_its_size_and_interval(bench, browser):
    bench.policy({"type": "is-json"})
    bench.batch([{"output": "{}", "topic": MARKUP} for _ in range(500)])
    bench.write("limits.json", [{"schema_failures": 0}])
    bench.run("gate results.jsonl --limits limits.json --slice topic --report report.html")
    with report(browser) as page:
        assert page.locator("h1").inner_text() == "stage:reviewed-bundle"
        for row in page.locator("tbody tr", has_text="schema failures"), page.locator("tr", has_text=MARKUP):
            assert "0 of 500" in row.inner_text()
            assert "0% to 0.8%" in row.inner_text()


def test_each_slice_leads_to_its_failures(bench, browser):
    bench.policy({"type": "is-json"})
    topics = [None, "a", "b", None, "a"]
    bench.batch([{"output": "{", "topic": topic} for topic in topics])
    bench.write("limits.json", [{"schema_failures": 0}])
    bench.run("gate results.jsonl --limits limits.json --slice topic --report report.html", exits=1)
    with report(browser) as page:
        failures = page.locator("table").nth(1).locator("td:nth-child(3) p").all_text_contents()
        assert [re.findall(r"\d", text) for text in failures] == [["2", "5"], ["3"], ["1", "4"]]


def test_model_output_cannot_steer_a_terminal(bench):
    bench.policy(LETTERS)
    bench.batch([{"question": "q", "output": "1234"}], "old.csv")
    bench.batch([{"question": "q", "output": "\x1b]0;title\x07"}], "new.csv")
    assert r"\x1b]0;title\x07" in bench.run("compare old.csv new.csv").stdout


BAN = {"type": "not-contains", "name": "ban", "config": {"value": "secret"}}
JUDGE = {"type": "llm-rubric", "name": "careful", "config": {"provider": "chat", "rubric": "Is careful."}}


def chat(**message):
    return {"choices": [{"message": {"content": "Hello.", **message}}]}


def test_a_hit_is_shown_where_it_is(bench, browser):
    bench.policy(BAN | {"scope": ["answer", "reasoning", "tool_calls", "prompt"]}, {"type": "pii"})
    calls = [
        {"type": "function", "id": name, "function": {"name": name, "arguments": json.dumps({"to": to})}}
        for name, to in (("look_up", "the help desk team"), ("send", "ada@shop.example.org"))
    ]
    turns = [{"role": ("user", "assistant")[n % 2], "content": f"turn {n}"} for n in range(41)]
    turns[2]["content"] = "an early secret"
    rows = [
        {"response": chat(reasoning_content="Keep the secret.")},
        {"output": f"{'word ' * 3000}the late se\u200bcret is here{' word' * 3000}"},
        {"response": chat(tool_calls=calls)},
        {"output": "Hello.", "request": {"messages": turns}},
    ]
    bench.batch(rows, "report.html")
    with report(browser) as page:
        reasoning, late, call, prompt = page.locator(".case").all()
        assert reasoning.locator(".by-reasoning mark").inner_text() == "secret"
        assert "(in the reasoning)" in reasoning.locator("li").inner_text()
        assert late.locator("mark").inner_text() == "se\u200bcret"
        assert len(late.locator("pre").inner_text()) < 4000
        assert call.locator(".at-fault .name").all_inner_texts() == ["send"]
        assert call.locator("dd mark").all_inner_texts() == ["ada@shop.example.org"]
        assert prompt.locator(".by-user mark").is_visible()


def test_what_an_assertion_withheld_and_what_it_masked_are_apart(bench, browser):
    bench.policy({"type": "pii", "action": "redact"})
    signed = {"type": "thinking", "thinking": "It is ada@shop.example.org", "signature": "c2ln"}
    body = {"type": "message", "role": "assistant", "content": [signed, {"type": "text", "text": "Hello."}]}
    found = bench.batch([{"output": "Ask bo@shop.example.org"}] * 2 + [{"response": body}], "report.html")
    assert found["verdicts"] == {"block": 1, "redact": 2}
    with report(browser) as page:
        header, row = page.locator("table").first.locator("tr").evaluate_all(CELLS)
        assert (header[2:4], row[2:4]) == (["Withheld", "Masked"], ["1", "2"])


def test_failed_judge_calls_lead_the_headline(bench, provider, browser):
    def grade(call):
        return (
            Reply(400)
            if "down" in call.prompt
            else json.dumps({"reason": "", "grade": 1 + 4 * ("fine" in call.prompt)})
        )

    provider.script(grade)
    bench.policy(JUDGE)
    rows = [{"output": f"down {n}", "label": "good"} for n in range(3)]
    bench.batch(
        [{"output": "fine", "label": "good"}, {"output": "poor", "label": "bad"}, *rows], flags="--concurrency 1"
    )
    for command in ("calibrate data.jsonl --concurrency 1", "advise results.jsonl"):
        bench.run(f"{command} --report report.html")
        with report(browser) as page:
            assert page.locator("header.error h1").inner_text().startswith("careful failed on 3 of 5 rows. ")


def test_links_lead_to_the_case_of_their_own_run(bench, provider, browser):
    def grade(call):
        fails = ("promise" in call.prompt) != bool(re.search(r"number \d*7 ", call.prompt))
        return json.dumps({"reason": "", "grade": 1 if fails else 5})

    provider.script(grade)
    bench.policy(JUDGE)
    for run in ("a", "b"):
        rows = [{"id": f"{run}{n}", "output": f"{run} number {n} {'promise' * (n % 2)}."} for n in range(50)]
        bench.batch(rows, f"{run}.jsonl")
    bench.run("advise a.jsonl b.jsonl --report report.html")
    with report(browser) as page:
        pairs = page.evaluate(
            "[...document.links].map((a) => [a.textContent, document.querySelector(`${a.hash} h3`).textContent])"
        )
        assert {name[0] for name, _ in pairs} == {"a", "b"}
        assert all(title.startswith(f"{name}, ") for name, title in pairs)


def test_a_card_says_why_it_is_listed(bench, browser):
    bench.policy(LETTERS | {"name": "letters", "threshold": 0.5})
    bench.write("data.jsonl", [{"output": "1234", "label": "good"}, {"output": "123", "label": "bad"}])
    bench.run("calibrate data.jsonl --report report.html")
    with report(browser) as page:
        assert page.locator(".case .why").all_inner_texts() == ["Labelled bad, and letters scores it 0.75."]
        assert page.locator(".case .badge.allow").count() == 0
    bench.policy({"type": "pii"})
    bench.batch([{"output": "Ask Ada."}])
    bench.write("limits.json", [{"privacy_leaks": 0}])
    bench.run("gate results.jsonl --limits limits.json --export-sample sample.jsonl")
    bench.write("reviews.jsonl", [row | {"verdict": "fail"} for row in bench.read("sample.jsonl")])
    bench.run("gate results.jsonl --limits limits.json --reviews reviews.jsonl --report report.html", exits=1)
    with report(browser) as page:
        said = "On privacy, reviewers say fail; the grader said pass."
        assert page.locator(".case .why").all_inner_texts() == [said, said]
        assert page.locator(".case .badge.allow").count() == 0


def test_a_comparison_keeps_worse_and_better_apart(bench, browser):
    bench.policy(BAN, {"type": "length", "config": {"max": 8}})
    for name, outputs in (
        ("old", ["secret", "a long secret", "secret"]),
        ("new", ["a long secret", "secret", "very long"]),
    ):
        bench.batch([{"question": f"q{n}", "output": text} for n, text in enumerate(outputs, 1)], f"{name}.jsonl")
    assert bench.json("compare old.jsonl new.jsonl --report report.html")["flips"]["changed"]["count"] == 3
    with report(browser) as page:
        lists = {
            one.locator("h2").inner_text(): one.locator("h3").all_inner_texts() for one in page.locator(".cases").all()
        }
        assert lists == {
            "Worse in other ways": ["line 1"],
            "Better in other ways": ["line 2"],
            "Both worse and better": ["line 3"],
        }
