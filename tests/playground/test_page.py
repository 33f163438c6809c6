"""The page, in a real browser."""

import json
import re
import signal
import threading

import yaml
from playwright.sync_api import expect

from passmuster.checks.catalogue import LISTED
from playground.gestures import add, attach, paste, press, row
from testbed.browser import open_page
from testbed.processes import PASSMUSTER, Process, run
from testbed.provider import MockProvider, Reply

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_the_example_from_the_command_line_to_a_test_that_passes(browser, policy):
    before = policy.read_text()
    with Process(PASSMUSTER, "playground", "-p", policy) as command:
        link = command.wait_until(lambda: re.search(r"(http://127\.0\.0\.1:\S+)\n", command.log))[1]
        with open_page(browser, link) as page:
            expect(page.locator("#counts")).to_have_text("3 pending")
            paste(page, "We close at six.")
            expect(page.locator("#counts")).to_have_text("2 pass · 1 fail")
            expect(row(page, "has-source")).to_contain_text('"Source:" is missing')
            expect(page.locator("#verdict")).to_contain_text("A colleague will reply shortly.")

            press(row(page, "length"), "Edit")
            page.get_by_label("Max", exact=True).fill("10")
            expect(row(page, "length")).to_contain_text("16 characters; the limit is 10")
            press(row(page, "no-promises"), "Delete")
            add(page, "ends-with").get_by_label("Value").fill("{{hour}}.")
            page.get_by_label("{{hour}}").fill("six")
            expect(page.locator("#counts")).to_have_text("1 pass · 2 fail")

            press(page, "Save policy")
            expect(page.locator("#unsaved")).to_be_hidden()
            press(page, "Save as test")
            page.get_by_label("What it shows").fill("../No source: withheld")
            press(page, "Save test")
            expect(page.locator("#notice")).to_contain_text("no-source-withheld.yaml")
        command.popen.send_signal(signal.SIGINT)
        assert command.popen.wait(60) == 0

    after = policy.read_text()
    assert after.startswith(before[: before.index("    - type: not-contains-any")])
    assert after.endswith(before[before.index("  failureAction") :])
    assert yaml.safe_load(after)["spec"]["assertions"][1:] == [
        {"type": "length", "config": {"max": 10}},
        {"type": "ends-with", "config": {"value": "{{hour}}."}},
    ]
    saved = yaml.safe_load((policy.parent / "tests" / "no-source-withheld.yaml").read_text())
    assert saved["input"] == {"output": "We close at six.", "vars": {"hour": "six"}}
    assert saved["expected"] == {"verdict": "fallback", "reasonCode": "quality.assertion.has_source.below_threshold"}
    run(PASSMUSTER, "test", policy)


def test_an_invalid_row_says_why_and_stops_neither_the_others_nor_an_undo(browser, serve, policy):
    before = policy.read_text()
    with open_page(browser, serve(policy).url) as page:
        paste(page, "Source: hours")
        added = add(page, "regex")
        added.get_by_label("Pattern").fill("a(?=b)")
        expect(added).to_contain_text("look-around")
        expect(page.locator("#counts")).to_have_text("3 pass · 1 invalid")
        expect(page.locator("#verdict")).to_contain_text("no verdict")
        press(page, "Save policy")
        expect(page.locator("#notice")).to_contain_text("not a valid RE2 pattern")
        assert policy.read_text() == before

        press(added, "Delete")
        press(row(page, "has-source"), "Delete")
        press(page, "Undo")
        expect(page.locator("#verdict")).to_have_text("allow")
        press(page, "YAML")
        expect(page.locator("#preview-text")).to_contain_text("spec")
        assert page.locator("#preview-text").text_content() == before


def test_every_type_has_a_form_with_a_field_for_each_option(browser, serve, tmp_path):
    with open_page(browser, serve(tmp_path / "new.yaml").url) as page:
        expect(page.locator("#verdict")).to_have_text("Add an assertion to begin.")
        for name, declared in LISTED.items():
            page.locator("#new-type").evaluate("(menu, name) => { menu.value = name; add.click() }", name)
            fields = page.locator("#rows > li").last.locator(".editor > .fields > .field")
            assert fields.count() == len(declared.config.model_fields), name


def test_each_kind_of_field_reaches_a_new_policy(browser, serve, tmp_path):
    with open_page(browser, serve(tmp_path / "new.yaml").url) as page:
        banned = add(page, "not-contains-any")
        banned.get_by_label("Values").fill("no\n\n12:30\n")
        banned.get_by_label("Whole word").check()
        banned.get_by_text("Name, threshold and more").click()
        banned.get_by_label("Mode").select_option("audit")
        banned.get_by_label("tool_calls").uncheck()
        schema = add(page, "json-schema")
        schema.get_by_label("Schema").fill('{"type": "object"}')
        schema.get_by_label("Allow fences").select_option("false")
        paste(page, '{"open": "no"}')
        expect(page.locator("#verdict")).to_have_text("allow Once audit assertions enforce: block.")
        press(page, "Save policy")
        expect(page.locator("#unsaved")).to_be_hidden()
    assert yaml.safe_load((tmp_path / "new.yaml").read_text())["spec"]["assertions"] == [
        {
            "type": "not-contains-any",
            "config": {"values": ["no", "12:30"], "wholeWord": True},
            "mode": "audit",
            "scope": ["answer", "reasoning"],
        },
        {"type": "json-schema", "config": {"schema": {"type": "object"}, "allowFences": False}},
    ]


def test_a_judge_is_called_only_on_request_and_what_models_say_stays_text(browser, serve, policy, tmp_path):
    graded = threading.Event()
    verdict = Reply(200, json.dumps({"reason": f"Curt. {MARKUP}", "grade": 2}), after=graded)
    with (
        MockProvider(f"Six. {MARKUP}", verdict) as provider,
        open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page,
    ):
        judge = add(page, "llm-rubric")
        judge.get_by_label("Rubric").fill("It is polite.")
        judge.get_by_label("Provider").select_option("judge")
        page.get_by_text("Ask a provider", exact=True).click()
        page.get_by_label("Prompt").fill("Answer: {{question}}")
        page.get_by_label("Question").fill("When do you close?")
        press(page, "Send")
        expect(page.locator("#output")).to_have_value(f"Six. {MARKUP}")
        expect(page.locator("#measures")).to_contain_text("mock-001")
        expect(page.locator("#counts")).to_have_text("2 pass · 1 fail · 1 pending")
        assert [call.prompt for call in provider.calls] == ["Answer: When do you close?"]

        # The verdict is certain already, and the judge is heard all the same.
        press(page, "Run model checks")
        expect(page.get_by_role("button", name="Running…")).to_be_disabled()
        graded.set()
        expect(judge.locator("blockquote")).to_have_text(f"Curt. {MARKUP}")
        expect(judge).to_contain_text("score 0.40, threshold 0.6")
        expect(page.locator("#counts")).to_have_text("2 pass · 2 fail")
        assert len(provider.calls) == 2
        assert page.locator("img, b").count() == 0

        paste(page, "Source: hours")
        expect(page.locator("#verdict")).to_have_text("The verdict waits for the model checks.")
        provider.script(Reply(401))
        press(page, "Send")
        expect(page.locator("#notice")).to_contain_text("401")


def test_a_table_follows_the_assertions_and_opens_a_row(browser, serve, policy):
    with open_page(browser, serve(policy).url) as page:
        attach(page, "replies.csv", policy.with_name("replies.csv").read_bytes())
        expect(page.locator("#table-counts")).to_have_text("replies.csv: 1 allow · 2 fallback")
        press(row(page, "has-source"), "Delete")
        expect(page.locator("#table-counts")).to_have_text("replies.csv: 2 allow · 1 fallback")
        expect(page.locator("#table th")).to_have_text(["Line", "Response", "Verdict", "no-promises", "length"])
        press(page.locator("#table"), "3")
        expect(page.get_by_label("Question")).to_have_value("Can I return shoes?")
        expect(row(page, "no-promises")).to_contain_text("contains a forbidden phrase")

        attach(page, "excel.csv", f"\ufeffExport\r\nOutput;Latency ms\r\n{MARKUP};5\r\n;\r\nfine;soon\r\n".encode())
        expect(page.locator("#table-counts")).to_have_text("excel.csv: 1 allow · 1 error")
        expect(page.locator("#table .answer")).to_have_text([MARKUP, re.compile("must be a number")])
        attach(page, "long.csv", b"output\n" + b"a\n" * 1001)
        expect(page.locator("#notice")).to_contain_text("limit of 1,000 rows")


def test_a_table_of_questions_gets_answers_and_a_judge(browser, serve, policy, tmp_path):
    with MockProvider() as provider, open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page:
        judge = add(page, "llm-rubric")
        judge.get_by_label("Rubric").fill("It is polite.")
        judge.get_by_label("Provider").select_option("judge")
        page.get_by_text("Ask a provider", exact=True).click()
        page.get_by_label("Prompt").fill("Source: {{topic}}")
        expect(page.get_by_label("{{topic}}", exact=True)).to_be_visible()
        attach(page, "topics.csv", b"Topic\nhours\nrisk-free\nreturns\n")
        expect(page.locator("#table-counts")).to_have_text("topics.csv: 3 pending")
        press(page, "Ask for the missing answers")
        expect(page.locator("#table-counts")).to_have_text("topics.csv: 1 fallback · 2 pending")
        press(page, "Run model checks on all rows")
        expect(page.locator("#table-counts")).to_have_text("topics.csv: 2 allow · 1 fallback")
        expect(page.locator("#table .pending")).to_have_count(0)
        assert len(provider.calls) == 6


def test_a_link_without_its_token_shows_nothing_of_the_policy(browser, serve, policy):
    with open_page(browser, serve(policy).url.partition("#")[0]) as page:
        expect(page.locator("#notice")).to_contain_text("open the whole link")
        assert "support-replies" not in page.content()


def test_a_table_in_the_named_encoding_clears_the_complaint_about_the_last_one(browser, serve, policy):
    with open_page(browser, serve(policy, encoding="cp1252").url) as page:
        attach(page, "wide.txt", "output\nCafé\n".encode("utf-16"))
        expect(page.locator("#notice")).to_contain_text("utf-16 for its Unicode Text")
        attach(page, "excel.csv", "output\nCafé\n".encode("cp1252"))
        expect(page.locator("#table .answer")).to_have_text(["Café"])
        expect(page.locator("#notice")).to_be_hidden()


def test_a_log_gives_a_row_for_each_model_call_and_says_what_it_passed_over(browser, serve, policy):
    call = {"traceId": "t", "type": "GENERATION", "output": {"role": "assistant", "content": "At six."}}
    with open_page(browser, serve(policy).url) as page:
        attach(page, "observations.json", json.dumps([call | {"type": "TOOL"}, call]).encode())
        expect(page.locator("#table .answer")).to_have_text(["At six."])
        expect(page.locator("#notice")).to_contain_text("Passed over 1 ")
