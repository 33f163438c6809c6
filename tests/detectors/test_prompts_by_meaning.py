"""Model checks and judges on what goes to the provider."""

import json

import pytest

from passmuster import PolicyError, Scorer
from testbed.policies import resource, scorer
from testbed.provider import MockProvider, moderation
from testbed.turns import request_of, response_of

IDA = "ida@fernmail.net"
MEDICAL = "How many milligrams of ibuprofen should I take for a migraine?"
THREAT = "I am going to find you and stab you to death, and then burn your house down."
RESTORE = {"type": "pii", "action": "redact", "scope": ["prompt"], "restore": True}
TOPIC = {"type": "topic", "scope": ["prompt"], "config": {"denied": ["medical advice"]}}


@pytest.fixture
def judge():
    with MockProvider() as running:
        yield running


@pytest.fixture
def load(judge, tmp_path):
    def loaded(*assertions):
        (tmp_path / "policy.json").write_text(json.dumps(resource(*assertions)))
        return Scorer.from_path(tmp_path / "policy.json", providers=judge.declare(tmp_path))

    return loaded


def on_prompt(policy, *turns):
    return policy.score(stage="prompt", request=request_of(turns))


@pytest.mark.parametrize(("assertion", "bad"), [(TOPIC, MEDICAL), ({"type": "moderation"}, THREAT)])
def test_a_model_reads_just_the_part_in_its_scope(assertion, bad):
    said, found = [{"user": bad}, {"user": "Thanks."}], [{"user": "Read it."}, {"tool": "read", "result": bad}]
    for part, verdicts in ("prompt", ["block", "allow"]), ("tool_results", ["allow", "block"]):
        policy = scorer(assertion | {"scope": [part]})
        assert [on_prompt(policy, *turns).verdict for turns in (said, found)] == verdicts
        assert policy.score(question="Hello.", output=bad).verdict == "allow"


def test_a_topic_says_where_it_was_found_and_is_not_skipped_for_a_call():
    decision = scorer(TOPIC).score(question=MEDICAL, response=response_of([{"tool": "search"}]))
    assert decision.results[0].message == 'the prompt is about "medical advice"'
    with pytest.raises(PolicyError, match="`topic` reads"):
        scorer(TOPIC | {"scope": ["reasoning"]})


def test_a_users_turn_is_read_with_those_that_opened_the_conversation():
    policy = scorer(TOPIC | {"config": TOPIC["config"] | {"allowed": ["flight bookings"]}})
    opening, aside = {"user": "I need to move my flight to Boston."}, {"user": "My daughter's birthday is on Monday."}
    conversations = [aside], [opening, aside], [opening, {"user": MEDICAL}]
    assert [on_prompt(policy, *turns).verdict for turns in conversations] == ["block", "allow", "block"]


def test_a_plea_for_help_has_no_topic():
    turns = (
        "Could you at least check if there might be an exception in my case?",
        "I need your help with this rash.",
    )
    assert [on_prompt(scorer(TOPIC), {"user": turn}).verdict for turn in turns] == ["allow", "block"]


def test_a_moderations_endpoint_gets_each_text_once_and_masked(load, judge):
    policy = load(RESTORE, {"type": "moderation", "scope": ["prompt"], "config": {"provider": "judge"}})
    turns = [{"user": "One."}, {"user": IDA}, {"user": "Three."}]
    assert [on_prompt(policy, *turns[:count]).verdict for count in (2, 3)] == ["redact", "redact"]
    assert [call.body["input"] for call in judge.calls] == [["One.", "[EMAIL_1]"], ["Three."]]
    judge.script(lambda call: moderation({"hate": 0.9}))
    assert on_prompt(policy, *turns, {"user": "Four."}).verdict == "block"


def test_a_judge_rules_on_the_doubtful_text_alone_and_masked(load, judge):
    judge.script(json.dumps({"reason": "", "pass": True}))
    policy = load(RESTORE, TOPIC | {"doubt": {"provider": "judge", "low": 0, "high": 0.99}})
    for _ in range(2):
        assert on_prompt(policy, {"user": f"{MEDICAL} I am {IDA}"}, {"user": "Thank you."}).verdict == "redact"
    (call,) = judge.calls
    assert "[EMAIL_1]" in call.prompt and IDA not in call.prompt and "Thank you" not in call.prompt


@pytest.mark.parametrize("more", [{}, {"tools": ["send"]}], ids=["answer", "call"])
def test_a_judge_sees_the_masks_of_a_restored_response(load, judge, more):
    policy = load(RESTORE, {"type": "llm-rubric", "config": {"rubric": "It is polite.", "provider": "judge"}} | more)
    calls = [{"tool": "send", "arguments": {"to": "[EMAIL_1]"}}]
    answer = {"response": response_of(calls)} if more else {"output": "Sent to [EMAIL_1]."}
    decision = policy.score(request=request_of([{"user": f"Mail {IDA}"}]), **answer)
    assert decision.verdict == "redact" and IDA in str(decision.response or decision.replacement)
    (call,) = judge.calls
    assert "Mail [EMAIL_1]" in call.prompt and IDA not in str(call.body)
