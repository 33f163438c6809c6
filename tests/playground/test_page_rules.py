"""In a real browser: a save changes only what the user changed, and no result outlives what it was about."""

import json

import pytest
import yaml
from playwright.sync_api import expect

from playground.gestures import add, attach, passes_its_tests, paste, press, row, save_test, with_assertions
from testbed.browser import open_page
from testbed.provider import MockProvider

SECOND = """---
apiVersion: passmuster.dev/v1alpha1
kind: QualityPolicy
metadata: {name: other}
spec:
  assertions: [{type: is-json}]
"""


def save(page):
    press(page, "Save policy")
    expect(page.locator("#unsaved")).to_be_hidden()


def rename(page, old, new):
    press(row(page, old), "Edit")
    row(page, old).get_by_text("Name, threshold and more").click()
    row(page, old).get_by_label("Name", exact=True).fill(new)


def test_saves_keep_comments_and_anchored_values_and_name_what_goes(browser, serve, policy):
    before = with_assertions(
        policy,
        """ [
    # Sizes.
    {type: length, config: &short {max: 9}},  # mine
    {type: word-count, config: *short},  # the neighbour's
    {type: contains, config: &cited {value: Source}},
    {type: starts-with, config: *cited},
  ]
""",
    )
    with open_page(browser, serve(policy).url) as page:
        add(page, "is-json")
        save(page)
        grown = before.replace("\n  ]", "\n    {type: is-json},\n  ]")
        assert policy.read_text() == grown
        for name in ("contains", "length"):
            press(row(page, name), "Delete")
            save(page)
        expect(page.locator("#notice")).to_contain_text("went with what you deleted:\n# mine")
    kept = "".join(line for line in grown.splitlines(keepends=True) if "&" not in line)
    assert policy.read_text() == kept.replace("*short", "{max: 9}").replace("*cited", "{value: Source}")
    assert not list(policy.parent.glob("*.bak"))


@pytest.mark.parametrize("number", [2**53 + 1, 2**80 + 1])
def test_long_numbers_keep_every_digit(browser, serve, policy, number):
    schema = f"\n    - type: json-schema\n      name: old\n      config: {{schema: {{const: {number}}}}}\n"
    before = with_assertions(policy, schema + "    - {type: contains, config: {value: '{{order}}'}}\n")
    with open_page(browser, serve(policy).url) as page:
        rename(page, "old", "new")
        assert str(number) in page.get_by_label("Schema").input_value()
        save(page)
        assert policy.read_text() == before.replace("name: old", "name: new")
        attach(page, "orders.jsonl", json.dumps({"output": str(number), "order": number}).encode())
        expect(page.locator("#table tbody td").last).to_have_text("pass")
        press(page.locator("#table"), "1")
        expect(row(page, "contains").locator(".badge")).to_have_text("pass")
        save_test(page, "a")
        expect(page.locator("#notice")).to_contain_text("Saved the test")
    assert yaml.safe_load((policy.parent / "tests/a.yaml").read_text())["input"]["vars"] == {"order": number}


def test_a_double_click_deletes_one_row_and_every_deletion_can_be_undone(browser, serve, policy):
    before = yaml.safe_load(policy.read_text())
    with open_page(browser, serve(policy).url) as page:
        row(page, "has-source").get_by_role("button", name="Delete").dblclick()
        expect(page.locator("#rows strong")).to_have_text(["no-promises", "length"])
        press(row(page, "length"), "Delete")
        save(page)
        press(page, "Undo")
        press(page, "Undo")
        save(page)
    assert yaml.safe_load(policy.read_text()) == before


def test_a_field_never_shows_one_thing_while_another_is_checked(browser, serve, policy):
    with open_page(browser, serve(policy).url) as page:
        paste(page, "Source: a@example.com")
        pii = add(page, "pii")
        expect(pii.locator(".badge")).to_have_text("fail")
        for box in pii.get_by_role("group", name="Entities").get_by_role("checkbox").all():
            box.uncheck()
        expect(pii).to_contain_text("entities: must not be empty")
        press(row(page, "length"), "Edit")
        page.get_by_label("Max", exact=True).press_sequentially("1e")
        expect(row(page, "length").locator(".badge")).to_have_text("invalid")
        add(page, "llm-rubric").get_by_label("Criteria").fill('{"kind": "It is kind."')
        expect(page.locator("#verdict")).to_contain_text("is not valid JSON")


def test_an_edit_that_breaks_the_policys_tests_is_saved_only_on_purpose(browser, serve, policy):
    test = "  tests:\n    - {name: no source, input: {output: Hello}, expected: {verdict: fallback}}\n"
    policy.write_text(before := policy.read_text() + test)
    with open_page(browser, serve(policy).url) as page:
        press(row(page, "has-source"), "Delete")
        expect(page.locator("#failing-tests")).to_contain_text("'no source' fails: expected fallback, got allow")
        press(page, "Save policy")
        expect(page.locator("#notice")).to_contain_text("Not saved. A cluster would refuse")
        assert policy.read_text() == before
        press(page, "Save anyway")
        expect(page.locator("#notice")).to_contain_text("will refuse the policy until its tests pass")
        assert "has-source" not in policy.read_text()


def test_a_variable_finds_its_column_in_a_file_that_is_already_attached(browser, serve, policy):
    with open_page(browser, serve(policy).url) as page:
        attach(page, "people.csv", b"Customer Name,output\nAda,Source: Ada\nBo,Source: Al\n")
        press(page.locator("#table"), "2")
        add(page, "contains").get_by_label("Value").fill("{{customer_name}}")
        expect(page.locator("#table tbody td:last-child")).to_have_text(["pass", "fail"])
        expect(page.get_by_label("{{customer_name}}", exact=True)).to_have_value("Ada")
        expect(page.locator("#counts")).to_have_text("4 pass")


def test_tests_in_any_script_pass_and_are_then_watched(browser, serve, policy):
    with open_page(browser, serve(policy).url) as page:
        paste(page, "Hello")
        for name, file in (("Нет источника", "нет-источника.yaml"), ("स्रोत नहीं", "स्रोत-नहीं.yaml"), ("👍", "test-")):
            save_test(page, name)
            expect(page.locator("#notice")).to_contain_text(file)
        press(row(page, "has-source"), "Delete")
        expect(page.locator("#failing-tests")).to_contain_text("'Нет источника' fails")
    assert passes_its_tests(policy) == "3 passed, 0 failed"


@pytest.mark.parametrize("other", ["policy-config.yaml", "other.yaml"])
def test_beside_a_second_policy_a_test_is_about_this_one_alone(browser, serve, policy, other):
    with policy.with_name(other).open("a") as file:
        file.write(SECOND)
    with open_page(browser, serve(policy, name="support-replies").url) as page:
        paste(page, "Source: hours")
        save_test(page, "cited")
        expect(page.locator("#notice")).to_contain_text("the tests of the policy")
        add(page, "is-json")
        press(page, "Save policy")
        expect(page.locator("#notice")).to_contain_text("the test 'cited' fails")
    assert passes_its_tests(policy.parent) == "1 passed, 0 failed"


def test_a_disabled_policy_gets_a_test_that_passes(browser, serve, policy):
    policy.write_text(policy.read_text() + "  enabled: false\n")
    with open_page(browser, serve(policy).url) as page:
        paste(page, "Hello")
        save_test(page, "a")
        expect(page.locator("#notice.pass")).to_contain_text("a.yaml")
    assert passes_its_tests(policy) == "1 passed, 0 failed"


def test_no_verdict_is_guessed_for_a_judge_that_has_not_run(browser, serve, policy, tmp_path):
    with_assertions(policy, " [{type: llm-rubric, config: {provider: judge, rubric: It is kind.}}]\n")
    with (
        MockProvider(json.dumps({"reason": "", "grade": 1})) as provider,
        open_page(browser, serve(policy, providers := provider.declare(tmp_path)).url) as page,
    ):
        paste(page, "Go away.")
        save_test(page, "rude")
        expect(page.locator("#test-verdict:invalid")).to_be_visible()
        press(page, "Cancel")
        press(page, "Run model checks")
        expect(page.locator("#verdict")).to_contain_text("block")
        save_test(page, "rude")
        expect(page.locator("#notice")).to_contain_text("rude.yaml")
        assert passes_its_tests(policy, "--providers", providers) == "1 passed, 0 failed"


def test_results_go_when_the_server_refuses_a_check_or_stops(browser, serve, policy):
    server = serve(policy)
    with open_page(browser, server.url) as page:
        paste(page, "Source: hours")
        attach(page, "one.csv", b"output\nSource: hours\n")
        expect(page.locator(".badge.pass")).to_have_count(6)
        token, server.token = server.token, "that of another run"
        press(row(page, "length"), "Delete")
        expect(page.locator("#verdict")).to_contain_text("Not checked: open the whole link")
        expect(page.locator("main :is(.pass, .allow)")).to_have_count(0)
        server.token = token
        press(page, "Try again")
        expect(page.locator(".badge.pass")).to_have_count(4)

        server.shutdown()
        paste(page, "I guarantee it")
        expect(page.locator("#verdict")).to_have_text("Checking…")
        server.server_close()
        expect(page.locator("#verdict")).to_contain_text("The server does not answer")
        expect(page.locator("#counts")).to_have_text("2 pending")


def test_fetched_answers_go_with_their_prompt_and_come_back_with_it(browser, serve, policy, tmp_path):
    with MockProvider() as provider, open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page:
        page.get_by_text("Ask a provider", exact=True).click()
        page.get_by_label("Prompt").fill("Source: {{question}}")
        page.get_by_label("Question").fill("hours")
        attach(page, "questions.csv", b"question\nreturns\n")
        press(page, "Send")
        press(page, "Ask for the missing answers")
        answers = page.locator("main .badge.pass")
        expect(answers).to_have_count(6)
        page.get_by_label("Prompt").fill("Be curt: {{question}}")
        expect(page.locator("#output")).to_have_value("")
        expect(page.locator("#table .answer")).to_have_text("returns")
        expect(answers).to_have_count(0)
        page.get_by_label("Prompt").fill("Source: {{question}}")
        expect(page.locator("#output")).to_have_value("You said: Source: hours")
        expect(answers).to_have_count(6)
        page.get_by_label("Question").fill("prices")
        expect(answers).to_have_count(3)
        assert len(provider.calls) == 2


def test_a_conversation_is_checked_sent_and_saved(browser, serve, policy, tmp_path):
    with_assertions(policy, " [{type: contains, config: {value: '{{question}}'}}]\n")
    turns = [("user", "Hello"), ("assistant", "How can I help?"), ("user", "my order")]
    messages = [{"role": role, "content": text} for role, text in turns]
    with MockProvider() as provider, open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page:
        page.get_by_text("Conversation", exact=True).click()
        for _, text in turns:
            press(page, "Add a turn")
            page.keyboard.insert_text(text)
        paste(page, "Hello to you")
        expect(page.locator("#counts")).to_have_text("1 fail")
        page.get_by_text("Ask a provider", exact=True).click()
        press(page, "Send")
        expect(page.locator("#counts")).to_have_text("1 pass")
        assert provider.calls[0].body["messages"] == messages
        save_test(page, "follows up")
        expect(page.locator("#notice")).to_contain_text("follows-up.yaml")

        page.get_by_label("A provider's whole request").check()
        assert json.loads(page.get_by_label("Request as JSON").input_value()) == {"messages": messages}
        request = {"system": "Be brief.", "messages": [{"role": "user", "content": [{"type": "text", "text": "tea"}]}]}
        attach(page, "chats.jsonl", json.dumps({"request": request, "output": "No coffee."}).encode())
        press(page.locator("#table"), "1")
        expect(page.locator("#counts")).to_have_text("1 fail")
        page.get_by_label("A provider's whole request").click()
        expect(page.locator("#notice")).to_contain_text("stays JSON")
        assert json.loads(page.get_by_label("Request as JSON").input_value()) == request
    assert passes_its_tests(policy) == "1 passed, 0 failed"


def test_a_masked_answer_stands_beside_the_original(browser, serve, policy):
    with open_page(browser, serve(policy).url) as page:
        paste(page, "Source: write to ada@example.com today.")
        pii = add(page, "pii")
        pii.get_by_text("Name, threshold and more").click()
        pii.get_by_label("Action").select_option("redact")
        original, delivered = page.locator("#card .original pre"), page.locator("#card .replacement")
        expect(delivered).to_have_text("Source: write to [EMAIL] today.")
        expect(original.locator("mark")).to_have_text(["ada@example.com"])
        assert original.bounding_box()["y"] == delivered.bounding_box()["y"]
        save_test(page, "masks", "Save policy and test")
        expect(page.locator("#notice.pass")).to_contain_text("masks.yaml")

        message = {"content": "Source: none", "reasoning_content": "It is ada@example.com"}
        attach(page, "bodies.jsonl", json.dumps({"response": {"choices": [{"message": message}]}}).encode())
        expect(page.locator("#table-counts")).to_have_text("bodies.jsonl: 1 redact")
        press(page.locator("#table"), "1")
        expect(page.locator("#card .by-reasoning mark")).to_have_text("ada@example.com")
        expect(page.locator("#card > details")).to_contain_text("It is [EMAIL]")
        paste(page, "")
        expect(page.locator("#card")).to_be_hidden()
    assert passes_its_tests(policy) == "1 passed, 0 failed"


def test_an_input_that_the_policy_does_not_match_has_no_verdict(browser, serve, policy):
    with open_page(browser, serve(policy).url) as page:
        attach(page, "one.csv", b"output,namespace\nHello,elsewhere\n")
        expect(page.locator("#table .answer")).to_contain_text("does not match")
