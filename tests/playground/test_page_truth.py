"""In a real browser: the page shows nothing that is not true, and sends nothing that the policy would not."""

import json

import yaml
from click.testing import CliRunner
from playwright.sync_api import expect

from passmuster.cli.main import main
from playground.gestures import add, attach, passes_its_tests, paste, press, row, save_test
from testbed.browser import open_page
from testbed.policies import resource
from testbed.provider import MockProvider, Reply, agreeable
from testbed.scorer import write_yaml

JUDGE = {"type": "llm-rubric", "name": "polite", "config": {"provider": "judge", "rubric": "It is polite."}}
MASK = {"type": "pii", "action": "redact", "scope": ["prompt"]}


def write_prompt(page, text):
    page.get_by_text("Ask a provider", exact=True).click()
    page.get_by_label("Prompt", exact=True).fill(text)


def test_nothing_is_sent_while_the_policy_has_a_mistake(browser, serve, tmp_path):
    policy = write_yaml(tmp_path / "policy.yaml", resource(MASK | {"name": "mask"}))
    with MockProvider() as provider, open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page:
        write_prompt(page, "I am ann@shop.example.org")
        attach(page, "one.csv", b"question\nHello\n")
        twin = add(page, "is-json")
        twin.get_by_text("Name, threshold and more").click()
        twin.get_by_label("Name", exact=True).fill("mask")
        press(page, "Send")
        expect(page.locator("#notice")).to_contain_text("Nothing is sent while the policy has a mistake")
        press(twin, "Delete")
        mask = page.locator("#rows > li")
        press(mask, "Edit")
        mask.get_by_text("Name, threshold and more").click()
        mask.get_by_label("Threshold").fill("7")
        press(page, "Ask for the missing answers")
        expect(page.locator("#table")).to_contain_text("Nothing is sent while the policy has a mistake")
        assert provider.calls == []


def test_rows_without_an_answer_get_the_words_of_batch(browser, serve, policy, tmp_path, monkeypatch):
    def batch(content):
        (tmp_path / "data.csv").write_bytes(content)
        return CliRunner().invoke(main, ["batch", "data.csv", "-p", str(policy), "-o", "out.jsonl"])

    monkeypatch.chdir(tmp_path)
    with open_page(browser, serve(policy).url) as page:
        attach(page, "data.csv", content := b"Question,Reply\nWhen?,At six\n")
        expect(page.locator("#table-problem")).to_contain_text(batch(content).stderr.removeprefix("Error: ").strip())
        expect(page.locator("#table-counts")).to_have_text("data.csv: 1 error")
        attach(page, "data.csv", content := b"Question,Response\nWhen?,\n")
        expect(page.locator("#table .message")).to_have_text(batch(content).stderr.splitlines()[0].partition(": ")[2])
        expect(page.locator("#table-problem")).to_be_hidden()


def test_no_test_is_saved_of_a_changed_file_or_of_an_outage(browser, serve, tmp_path):
    policy = write_yaml(tmp_path / "policy.yaml", resource(JUDGE, onError="ignore"))
    with MockProvider() as provider, open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page:
        provider.script(Reply(400))
        paste(page, "Hello")
        press(page, "Run model checks")
        expect(page.locator("#verdict.error strong")).to_have_text("allow, degraded")
        save_test(page, "hello")
        expect(page.locator("#test-problem")).to_contain_text("it would pin an outage")
        press(page, "Cancel")
        provider.script(agreeable)
        press(page, "Run model checks")
        expect(page.locator("#verdict strong")).to_have_text("allow")
        policy.write_text(policy.read_text() + "# more\n")
        save_test(page, "hello")
        expect(page.locator("#test-problem")).to_contain_text("has changed since it was opened")
        press(page, "Cancel")
        provider.script(Reply(400))
        attach(page, "one.csv", b"output\nGoodbye\n")
        press(page, "Run model checks on all rows")
        expect(page.locator("#table-counts")).to_have_text("one.csv: 1 degraded")
    assert not (tmp_path / "tests").exists()


def test_a_saved_test_is_small_holds_nobodys_data_and_outlives_other_assertions(browser, serve, policy):
    turns = [{"role": "user", "content": "I am Priya Patel, born 12 March 1984, of 12 Elm Street, Leeds LS1 4AP."}] * 60
    output = "Hello. I guarantee delivery to 12 Elm Street. Source: terms"
    with open_page(browser, serve(policy).url) as page:
        attach(page, "one.jsonl", json.dumps({"output": output, "request": {"messages": turns[:3]}}).encode())
        press(page.locator("#table"), "1")
        expect(page.locator("#card mark")).to_have_text("I guarantee")
        save_test(page, "promise")
        expect(page.locator("#notice.pass")).to_contain_text("promise.yaml")
        press(row(page, "length"), "Delete")
        press(page, "Save policy")
        expect(page.locator("#notice.pass")).to_contain_text("Saved /")
        assert passes_its_tests(policy) == "1 passed, 0 failed"
        press(row(page, "no-promises"), "Delete")
        press(page, "Save policy")
        expect(page.locator("#notice.error")).to_contain_text("These saved tests now fail:\nthe test 'promise'")
    saved = yaml.safe_load((policy.parent / "tests/promise.yaml").read_text())["input"]
    assert list(saved) == ["output"]
    assert saved["output"].startswith("I guarantee delivery to ")
    assert "Elm" not in saved["output"]


def test_an_opened_row_keeps_its_line_breaks(browser, serve, tmp_path):
    policy = write_yaml(tmp_path / "policy.yaml", resource({"type": "length", "config": {"max": 3}}))
    with open_page(browser, serve(policy).url) as page:
        attach(page, "one.csv", b'output\r\n"a\r\nb"\r\n')
        expect(page.locator("#table-counts")).to_have_text("one.csv: 1 block")
        press(page.locator("#table"), "2")
        expect(page.locator("#verdict strong")).to_have_text("block")


def test_only_the_latest_result_of_sending_is_shown(browser, serve, policy, tmp_path):
    with MockProvider() as provider, open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page:
        provider.script(Reply(400), "Source: first", Reply(400))
        write_prompt(page, "Hello")
        press(page, "Send")
        expect(page.locator("#notice")).to_contain_text("400")
        press(page, "Send")
        expect(page.locator("#output")).to_have_value("Source: first")
        expect(page.locator("#notice")).to_be_hidden()
        press(page, "Send")
        expect(page.locator("#notice")).to_contain_text("400")
        expect(page.locator("#output")).to_have_value("")


def test_unsaved_edits_outlive_the_server(browser, serve, policy, tmp_path):
    first = serve(policy, drafts=tmp_path / "drafts")
    with open_page(browser, first.url) as page:
        press(row(page, "length"), "Delete")
        expect(page.locator("#counts")).to_have_text("2 pending")
        first.shutdown()
        first.server_close()
        with open_page(browser, serve(policy, drafts=tmp_path / "drafts").url) as other:
            expect(other.locator("#notice")).to_contain_text("Your unsaved edits are back")
            expect(other.locator("#counts")).to_have_text("2 pending")
        # This edit reaches no server. The page that has it carries on with the link of a run on the same port.
        press(row(page, "no-promises"), "Delete")
        page.goto(serve(policy, port=first.server_port).url)
        press(page, "Save policy")
        expect(page.locator("#notice.pass")).to_contain_text("Saved")
    assert [one["name"] for one in yaml.safe_load(policy.read_text())["spec"]["assertions"]] == ["has-source"]
