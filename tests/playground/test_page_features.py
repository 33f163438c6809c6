"""In a real browser: the page with templates, exceptions, prompts, several choices and a judge in doubt."""

import json

import pytest
import yaml
from playwright.sync_api import expect

from passmuster.authored.documents import dump_yaml
from playground.gestures import attach, passes_its_tests, paste, press, row, save_test
from testbed.browser import open_page
from testbed.policies import exception, resource
from testbed.provider import MockProvider, agreeable

PROMISES = {"type": "not-contains-any", "name": "promises", "config": {"values": ["guarantee", "swear"]}}
ON_PROMPTS = (
    {"type": "pii", "action": "redact", "scope": ["prompt"]},
    {"type": "not-contains", "scope": ["prompt"], "config": {"value": "password"}},
)


def written(file, *documents):
    file.parent.mkdir(exist_ok=True)
    file.write_text(dump_yaml(list(documents)))
    return file


@pytest.mark.parametrize("entries", [{}, {"entries": ["guarantee"]}])
def test_an_exception_applies_and_a_test_does_not_rest_on_it(browser, serve, tmp_path, entries):
    policy = written(tmp_path / "policy.yaml", resource(PROMISES, namespace="shop"))
    written(tmp_path / "exception.yaml", exception("promises", namespace="shop", **entries))
    with open_page(browser, serve(policy).url) as page:
        attach(page, "one.csv", b"output,namespace\nWe guarantee it,shop\nWe guarantee it,\n")
        expect(page.locator("#table tbody td:nth-child(3)")).to_have_text(["allow", "block"])
        press(page.locator("#table"), "2")
        expect(row(page, "promises")).to_contain_text("the exception desk")
        save_test(page, "promises")
        expect(page.locator("#notice.pass")).to_contain_text("the tests of the policy")
    assert yaml.safe_load(policy.read_text())["spec"]["tests"][0]["expected"]["verdict"] == "block"
    assert passes_its_tests(tmp_path) == "1 passed, 0 failed"


def test_a_namespace_is_matched_by_the_labels_in_its_manifest(browser, serve, tmp_path):
    gold = {"tier": "gold"}
    policy = resource(PROMISES, kind="ClusterQualityPolicy", match={"namespaceSelector": {"matchLabels": gold}})
    shop = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "labels": gold}}
    with open_page(browser, serve(written(tmp_path / "policy.yaml", policy, shop)).url) as page:
        attach(page, "one.csv", b"output,namespace\nI swear,shop\nI swear,plain\n")
        expect(page.locator("#table tbody td:nth-child(3)")).to_have_text(["block", "error"])


def test_a_template_from_another_folder_is_named_and_stays_an_include(browser, serve, tmp_path):
    template = written(tmp_path / "templates/t.yaml", resource(PROMISES, name="careful", kind="QualityPolicyTemplate"))
    include = [{"template": "careful", "mode": "audit"}]
    policy = written(tmp_path / "policies/p.yaml", resource({"type": "is-json"}, include=include))
    with open_page(browser, serve(policy).url) as page:
        expect(page.locator("#verdict")).to_contain_text("`--with`")
    with open_page(browser, serve(policy, further=[template.parent]).url) as page:
        paste(page, "I swear")
        press(row(page, "is-json"), "Delete")
        expect(page.locator("#verdict")).to_contain_text("Once audit assertions enforce: block")
        expect(row(page, "promises")).to_contain_text("from the template careful · audit")
        press(page, "Save policy")
        expect(page.locator("#unsaved")).to_be_hidden()
    assert yaml.safe_load(policy.read_text())["spec"] == {"assertions": [], "include": include}


def test_a_prompt_is_judged_alone_and_shown_masked_beside_a_response(browser, serve, tmp_path):
    policy = written(tmp_path / "policy.yaml", resource(*ON_PROMPTS, PROMISES))
    with open_page(browser, serve(policy).url) as page:
        sent = page.locator(".replacement[data-recipient=provider]")
        page.get_by_label("Question").fill("My password is ann@shop.example.org")
        expect(page.locator("#verdict strong")).to_have_text("block")
        expect(sent).to_be_hidden()
        page.get_by_label("Question").fill("I am ann@shop.example.org")
        expect(page.locator("#verdict strong")).to_have_text("redact")
        save_test(page, "masked")
        expect(page.locator("#notice.pass")).to_contain_text("masked.yaml")
        paste(page, "Hello")
        expect(page.locator("#verdict strong")).to_have_text("allow")
        expect(sent).to_have_text("I am [EMAIL]")
        attach(page, "prompts.csv", b"question,stage\nI am bo@shop.example.org,prompt\nHello,\n")
        expect(page.locator("#table-counts")).to_have_text("prompts.csv: 1 redact · 1 error")
    assert yaml.safe_load((tmp_path / "tests/masked.yaml").read_text())["expected"]["replacement"] == "I am [EMAIL]"
    assert passes_its_tests(policy) == "1 passed, 0 failed"


def test_a_provider_is_sent_only_what_the_assertions_let_through(browser, serve, tmp_path):
    policy = written(tmp_path / "policy.yaml", resource(*ON_PROMPTS))
    with MockProvider() as provider, open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page:
        page.get_by_text("Ask a provider", exact=True).click()
        page.get_by_label("Prompt").fill("My password is swordfish")
        press(page, "Send")
        expect(page.locator("#notice")).to_contain_text("The policy refuses this prompt")
        page.get_by_label("Prompt").fill("I am ann@shop.example.org")
        press(page, "Send")
        expect(page.locator("#measures")).to_contain_text("the prompt was masked")
        assert [call.prompt for call in provider.calls] == ["I am [EMAIL]"]


def test_the_table_shows_the_choice_that_decided(browser, serve, tmp_path):
    policy = written(tmp_path / "policy.yaml", resource({"type": "is-json", "mode": "audit"}, PROMISES))
    choices = [{"index": n, "message": {"content": text}} for n, text in enumerate(("Fine", "I swear"))]
    with open_page(browser, serve(policy).url) as page:
        attach(page, "two.jsonl", json.dumps({"response": {"choices": choices}}).encode())
        expect(page.locator("#table .answer")).to_have_text("I swear")


def test_a_judge_in_doubt_gives_its_reason(browser, serve, tmp_path):
    config = {"provider": "judge", "reference": "a b c d"}
    similar = {
        "type": "semantic-similarity",
        "config": config,
        "doubt": {"provider": "judge", "low": 0.4, "high": 0.99},
    }
    policy = written(tmp_path / "policy.yaml", resource(similar))
    ruling = json.dumps({"reason": "Too short.", "pass": False})
    with (
        MockProvider(lambda call: agreeable(call) if "input" in call.body else ruling) as provider,
        open_page(browser, serve(policy, provider.declare(tmp_path)).url) as page,
    ):
        paste(page, "a b c")
        press(page, "Run model checks")
        expect(page.locator("#rows blockquote")).to_have_text("Too short.")
        expect(page.locator("#rows")).to_contain_text("The detector scored it 0.")


def test_a_long_table_counts_every_row_and_leads_to_those_of_one_verdict(browser, serve, tmp_path):
    with open_page(browser, serve(written(tmp_path / "policy.yaml", resource(PROMISES))).url) as page:
        attach(page, "many.csv", b"output\n" + b"Hello\n" * 70 + b"I swear\n")
        expect(page.locator("#table-counts")).to_have_text("many.csv: 70 allow · 1 block")
        press(page, "Show more (50 of 71 shown)")
        expect(page.locator("#table .answer")).to_have_count(71)
        page.get_by_label("Rows to show").select_option("block")
        expect(page.locator("#table .answer")).to_have_text(["I swear"])
