"""`action: redact`, on whole responses."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passmuster import PolicyError, Scorer
from passmuster.checks.subject import texts_of
from passmuster.engine.engine import Engine
from passmuster.formats.read import read_response
from testbed import bodies, dialects
from testbed.policies import compiled, scorer

EMAIL = "ann@shop.example.org"
MASK = {"type": "pii", "action": "redact"}
PII = scorer(MASK | {"scope": ["answer", "tool_calls", "reasoning"]})


def hide(value, **more):
    return {"type": "not-contains", "action": "redact", "config": {"value": value}, **more}


def together(*policies):
    return Scorer(Engine([compiled(*assertions, name=f"p{n}") for n, assertions in enumerate(policies)]))


def texts_in(body):
    return [text.raw for choice in read_response(body).choices for text in texts_of(choice)]


def forms(answer, **parts):
    for format in bodies.FORMATS:
        yield from (bodies.body(format, answer, **parts), bodies.stream(format, answer, **parts))
    for dialect in dialects.ON_THE_WIRE:
        yield from (json.dumps(dialect.body(answer, **parts)), dialect.stream(answer, **parts))


def test_every_form_of_a_body_is_masked_and_given_back_in_that_form():
    def written(address):
        return forms(f"Mail {address} or, “é”, {address}.", tool=("send", json.dumps({"to": address, "n": 2**70})))

    for body, expected in zip(written(EMAIL), written("[EMAIL]"), strict=True):
        decision = PII.score(response=body)
        assert (decision.verdict, decision.replacement) == ("redact", "Mail [EMAIL] or, “é”, [EMAIL].")
        assert type(decision.response) is type(body)
        assert read_response(decision.response) == read_response(expected)
        assert "shop." not in str(decision.response)


def test_nothing_else_in_a_body_changes():
    def body(address):
        return bodies.body("anthropic", f"To {address}", tool=("f", json.dumps({"n": 2**70 + 1}))) | {"odd": [1.5]}

    original = body(EMAIL)
    assert PII.score(response=original).response == body("[EMAIL]")
    assert original == body(EMAIL)


def test_events_without_a_hit_keep_their_bytes():
    events = [
        event.replace(b":", b": ") for event in bodies.events("chat", ["To ", "ann@shop.", "example.org", " now"])
    ]
    masked = PII.score(response=b"".join(events)).response
    assert masked.startswith(b"".join(events[:2]))
    assert masked.endswith(b"".join(events[4:]))


TOKENS = [{"token": token, "bytes": list(token.encode())} for token in ("ann", "@shop", ".example.org")]


@pytest.mark.parametrize(
    "body",
    [
        {"choices": [{"message": {"content": EMAIL}, "logprobs": {"content": TOKENS}}]},
        {"choices": [{"text": EMAIL, "logprobs": {"tokens": ["ann", "@shop.example.org"]}}]},
        {"output": [{"type": "message", "content": [{"text": EMAIL, "logprobs": TOKENS}]}], "output_text": EMAIL},
        {"type": "message", "content": [{"text": EMAIL, "citations": [{"cited_text": f"Write to {EMAIL}"}]}]},
        {"candidates": [{"content": {"parts": [{"text": EMAIL}]}, "logprobsResult": {"chosenCandidates": TOKENS}}]},
        {"done": True, "response": EMAIL, "context": [115, 104, 111], "logprobs": TOKENS},
        {"choices": [{"message": {"content": f"<think>Is it {EMAIL}?</think>{EMAIL}", "reasoning": EMAIL}}]},
        {"error": {"failed_generation": EMAIL}},
    ],
)
def test_no_copy_survives(body):
    decision = PII.score(response=body)
    assert decision.verdict == "redact"
    assert not any(trace in json.dumps(decision.response) for trace in ("ann", "shop", "115"))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"choices": [{"message": {"audio": {"data": "AAAA", "transcript": EMAIL}}}]}, "speech"),
        (bodies.body("anthropic", "Fine.", reasoning=EMAIL), "signed reasoning"),
        (bodies.stream("anthropic", "Fine.", reasoning=EMAIL), "signed reasoning"),
        ({"choices": [{"message": {"reasoning_details": [{"text": EMAIL, "signature": "c2ln"}]}}]}, "signed reasoning"),
    ],
)
def test_what_cannot_be_masked_is_withheld(body, cause):
    decision = scorer(MASK, onError="ignore").score(response=body)
    assert (decision.verdict, decision.response, decision.replacement) == ("block", None, None)
    assert cause in decision.results[0].message


def test_signed_reasoning_without_a_hit_is_no_obstacle():
    body = PII.score(response=bodies.body("anthropic", EMAIL, reasoning="Hm.")).response
    assert body == bodies.body("anthropic", "[EMAIL]", reasoning="Hm.")


values = st.recursive(
    st.sampled_from([None, True, 4111111111111111, -1.5, EMAIL, f'say "{EMAIL}"\n', "é\\", "", "a, b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", "c"]), inner, max_size=3),
)


@given(values, st.booleans(), st.sampled_from([None, 1]), st.sampled_from(["[X]", 'a "b" \\', ""]))
def test_json_stays_json(value, ascii, indent, mask):
    def masked(value):
        if isinstance(value, list):
            return list(map(masked, value))
        if isinstance(value, dict):
            return {key: masked(child) for key, child in value.items()}
        return value.replace(EMAIL, mask) if isinstance(value, str) else mask if value == 4111111111111111 else value

    text = json.dumps({"v": value}, ensure_ascii=ascii, indent=indent)
    decision = scorer(MASK | {"mask": mask}).score(output=text)
    assert decision.verdict in ("allow", "redact")
    assert json.loads(decision.replacement or text) == {"v": masked(value)}


def test_a_hit_that_spans_several_json_values_leaves_the_structure():
    pattern = {"type": "not-regex", "action": "redact", "config": {"pattern": "one.{1,9}two"}}
    assert json.loads(scorer(pattern).score(output='["a one", 1, "two b"]').replacement) == ["a [REDACTED]", "", " b"]


def test_prose_that_opens_with_a_bracket_is_not_taken_for_json():
    assert PII.score(output="[1] Pay with 4111111111111111.").replacement == "[1] Pay with [CARD]."


def test_select_masks_only_its_field():
    answer = '```json\n{"to": "ann@shop.example.org", "r": [{"text": "ask\\nann\\u0040shop.example.org"}]}\n```'
    masked = scorer(MASK | {"select": "/r/0/text"}).score(output=answer).replacement
    assert masked == answer.replace("ann\\u0040shop.example.org", "[EMAIL]")


def test_scope_limits_what_is_masked():
    body = bodies.body("chat", EMAIL, tool=("send", json.dumps({"to": EMAIL})))
    masked = scorer(MASK | {"scope": ["answer"]}).score(response=body).response
    assert texts_in(masked) == ["[EMAIL]", json.dumps({"to": EMAIL}), "send"]


def test_policies_mask_together_and_each_counts_as_redact():
    decision = together([MASK], [hide("ann@shop")], [hide("Globex")], [hide("absent")]).score(output=f"Globex: {EMAIL}")
    assert decision.replacement == "[REDACTED]: [EMAIL]"
    assert [report.verdict for report in decision.policies] == ["redact", "redact", "redact", "allow"]


@pytest.mark.parametrize(
    ("policies", "verdict"),
    [
        ([[MASK, {"type": "length", "config": {"max": 10}}]], "redact"),
        ([[MASK], [{"type": "length", "config": {"max": 10}}]], "block"),
        ([[MASK, {"type": "contains", "config": {"value": "shop"}}]], "block"),
        ([[MASK], [{"type": "contains", "config": {"value": "shop"}}]], "block"),
        ([[MASK, {"type": "not-contains", "config": {"value": "shop"}}]], "block"),
        ([[MASK], [{"type": "not-contains", "config": {"value": "[email]"}}]], "block"),
        ([[hide("-", mask="@"), hide("@", mask="-")]], "block"),
    ],
)
def test_the_other_checks(policies, verdict):
    assert together(*policies).score(output=EMAIL).verdict == verdict


def test_a_mask_cannot_join_its_neighbours_into_a_hit():
    assert scorer(hide("globex", mask="")).score(output="gloglobexbex").verdict == "block"


def test_a_mask_is_not_outvoted():
    outvoting = scorer(
        MASK | {"required": False},
        {"type": "length", "config": {"max": 99}},
        passPolicy={"strategy": "quorum", "quorum": 0.5},
    )
    assert outvoting.score(output=EMAIL).replacement == "[EMAIL]"


def test_an_audit_changes_nothing_and_says_what_it_would_do():
    decision = scorer(MASK, mode="audit").score(output=EMAIL)
    assert (decision.verdict, decision.replacement, decision.audit_verdict) == ("allow", None, "redact")


async def test_a_large_answer_is_masked_off_the_loop():
    decision = await PII.ascore(output=f"Ask {EMAIL}, please. " * 20_000)
    assert decision.replacement == "Ask [EMAIL], please. " * 20_000


def test_a_mask_needs_the_action():
    with pytest.raises(PolicyError, match="action: redact"):
        scorer({"type": "pii", "mask": "x"})


@pytest.mark.parametrize(
    "text",
    [
        'Here it is:\n```json\n{"phone": «4155550142», "to": "<ann@example.org>"}\n```\nOr call <415-555-0143>.',
        '{"phone": «4155550142»}\n{"phone": «4155550143»}\nMail <ann@example.org>\n[{"phone": «4155550144»}]',
        "[<415-555-0142>](tel:<4155550142>)\n[1] <ann@example.org>",
    ],
)
def test_json_among_prose_stays_json_and_prose_stays_prose(text):
    masked = scorer(MASK | {"mask": "x"}).score(output=re.sub("[«»<>]", "", text)).replacement
    assert masked == re.sub("<.*?>", "x", re.sub("«.*?»", '"x"', text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Try black** walnut now", "**Try X** now"),
        ("black _walnut cake_ now", "_X cake_ now"),
        ("**Try black** **walnut cake**", "**Try X cake**"),
        ("**black** `walnut`", "X"),
        ("black [walnut cake](/a)", "[X cake](/a)"),
        ("[Try black](/a) walnut", "[Try X]"),
        ("<b>black</b> walnut, black <i>walnut</i>", "<b>X</b>, <i>X</i>"),
        ("```\nblack\n```\nwalnut cake", "```\nX\n```\n cake"),
        ("black<br>walnut", "X"),
    ],
)
def test_markdown_that_reaches_into_a_hit_stays_paired(text, expected):
    assert scorer(hide("black walnut", mask="X")).score(output=text).replacement == expected


def test_a_mark_that_is_part_of_a_secret_is_not_kept():
    secrets = scorer({"type": "secrets", "action": "redact"})
    assert secrets.score(output="password: Tq7v*Lm29x%21 now").replacement == "password: [REDACTED] now"


def test_keys_that_are_masked_alike_keep_their_values():
    owed = {"ann@example.org": 1, "bo@example.org": {"cy@example.org": "di@example.org"}, "cc ed@example.org": 3}
    expected = {"[EMAIL]": 1, "[EMAIL] 2": {"[EMAIL]": "[EMAIL]"}, "cc [EMAIL]": 3}
    assert json.loads(PII.score(output=json.dumps(owed)).replacement) == expected
    call = {"type": "tool_use", "id": "t", "name": "bill", "input": owed}
    masked = PII.score(response={"type": "message", "stop_reason": "tool_use", "content": [call]}).response
    assert masked["content"][0]["input"] == expected
